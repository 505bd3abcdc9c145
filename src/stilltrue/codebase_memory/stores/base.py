"""Records of one codebase, in SQL that SQLite and PostgreSQL both speak."""

import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from contextlib import AbstractContextManager
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from stilltrue.codebase_memory.record import FORMAT, Record, newest_first
from stilltrue.errors import StorageError
from stilltrue.freshness.clues import clues_of_finding

if TYPE_CHECKING:
    from stilltrue.search.ranking import Match, Query

Row = tuple[Any, ...]

SECONDS_TO_WAIT = 60
"""For another writer to finish."""
CLOSED = "This memory is closed. Open another."

SHARED_SCHEMA = (
    """CREATE TABLE aliases (
        name TEXT PRIMARY KEY, codebase TEXT NOT NULL, is_remote INTEGER NOT NULL)""",
    """CREATE TABLE findings (
        codebase TEXT NOT NULL, id TEXT NOT NULL, state TEXT NOT NULL, content_hash TEXT NOT NULL,
        file_path TEXT NOT NULL, finding_type TEXT NOT NULL, created_at TEXT NOT NULL,
        replaces TEXT, replaced_by TEXT,
        content TEXT NOT NULL, metadata TEXT NOT NULL, anchors TEXT NOT NULL,
        PRIMARY KEY (codebase, id))""",
    "CREATE INDEX findings_by_content ON findings (codebase, content_hash)",
    "CREATE INDEX findings_by_type ON findings (codebase, state, finding_type, id)",
    """CREATE INDEX findings_by_successor ON findings (codebase, replaced_by)
        WHERE replaced_by IS NOT NULL""",
    # Derived from the anchors, to find a file's findings without judging all of them.
    """CREATE TABLE clues (
        codebase TEXT NOT NULL, finding TEXT NOT NULL, clue TEXT NOT NULL, path TEXT NOT NULL)""",
    "CREATE INDEX clues_by_clue ON clues (codebase, clue)",
    "CREATE INDEX clues_by_finding ON clues (codebase, finding)",
    # The shared files that were imported, so that none is read twice.
    """CREATE TABLE imports (
        codebase TEXT NOT NULL, digest TEXT NOT NULL, PRIMARY KEY (codebase, digest))""",
)

_COLUMNS = ", ".join(Record._fields)
_VALUES_PER_QUERY = 500


class Store(ABC):
    """Threads may share one. Every failure is a `StorageError`."""

    location: str
    """The path or URL, without any password."""
    codebase: str

    @abstractmethod
    def open(self) -> None:
        """Check that the database is ours, bring its tables up to date, and enter the codebase."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def transaction(self) -> AbstractContextManager[None]:
        """All or nothing, with no other writer to this codebase meanwhile. It may be nested."""

    @abstractmethod
    def execute(self, sql: str, *values: object) -> list[Row]:
        """Values are marked by `?`."""

    @abstractmethod
    def _execute_many(self, sql: str, rows: Iterable[Row]) -> None: ...

    @abstractmethod
    def _index(self, records: Sequence[Record]) -> None:
        """Make active records findable by keyword. They are not in the index."""

    @abstractmethod
    def _unindex(self, ids: Collection[str]) -> None:
        """Drop the keywords and all vectors of findings that are in the index."""

    @abstractmethod
    def save_vectors(self, model: str, vectors: Sequence[tuple[str, bytes]]) -> None:
        """Little-endian 32-bit floats by id. Findings that are no longer active are passed over."""

    @abstractmethod
    def unembedded(self, model: str) -> list[str]:
        """The ids of active findings with no vector of that model. Quick if there are none."""

    @abstractmethod
    def search(self, query: "Query", limit: int, among: Collection[str] | None) -> "list[Match]":
        """The best active findings, as `search.ranking.rank` orders them."""

    def _check_format(self, found: int) -> None:
        if found > FORMAT:
            raise StorageError(
                f"{self.location} is in format {found}, from a newer stilltrue; this one reads "
                f"up to {FORMAT}. Upgrade stilltrue. Nothing was changed."
            )

    def get(self, ids: Collection[str]) -> dict[str, Record]:
        """Those that exist, tombstones too."""
        rows = self._execute_in(f"SELECT {_COLUMNS} FROM findings WHERE codebase = ? AND id", ids)
        return {row[0]: self._record(row) for row in rows}

    def starting_with(self, prefix: str) -> list[Record]:
        return self._select("substr(id, 1, ?) = ?", len(prefix), prefix)

    def with_content(self, content: str) -> list[Record]:
        return self._select("content_hash = ?", _hash(content))

    def replaced_by(self, id: str) -> list[Record]:
        return self._select("replaced_by = ?", id)

    def active(self) -> list[Record]:
        return self._select("state = 'active'")

    def everything(self) -> list[Record]:
        return self._select("1 = 1")

    def is_empty(self) -> bool:
        """Whether there is no active finding."""
        sql = "SELECT 1 FROM findings WHERE codebase = ? AND state = 'active' LIMIT 1"
        return not self.execute(sql, self.codebase)

    def active_ids(self, finding_type: str | None = None) -> set[str]:
        sql = "SELECT id FROM findings WHERE codebase = ? AND state = 'active'"
        if finding_type is None:
            return {id for (id,) in self.execute(sql, self.codebase)}
        rows = self.execute(f"{sql} AND finding_type = ?", self.codebase, finding_type)
        return {id for (id,) in rows}

    def matching_clues(self, clues: Collection[str]) -> list[Row]:
        """`(finding, clue, the path where it was seen)`, of active findings."""
        sql = "SELECT finding, clue, path FROM clues WHERE codebase = ? AND clue"
        return self._execute_in(sql, clues)

    def paths(self) -> set[str]:
        """Every path that an active finding was ever anchored in."""
        rows = self.execute("SELECT DISTINCT path FROM clues WHERE codebase = ?", self.codebase)
        return {path for (path,) in rows}

    def save(self, records: Iterable[Record]) -> None:
        """Add or overwrite, and bring what is derived from them up to date."""
        by_id = {record.id: record for record in records}
        active = [record for record in by_id.values() if record.state == "active"]
        changing = ", ".join(f"{name} = excluded.{name}" for name in Record._fields[1:])
        with self.transaction():
            states = "SELECT id, state FROM findings WHERE codebase = ? AND id"
            indexed = {id for id, state in self._execute_in(states, by_id) if state == "active"}
            self._execute_many(
                f"""INSERT INTO findings (codebase, state, content_hash, {_COLUMNS})
                VALUES (?, ?, ?{", ?" * len(Record._fields)}) ON CONFLICT (codebase, id) DO UPDATE
                SET state = excluded.state, content_hash = excluded.content_hash, {changing}""",
                ((self.codebase, r.state, _hash(r.content), *_row(r)) for r in by_id.values()),
            )
            self._execute_in("DELETE FROM clues WHERE codebase = ? AND finding", indexed)
            self._add_clues(active)
            self._unindex(indexed - {record.id for record in active})
            self._index([record for record in active if record.id not in indexed])

    def clear(self) -> None:
        with self.transaction():
            self._unindex(self.active_ids())
            for table in ("findings", "clues", "imports"):
                self.execute(f"DELETE FROM {table} WHERE codebase = ?", self.codebase)

    def rebuild(self) -> None:
        """Derive clues and keywords anew and drop all vectors. No finding is touched."""
        with self.transaction():
            records = self.active()
            self.execute("DELETE FROM clues WHERE codebase = ?", self.codebase)
            self._add_clues(records)
            self._unindex([record.id for record in records])
            self._index(records)

    def has_imported(self, digest: str) -> bool:
        sql = "SELECT 1 FROM imports WHERE codebase = ? AND digest = ?"
        return bool(self.execute(sql, self.codebase, digest))

    def note_import(self, digest: str) -> None:
        sql = "INSERT INTO imports VALUES (?, ?) ON CONFLICT DO NOTHING"
        self.execute(sql, self.codebase, digest)

    def _add_clues(self, records: Iterable[Record]) -> None:
        rows = (
            (self.codebase, record.id, clue, path)
            for record in records
            for clue, path in clues_of_finding(record.file_path, record.anchors)
        )
        self._execute_many("INSERT INTO clues VALUES (?, ?, ?, ?)", rows)

    def _select(self, condition: str, *values: object) -> list[Record]:
        """Newest first."""
        sql = f"SELECT {_COLUMNS} FROM findings WHERE codebase = ? AND {condition}"
        return newest_first(map(self._record, self.execute(sql, self.codebase, *values)))

    def _execute_in(self, sql: str, values: Collection[str]) -> list[Row]:
        """Run `sql IN (values)`, where the one `?` in `sql` is the codebase."""
        listed, rows = list(values), []
        for start in range(0, len(listed), _VALUES_PER_QUERY):
            some = listed[start : start + _VALUES_PER_QUERY]
            rows += self.execute(f"{sql} IN ({', '.join('?' * len(some))})", self.codebase, *some)
        return rows

    def _record(self, row: Row) -> Record:
        id, content, file_path, finding_type, metadata, anchors, *rest = row
        try:
            parsed = json.loads(metadata), json.loads(anchors)
        except (TypeError, ValueError) as error:
            raise StorageError(
                f"{self.location} is damaged at finding {id}. Restore a backup or an export."
            ) from error
        return Record(id, content, file_path, finding_type, *parsed, *rest)


def _row(record: Record) -> Row:
    return tuple(
        json.dumps(value, separators=(",", ":")) if isinstance(value, dict | list) else value
        for value in record
    )


def _hash(content: str) -> str:
    return sha256(content.encode()).hexdigest()[:16]
