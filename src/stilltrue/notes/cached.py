"""The last answer of `lint`, kept until something that it rests on changes.

A hook loads this module, so it starts no process and imports nothing more on a hit.
"""

import os
from os import PathLike
from typing import TYPE_CHECKING
from zlib import crc32

from stilltrue import deadline
from stilltrue.checkout import Checkout
from stilltrue.checkout.cache import Cache
from stilltrue.checkout.git import work_tree
from stilltrue.checkout.git_folder import head_stamp
from stilltrue.notes.alarm import Alarm
from stilltrue.notes.watched import is_in_state

if TYPE_CHECKING:
    from stilltrue.notes.linter import Report


def cached_lint(root: str | PathLike[str], file: str | None = None) -> list[Alarm]:
    """Return `lint(root)`, or that of one file, from the cache if what it rests on is unchanged.

    It rests on HEAD, the instruction files, the paths that they name, and the files in which
    their names were found. An instruction file in a new subfolder counts once it is committed.
    """
    checkout = Checkout(root)
    saved = _cache(checkout, file).load()
    if (
        saved
        and saved["head"] == _head(checkout)
        and _is_unchanged(checkout, saved["states"], saved["paths"])
    ):
        alarms: list[Alarm] = saved["alarms"]
        return alarms
    deadline.check()
    return lint_and_cache(root, file).alarms


def lint_and_cache(root: str | PathLike[str], file: str | None = None) -> "Report":
    """Run the linter, and keep its answer for `cached_lint`."""
    from stilltrue.notes.linter import run_linter

    checkout = Checkout(root)
    head = _head(checkout)
    report = run_linter(checkout.root, [file] if file else None)
    states, paths = report.present.states, report.present.paths_tried
    saved = {"head": head, "states": states, "paths": paths, "alarms": report.alarms}
    _cache(checkout, file).save(saved)
    return report


def _cache(checkout: Checkout, file: str | None) -> Cache:
    return checkout.cache(f"notes-3-{crc32(os.fsencode(file)):x}" if file else "notes-3")


def _head(checkout: Checkout) -> object:
    top = work_tree(checkout.root)
    return head_stamp(top) if top else ""


def _is_unchanged(checkout: Checkout, states: dict[str, object], paths: dict[str, bool]) -> bool:
    return all(is_in_state(checkout, path, state) for path, state in states.items()) and all(
        os.path.lexists(os.path.join(checkout.root, path)) == existed
        for path, existed in paths.items()
    )
