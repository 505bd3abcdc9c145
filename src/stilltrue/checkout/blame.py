"""The commit that last changed each of some lines, through moves and changes of white space."""

import os
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from stilltrue.checkout.git import run_git
from stilltrue.checkout.patches import unquoted

_BLAME = ("blame", "--porcelain", "-w", "--no-textconv", "--no-ignore-revs-file")
_FILE_NAME = re.compile(r"^filename (.*)", re.MULTILINE)
_HEADER = re.compile(r"([0-9a-f]{40,64}) \d+ (\d+)")
_LISTED = re.compile(rb"^\s*([0-9a-f]{40,64})\b", re.MULTILINE)
_MOST_SPANS = 500  # more would not fit a command on Windows


class BlamedLine(NamedTuple):
    """A line's text, and the commit that last changed it."""

    commit: str
    text: bytes


def blame(
    folder: Path,
    path: str,
    spans: Sequence[tuple[int, int]] = (),
    *,
    revision: str = "",
    passing_over: Collection[str] = (),
    through_moves: bool = True,
) -> dict[int, BlamedLine] | None:
    """Return each committed line by its number, or None if git cannot tell.

    Args:
        spans: First and last lines, counted from 1. With none, the whole file.
        revision: Whose lines they are. By default, the work tree's.
        passing_over: Commits whose lines go to the commit before, where git finds a like line.
        through_moves: Without it, a line that was moved goes to the commit that moved it.
    """
    options = [*_BLAME, "-M", "-C"] if through_moves else [*_BLAME]
    if len(spans) <= _MOST_SPANS:
        options += (f"-L{first},{last}" for first, last in spans)
    options += (f"--ignore-rev={commit}" for commit in passing_over)
    output = run_git(folder, *options, *filter(None, [revision]), "--", path)
    if output is None:
        return None
    lines, commit, number = {}, "", 0
    for line in output.split("\n"):
        if line.startswith("\t"):
            if commit.strip("0"):
                lines[number] = BlamedLine(commit, os.fsencode(line[1:]))
        elif header := _HEADER.match(line):
            commit, number = header[1], int(header[2])
    if len(spans) > _MOST_SPANS:
        return {n: lines[n] for first, last in spans for n in range(first, last + 1) if n in lines}
    return lines


def ignored_commits(top: Path) -> set[str]:
    """Return the commits that the project's `.git-blame-ignore-revs` lists."""
    file = top / ".git-blame-ignore-revs"
    with suppress(OSError):
        if file.is_file():
            listed = file.read_bytes().removeprefix(b"\xef\xbb\xbf")
            return {id.decode() for id in _LISTED.findall(listed)}
    return set()


def line_history(top: Path, path: str, line: int, count: int) -> list[str]:
    """Return the latest commits that changed one line of the work tree, newest first."""
    # git's log knows only committed lines, so blame tells where this one was committed.
    blamed = run_git(top, *_BLAME, f"-L{line},{line}", "--", path) or ""
    name = _FILE_NAME.search(blamed)
    commit, number = blamed.split()[:2] if name else ("", "")
    if not name or not commit.strip("0"):
        return []
    span = f"-L{number},{number}:{unquoted(os.fsencode(name[1]))}"
    options = "--no-patch", "--no-merges", "--no-textconv", "--format=%H", f"--max-count={count}"
    return (run_git(top, "log", *options, span, commit) or commit).split()
