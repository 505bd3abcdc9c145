"""The commands that run some tests, which a language makes in `BaseResolver.test_commands`.

Where a runner's rules are in doubt, name the wider thing that is surely valid: the file instead of
the case, or the bare task instead of the file.
"""

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stilltrue.languages.imports import Project, inside, upwards

# Launchers such as npm pass all arguments to a shell as one. Linux limits that to 128 KiB, and
# cmd.exe to 8,191 characters.
MAX_LENGTH = 6_000 if os.name == "nt" else 100_000


class Command(NamedTuple):
    """One run of a test runner."""

    folder: str
    """Where it starts, relative to the root."""
    arguments: tuple[str, ...]
    """The program and its arguments, unquoted. Empty if no runner is known for the folder."""
    status_if_empty: int = 0
    """The runner's exit status for having no test to run, if that may happen and is no failure."""


def nearest_with(project: Project, folder: str, names: Iterable[str]) -> str | None:
    """Return the nearest folder, from this one upwards, that has a file with one of these names."""
    wanted = tuple(names)
    return next(
        (f for f in upwards(folder) if any(inside(f, name) in project.files for name in wanted)),
        None,
    )


def path_argument(folder: str, path: str) -> str:
    """Spell a path for a command that starts in a folder above it, so that it is no option."""
    relative = path[len(folder) :].lstrip("/") or "."
    return f"./{relative}" if relative.startswith(("-", "@", "+")) else relative


def batches(arguments: Iterable[str]) -> Iterator[list[str]]:
    """Drop repeated arguments, and split the rest into lists that each fit in one command."""
    batch: list[str] = []
    length = 0
    for argument in dict.fromkeys(arguments):
        size = len(os.fsencode(argument)) + 3  # with a space and quotes
        if batch and length + size > MAX_LENGTH:
            yield batch
            batch, length = [], 0
        batch.append(argument)
        length += size
    if batch:
        yield batch
