"""Where a file or folder went, and in which commit."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from stilltrue.checkout.commits import LogEntry, when
from stilltrue.checkout.history import Ancestry
from stilltrue.checkout.path_index import PathIndex
from stilltrue.checkout.paths import folders_above
from stilltrue.checkout.tree import Tree

_MOST_MOVES = 8


class Fate(NamedTuple):
    """What happened to a path that is gone. As text, it follows the path in a sentence."""

    commit: LogEntry | None
    """The commit that took it away, or None if that is not committed."""
    path: str = ""
    """Where it is now, or "" if it is nowhere."""

    def __str__(self) -> str:
        if self.path:
            return f"moved to `{self.path}` {when(self.commit)}"
        return f"was removed {when(self.commit)}"


class Moves:
    """Follows paths through the commits that deleted or renamed them, to those in `present`."""

    def __init__(self, history: Ancestry, tree: Tree, present: PathIndex) -> None:
        self._tree = tree
        self._present = present
        self._history = history
        self._expected: set[str] = set()
        self._fates: dict[str, Fate | None] = {}

    def expect(self, paths: Iterable[str]) -> None:
        """Name the paths that may be asked about, so that one pass over history finds them all."""
        self._expected.update(paths)

    def was_deleted(self, path: str) -> bool:
        """Return whether any commit deleted an expected path, or something inside it."""
        return path in self._deletions

    def fate(self, path: str, since: str | None = None) -> Fate | None:
        """Return what happened to a path that is gone, or None if history does not show it."""
        if path not in self._fates:
            self._fates[path] = self._follow(path, since)
        return self._fates[path]

    def _follow(self, path: str, since: str | None) -> Fate | None:
        first = step = self._step(path, since)
        for _ in range(_MOST_MOVES):
            if step is None or not step.path or step.path in self._present:
                break
            step = self._step(step.path, step.commit.id if step.commit else None)
        if first is None or step is None or step.path not in self._present:
            return first and Fate(first.commit)
        return Fate(first.commit, step.path + "/" * (step.path in self._present.folders))

    def _step(self, path: str, since: str | None) -> Fate | None:
        history, head = self._history, self._history.head
        assert head
        if path in history.index(head):
            return Fate(None, _destination(path, history.entries(head), self._uncommitted_renames))
        commit = self._deletions.get(path) if path in self._expected else None
        if commit is None:
            commits = f"{since}..{head}" if since else head
            commit = next(history.changes([path], "-1", "--diff-filter=D", commits), None)
        return commit and Fate(
            commit, _destination(path, commit.changes, history.renames(commit.id))
        )

    @cached_property
    def _deletions(self) -> dict[str, LogEntry]:
        """The latest commit that deleted each expected path, or something inside it."""
        deletions: dict[str, LogEntry] = {}
        for commit in self._history.log(sorted(self._expected), "--diff-filter=D", "HEAD"):
            for path in commit.changes:
                for place in (path, *folders_above(path)):
                    deletions.setdefault(place, commit)
        return deletions

    @cached_property
    def _uncommitted_renames(self) -> dict[str, str]:
        return self._history.uncommitted_renames(self._tree, self._present.files)


def _destination(path: str, files: Iterable[str], renames: dict[str, str]) -> str:
    """Return a file's new path, or the folder that at least half of a folder's files went to."""
    if path in renames:
        return renames[path]
    inside = [file for file in files if file.startswith(f"{path}/")]
    folders: Counter[str] = Counter()
    for file in inside:
        rest = file.removeprefix(path)
        if renames.get(file, "").endswith(rest):
            folders[renames[file].removesuffix(rest)] += 1
    return next((name for name, count in folders.most_common(1) if 2 * count >= len(inside)), "")
