"""Commits and the files that they changed. This is the one parser of git's log and raw diffs."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from stilltrue.checkout.clone import MissingHistoryError
from stilltrue.checkout.git import GitOutput, git_output

RAW = ("-z", "--raw", "--no-abbrev", "--no-renames", "--relative", "--ignore-submodules=none")
"""What makes git list every changed file as `parse_changes` reads it."""
ABSENT_MODE = "000000"

# The slash marks a commit, and no author can put a NUL or a line break in these fields.
_FORMAT = "--format=/%H%n%P%n%at%n%ct%n%ae%n%ce%n%s"
_LOG = ("--literal-pathspecs", "log", *RAW, "--root", "--no-textconv", "--no-ext-diff", _FORMAT)
_LONGEST_COMMAND = 24_000  # Windows allows 32,767 characters
_LONGEST_SUBJECT = 72


class FileChange(NamedTuple):
    """A file's blobs before and after a change. They are "" where git has none."""

    before: str
    after: str
    merged: tuple[str, ...]
    """In a merge, its blobs in the parents after the first."""
    old_mode: str
    new_mode: str


class LogEntry(NamedTuple):
    """A commit, and what it did to the paths that were asked about."""

    id: str
    parents: list[str]
    """Those that this clone has."""
    authored: int
    """A rebase, cherry-pick or amend keeps this time, and not `committed`."""
    committed: int
    is_applied: bool
    """Whether it was made from other commits, as a host's squash is."""
    subject: str
    changes: dict[str, FileChange]

    @property
    def parent(self) -> str:
        """The first parent, or "" if it has none here."""
        return self.parents[0] if self.parents else ""

    def __hash__(self) -> int:
        return hash(self.id)

    def __str__(self) -> str:
        from stilltrue.redaction import redact

        subject = redact(self.subject)  # first, since a token that is cut short is not known
        if len(subject) > _LONGEST_SUBJECT:
            subject = f"{subject[: _LONGEST_SUBJECT - 1]}…"
        return f'{self.id:.7} "{subject}"'


def when(commit: LogEntry | None) -> str:
    """Return the phrase that says which commit did something, or that none has yet."""
    return f"in {commit}" if commit else "in an uncommitted change"


def log(folder: Path, *selection: str, paths: Sequence[str] = ()) -> Iterator[LogEntry]:
    """Yield the commits that changed some paths, or any path, newest first.

    Args:
        selection: Revisions and options of `git log`. A merge has changes only with `-m`, for
            what differs from any parent, or with `-c`, for what differs from all of them.

    Raises:
        MissingHistoryError: After the commits that git could read, if it could not read all.
    """
    output = read_log(folder, *selection, paths=paths)
    yield from parse_log(output.text)
    if not output.succeeded:
        raise MissingHistoryError


def read_log(folder: Path, *selection: str, paths: Sequence[str] = ()) -> GitOutput:
    """Return the text that `log` parses, for a caller that keeps it."""
    if not _fit_a_command(paths):
        tops = sorted({path.partition("/")[0] for path in paths})
        paths = tops if _fit_a_command(tops) else ["."]
    return git_output(folder, *_LOG, *selection, "--", *paths)


def parse_log(text: str) -> Iterator[LogEntry]:
    """Yield the commits in what `read_log` returned."""
    commit = None
    for entry in f"\0{text}".split("\0/")[1:]:  # no path starts with a slash
        header, _, raw = entry.partition("\0")
        id, parents, authored, committed, author, committer, subject = header.split("\n", 6)
        if commit is None or commit.id != id:  # `-m` lists a merge once for each parent
            if commit:
                yield commit
            is_applied = author != committer or subject.startswith("Squashed commit of")
            times = int(authored or 0), int(committed or 0)
            commit = LogEntry(id, parents.split(), *times, is_applied, subject, {})
        commit.changes.update(parse_changes(raw))
    if commit:
        yield commit


def parse_changes(raw: str) -> dict[str, FileChange]:
    """Return the change to each path in a diff that git printed with `RAW`."""
    parts, changes = raw.lstrip("\0\n").split("\0"), {}
    for details, path in zip(parts[::2], parts[1::2], strict=False):
        if fields := details.lstrip(":").split()[:-1]:  # a mode for each side, then a blob for each
            sides = len(fields) // 2
            before, *merged, after = (each if each.strip("0") else "" for each in fields[sides:])
            changes[path] = FileChange(before, after, tuple(merged), fields[0], fields[sides - 1])
    return changes


def _fit_a_command(paths: Sequence[str]) -> bool:
    return sum(len(path) + 3 for path in paths) <= _LONGEST_COMMAND
