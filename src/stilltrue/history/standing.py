"""What became of a commit's change: where its lines are in the work tree, if anywhere."""

import os
from collections.abc import Iterable
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from stilltrue.checkout import Checkout, Stamp
from stilltrue.checkout.branch import changed_files
from stilltrue.history.changes import NetChange
from stilltrue.history.database import CommitDatabase
from stilltrue.history.entries import CommitEntry
from stilltrue.history.indexing import IndexedBranch
from stilltrue.history.lines import Passage, bare

Standing = Literal["stands", "partly", "gone", "reverted", "unknown"]

_STANDS, _GONE = 0.8, 0.15
"""The shares of a change that must be left for it to stand, and for it to be more than gone."""
_MOST_HOMES = 40
_NEAREST_HOMES = 4
"""In further files, only a line that is wrapped as it was is looked for."""
_SHORTEST_ELSEWHERE = 12
_LONGEST_WEIGHED = 60


class Remains(NamedTuple):
    """What is left of a commit's change."""

    standing: Standing
    lines: dict[str, list[int]]
    """The numbers of its lines in each file. For a deletion, the file with no numbers."""


class RemainsFinder:
    """Looks for commits' lines in the work tree as one call sees it."""

    def __init__(self, top: Checkout, database: CommitDatabase, branch: IndexedBranch) -> None:
        self._top, self._database, self._branch = top, database, branch
        self._passages: dict[str, Passage | None] = {}
        self._homes: dict[str, list[str]] = {}

    def passage(self, path: str) -> Passage | None:
        """Return a file's lines, or None if there is no such file."""
        if path not in self._passages:
            stamp = self._top.stamp(path)
            read = _passage if stamp else _passage.__wrapped__
            self._passages[path] = read(self._top, path, stamp)
        return self._passages[path]

    def homes(self, path: str) -> list[str]:
        """Return the files in which a past file's code may be now, the likeliest first."""
        if path not in self._homes:
            paths = [path]
            for each in paths:
                if len(paths) < _MOST_HOMES:
                    paths += (new for new in self._database.moved_to(each) if new not in paths)
            root = self._top.root
            self._homes[path] = [each for each in paths if os.path.lexists(f"{root}/{each}")]
        return self._homes[path]

    def reverts_of(self, entry: CommitEntry) -> list[int]:
        """Return the later commits of this branch that took a commit back."""
        numbers = (each for each in self._database.undoing(entry) if each in self._branch)
        return [
            n
            for n in numbers
            if (e := self._database.entry(n)) and e.id != entry.id and _is_after(e, entry)
        ]

    def remains(self, entry: CommitEntry, *, thoroughly: bool = False) -> Remains:
        """Judge a commit. With `thoroughly`, code that was moved since HEAD is found too."""
        if not entry.changes:
            return Remains("reverted" if self.reverts_of(entry) else "unknown", {})
        if any(change.added for change in entry.changes):
            share, lines = self._added_share(entry.changes, ())
            if thoroughly and share < 1 and self._uncommitted:
                share, lines = self._added_share(entry.changes, self._uncommitted)
        else:
            share, lines = self._removed_share(entry.changes)
        if share >= _STANDS:
            return Remains("stands", lines)
        if self.reverts_of(entry):
            return Remains("reverted", {})
        return Remains("partly", lines) if share > _GONE else Remains("gone", {})

    @cached_property
    def _uncommitted(self) -> list[str]:
        return changed_files(self._top.root)[:_MOST_HOMES]

    def _added_share(
        self, changes: list[NetChange], also: Iterable[str]
    ) -> tuple[float, dict[str, list[int]]]:
        whole = left = 0.0
        lines: dict[str, list[int]] = {}
        for change in changes:
            homes = [*self.homes(change.path), *also]
            replaced, last = set(bare(change.removed)), 0
            # The longest line is the surest, and tells which copy of a shorter one is meant.
            pairs = zip(change.added, bare(change.added), strict=True)
            for line, key in sorted(pairs, key=lambda pair: -len(pair[1])):
                path, numbers = self._find(line, key, homes, replaced, lines)
                # A line that the file has several times may be there without this commit.
                weight = min(len(key), _LONGEST_WEIGHED) / max(len(numbers), 1)
                whole += weight
                if numbers and key:
                    left += weight
                    last = min(numbers, key=lambda number: abs(number - last))
                    lines.setdefault(path, []).append(last)
        return left / (whole or 1), lines

    def _find(
        self, line: bytes, key: bytes, homes: list[str], replaced: set[bytes], used: Iterable[str]
    ) -> tuple[str, list[int]]:
        for position, path in enumerate(homes):
            if position and len(key) < _SHORTEST_ELSEWHERE and path not in used:
                continue
            if passage := self.passage(path):
                numbers = passage.find(line, key, rewrapped=position < _NEAREST_HOMES)
                # A line that the commit shortened is also a part of the line that it replaced.
                if numbers and passage.bare[numbers[0] - 1] not in replaced:
                    return path, numbers
        return "", []

    def _removed_share(self, changes: list[NetChange]) -> tuple[float, dict[str, list[int]]]:
        """Return how much of a deletion has not come back."""
        whole = back = 0
        lines: dict[str, list[int]] = {}
        for change in changes:
            homes = self.homes(change.path)[:1]
            passage = self.passage(homes[0]) if homes else None
            lines |= {path: [] for path in homes}
            for line, key in zip(change.removed, bare(change.removed), strict=True):
                whole += len(key)
                back += len(key) if passage and passage.find(line, key, rewrapped=False) else 0
        return 1 - back / (whole or 1), lines


def _is_after(one: CommitEntry, other: CommitEntry) -> bool:
    return datetime.fromisoformat(one.date) >= datetime.fromisoformat(other.date)


@lru_cache(maxsize=200)
def _passage(top: Checkout, path: str, _stamp: Stamp | None) -> Passage | None:
    text = top.read_bytes(path)
    return None if text is None else Passage(text.removeprefix(b"\xef\xbb\xbf").split(b"\n"))
