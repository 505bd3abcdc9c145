"""Checks Markdown instructions, such as AGENTS.md, against the code. It stores nothing.

Each reference in a statement is looked up as it was when it was written, and again now:

    for alarm in lint("."):
        print(format_alarm(alarm))

`cached_lint` gives the same answer, and is quick enough for a hook when nothing has changed.
"""

from collections.abc import Iterable
from os import PathLike

from stilltrue.notes.alarm import Alarm, format_alarm
from stilltrue.notes.cached import cached_lint

__all__ = ["Alarm", "cached_lint", "format_alarm", "lint"]


def lint(
    root: str | PathLike[str],
    files: Iterable[str | PathLike[str]] | None = None,
    *,
    since: str | None = None,
) -> list[Alarm]:
    """Return the statements that are not fresh, in the order of their files and lines.

    Args:
        root: The repository's top folder.
        files: Markdown files, or folders of them. By default, every instruction file.
        since: Report only what was outdated after this branch left that commit.

    Raises:
        InvalidInputError: A file does not exist, or git does not know `since`.
    """
    from stilltrue.notes.linter import run_linter  # a hook with a cached answer never needs it

    return run_linter(root, files, since=since).alarms
