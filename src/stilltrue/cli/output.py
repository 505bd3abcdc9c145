"""Results go to stdout and everything else to stderr, as plain text."""

import io
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from stilltrue.checkout.text import printable


def show(text: str) -> None:
    print(printable(text))


def show_json(value: Any) -> None:
    print(json.dumps(value, indent=2))


def tell(message: str) -> None:
    try:
        print(printable(message), file=sys.stderr)
    except OSError:  # there is nowhere left to say so, and the result may still be delivered
        _discard(sys.stderr)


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
