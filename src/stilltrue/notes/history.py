"""The questions that `lint` puts to git about earlier commits. Nothing is ever fetched."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from stilltrue.checkout import decode
from stilltrue.checkout.git import git_paths, run_git
from stilltrue.checkout.objects import Objects, TreeEntry
from stilltrue.errors import StilltrueError
from stilltrue.notes.present import PathIndex
from stilltrue.redaction import redact

LEAST_LIKENESS = 0.4
"""How much of its text a file must keep to count as moved."""

# A user's configuration could otherwise change what the log holds, or run a program.
_LOG = (
    *("--literal-pathspecs", "-c", "log.follow=false", "-c", "log.diffMerges=separate", "log"),
    *("-z", "--raw", "--root", "--relative", "--no-abbrev", "--no-renames", "--no-color"),
    *("--no-show-signature", "--no-textconv", "--no-ext-diff", "--format=/%H %P/%s"),
)
_LONGEST_COMMAND = 24_000  # Windows allows 32,767 characters
_LONGEST_SUBJECT = 72


class MissingHistoryError(Exception):
    """A partial clone has not downloaded something that is needed."""


class Commit(NamedTuple):
    """A commit, and what it did to the paths that were asked about."""

    id: str
    parents: list[str]
    subject: str
    changes: dict[str, str | None]
    """The new blob of each changed file, or None if it was deleted."""

    def __str__(self) -> str:
        subject = redact(self.subject)  # first, since a token that is cut short is not known
        if len(subject) > _LONGEST_SUBJECT:
            subject = f"{subject[: _LONGEST_SUBJECT - 1]}…"
        return f'{self.id:.7} "{subject}"'


class History:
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
        file = (self.ask("rev-parse", "--git-path", "shallow") or "").removesuffix("\n")
        with suppress(OSError):
            return set((self.root / file).read_text("ascii").split())
        return set()

    @cached_property
    def is_partial(self) -> bool:
        """Whether this clone leaves files on the server until they are needed."""
        pattern = r"^(remote\..*\.promisor|extensions\.partialclone)$"
        return bool(self.ask("config", "--get-regexp", pattern))

    def ask(self, *arguments: str) -> str | None:
        """Return what a git command prints, or None if it fails."""
        return run_git(self.root, *arguments, offline=True)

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

    def log(self, paths: Sequence[str], *options: str) -> list[Commit]:
        """Return the commits that changed some paths, newest first."""
        if not _fit_a_command(paths):
            tops = sorted({path.partition("/")[0] for path in paths})
            paths = tops if _fit_a_command(tops) else ["."]
        output = self.ask(*_LOG, *options, "--", *paths)
        if output is None:
            raise MissingHistoryError
        return list(_commits(iter(output.split("\0"))))

    def changes(self, paths: Sequence[str], *options: str) -> Iterator[Commit]:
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
            options = "-r", "--relative", "--name-status", "--diff-filter=R", "-l3000"
            fields = None
            # Only exact renames can be told without reading the files, which may be missing.
            for similarity in (f"-M{LEAST_LIKENESS:.0%}", "-M100%"):
                if fields is None:
                    arguments = *options, similarity, f"{commit}^", commit
                    fields = git_paths(self.root, "diff-tree", *arguments, offline=True)
            fields = fields or []
            self._renames[commit] = dict(zip(fields[1::3], fields[2::3], strict=True))
        return self._renames[commit]


def _fit_a_command(paths: Sequence[str]) -> bool:
    return sum(len(path) + 3 for path in paths) <= _LONGEST_COMMAND


def _commits(fields: Iterator[str]) -> Iterator[Commit]:
    commit = None
    for field in fields:
        field = field.removeprefix("\n")
        if field.startswith("/"):
            ids, _, subject = field[1:].partition("/")
            id, *parents = ids.split()
            if commit is None or commit.id != id:  # a merge is listed once for each parent
                if commit:
                    yield commit
                commit = Commit(id, parents, subject, {})
        elif field.startswith(":") and commit:
            *_, blob, status = field.split()
            commit.changes[next(fields)] = None if status == "D" else blob
    if commit:
        yield commit


def when(commit: Commit | None) -> str:
    """Return the phrase that says which commit did something, or that none has yet."""
    return f"in {commit}" if commit else "in an uncommitted change"
