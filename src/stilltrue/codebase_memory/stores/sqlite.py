"""Findings in one SQLite file, which any number of processes may share."""

import sqlite3
import threading
import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from stilltrue import deadline
from stilltrue.checkout.identity import Identity
from stilltrue.checkout.open_databases import FileId, file_id, kept_from_readers
from stilltrue.checkout.paths import expand_home
from stilltrue.codebase_memory.stores import codebases
from stilltrue.codebase_memory.stores.base import CLOSED, SECONDS_TO_WAIT, Row, Store
from stilltrue.codebase_memory.stores.migration import (
    FORMAT,
    statements_after,
    texts_with_outdated_keywords,
)
from stilltrue.errors import StorageError, warn

if TYPE_CHECKING:
    from stilltrue.search.index import SearchIndex
    from stilltrue.search.ranking import Match, Query

_APPLICATION_ID = int.from_bytes(b"StTr")
_SMALLEST_DATABASE = 512
_ROWS_PER_READ = 4_000
_IN_MEMORY = ":memory:"
_SETTINGS = (
    "synchronous = FULL",  # with the next, a commit outlasts a power cut
    "fullfsync = ON",
    "secure_delete = ON",  # erases what is forgotten
    "wal_autocheckpoint = 1",  # so the file is whole even if it is moved without its log
)

# Two logs, from which each process keeps an index in memory current. `seq` only ever grows, so
# catching up with another process is reading the rows past the last one seen.
_SEARCH_SCHEMA = (
    """CREATE TABLE keywords (
        seq INTEGER PRIMARY KEY AUTOINCREMENT, codebase TEXT NOT NULL, finding TEXT NOT NULL,
        terms BLOB, UNIQUE (codebase, finding))""",  # no terms: it has left the index
    "CREATE INDEX keywords_in_order ON keywords (codebase, seq)",
    """CREATE TABLE vectors (
        seq INTEGER PRIMARY KEY AUTOINCREMENT, codebase TEXT NOT NULL, finding TEXT NOT NULL,
        model TEXT NOT NULL, vector BLOB NOT NULL, UNIQUE (codebase, finding, model))""",
    "CREATE INDEX vectors_in_order ON vectors (codebase, model, seq)",
)

_NOT_OURS = "is not a stilltrue database. Choose another path."
_PROBLEMS = {
    sqlite3.SQLITE_NOTADB: "is not a stilltrue database, or is damaged. Choose another path.",
    sqlite3.SQLITE_CORRUPT: "is damaged. Move it aside, then restore a backup or an export.",
    sqlite3.SQLITE_FULL: "cannot grow: the disk is full. Free some space.",
    sqlite3.SQLITE_IOERR: "could not be read or written. Check that the disk is not full.",
    sqlite3.SQLITE_READONLY: "is read-only. Make it and its folder writable.",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that it and its folder are writable.",
    sqlite3.SQLITE_BUSY: f"was locked by another process for {SECONDS_TO_WAIT} s. Try again.",
}


class SqliteStore(Store):
    def __init__(self, path: str, identity: Identity) -> None:
        self.location = path if path == _IN_MEMORY else str(expand_home(path).absolute())
        self._identity = identity
        self._lock = threading.RLock()
        self._depth = 0
        self._is_closed = self._must_reopen = False
        self._file: FileId | None = None
        self._while_connected = ExitStack()
        self._forget_index()

    def open(self) -> None:
        with self._using():
            self._connect()
            self._prepare()
            codebases.enter(self, self._identity)
            self.index_replaced()

    def _connect(self) -> None:
        if self.location != _IN_MEMORY:
            self._file = _private_file(Path(self.location))
            self._while_connected.enter_context(kept_from_readers(self._file))
        seconds = deadline.longest_wait(SECONDS_TO_WAIT)
        self._connection = sqlite3.connect(
            self.location, timeout=seconds, isolation_level=None, check_same_thread=False
        )
        self._while_connected.callback(self._connection.close)

    def _prepare(self) -> None:
        found = self._format()
        is_outdated = bool(statements_after(found, self.location))
        for setting in _SETTINGS:
            self.execute(f"PRAGMA {setting}")
        if not found:
            self._use_write_ahead_log()
        if is_outdated:
            self._migrate()

    def _migrate(self) -> None:
        with self.transaction():
            found = self._format()  # another process may have been first
            for statement in statements_after(found, self.location):
                self.execute(statement)
            for statement in () if found else _SEARCH_SCHEMA:
                self.execute(statement)
            if found in (1, 2):
                self._update_keywords()
            self.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            self.execute(f"PRAGMA user_version = {FORMAT}")

    def _update_keywords(self) -> None:
        from stilltrue.search.terms import pack_terms

        sql = "UPDATE keywords SET terms = ? WHERE codebase = ? AND finding = ? AND terms NOTNULL"
        for codebase, texts in texts_with_outdated_keywords(self.execute).items():
            self._execute_many(
                sql, ((pack_terms(text), codebase, id) for id, text in texts.items())
            )

    def _format(self) -> int:
        """Read the database's format, which is 0 if it has no tables yet."""
        ((application, version, objects),) = self.execute(
            """SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)
            FROM pragma_application_id, pragma_user_version"""
        )
        if application != _APPLICATION_ID and (application or version or objects):
            raise StorageError(f"{self.location} {_NOT_OURS}")
        return int(version) if objects else 0

    def _use_write_ahead_log(self) -> None:
        """SQLite does not wait for the lock that this needs, as it does for any other."""
        end = time.monotonic() + deadline.longest_wait(SECONDS_TO_WAIT)
        with self._using():
            while True:
                try:
                    self._connection.execute("PRAGMA journal_mode = WAL").fetchall()
                    return
                except sqlite3.OperationalError as error:
                    if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > end:
                        raise
                    time.sleep(0.01)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._disconnect()

    def _disconnect(self) -> None:
        self._while_connected.close()
        self._forget_index()
        self._file = None

    def _forget_index(self) -> None:
        self._search_index: SearchIndex | None = None
        self._last_keywords = self._last_vector = 0

    def _has_moved(self) -> bool:
        """Tell whether the connected file is no longer the one at the database's path."""
        return self._file is not None and file_id(self.location) != self._file

    def _reopen(self) -> None:
        self._disconnect()
        self._must_reopen = True  # until it has worked
        self.open()
        self._must_reopen = False
        warn(f"{self.location} was moved, deleted or replaced. What is there now is used instead.")

    @contextmanager
    def _using(self) -> Iterator[None]:
        with self._lock:
            if self._is_closed:
                raise StorageError(CLOSED)
            self._depth += 1
            try:
                if self._depth == 1 and (self._must_reopen or self._has_moved()):
                    self._reopen()
                yield
            except (sqlite3.Error, UnicodeDecodeError) as error:
                if _code(error) == sqlite3.SQLITE_BUSY:
                    deadline.check()
                problem = _PROBLEMS.get(_code(error), f"could not be used: {error}.")
                raise StorageError(f"{self.location} {problem} Nothing was deleted.") from error
            finally:
                self._depth -= 1

    @contextmanager
    def transaction(self, kind: str = "IMMEDIATE") -> Iterator[None]:
        with self._using():
            if self._connection.in_transaction:
                yield
                return
            milliseconds = deadline.longest_wait(SECONDS_TO_WAIT) * 1000
            self._connection.execute(f"PRAGMA busy_timeout = {milliseconds:.0f}")
            with self._connection:  # commits, or rolls back
                self._connection.execute(f"BEGIN {kind}")
                yield
            if kind == "IMMEDIATE" and self._has_moved():
                raise StorageError(f"{self.location} was moved or deleted meanwhile. Try again.")

    def lock(self, codebase: str) -> None:
        """A transaction keeps every other writer out of the file already."""

    def execute(self, sql: str, *values: object) -> list[Row]:
        with self._using():
            return self._connection.execute(sql, values).fetchall()

    def structural_damage(self) -> list[str]:
        # Not `quick_check`, which misses an index that has lost a row, and so hides a finding.
        lines = (
            line for (text,) in self.execute("PRAGMA integrity_check") for line in text.split("\n")
        )
        return [line for line in lines if line != "ok" and not line.startswith("***")]

    def _execute_many(self, sql: str, rows: Iterable[Row]) -> None:
        with self._using():
            self._connection.executemany(sql, rows)

    def _index(self, texts: Mapping[str, str]) -> None:
        from stilltrue.search.terms import pack_terms

        self._log_keywords((id, pack_terms(text)) for id, text in texts.items())

    def _unindex(self, ids: Collection[str]) -> None:
        self._log_keywords((id, None) for id in ids)
        self._execute_in("DELETE FROM vectors WHERE codebase = ? AND finding", ids)

    def _log_keywords(self, entries: Iterable[tuple[str, bytes | None]]) -> None:
        sql = "REPLACE INTO keywords (codebase, finding, terms) VALUES (?, ?, ?)"
        self._execute_many(sql, ((self.codebase, *entry) for entry in entries))

    def save_vectors(self, model: str, vectors: Sequence[tuple[str, bytes]]) -> None:
        with self.transaction():
            self._execute_many(
                """INSERT OR IGNORE INTO vectors (codebase, finding, model, vector)
                SELECT codebase, finding, ?, ? FROM keywords
                WHERE codebase = ? AND finding = ? AND terms NOTNULL""",
                ((model, vector, self.codebase, id) for id, vector in vectors),
            )

    def has_vectors(self, model: str) -> bool:
        sql = "SELECT 1 FROM vectors WHERE codebase = ? AND model = ? LIMIT 1"
        return bool(self.execute(sql, self.codebase, model))

    def oldest_and_newest_vectors(self, model: str, count: int) -> dict[str, bytes]:
        sql = """SELECT finding, vector FROM vectors WHERE codebase = ? AND model = ?
            ORDER BY seq {} LIMIT ?"""
        ends = (self.execute(sql.format(way), self.codebase, model, count) for way in ("", "DESC"))
        return {id: vector for rows in ends for id, vector in rows}

    def rename_model(self, old: str, new: str) -> None:
        with self.transaction():
            if not self.has_vectors(new):
                sql = "UPDATE vectors SET model = ? WHERE codebase = ? AND model = ?"
                self.execute(sql, new, self.codebase, old)

    def unembedded(self, model: str) -> list[str]:
        with self._using():
            return self._current_index(model).unembedded()

    def search(self, query: "Query", limit: int, among: Collection[str] | None) -> "list[Match]":
        with self._using():
            return self._current_index(query.model).search(query, limit, among)

    def _current_index(self, model: str) -> "SearchIndex":
        """A store serves one model, or "" while that is not available."""
        from stilltrue.search.index import SearchIndex

        index = self._search_index = self._search_index or SearchIndex()
        try:
            self._catch_up(index, model)
        except (TypeError, ValueError) as error:
            self._forget_index()
            raise StorageError(
                f"The search index in {self.location} is damaged; the findings are not touched. "
                "Run `stilltrue reindex --from-scratch`."
            ) from error
        return index

    def _catch_up(self, index: "SearchIndex", model: str) -> None:
        keywords = "SELECT finding, terms, seq FROM keywords WHERE codebase = ?"
        vectors = "SELECT finding, vector, seq FROM vectors WHERE codebase = ? AND model = ?"
        with self.transaction("DEFERRED"):  # one snapshot: no vector comes before its finding
            while rows := self._rows_after(self._last_keywords, keywords):
                index.update([row[:2] for row in rows])
                self._last_keywords = rows[-1][2]
            while model and (rows := self._rows_after(self._last_vector, vectors, model)):
                index.add_vectors([row[:2] for row in rows])
                self._last_vector = rows[-1][2]

    def _rows_after(self, seq: int, select: str, *values: object) -> list[Row]:
        sql = f"{select} AND seq > ? ORDER BY seq LIMIT {_ROWS_PER_READ}"
        rows = self.execute(sql, self.codebase, *values, seq)
        if rows and rows[-1][2] <= seq:  # a damaged index would give these rows for ever
            raise StorageError(f"{self.location} {_PROBLEMS[sqlite3.SQLITE_CORRUPT]}")
        return rows


def _private_file(path: Path) -> FileId:
    """Create the file if need be, so that only its user can read it. Its log inherits that."""
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        _remove_orphaned_memory(path)
        with suppress(FileExistsError):
            path.touch(0o600, exist_ok=False)
        status = path.stat()
        # SQLite would take a very short file for an empty database, and write over it.
        if not path.is_file() or 0 < status.st_size < _SMALLEST_DATABASE:
            raise StorageError(f"{path} {_NOT_OURS}")
        if not status.st_size:
            path.chmod(0o600)
    except OSError as error:
        raise StorageError(
            f"{path} cannot be created: {error.strerror}. Choose a folder that you can write to."
        ) from error
    return status.st_dev, status.st_ino


def _remove_orphaned_memory(path: Path) -> None:
    """A new database must not share memory with a process that still has a deleted one open."""
    memory = path.with_name(f"{path.name}-shm")
    if memory.exists() and not path.exists():
        memory.unlink(missing_ok=True)


def _code(error: Exception) -> int:
    if isinstance(error, UnicodeDecodeError):  # SQLite's complaint quoted the damaged bytes
        return sqlite3.SQLITE_CORRUPT
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
