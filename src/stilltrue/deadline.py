"""The time by which a hook must answer, for all the code that runs on its behalf.

A hook sets it with `within`. Anywhere else there is none, and nothing here has any effect.

A long loop that can stop early asks `is_over`, saves what it has done, and calls `note_unreached`.
One whose partial result would be wrong calls `check`, which raises. Parsing a file, running git
and waiting for a database can all raise so: save finished work in a `finally`, or use `attempt`.
"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

_GRACE_SECONDS = 1


class OutOfTime(BaseException):
    """The deadline has passed. It is no `Exception`, so nothing takes it for a fault in a file."""


class _Deadline(NamedTuple):
    end: float
    clock: Callable[[], float]
    unreached: list[str]


_current: ContextVar[_Deadline | None] = ContextVar("stilltrue_deadline", default=None)
_needed: ContextVar[tuple[str, ...]] = ContextVar("stilltrue_needed_paths", default=())


@contextmanager
def within(seconds: float, clock: Callable[[], float] = time.monotonic) -> Iterator[list[str]]:
    """Set this thread's or task's deadline, and yield the list that `note_unreached` adds to.

    Inside another deadline it can only bring the end nearer, and shares that one's clock and list.

    Args:
        clock: With `itertools.count().__next__`, each look at the deadline takes one second.
    """
    outer = _current.get() or _Deadline(math.inf, clock, [])
    token = _current.set(outer._replace(end=min(outer.end, outer.clock() + seconds)))
    try:
        yield outer.unreached
    finally:
        _current.reset(token)


def seconds_left() -> float:
    """Return the time that remains, which is infinite when there is no deadline."""
    deadline = _current.get()
    return max(deadline.end - deadline.clock(), 0) if deadline else math.inf


def is_over() -> bool:
    return not seconds_left()


def check() -> None:
    """Raise `OutOfTime` if the deadline has passed."""
    if is_over():
        raise OutOfTime("The hook's time ran out.")


def longest_wait(seconds: float = math.inf) -> float:
    """Limit a wait for another process. One that answers at once is heard even when time is up."""
    return min(seconds, seconds_left() + _GRACE_SECONDS)


@contextmanager
def attempt(what: str, share: float = 1) -> Iterator[None]:
    """Give a block a share of the time left. If that runs out, note `what` and go on after it."""
    try:
        with within(seconds_left() * share):
            yield
    except OutOfTime:
        note_unreached(what)


@contextmanager
def needing(*paths: str) -> Iterator[None]:
    """Have work that may not finish start with what concerns these files."""
    token = _needed.set(paths)
    try:
        yield
    finally:
        _needed.reset(token)


def needed_paths() -> tuple[str, ...]:
    return _needed.get()


def note_unreached(what: str) -> None:
    """Have the hook say "There was no time to ...", ending with `what`: "check 12 findings"."""
    if (deadline := _current.get()) and what not in deadline.unreached:
        deadline.unreached.append(what)


def unreached() -> list[str]:
    """List what has been noted so far. If there is anything, an answer may be incomplete."""
    deadline = _current.get()
    return list(deadline.unreached) if deadline else []
