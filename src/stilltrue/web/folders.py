"""Many files gathered into a few folders, each with the statuses of its findings."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from stilltrue.checkout.paths import shared_start
from stilltrue.codebase_memory.listing import Summary
from stilltrue.web.selection import STATUSES, Selection

Statuses = dict[str, dict[str, str]]
"""For each path, the status of each of its findings by id. A finding may be on several paths."""


class FolderRow(NamedTuple):
    """One file, or a folder of several."""

    path: str
    files: list[str]
    tally: Counter[str]

    @property
    def is_folder(self) -> bool:
        return self.files != [self.path]

    @property
    def status(self) -> str:
        """The worst among its findings; "" if it has none."""
        return next((status for status in STATUSES if self.tally[status]), "")


def statuses_of(findings: Iterable[Summary], selection: Selection) -> Statuses:
    statuses: Statuses = defaultdict(dict)
    for finding in findings:
        for path in selection.paths_of(finding):
            statuses[path][finding.id] = finding.status
    return dict(statuses)


def branch(path: str, files: list[str], statuses: Statuses) -> FolderRow:
    by_id: dict[str, str] = {}
    for file in files:
        by_id.update(statuses.get(file, ()))
    return FolderRow(path, files, Counter(by_id.values()))


def branches(files: Iterable[str], statuses: Statuses) -> list[FolderRow]:
    """`files`, split at the first place where their paths differ. The most doubtful come first."""
    files = sorted(files)
    depth = len(_shared_parts(files))
    groups = defaultdict(list)
    for file in files:
        groups[tuple(file.split("/")[depth : depth + 1])].append(file)
    found = [branch("/".join(_shared_parts(group)), group, statuses) for group in groups.values()]
    return most_doubtful_first(found)


def most_doubtful_first(found: Iterable[FolderRow]) -> list[FolderRow]:
    return sorted(
        found,
        key=lambda each: (
            -each.tally["stale"],
            -each.tally["suspect"],
            -len(each.files),
            each.path,
        ),
    )


def shared_folder(paths: list[str]) -> str:
    return "/".join(_shared_parts([posixpath.dirname(path) for path in paths]))


def _shared_parts(paths: list[str]) -> list[str]:
    return shared_start(path.split("/") for path in paths)
