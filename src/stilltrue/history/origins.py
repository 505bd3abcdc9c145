"""The commits behind some lines, past those that only moved, reformatted or renamed them."""

from collections.abc import Sequence
from pathlib import Path

from stilltrue.checkout.blame import blame, ignored_commits
from stilltrue.checkout.git import work_tree
from stilltrue.checkout.patches import Patch, read_patches
from stilltrue.history.changes import is_sweep, net_changes
from stilltrue.history.lines import Passage, bare

_MOST_ROUNDS = 4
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
            lines = blame(self._root, path, spans, revision=revision, passing_over=passed) or {}
            unread = {line.commit for line in lines.values()}.difference(self._commits)
            for patch in read_patches(self._top, [*unread]):
                self._commits[patch.id] = _BlamedCommit(patch, patch.id in self._listed)
            found |= {number: self._commits[line.commit].patch for number, line in lines.items()}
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


class _BlamedCommit:
    def __init__(self, patch: Patch, is_ignored: bool) -> None:
        self.patch, files = patch, patch.files or []
        self._wrote_nothing = is_ignored or is_sweep(files, net_changes(files))
        self._removed = Passage([line for file in files for line in file.removed])
        added = bare(line for file in files for line in file.added)
        is_rewrapping = b"".join(self._removed.bare) == b"".join(added)
        self._may_move = is_rewrapping or len(self._removed.lines) > _LARGEST_REORDERING

    def took_over(self, line: bytes) -> bool:
        """Return whether it took a line that is blamed on it from what was there."""
        return self._wrote_nothing or (self._may_move and bool(self._removed.find(line)))


def as_spans(numbers: list[int]) -> list[tuple[int, int]]:
    """Return the first and last of each run in some sorted line numbers."""
    spans: list[tuple[int, int]] = []
    for number in numbers:
        first = spans.pop()[0] if spans and spans[-1][1] == number - 1 else number
        spans.append((first, number))
    return spans
