"""Walking back from HEAD to the commit that gave a definition its present code."""

from pathlib import Path
from typing import NamedTuple

from stilltrue.checkout.git import git_paths, run_git
from stilltrue.checkout.objects import Objects
from stilltrue.checkout.tree import decode
from stilltrue.errors import StilltrueError
from stilltrue.freshness.anchor import Anchor
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.languages.outline import Definition

MAX_COMMITS = 200
"""How many of the commits that changed a file are searched."""
_MAX_PARSED_CHARACTERS = 3_000_000
_MAX_RENAMES = 5


class DatedCommit(NamedTuple):
    time: float
    description: str


UNKNOWN = DatedCommit(-1, "")
UNCOMMITTED = DatedCommit(float("inf"), "uncommitted")


class _CannotTell(Exception):
    """The clone lacks part of the history, or the search has reached a limit."""


class CommitSearch:
    """One search, for the code that `anchor` names. `now` is that code today, or None if gone."""

    def __init__(
        self, snapshot: Snapshot, objects: Objects, anchor: Anchor, now: Definition | None
    ) -> None:
        self._snapshot, self._objects, self._anchor = snapshot, objects, anchor
        self._top: Path = objects.folder
        self._fingerprint = now.fingerprint if now else None
        self._known_text = _with_neighbours(now)
        self._parsed_characters = 0

    def run(self, path: str, earlier_path: str) -> DatedCommit:
        """Search from `path`, following the code to `earlier_path` and through renames."""
        try:
            return self._run(path, earlier_path)
        except (_CannotTell, StilltrueError):
            return UNKNOWN

    def _run(self, path: str, earlier_path: str) -> DatedCommit:
        start = self._objects.commit_id("HEAD")
        if start is None:
            return UNCOMMITTED if run_git(self._top, "rev-parse", "--git-dir") else UNKNOWN
        if not self._is_same(start, path):
            if not (self._fingerprint and self._is_same(start, earlier_path)):
                return UNCOMMITTED
            path = earlier_path
        for _ in range(_MAX_RENAMES):
            commit = self._first_with_this_code(start, path)
            parents = self._parents(commit)
            if self._fingerprint is None:  # to reach the file's start is to find no removal
                was_there = any(not self._is_same(parent, path) for parent in parents)
                return self._describe(commit) if was_there else UNKNOWN
            moved_from = self._moved_from(commit, parents, path, earlier_path)
            if not moved_from:
                return self._describe(commit)
            start, path = moved_from
        return UNKNOWN

    def _first_with_this_code(self, start: str, path: str) -> str:
        """Go back through the commits that changed a file, while a parent has the same code."""
        options = "--parents", "--topo-order", f"--max-count={MAX_COMMITS}"
        rows = self._git("rev-list", *options, start, "--", path).splitlines()
        parents = {commit: rest for commit, *rest in map(str.split, rows)}
        commit = next(iter(parents), "")
        while commit in parents:
            same = next((each for each in parents[commit] if self._is_same(each, path)), None)
            if same is None:
                return commit
            commit = same
        raise _CannotTell

    def _parents(self, commit: str) -> list[str]:
        """Return a commit's real parents, which the edge of a shallow clone cannot show."""
        parents = self._git("rev-parse", f"{commit}^@").split()
        header = (self._objects.read(commit) or b"").partition(b"\n\n")[0]
        if not parents and b"\nparent " in header:
            raise _CannotTell
        return parents

    def _moved_from(
        self, commit: str, parents: list[str], path: str, earlier_path: str
    ) -> tuple[str, str] | None:
        """Return the parent and the path that had this code, if the commit only moved it."""
        options = "-r", "--find-renames", "--diff-filter=R", "--name-status"
        for parent in parents:
            if earlier_path != path and self._is_same(parent, earlier_path):
                return parent, earlier_path
            if self._blob(parent, path):
                continue
            fields = git_paths(self._top, "diff-tree", *options, parent, commit, offline=True)
            if fields is None:
                raise _CannotTell
            old_path = dict(zip(fields[2::3], fields[1::3], strict=True)).get(path)
            if old_path and self._is_same(parent, old_path):
                return parent, old_path
        return None

    def _is_same(self, commit: str, path: str) -> bool:
        """Return whether a commit has today's code in `path`, or lacks it as today does."""
        text = self._text(commit, path)
        if text is None:
            return self._fingerprint is None
        if self._known_text and self._known_text in f"\0\n{text.rstrip()}\n\0":
            return True
        self._parsed_characters += len(text)
        if self._parsed_characters > max(_MAX_PARSED_CHARACTERS, 3 * len(text)):
            raise _CannotTell
        definition = self._snapshot.counterpart_in(self._anchor, path, text)
        if (definition.fingerprint if definition else None) != self._fingerprint:
            return False
        self._known_text = _with_neighbours(definition)
        return True

    def _text(self, commit: str, path: str) -> str | None:
        # Asking by path saves starting git again, but a line break would end the question.
        name = f"{commit}:{path}" if path.isprintable() else self._blob(commit, path)
        try:
            contents = self._objects.read(name)
        except StilltrueError:
            if self._blob(commit, path):  # a partial clone has not downloaded it
                raise
            return None
        if contents is None:
            raise _CannotTell
        return decode(contents)

    def _blob(self, commit: str, path: str) -> str:
        """Return the id of a file's contents in a commit, or "" if it has no such file."""
        entry = self._git("ls-tree", commit, "--", path).split()
        return entry[2] if entry else ""

    def _describe(self, commit: str) -> DatedCommit:
        options = "--no-show-signature", "--encoding=UTF-8", "--format=%ct %h %s"
        time, _, description = self._git("log", "-1", *options, commit, "--").partition(" ")
        return DatedCommit(int(time or 0), description.strip())

    def _git(self, *arguments: str) -> str:
        output = run_git(self._top, "--literal-pathspecs", *arguments, offline=True)
        if output is None:
            raise _CannotTell
        return output


def _with_neighbours(definition: Definition | None) -> str:
    """Return a definition's text and three lines on each side. NUL marks the ends of the file.

    A version of the file that holds this text has the same definition, and need not be parsed.
    """
    if definition is None or definition.kind != "function" or len(definition.spans) > 1:
        return ""
    lines = ["\0", *definition.outline.lines, "\0"]
    first, last = definition.extent
    return "\n".join(lines[max(first - 3, 0) : last + 4])
