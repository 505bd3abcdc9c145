"""The last answer of `lint`, kept until something that it rests on changes.

A hook loads this module, so it starts no process and imports nothing more on a hit.
"""

import os
from os import PathLike

from stilltrue import deadline
from stilltrue.checkout import Checkout
from stilltrue.checkout.git import work_tree
from stilltrue.checkout.git_folder import head_stamp
from stilltrue.notes.alarm import Alarm


def cached_lint(root: str | PathLike[str]) -> list[Alarm]:
    """Return `lint(root)`, from the cache if nothing that it rests on has changed.

    It rests on HEAD, the instruction files, the paths that they name, and the files in which
    their names were found. An instruction file in a new subfolder counts once it is committed.
    """
    checkout = Checkout(root)
    top = work_tree(checkout.root)
    head = head_stamp(top) if top else ""
    cache = checkout.cache("notes-2")
    saved = cache.load()
    if saved and saved["head"] == head and _is_unchanged(checkout, saved["stamps"], saved["paths"]):
        alarms: list[Alarm] = saved["alarms"]
        return alarms

    deadline.check()

    from stilltrue.notes.linter import run_linter

    report = run_linter(checkout.root)
    stamps, paths = report.present.stamps, report.present.paths_tried
    if None not in stamps.values():  # a file that was just written may change again unnoticed
        cache.save({"head": head, "stamps": stamps, "paths": paths, "alarms": report.alarms})
    return report.alarms


def _is_unchanged(checkout: Checkout, stamps: dict[str, object], paths: dict[str, bool]) -> bool:
    prefix = os.path.join(checkout.root, "")
    return all(checkout.stamp(path) == stamp for path, stamp in stamps.items()) and all(
        os.path.lexists(prefix + path) == existed for path, existed in paths.items()
    )
