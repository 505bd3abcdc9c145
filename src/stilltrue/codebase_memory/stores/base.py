"""Records of one codebase, in SQL that SQLite and PostgreSQL both speak."""

import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from stilltrue.codebase_memory.record import Correction, Record, newest_first
from stilltrue.errors import StorageError
from stilltrue.freshness.stored.anchor import parse_sets
from stilltrue.freshness.stored.lookup_keys import keys_of_finding

if TYPE_CHECKING:
    from stilltrue.search.ranking import Match, Query

Row = tuple[Any, ...]

SECONDS_TO_WAIT = 60
"""For another writer to finish."""
CLOSED = "This memory is closed. Open another."

SHARED_PREFIX = "~"
"""Starts the search key of a text that is in a shared file and not here. No id sorts after it."""

_COLUMNS = ", ".join(Record._fields)
_JSON_COLUMNS = ("metadata", "anchors", "replaced_statuses", "settlings")
_COLUMN_TYPES: dict[str, Any] = {
    **dict.fromkeys(Record._fields, str),
    **dict.fromkeys(("replaces", "replaced_by", "forgotten_when"), str | None),
    "is_retirement": int,
}
_VALUES_PER_QUERY = 500
_VISIBLE = "private IN ('', ?)"  # takes the user, to whom others' private findings do not exist


class Store(ABC):
    """Threads may share one. Every failure is a `StorageError`."""

    location: str
    """The path or URL, without any password."""
    codebase: str
    is_for_a_team = False
    """Whether what is stored here is shared by that alone."""
    user = "owner"
    """Whose private findings this store holds. A file has one user; a server has its roles."""

    @abstractmethod
    def open(self) -> None:
        """Check that the database is ours, bring its tables up to date, and enter the codebase."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def transaction(self) -> AbstractContextManager[None]:
        """All or nothing, with no other writer to this codebase meanwhile. It may be nested."""

    @abstractmethod
    def lock(self, codebase: str) -> None:
        """Keep another codebase's writers out too, until the transaction ends."""

    @abstractmethod
    def execute(self, sql: str, *values: object) -> list[Row]:
        """Values are marked by `?`."""

    @abstractmethod
    def _execute_many(self, sql: str, rows: Iterable[Row]) -> None: ...

    @abstractmethod
    def _index(self, texts: Mapping[str, str]) -> None:
        """Make texts findable by keyword, each under an id or key that is not in the index."""

    @abstractmethod
    def _unindex(self, ids: Collection[str]) -> None:
        """Drop the keywords and all vectors of findings that are in the index."""

    def shared_keys(self) -> set[str]:
        """List the keys under which texts from shared files are in the index."""
        sql = "SELECT finding FROM keywords WHERE codebase = ? AND finding >= ? AND terms NOTNULL"
        return {key for (key,) in self.execute(sql, self.codebase, SHARED_PREFIX)}

    @abstractmethod
    def save_vectors(self, model: str, vectors: Sequence[tuple[str, bytes]]) -> None:
        """Little-endian 32-bit floats by id. What has left the index is passed over."""

    @abstractmethod
    def has_vectors(self, model: str) -> bool:
        """Tell whether any text has a vector of that model."""

    @abstractmethod
    def oldest_and_newest_vectors(self, model: str, count: int) -> dict[str, bytes]:
        """Give by id the vectors of the `count` oldest and `count` newest findings with one."""

    @abstractmethod
    def rename_model(self, old: str, new: str) -> None:
        """File one model's vectors under another name, unless that name has some already."""

    @abstractmethod
    def unembedded(self, model: str) -> list[str]:
        """The ids and keys in the index with no vector of that model. Quick if there are none."""

    @abstractmethod
    def search(self, query: "Query", limit: int, among: Collection[str] | None) -> "list[Match]":
        """The best active findings, as `search.ranking.rank` orders them."""

    def structural_damage(self) -> list[str]:
        """Describe faults in the database's own pages and indexes. A server checks its own."""
        return []

    def get(self, ids: Collection[str]) -> dict[str, Record]:
        """Those that exist, tombstones too."""
        sql = f"SELECT {_COLUMNS} FROM findings WHERE codebase = ? AND {_VISIBLE} AND id"
        rows = self._execute_in(sql, ids, self.user)
        return {row[0]: self._record(row) for row in rows}

    def starting_with(self, prefix: str) -> list[Record]:
        return self._select("substr(id, 1, ?) = ?", len(prefix), prefix)

    def with_content(self, content: str) -> list[Record]:
        return self._select("content_hash = ?", content_hash(content))

    def ids_with_content(self, contents: Collection[str]) -> list[Row]:
        """Give the `(id, content)` of each finding that has one of these texts."""
        sql = "SELECT id, content FROM findings WHERE codebase = ? AND content_hash"
        return self._execute_in(sql, [content_hash(content) for content in contents])

    def corrections(self, ids: Collection[str]) -> set[Correction]:
        """Find the corrections that have any of these findings on either side."""
        select = f"""SELECT earlier, later FROM corrections c WHERE codebase = ? AND coalesce(
            (SELECT {_VISIBLE} FROM findings WHERE codebase = c.codebase AND id = c.later), TRUE)"""
        sides = (self._execute_in(f"{select} AND {s}", ids, self.user) for s in Correction._fields)
        return {Correction(*row) for rows in sides for row in rows}

    def active(self) -> list[Record]:
        """List the records that are not forgotten. A replaced one may apply in some checkout."""
        return self._select("state = 'active'")

    def everything(self) -> list[Record]:
        return self._select("1 = 1")

    def of_every_user(self) -> list[Record]:
        """List all records, others' private ones too. It is for upkeep, which shows none."""
        sql = f"SELECT {_COLUMNS} FROM findings WHERE codebase = ?"
        return [self._record(row) for row in self.execute(sql, self.codebase)]

    def without_anchors(self) -> list[Row]:
        """Give each `(id, content, file_path, finding_type, created_at, ...)`.

        The rest changes with the anchors: a new set adds to their size or displaces the first one.
        """
        columns = "id, content, file_path, finding_type, created_at"
        columns += ", length(anchors), substr(anchors, 1, 80), length(settlings)"
        sql = f"SELECT {columns} FROM findings WHERE codebase = ? AND {_VISIBLE}"
        return self.execute(sql, self.codebase, self.user)

    def is_empty(self) -> bool:
        """Whether there is no active finding."""
        sql = "SELECT 1 FROM findings WHERE codebase = ? AND state = 'active' LIMIT 1"
        return not self.execute(sql, self.codebase)

    def active_ids(self, finding_type: str | None = None) -> set[str]:
        sql = f"SELECT id FROM findings WHERE codebase = ? AND state = 'active' AND {_VISIBLE}"
        if finding_type is None:
            return {id for (id,) in self.execute(sql, self.codebase, self.user)}
        rows = self.execute(f"{sql} AND finding_type = ?", self.codebase, self.user, finding_type)
        return {id for (id,) in rows}

    def matching_keys(self, keys: Collection[str]) -> list[Row]:
        """`(finding, key, the path where it was seen)`, of active findings."""
        sql = "SELECT finding, clue, path FROM clues WHERE codebase = ? AND clue"
        return self._execute_in(sql, keys)

    def paths(self) -> set[str]:
        """Every path that an active finding was ever anchored in."""
        rows = self.execute("SELECT DISTINCT path FROM clues WHERE codebase = ?", self.codebase)
        return {path for (path,) in rows}

    def searched_texts(self, ids: Collection[str]) -> set[Row]:
        """Give the `(id, file_path, content)` of each of these findings that is here."""
        sql = "SELECT id, file_path, content FROM findings WHERE codebase = ? AND id"
        return set(self._execute_in(sql, ids))

    def save(self, records: Iterable[Record]) -> None:
        """Add or overwrite, and bring what is derived from them up to date."""
        by_id = {record.id: record for record in records}
        active = {id: record for id, record in by_id.items() if not record.is_forgotten}
        changing = ", ".join(f"{name} = excluded.{name}" for name in Record._fields[1:])
        with self.transaction():
            before = "SELECT id, state, content FROM findings WHERE codebase = ? AND id"
            rows = self._execute_in(before, by_id)
            indexed = {id: content for id, state, content in rows if state == "active"}
            same = {id for id, content in indexed.items() if content == by_id[id].content}
            self._execute_many(
                f"""INSERT INTO findings (codebase, state, content_hash, {_COLUMNS})
                VALUES (?, ?, ?{", ?" * len(Record._fields)}) ON CONFLICT (codebase, id) DO UPDATE
                SET state = excluded.state, content_hash = excluded.content_hash, {changing}""",
                ((self.codebase, *_row(record, self.user)) for record in by_id.values()),
            )
            self._execute_many(
                "INSERT INTO corrections VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                ((self.codebase, *each) for r in by_id.values() for each in r.corrections),
            )
            self._execute_in("DELETE FROM clues WHERE codebase = ? AND finding", indexed)
            self._add_keys(active.values())
            self._unindex((indexed.keys() - same) | self._shared_keys_of(by_id.keys() - active))
            self._index({id: active[id].searched_text for id in active if id not in same})

    def index_replaced(self) -> None:
        """Make findable the replaced findings, which format 1 left out of the search and keys."""
        with suppress(StorageError):  # for a user who may only read, they stay history
            if self._select("state = 'replaced'"):
                with self.transaction():
                    self.save(self._select("state = 'replaced'"))

    def index_shared(self, texts: Mapping[str, str]) -> None:
        """Make texts from shared files findable by keyword, under keys. No text is kept."""
        with self.transaction():
            indexed = self.shared_keys()
            self._index({key: text for key, text in texts.items() if key not in indexed})

    def clear(self) -> None:
        with self.transaction():
            sql = "SELECT id FROM findings WHERE codebase = ? AND state = 'active'"
            self._unindex({id for (id,) in self.execute(sql, self.codebase)} | self.shared_keys())
            for table in ("findings", "clues", "corrections"):
                self.execute(f"DELETE FROM {table} WHERE codebase = ?", self.codebase)

    def rebuild(self) -> None:
        """Derive keys and keywords anew and drop all vectors. No finding is touched."""
        with self.transaction():
            records = [each for each in self.of_every_user() if not each.is_forgotten]
            self.execute("DELETE FROM clues WHERE codebase = ?", self.codebase)
            self._add_keys(records)
            self._unindex({record.id for record in records} | self.shared_keys())
            self._index({record.id: record.searched_text for record in records})

    def _shared_keys_of(self, ids: Collection[str]) -> set[str]:
        return {key for key in self.shared_keys() if id_of(key) in ids} if ids else set()

    def _add_keys(self, records: Iterable[Record]) -> None:
        rows = (
            (self.codebase, record.id, key, path)
            for record in records
            for key, path in keys_of_finding(record.file_path, record.anchors)
        )
        self._execute_many("INSERT INTO clues VALUES (?, ?, ?, ?)", rows)

    def _select(self, condition: str, *values: object) -> list[Record]:
        """Newest first."""
        sql = f"SELECT {_COLUMNS} FROM findings WHERE codebase = ? AND {_VISIBLE} AND {condition}"
        return newest_first(map(self._record, self.execute(sql, self.codebase, self.user, *values)))

    def _execute_in(self, sql: str, values: Collection[str], *others: str) -> list[Row]:
        """Run `sql IN (values)`, where the `?` in `sql` are the codebase and then `others`."""
        listed, rows = list(values), []
        for start in range(0, len(listed), _VALUES_PER_QUERY):
            some = listed[start : start + _VALUES_PER_QUERY]
            marks = ", ".join("?" * len(some))
            rows += self.execute(f"{sql} IN ({marks})", self.codebase, *others, *some)
        return rows

    def _record(self, row: Row) -> Record:
        try:
            return _parsed(row)
        except (TypeError, ValueError, RecursionError) as error:
            raise StorageError(
                f"{self.location} is damaged at finding {row[0]}. Restore a backup or an export."
            ) from error


def shared_key(record: Record) -> str:
    """Name a shared text in the index. Branches may give one id different texts."""
    return f"{SHARED_PREFIX}{record.id}.{content_hash(record.searched_text)}"


def id_of(key: str) -> str:
    """Give the id of the finding that an entry in the index stands for."""
    return key.removeprefix(SHARED_PREFIX).partition(".")[0]


def _parsed(row: Row) -> Record:
    """Make a record of a row. In a damaged SQLite file, any column may hold any type."""
    fields = dict(zip(Record._fields, row, strict=True))
    if not all(isinstance(fields[name], kind) for name, kind in _COLUMN_TYPES.items()):
        raise TypeError("a column holds another type")
    fields.update(private=bool(fields["private"]), is_retirement=bool(fields["is_retirement"]))
    fields["anchors"] = parse_sets(fields["anchors"], at=fields["created_at"])
    for name in ("metadata", "replaced_statuses", "settlings"):
        fields[name] = json.loads(fields[name])
        if not isinstance(fields[name], dict):
            raise TypeError(f"{name} is not an object")
    return Record(**fields)


def _row(record: Record, user: str) -> Row:
    fields = record._asdict()
    fields.update(private=user if record.private else "", is_retirement=int(record.is_retirement))
    values = (
        json.dumps(value, separators=(",", ":")) if name in _JSON_COLUMNS else value
        for name, value in fields.items()
    )
    return "forgotten" if record.is_forgotten else "active", content_hash(record.content), *values


def content_hash(content: str) -> str:
    return sha256(content.encode()).hexdigest()[:16]
