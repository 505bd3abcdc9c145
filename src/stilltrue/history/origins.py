"""The commits behind some lines, past those that only moved, reformatted or renamed them."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from stilltrue.checkout.blame import BlamedLine, blame, ignored_commits
from stilltrue.checkout.git import work_tree
from stilltrue.checkout.patches import Patch, read_patches
from stilltrue.history.changes import is_sweep, net_changes
from stilltrue.history.lines import SearchableLines, bare

_MOST_ROUNDS = 4
_CONTEXT = 2
_LARGEST_REORDERING = 20


class OriginFinder:
    """Blames the lines of any number of files, and reads each commit once."""

    def __init__(self, root: Path) -> None:
        self._root, self._top = root, work_tree(root) or root
        self._listed = ignored_commits(self._top)
        self._commits: dict[str, _BlamedCommit] = {}

    def of(
        self, path: str, spans: Sequence[tuple[int, int]] = (), *, revision: str = ""
    ) -> dict[int, Patch]:
        """Return, by line number, the commit that had a reason to write each line.

        Lines that are not committed are left out, and so are all if the clone lacks their history.

        Args:
            spans: First and last lines, counted from 1. With none, the whole file.
            revision: Whose lines they are. By default, the work tree's.
        """
        passed: set[str] = set()
        found: dict[int, Patch] = {}
        for _ in range(_MOST_ROUNDS):
            lines = self._blame(path, spans, revision, passed)
            found |= self._patches(lines)
            again = sorted(
                number
                for number, line in lines.items()
                if line.commit not in passed and self._commits[line.commit].took_over(line.text)
            )
            if not again:
                break
            passed.update(lines[number].commit for number in again)
            spans = as_spans(again)
        return found

    def last_to_place(
        self, path: str, spans: Sequence[tuple[int, int]], *, revision: str = ""
    ) -> dict[int, Patch]:
        """Like `of`, but give the commit that put each line where it is, if only by moving it."""
        lines = blame(self._root, path, spans, revision=revision, through_moves=False)
        return self._patches(lines or {})

    def _blame(
        self, path: str, spans: Sequence[tuple[int, int]], revision: str, passed: set[str]
    ) -> dict[int, BlamedLine]:
        """git follows only 40 letters or more to another file, so it is given the lines around."""
        wider = [(max(first - _CONTEXT, 1), last + _CONTEXT) for first, last in spans]
        lines = blame(self._root, path, wider, revision=revision, passing_over=passed) or {}
        asked = [n for first, last in spans for n in range(first, last + 1)] or lines
        return {number: lines[number] for number in asked if number in lines}

    def _patches(self, lines: dict[int, BlamedLine]) -> dict[int, Patch]:
        unread = {line.commit for line in lines.values()}.difference(self._commits)
        for patch in read_patches(self._top, [*unread]):
            self._commits[patch.id] = _BlamedCommit(patch, patch.id in self._listed)
        return {number: self._commits[line.commit].patch for number, line in lines.items()}


class _BlamedCommit:
    def __init__(self, patch: Patch, is_ignored: bool) -> None:
        self.patch, self._files, self._is_ignored = patch, patch.files or [], is_ignored

    def took_over(self, line: bytes) -> bool:
        """Return whether it took a line that is blamed on it from what was there."""
        return self._wrote_nothing or bool(self._moved and self._moved.find(line))

    @cached_property
    def _wrote_nothing(self) -> bool:
        return self._is_ignored or is_sweep(self._files, net_changes(self._files))

    @cached_property
    def _moved(self) -> SearchableLines | None:
        """The lines that it removed, unless they are so few that moving them was the point."""
        removed = SearchableLines([line for file in self._files for line in file.removed])
        if len(removed.lines) > _LARGEST_REORDERING:
            return removed
        added = bare(line for file in self._files for line in file.added)
        return removed if b"".join(removed.bare) == b"".join(added) else None


def as_spans(numbers: list[int]) -> list[tuple[int, int]]:
    """Return the first and last of each run in some sorted line numbers."""
    spans: list[tuple[int, int]] = []
    for number in numbers:
        first = spans.pop()[0] if spans and spans[-1][1] == number - 1 else number
        spans.append((first, number))
    return spans
