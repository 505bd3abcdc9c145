"""Results go to stdout and everything else to stderr, as plain text."""

import io
import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from stilltrue.checkout.text import printable

# A CI runner obeys `::error::` at the start of a line, and `##[error]` or `##vso[...]` anywhere.
_COMMAND_AT_START = re.compile(r"^([^\S\n]*):(?=:)", re.MULTILINE)
_COMMAND_ANYWHERE = re.compile(r"(##(?:vso)?)\[", re.IGNORECASE)


def show(text: str) -> None:
    print(_inert(text))


def show_json(value: Any, *, indent: int | None = 2) -> None:
    print(_COMMAND_ANYWHERE.sub(r"\1\\u005b", json.dumps(value, indent=indent)))


def tell(message: str) -> None:
    try:
        print(_inert(message), file=sys.stderr)
    except OSError:  # there is nowhere left to say so, and the result may still be delivered
        _discard(sys.stderr)


def _inert(text: str) -> str:
    """Spell out whatever a terminal or a CI runner would take for a command."""
    return _COMMAND_ANYWHERE.sub(r"\1\\x5b", _COMMAND_AT_START.sub(r"\1\\x3a", printable(text)))


@contextmanager
def standard_output() -> Iterator[None]:
    """Prepare stdout for results, and flush it while a failure to write can still be reported."""
    # Python gives None for a stream that was closed before it started.
    sys.stdout = sys.stdout or io.TextIOWrapper(io.BytesIO(), "utf-8")
    sys.stderr = sys.stderr or io.TextIOWrapper(io.BytesIO(), "utf-8")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows pipes default to a legacy code page, and to a `\r` that xargs takes for a name's.
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    try:
        yield
    finally:
        try:
            sys.stdout.flush()
        except OSError:
            _discard(sys.stdout)
            raise


def _discard(stream: TextIO) -> None:
    """Drop what a stream could not write, or Python would try again at exit and fail aloud."""
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function of how much is done and how much there is. Only a terminal shows it."""
    from rich.console import Console
    from rich.progress import Progress

    with Progress(
        console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
