"""A connection that gives up on a server that has gone silent.

No setting of libpq's does that. The kernel of a paused server still acknowledges every packet, so
keepalives succeed, and a `statement_timeout` needs a running server to enforce it.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import psycopg
from psycopg.abc import PQGen

from stilltrue import deadline
from stilltrue.codebase_memory.stores.base import SECONDS_TO_WAIT, Row

SECONDS_TO_BEGIN = 10
SECONDS_TO_WORK = SECONDS_TO_WAIT + 30
"""The longest silence within a transaction, where a statement may first wait for a lock."""

_T = TypeVar("_T")


class SilentServerError(psycopg.OperationalError):
    """The server neither sent nor took a byte for too long. The connection is closed."""


class Connection(psycopg.Connection[Row]):
    _is_working = False

    @contextmanager
    def working(self) -> Iterator[None]:
        """Allow for slow statements inside the block. Outside it, an answer is due at once."""
        self._is_working = True
        try:
            yield
        finally:
            self._is_working = False

    def wait(self, gen: PQGen[_T], *args: Any, **kwargs: Any) -> _T:
        """Run one exchange with the server. psycopg sends all of them through this method."""
        seconds = deadline.longest_wait(SECONDS_TO_WORK if self._is_working else SECONDS_TO_BEGIN)
        try:
            return super().wait(_until_silent_for(seconds, gen), *args, **kwargs)
        except SilentServerError:
            self.close()  # or a late answer would be taken for that of the next statement
            deadline.check()
            raise


def _until_silent_for(seconds: float, exchange: PQGen[_T]) -> PQGen[_T]:
    """Pass an exchange's steps on. psycopg resumes it several times a second, ready or not."""
    try:
        awaited, last_heard = next(exchange), time.monotonic()
        while True:
            if ready := (yield awaited):
                last_heard = time.monotonic()
            elif time.monotonic() - last_heard > seconds:
                raise SilentServerError(f"no answer came for {seconds} s")
            awaited = exchange.send(ready)
    except StopIteration as finished:
        result: _T = finished.value
        return result
