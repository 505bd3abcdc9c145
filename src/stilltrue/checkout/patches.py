"""Commits with their messages and changed lines, streamed so that memory stays flat."""

import codecs
import os
import re
import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

from stilltrue import deadline
from stilltrue.checkout.clone import MissingHistoryError, is_partial, shallow_ends
from stilltrue.checkout.git import git_command, git_environment, run_git

MAX_PATCH_BYTES = 1_000_000
"""How much of one commit is read. A file larger than this counts as binary."""

# No message holds a NUL, and no line of a diff starts with one.
_START, _END_OF_MESSAGE = b"\n\0\0", b"\0\n"
_LOG = (
    *("-c", f"core.bigFileThreshold={MAX_PATCH_BYTES}", "-c", "core.quotePath=false"),
    *("-c", "core.packedGitLimit=64m", "-c", "core.packedGitWindowSize=8m"),
    *("log", "--no-walk=unsorted", "--stdin", "--no-notes"),
    "--format=%x00%x00%H %P%n%aI%n%an%n%B%x00",
)
_DIFF = (
    *("--patch", "--unified=3", "--root", "-M", "-l200", "--no-textconv", "--no-ext-diff"),
    *("--no-relative", "--src-prefix=a/", "--dst-prefix=b/", "--submodule=short"),
    "--diff-algorithm=myers",
)
_MOST_RESTARTS = 20
_NAME = re.compile(rb"^(?:rename (?:from|to) |(?:---|\+\+\+) )(.*?)\t?$", re.MULTILINE)
_ADDED, _REMOVED = re.compile(rb"\n\+(.*)"), re.compile(rb"\n-(.*)")


class FilePatch(NamedTuple):
    """What a commit did to one text file. Paths start at the top of the repository."""

    path: str
    old_path: str
    """The same as `path`, unless the file was renamed."""
    added: list[bytes]
    removed: list[bytes]
    hunks: bytes
    """The changed lines and those around them, as git prints them."""


class Patch(NamedTuple):
    """A commit's message and changes. A merge has no changes of its own."""

    id: str
    date: str
    author: str
    message: str
    is_merge: bool
    files: list[FilePatch] | None
    """None if this clone lacks what is needed to tell."""


def parents_of_all(top: Path) -> dict[str, list[str]]:
    """Return the parents of each commit that leads to HEAD, newest commit first."""
    lines = (run_git(top, "rev-list", "--parents", "HEAD", "--") or "").splitlines()
    return {ids[0]: ids[1:] for ids in map(str.split, lines)}


def without_parents(folder: Path, ids: Sequence[str]) -> set[str]:
    """Return those of some commits with which this clone's history begins."""
    options = "--no-walk", "--max-parents=0", "--ignore-missing"
    return set((run_git(folder, "rev-list", *options, *ids, "--") or "").split()) if ids else set()


def read_patches(top: Path, ids: Sequence[str]) -> Generator[Patch, None, None]:
    """Yield the patches of some commits, given by their whole hashes, in that order.

    Those at which a shallow clone ends come last, without diffs: each seems to add every file.
    """
    ends = shallow_ends(top)
    yield from _with_diffs(top, [id for id in ids if id not in ends])
    yield from _stream(top, [id for id in ids if id in ends], with_diffs=False)


def _with_diffs(top: Path, ids: Sequence[str]) -> Iterator[Patch]:
    done = 0
    for _ in range(_MOST_RESTARTS):
        try:
            for patch in _stream(top, ids[done:], with_diffs=True):
                done += 1
                yield patch
            return
        except MissingHistoryError:  # git stops at the first object that it lacks
            if is_partial(top):
                break
            yield from _stream(top, ids[done : done + 1], with_diffs=False)
            done += 1
    yield from _stream(top, ids[done:], with_diffs=False)


def unquoted(name: bytes) -> str:
    """Return a path that git printed, in quotes if it has unusual characters."""
    if name.startswith(b'"'):
        name = codecs.decode(name[1:-1], "unicode_escape").encode("latin-1")
    return os.fsdecode(name)


def _stream(top: Path, ids: Sequence[str], *, with_diffs: bool) -> Iterator[Patch]:
    import subprocess  # slow to import, and most hook runs never need it

    if not ids:
        return
    with subprocess.Popen(
        git_command(*_LOG, *(_DIFF if with_diffs else ()), "--"),
        cwd=top,
        env=git_environment(),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as git:
        assert git.stdin
        assert git.stdout
        _widen(git.stdout)
        try:
            with git.stdin:  # git reads all of this before it prints anything
                git.stdin.write("\n".join([*ids, ""]).encode())
            for id, (record, is_last) in zip(ids, _records(git.stdout), strict=False):
                # After a failure, only git's exit code tells whether the last record is whole.
                if is_last and git.wait():
                    raise MissingHistoryError
                deadline.check()
                yield _parse(record, id, with_diffs)
        except BrokenPipeError:
            raise MissingHistoryError from None
        finally:
            git.kill()


def _widen(pipe: IO[bytes]) -> None:
    """Let git work ahead of its reader, where the system allows a pipe to hold more."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)


def _records(output: IO[bytes]) -> Iterator[tuple[bytes, bool]]:
    pending = bytearray()
    while chunk := os.read(output.fileno(), 1 << 16):
        searched = max(len(pending) - len(_START), 0)
        pending += chunk
        if pending.find(_START, searched) >= 0:
            *whole, pending = pending.split(_START)
            yield from ((bytes(record[:MAX_PATCH_BYTES]), False) for record in whole)
        del pending[MAX_PATCH_BYTES : -len(_START)]  # the end may be part of the next start
    yield bytes(pending[:MAX_PATCH_BYTES]), True


def _parse(record: bytes, id: str, with_diffs: bool) -> Patch:
    header, _, diff = (record.lstrip(b"\0") + b"\n").partition(_END_OF_MESSAGE)
    ids, date, author, message = header.decode(errors="replace").split("\n", 3)
    files = filter(None, map(_parse_file, (b"\n" + diff).split(b"\ndiff --git ")[1:]))
    return Patch(
        id, date, author, message, len(ids.split()) > 2, list(files) if with_diffs else None
    )


def _parse_file(diff: bytes) -> FilePatch | None:
    header, _, hunks = diff.partition(b"\n@@")
    names = [unquoted(name) for name in _NAME.findall(header) if name != b"/dev/null"]
    if not names:  # a binary file, or a change of mode
        return None
    if b"\nrename from " in header:
        old_path, path = names[0], names[min(1, len(names) - 1)]
    else:
        old_path = path = names[0][len("a/") :]
    return FilePatch(path, old_path, _ADDED.findall(hunks), _REMOVED.findall(hunks), hunks)
