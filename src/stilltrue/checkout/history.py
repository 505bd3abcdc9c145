"""The commits that lead to HEAD: their files, old contents and renames."""

from collections.abc import Iterator, Sequence, Set
from functools import cached_property
from pathlib import Path

from stilltrue.checkout import clone
from stilltrue.checkout.clone import MissingHistoryError
from stilltrue.checkout.commits import LogEntry, log
from stilltrue.checkout.git import run_git
from stilltrue.checkout.objects import Objects, TreeEntry
from stilltrue.checkout.path_index import PathIndex
from stilltrue.checkout.renames import pair_renamed, renames_between, staged_renames
from stilltrue.checkout.tree import Tree, decode
from stilltrue.errors import StilltrueError


class Ancestry:
    """The commits that lead to HEAD. Close it after use."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._objects = Objects(root)
        self._entries: dict[str, dict[str, TreeEntry]] = {}
        self._indexes: dict[str, PathIndex] = {}
        self._renames: dict[str, dict[str, str]] = {}

    def close(self) -> None:
        self._objects.close()

    @cached_property
    def head(self) -> str | None:
        """The commit that is checked out, or None if there is no repository or no commit."""
        return self._objects.commit_id("HEAD")

    @cached_property
    def shallow_ends(self) -> set[str]:
        """The commits whose parents a shallow clone left out."""
        return clone.shallow_ends(self.root)

    @cached_property
    def is_partial(self) -> bool:
        """Whether this clone leaves files on the server until they are needed."""
        return clone.is_partial(self.root)

    def head_at(self, time: int) -> str:
        """Return the newest commit that is no later than a time, or "" if there is none."""
        return (run_git(self.root, "rev-list", "-1", f"--min-age={time}", "HEAD") or "").strip()

    def entries(self, commit: str) -> dict[str, TreeEntry]:
        """Return the files of a commit."""
        if commit not in self._entries:
            entries = self._objects.entries(commit)
            if entries is None:
                raise MissingHistoryError
            self._entries[commit] = entries
        return self._entries[commit]

    def index(self, commit: str) -> PathIndex:
        """Return the files and folders of a commit."""
        if commit not in self._indexes:
            self._indexes[commit] = PathIndex(self.entries(commit))
        return self._indexes[commit]

    def read_blob(self, id: str) -> bytes | None:
        """Return a blob's contents, or None if it is too large or the repository has lost it."""
        try:
            return self._objects.read(id)
        except StilltrueError:
            if self.is_partial:
                raise MissingHistoryError from None
            return None

    def read(self, commit: str, path: str) -> str:
        """Return a file's text at a commit, or "" if it had none."""
        if commit not in self._entries and "\n" not in path and not self.is_partial:
            return decode(self.read_blob(f"{commit}:./{path}") or b"")  # spares listing the tree
        entry = self.entries(commit).get(path)
        return decode(self.read_blob(entry.id) or b"") if entry else ""

    def log(self, paths: Sequence[str], *options: str) -> list[LogEntry]:
        """Return the commits that changed some paths, newest first."""
        return list(log(self.root, *options, paths=paths))

    def changes(self, paths: Sequence[str], *options: str) -> Iterator[LogEntry]:
        """Yield what `log` finds, merges last, since a merge usually repeats another's change."""
        yield from self.log(paths, "--no-merges", *options)
        # git skips a branch that both added and deleted a file, unless it is told not to.
        yield from self.log(paths, "--no-merges", "--full-history", *options)
        yield from self.log(paths, "--merges", "-m", *options)

    def parents(self, commit: str) -> list[str]:
        """Return the parents of a commit that this clone has."""
        if commit in self.shallow_ends:
            return []
        header = (self.read_blob(commit) or b"").partition(b"\n\n")[0].decode("ascii", "replace")
        return [line.split()[1] for line in header.split("\n") if line.startswith("parent ")]

    def renames(self, commit: str) -> dict[str, str]:
        """Return the new path of each file that a commit moved."""
        if commit not in self._renames:
            self._renames[commit] = renames_between(self.root, f"{commit}^", commit)
        return self._renames[commit]

    def uncommitted_renames(self, tree: Tree, files: Set[str]) -> dict[str, str]:
        """Return the new path of each file that was moved since HEAD, given the tree's files."""
        assert self.head
        committed = self.entries(self.head)
        added = {path: tree.read_bytes(path) or b"" for path in files - committed.keys()}
        gone = committed.keys() - files if added else ()
        deleted = {path: self.read_blob(committed[path].id) or b"" for path in gone}
        # A file that was rewritten after `git mv` is known only by what was staged.
        staged = staged_renames(self.root, self.head) if deleted else {}
        known = {old: new for old, new in staged.items() if old in deleted and new in added}
        return known | pair_renamed(deleted, added)
