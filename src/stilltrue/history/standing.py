"""What became of a commit's change: where its lines are in the work tree, if anywhere."""

import os
import time
from collections.abc import Container, Iterable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from stilltrue.checkout import Checkout, Stamp
from stilltrue.checkout.branch import changed_files
from stilltrue.checkout.git_folder import head_stamp
from stilltrue.history.database import CommitDatabase
from stilltrue.history.entries import CommitEntry, KeptLines, line_term
from stilltrue.history.indexing import IndexedBranch
from stilltrue.history.lines import LineDigest, SearchableLines

Standing = Literal["stands", "partly", "gone", "reverted", "unknown"]

_STANDS, _GONE = 0.75, 0.25
"""The shares of a change that must be left for it to stand, and for it to be more than gone."""
_MOST_HOMES = 40
_NEAREST_HOMES = 4
"""In further files, only a line that is wrapped as it was is looked for."""
_SHORTEST_ELSEWHERE = 12
_LONGEST_WEIGHED = 60
_LEAST_EDITED = 0.5
"""The share of the words that a commit gave a line, below which the line is another."""
_EDITED = 0.8
"""What a line is worth at most once some of the words that the commit gave it have changed."""
_MOST_WRITERS = 50
_COARSEST_CLOCK = 2
"""The seconds by which a disk may round the time of a change."""


class Remains(NamedTuple):
    """What is left of a commit's change."""

    standing: Standing
    lines: dict[str, list[int]]
    """The numbers of its lines in each file. For a deletion, the file with no numbers."""


class RemainsFinder:
    """Looks for commits' lines in the work tree as one call sees it."""

    def __init__(self, top: Checkout, database: CommitDatabase, branch: IndexedBranch) -> None:
        self._top, self._database, self._branch = top, database, branch
        self._passages: dict[str, SearchableLines | None] = {}
        self._past_homes: dict[str, list[str]] = {}
        self._homes: dict[str, list[str]] = {}

    def passage(self, path: str) -> SearchableLines | None:
        """Return a file's lines, or None if there is no such file."""
        if path not in self._passages:
            stamp = self._top.stamp(path)
            read = _passage if stamp else _passage.__wrapped__
            self._passages[path] = read(self._top, path, stamp)
        return self._passages[path]

    def homes(self, path: str) -> list[str]:
        """Return the files in which a past file's code may be now, the likeliest first."""
        if path not in self._homes:
            paths = self._past_homes[path] = [path]
            for each in paths:
                if len(paths) < _MOST_HOMES:
                    paths += (new for new in self._database.moved_to(each) if new not in paths)
            root = self._top.root
            self._homes[path] = [each for each in paths if os.path.lexists(f"{root}/{each}")]
        return self._homes[path]

    def reverts_of(self, entry: CommitEntry) -> list[int]:
        """Return the later commits of this branch that took a commit back."""
        return self._later(self._database.undoing(entry), entry)

    def remains(self, entry: CommitEntry, *, thoroughly: bool = False) -> Remains:
        """Judge a commit. With `thoroughly`, code that was moved since HEAD is found too."""
        if not entry.changes:
            otherwise: Standing = "unknown" if entry.changes is None else "stands"
            return Remains("reverted" if self.reverts_of(entry) else otherwise, {})
        changes = {change.path: change.lines() for change in entry.changes}
        if any(change.added for change in changes.values()):
            share, lines = self._added_share(changes, ())
            if thoroughly and share < 1 and any(map(self._is_edited, changes)):
                share, lines = self._added_share(changes, self._uncommitted[:_MOST_HOMES])
        else:
            share, lines = self._removed_share(entry, changes, thoroughly)
        if share >= _STANDS:
            return Remains("stands", lines)
        if self.reverts_of(entry):
            return Remains("reverted", {})
        return Remains("partly", lines) if share > _GONE else Remains("gone", {})

    @cached_property
    def _uncommitted(self) -> list[str]:
        return changed_files(self._top.root)

    @cached_property
    def _earlier_edits(self) -> "_Edits":
        return _edits(self._top.root, ascii(head_stamp(self._top.root)))

    def _is_edited(self, path: str) -> bool:
        """Return whether a past file's code is in one that differs from HEAD.

        git is asked again only if such a file was touched since it was last asked.
        """
        earlier, homes = self._earlier_edits, self._past_homes[path]
        return any(
            (home in earlier.paths or _last_touched(self._top.root / home) >= earlier.time)
            and home in self._uncommitted
            for home in homes
        )

    def _added_share(
        self, changes: dict[str, KeptLines], also: Iterable[str]
    ) -> tuple[float, dict[str, list[int]]]:
        whole = left = 0.0
        lines: dict[str, list[int]] = {}
        for old_path, change in changes.items():
            homes, last = [*self.homes(old_path), *also], 0
            # The longest line is the surest, and tells which copy of a shorter one is meant.
            for line in sorted(change.added, key=lambda line: -line.length):
                path, numbers, worth = *self._find(line, homes, change, lines), 1.0
                if not numbers:
                    path, numbers, worth = self._find_edited(line, homes, change, lines)
                # A line that the file has several times may be there without this commit.
                weight = min(line.length, _LONGEST_WEIGHED) / max(len(numbers), 1)
                whole += weight
                if numbers and line.length:
                    left += weight * worth
                    last = min(numbers, key=lambda number: abs(number - last))
                    lines.setdefault(path, []).append(last)
        return left / (whole or 1), lines

    def _find(
        self, line: LineDigest, homes: list[str], change: KeptLines, used: Container[str]
    ) -> tuple[str, list[int]]:
        for position, path in enumerate(homes):
            if position and line.length < _SHORTEST_ELSEWHERE and path not in used:
                continue
            if passage := self.passage(path):
                numbers = passage.with_key(line.key)
                if not numbers and position < _NEAREST_HOMES:
                    numbers = passage.find_rewrapped(line)
                # A line that the commit shortened is also a part of the line that it replaced.
                if numbers and passage.key_at(numbers[0]) not in change.removed:
                    return path, numbers
        return "", []

    def _find_edited(
        self, line: LineDigest, homes: list[str], change: KeptLines, used: Container[str]
    ) -> tuple[str, list[int], float]:
        """Find a line that was edited since, and tell how much of the commit's part is left."""
        new_words = set(line.words) - change.old_words
        for position, path in enumerate(homes):
            is_likely = not position or path in used
            if is_likely and (passage := self.passage(path)):
                number, share = passage.find_edited(line, new_words or set(line.words))
                if share >= _LEAST_EDITED and passage.key_at(number) not in change.removed:
                    return path, [number], 1 if share == 1 and new_words else share * _EDITED
        return "", [], 0

    def _removed_share(
        self, entry: CommitEntry, changes: dict[str, KeptLines], thoroughly: bool
    ) -> tuple[float, dict[str, list[int]]]:
        """Return how much of a deletion has not come back."""
        whole = back = 0
        lines: dict[str, list[int]] = {}
        for old_path, change in changes.items():
            whole += sum(change.removed.values())
            for path in self.homes(old_path)[:1]:
                lines[path], passage = [], self.passage(path)
                for key, length in change.removed.items():
                    if passage and passage.with_key(key):
                        # Otherwise it is another copy of the line, which was there all along.
                        is_new = thoroughly and self._is_edited(old_path)
                        if is_new or self._was_written_after(entry, line_term(key, length)):
                            back += length
        return 1 - back / (whole or 1), lines

    def _was_written_after(self, entry: CommitEntry, term: str) -> bool:
        numbers = self._database.having("written", term, _MOST_WRITERS) if term else []
        return bool(self._later(numbers, entry))

    def _later(self, numbers: list[int], entry: CommitEntry) -> list[int]:
        own = self._database.number_of(entry.id) if numbers else None
        return [n for n in numbers if own and own in self._branch and self._branch.is_after(n, own)]


class _Edits(NamedTuple):
    time: float
    paths: set[str]


@lru_cache(maxsize=8)
def _edits(root: Path, _head: str) -> _Edits:
    return _Edits(time.time() - _COARSEST_CLOCK, set(changed_files(root)))


def _last_touched(file: Path) -> float:
    """Return when a file last changed or, for a missing one, its folder."""
    try:
        status = file.lstat()
    except OSError:
        return time.time() if file.parent == file else _last_touched(file.parent)
    return max(status.st_mtime, status.st_ctime)


@lru_cache(maxsize=200)
def _passage(top: Checkout, path: str, _stamp: Stamp | None) -> SearchableLines | None:
    text = top.read_bytes(path)
    return (
        None if text is None else SearchableLines(text.removeprefix(b"\xef\xbb\xbf").split(b"\n"))
    )
