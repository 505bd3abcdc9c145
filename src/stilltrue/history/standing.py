"""What became of a commit's change: where its lines are in the work tree, if anywhere."""

import os
import time
from collections.abc import Container, Iterable
from functools import cache, cached_property, lru_cache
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

_STANDS, _GONE = 0.7, 0.3
"""The shares of a change that must be left for it to stand, and for it to be more than gone.

They are three quarters and a quarter, with some room, since length only roughly tells importance.
"""
_AMONG_KEPT = 1.5
"""How much more an edited line counts if most of the change is left. Its names may have changed."""
_MOST_HOMES = 40
_NEAREST_HOMES = 4
"""In further files, only a line that is unchanged is looked for."""
_SHORTEST_ELSEWHERE = 12
_LONGEST_WEIGHED = 40
_LEAST_ALIKE, _ELSEWHERE = 0.4, 0.1
"""The share of its words by which a line is known again, and how much more in another file."""
_SURELY_ALIKE = 0.6
_NEIGHBOURS = 3
"""How many words on either side of a line help to tell its place."""
_MOST_EDITED = 16
"""How many of a commit's lines are looked for word by word. They stand for the rest."""
_MOST_WRITERS = 50
_COARSEST_CLOCK = 2
"""The seconds by which a disk may round the time of a change."""


class Remains(NamedTuple):
    """What is left of a commit's change."""

    standing: Standing
    lines: dict[str, list[int]]
    """The numbers of its lines in each file. For a deletion, the file with no numbers."""


class _EditedLine(NamedTuple):
    path: str
    number: int
    worth: float
    """The share that it still has of the words which the commit gave it."""
    is_whole: bool
    """Whether it lost no word at all, and was only wrapped or added to."""


class RemainsFinder:
    """Looks for commits' lines in the work tree as one call sees it."""

    def __init__(self, top: Checkout, database: CommitDatabase, branch: IndexedBranch) -> None:
        self._top, self._database, self._branch = top, database, branch
        self._passages: dict[str, SearchableLines | None] = {}
        self._past_homes: dict[str, list[str]] = {}
        self._homes: dict[str, list[str]] = {}
        # The files of one project lead to much the same homes.
        self._moved_to, self._exists = cache(database.moved_to), cache(os.path.lexists)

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
                    paths += (new for new in self._moved_to(each) if new not in paths)
            root = self._top.root
            self._homes[path] = [each for each in paths if self._exists(f"{root}/{each}")]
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
        """Return how much is left of the lines that a commit wrote, and where they are."""
        kept, missing = 0.0, []
        lines: dict[str, list[int]] = {}
        for old_path, change in changes.items():
            homes, last = [*self.homes(old_path), *also], 0
            beside = {*change.beside, *(line.key for line in change.added)}
            # The longest line is the surest, and tells which copy of a shorter one is meant.
            for at, line in sorted(enumerate(change.added), key=lambda each: -each[1].length):
                path, numbers = self._find(line, homes, lines)
                weight = min(line.length, _LONGEST_WEIGHED)
                if numbers and (passage := self.passage(path)):
                    # A line that the file has several times may be there without this commit.
                    kept += weight / len(numbers)
                    last = passage.best_copy(numbers, beside, last)
                    lines.setdefault(path, []).append(last)
                elif weight:
                    missing.append((weight, change, at, homes))
        lost: float = sum(weight for weight, *_ in missing)
        whole, edited = kept + lost, 0.0
        tried = missing[:: 1 + len(missing) // (_MOST_EDITED + 1)]
        scale = lost / (sum(weight for weight, *_ in tried) or 1)
        for weight, change, at, homes in tried:
            if kept + edited + lost <= _GONE * whole:  # whatever became of the rest
                break
            lost -= weight * scale
            if (found := self._find_edited(change, at, homes, lines)) and found.worth:
                lines.setdefault(found.path, []).append(found.number)
                if found.is_whole:
                    kept += weight * scale
                else:
                    edited += weight * scale * found.worth
        edited *= _AMONG_KEPT if kept + edited > whole / 2 else 1
        return (kept + edited) / (whole or 1), lines

    def _find(
        self, line: LineDigest, homes: list[str], used: Container[str]
    ) -> tuple[str, list[int]]:
        for position, path in enumerate(homes if line.length else ()):
            is_likely = not position or line.length >= _SHORTEST_ELSEWHERE or path in used
            passage = self.passage(path) if is_likely else None
            if passage and (numbers := passage.with_key(line.key)):
                return path, numbers
        return "", []

    def _find_edited(
        self, change: KeptLines, at: int, homes: list[str], used: Container[str]
    ) -> _EditedLine | None:
        """Find a line that was edited since, and tell how much of the commit's part is left."""
        words, own = change.words_around(at, _NEIGHBOURS)
        new = {each for each in own if words[each] not in change.old_words} or set(own)
        best, least = None, _LEAST_ALIKE
        for position, path in enumerate(homes):
            is_likely = not position or path in used
            passage = self.passage(path) if is_likely or position < _NEAREST_HOMES else None
            doubt = 0 if is_likely else _ELSEWHERE
            if passage and (like := passage.find_like(words, own, least + doubt)):
                worth = len(new.intersection(like.kept)) / len(new)
                key, is_whole = passage.key_at(like.number), set(own).issubset(like.kept)
                # The line that it replaced is much like it, and so may be one of its fellows.
                is_fellow = any(key == each.key for each in change.added)
                has_other_value = worth < 1 and passage.values_at(like.number).difference(words)
                if key in change.removed or is_fellow or has_other_value:
                    worth = 0
                best, least = _EditedLine(path, like.number, worth, is_whole), like.share - doubt
                if like.share >= _SURELY_ALIKE:
                    break
        return best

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
