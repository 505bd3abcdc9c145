"""What became of a commit's change: where its lines are in the work tree, if anywhere."""

import os
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from stilltrue.checkout import Checkout, Stamp
from stilltrue.checkout.branch import changed_files
from stilltrue.history.changes import NetChange
from stilltrue.history.database import CommitDatabase
from stilltrue.history.entries import CommitEntry, line_key
from stilltrue.history.indexing import IndexedBranch
from stilltrue.history.lines import SearchableLines, bare, words_in

Standing = Literal["stands", "partly", "gone", "reverted", "unknown"]

_STANDS, _GONE = 0.8, 0.15
"""The shares of a change that must be left for it to stand, and for it to be more than gone."""
_MOST_HOMES = 40
_NEAREST_HOMES = 4
"""In further files, only a line that is wrapped as it was is looked for."""
_SHORTEST_ELSEWHERE = 12
_LONGEST_WEIGHED = 60
_EDITED = 0.7
"""What a line is worth at most once some of the words that the commit gave it have changed."""
_MOST_WRITERS = 50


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
            paths = [path]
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
        if any(change.added for change in entry.changes):
            share, lines = self._added_share(entry.changes, ())
            if thoroughly and share < 1 and self._uncommitted:
                share, lines = self._added_share(entry.changes, self._uncommitted)
        else:
            share, lines = self._removed_share(entry, thoroughly)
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
            old_words = words_in(b"\n".join(change.removed))
            # The longest line is the surest, and tells which copy of a shorter one is meant.
            pairs = zip(change.added, bare(change.added), strict=True)
            for line, key in sorted(pairs, key=lambda pair: -len(pair[1])):
                path, numbers = self._find(line, key, homes, replaced, lines)
                worth = 1.0
                if not numbers and homes:
                    path = homes[0]
                    numbers, worth = self._find_edited(line, path, old_words, replaced)
                # A line that the file has several times may be there without this commit.
                weight = min(len(key), _LONGEST_WEIGHED) / max(len(numbers), 1)
                whole += weight
                if numbers and key:
                    left += weight * worth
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

    def _find_edited(
        self, line: bytes, path: str, old_words: set[bytes], replaced: set[bytes]
    ) -> tuple[list[int], float]:
        """Find a line that was edited since, and tell how much of the commit's part is left."""
        if passage := self.passage(path):
            number, share = passage.find_edited(line, words_in(line) - old_words)
            if number and passage.bare[number - 1] not in replaced:
                return [number], share if share == 1 else share * _EDITED
        return [], 0

    def _removed_share(
        self, entry: CommitEntry, thoroughly: bool
    ) -> tuple[float, dict[str, list[int]]]:
        """Return how much of a deletion has not come back."""
        whole = back = 0
        lines: dict[str, list[int]] = {}
        for change in entry.changes or ():
            whole += sum(map(len, bare(change.removed)))
            for path in self.homes(change.path)[:1]:
                lines[path], passage = [], self.passage(path)
                for line, key in zip(change.removed, bare(change.removed), strict=True):
                    if passage and passage.find(line, key, rewrapped=False):
                        # Otherwise it is another copy of the line, which was there all along.
                        is_new = thoroughly and path in self._uncommitted
                        back += len(key) if is_new or self._was_written_after(entry, key) else 0
        return 1 - back / (whole or 1), lines

    def _was_written_after(self, entry: CommitEntry, bare_line: bytes) -> bool:
        key = line_key(bare_line)
        numbers = self._database.having("written", key, _MOST_WRITERS) if key else []
        return bool(self._later(numbers, entry))

    def _later(self, numbers: list[int], entry: CommitEntry) -> list[int]:
        own = self._database.number_of(entry.id) if numbers else None
        return [n for n in numbers if own and own in self._branch and self._branch.is_after(n, own)]


@lru_cache(maxsize=200)
def _passage(top: Checkout, path: str, _stamp: Stamp | None) -> SearchableLines | None:
    text = top.read_bytes(path)
    return (
        None if text is None else SearchableLines(text.removeprefix(b"\xef\xbb\xbf").split(b"\n"))
    )
