"""Pooled connections to the server, and its failures in words that name the remedy.

Nothing is set on a session, only on a transaction, so a pooler may stand in between.
"""

import logging
import os
import threading
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import psycopg
from psycopg import errors, sql
from psycopg_pool import ConnectionPool, PoolClosed, PoolTimeout

from stilltrue import deadline
from stilltrue.codebase_memory.stores.base import CLOSED, SECONDS_TO_WAIT, Row
from stilltrue.codebase_memory.stores.postgres import url
from stilltrue.codebase_memory.stores.postgres.connection import Connection, SilentServerError
from stilltrue.errors import StorageError

SCHEMA = "stilltrue"

_MOST_CONNECTIONS = 8
_SECONDS_TO_CONNECT, _SECONDS_TO_RECONNECT = 5, 10

# A URL may override these. They bound the wait for a machine that has dropped off the network.
_DEFAULTS = {
    "fallback_application_name": "stilltrue",
    "connect_timeout": os.environ.get("PGCONNECT_TIMEOUT", _SECONDS_TO_CONNECT),
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 30_000,
}

_READ = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
# A writer must see what was committed while it waited for the lock, must not keep the lock if
# its machine falls asleep, and must not be told of a commit that is not yet on the disk.
_WRITE = f"""BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL idle_in_transaction_session_timeout = '{SECONDS_TO_WAIT}s';
    SELECT set_config('synchronous_commit', 'on', true)
    WHERE current_setting('synchronous_commit') = 'off'"""
_SETTINGS = f"SET LOCAL lock_timeout = '{SECONDS_TO_WAIT}s'; SET LOCAL jit = off"

_PROBLEMS: dict[type[psycopg.Error], str] = {
    errors.DiskFull: "cannot grow: the server's disk is full. Free some space.",
    errors.ReadOnlySqlTransaction: "is read-only. Connect to a server that takes writes.",
    errors.LockNotAvailable: f"was locked by another process for {SECONDS_TO_WAIT} s. Try again.",
    errors.InsufficientPrivilege: (
        "refused: {}. Grant this user the rights in docs/reference/postgresql.md."
    ),
    errors.UndefinedTable: "is damaged: {}. Restore a backup or an export.",
    errors.DataCorrupted: "is damaged: {}. Restore a backup or an export.",
    SilentServerError: "is not responding: {}. Check that the server is running, and try again.",
    PoolTimeout: "gave no connection in time. Check that the server is running, and try again.",
}
_UNREACHED = "could not be reached: {}. Check the URL, and that the server is running."

# Or psycopg and its pool would write to stderr each time that a connection is lost.
logging.getLogger("psycopg").addHandler(logging.NullHandler())


class _Current(threading.local):
    connection: Connection | None = None


class Server:
    """Each thread has at most one transaction, which nested ones join."""

    def __init__(self, given: str) -> None:
        parameters = url.parse(given)
        self.location = url.shown(parameters)
        self.vector_schema = SCHEMA
        """Where pgvector's types and operators are."""
        self._parameters = {
            **_DEFAULTS,
            **parameters,
            "client_encoding": "UTF8",
            "autocommit": True,
            "prepare_threshold": None,
        }
        self._current = _Current()
        self._pool: ConnectionPool[Connection] = ConnectionPool(
            connection_class=Connection,
            kwargs=self._parameters,
            open=False,
            min_size=0,
            max_size=_MOST_CONNECTIONS,
            num_workers=1,
            timeout=_SECONDS_TO_RECONNECT,
            reconnect_timeout=_SECONDS_TO_RECONNECT,  # or its pauses would outlast an outage
        )
        # Also at exit, where a pool left open would wait for threads that can no longer run.
        self.close = weakref.finalize(self, self._pool.close, 0.1)

    @contextmanager
    def opening(self) -> Iterator[None]:
        """A first transaction outside the pool, which would not say why it cannot connect."""
        with self._explaining(), Connection.connect(**self._parameters) as connection:
            self._begin(connection, _WRITE)
            with self._using(connection):
                yield
        self._pool.open()

    @property
    def in_transaction(self) -> bool:
        return self._current.connection is not None

    @contextmanager
    def transaction(self, *, writes: bool = False) -> Iterator[Connection]:
        with self._explaining():
            if self._current.connection:
                yield self._current.connection
                return
            connection = self._begun(_WRITE if writes else _READ)
            try:
                with self._using(connection):
                    yield connection
            finally:
                self._pool.putconn(connection)

    def execute(self, statement: str, *values: object) -> list[Row]:
        """Values are marked by `?`."""
        with self.transaction(writes=not statement.startswith("SELECT")) as connection:
            cursor = connection.execute(statement.replace("?", "%b"), values, binary=True)
            return cursor.fetchall() if cursor.rownumber is not None else []

    def execute_many(self, statement: str, rows: Iterable[Row]) -> None:
        with self.transaction(writes=True) as connection:
            connection.cursor().executemany(statement.replace("?", "%b"), rows)

    def lock(self, name: str) -> None:
        """Wait for any other holder, and hold it until the transaction ends."""
        self.execute("SELECT pg_advisory_xact_lock(hashtextextended(?, 0))", f"{SCHEMA}/{name}")

    def _begun(self, begin: str, *, retry: bool = True) -> Connection:
        connection = self._pool.getconn(deadline.longest_wait(_SECONDS_TO_RECONNECT))
        try:
            self._begin(connection, begin)
        except BaseException as error:
            self._pool.putconn(connection)
            if not (retry and isinstance(error, psycopg.Error) and connection.closed):
                raise
            self._pool.drain()  # after a restart, the idle ones are dead too
            return self._begun(begin, retry=False)
        return connection

    def _begin(self, connection: Connection, begin: str) -> None:
        path = sql.Identifier(self.vector_schema).as_string()
        connection.execute(f"{begin}; {_SETTINGS}; SET LOCAL search_path = {SCHEMA}, {path}")

    @contextmanager
    def _using(self, connection: Connection) -> Iterator[None]:
        self._current.connection = connection
        try:
            with connection.working():
                yield
                connection.commit()
        finally:
            self._current.connection = None
            if not connection.closed:
                connection.rollback()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except PoolClosed:
            raise StorageError(CLOSED) from None
        except psycopg.Error as error:
            is_lost = isinstance(error, psycopg.OperationalError) and not error.sqlstate
            problem = _PROBLEMS.get(
                type(error), _UNREACHED if is_lost else "could not be used: {}."
            )
            problem = problem.format(cause_of(error))
            raise StorageError(f"{self.location} {problem} Nothing was deleted.") from error


def cause_of(error: psycopg.Error) -> str:
    """In the server's or the driver's words, on one line."""
    return (error.diag.message_primary or str(error).partition("\n")[0]).rstrip(".")
