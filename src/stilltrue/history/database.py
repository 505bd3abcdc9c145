"""The index of one repository's commits: a SQLite file in the cache, shared by its worktrees.

A commit never changes, so rows are only ever added, a batch to a transaction. Two processes may
add the same commits, and one that is killed loses only its last batch.
"""

import marshal
import os
import sqlite3
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from stilltrue import deadline
from stilltrue.checkout.patches import Patch
from stilltrue.history import changes, messages
from stilltrue.history.entries import MARSHAL_VERSION, CommitEntry, KeptChange, entry_of
from stilltrue.redaction import redact

FILE_NAME = "history-8.db"
"""Raise its number when entries or terms are made differently."""

_WORDS = "fts5(terms, content='', tokenize=\"ascii tokenchars '_.'\")"
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS commits (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL, has_diff INTEGER NOT NULL, entry BLOB,
    UNIQUE (id, has_diff));
CREATE TABLE IF NOT EXISTS moves (old BLOB, new BLOB, PRIMARY KEY (old, new)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS undoings (
    target TEXT, number INTEGER, PRIMARY KEY (target, number)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS branches (stamp TEXT PRIMARY KEY, positions BLOB, merges BLOB);
CREATE VIRTUAL TABLE IF NOT EXISTS message USING {_WORDS};
CREATE VIRTUAL TABLE IF NOT EXISTS changed USING {_WORDS};
CREATE VIRTUAL TABLE IF NOT EXISTS around USING {_WORDS};
CREATE VIRTUAL TABLE IF NOT EXISTS beside USING {_WORDS};
CREATE VIRTUAL TABLE IF NOT EXISTS written USING fts5(
    terms, content='', detail=none, columnsize=0, tokenize=ascii);
PRAGMA user_version = 1;
COMMIT;
"""
_BRANCHES_KEPT = 16
_SHORT_HASH = 7


class IndexedCommit(NamedTuple):
    """A commit's place in the index."""

    number: int
    has_diff: bool
    has_entry: bool


class SavedBranch(NamedTuple):
    """For each commit's number, its place in a branch and the merge that describes it."""

    positions: "array[int]"
    merges: "array[int]"


class CommitRows(NamedTuple):
    """All that is written for one commit, worked out before the file is locked."""

    id: str
    has_diff: bool
    entry: bytes | None
    terms: dict[str, str]
    moves: list[tuple[bytes, bytes]]
    undoes: set[str]

    @classmethod
    def of(cls, patch: Patch) -> "CommitRows":
        moves = [(os.fsencode(a), os.fsencode(b)) for a, b in changes.moves(patch.files or [])]
        has_diff = patch.files is not None
        if (kept := entry_of(patch)) is None:
            return cls(patch.id, has_diff, None, {}, moves, set())
        entry, terms = kept
        named = messages.reverted_by_name(patch.message)
        undoes = {name[:_SHORT_HASH] if name.isalnum() else redact(name) for name in named}
        undoes |= {"-".join(reversed(entry.effect.split("-")))} - {""}
        plain = (*entry[:-1], None if entry.changes is None else [*map(tuple, entry.changes)])
        return cls(patch.id, has_diff, marshal.dumps(plain, MARSHAL_VERSION), terms, moves, undoes)


class CommitDatabase:
    """Reads and writes the index. Commits are known by their numbers in it."""

    def __init__(self, file: Path | None) -> None:
        """Open the file, or with None an index that lasts until it is closed."""
        wait = deadline.longest_wait(30)
        self._db = sqlite3.connect(file or ":memory:", timeout=wait, isolation_level=None)
        try:
            if not self._db.execute("PRAGMA user_version").fetchone()[0]:
                self._db.executescript(_SCHEMA)
        except sqlite3.Error:
            self.close()
            raise

    def close(self) -> None:
        self._db.close()

    def add(self, batch: Iterable[CommitRows]) -> None:
        """Add the commits that are not there yet."""
        with self._writing() as db:
            for rows in batch:
                added = db.execute("INSERT OR IGNORE INTO commits VALUES (NULL, ?, ?, ?)", rows[:3])
                if not added.rowcount:
                    continue
                number = added.lastrowid
                for table, terms in rows.terms.items():
                    db.execute(f"INSERT INTO {table} (rowid, terms) VALUES (?, ?)", (number, terms))
                db.executemany("INSERT OR IGNORE INTO moves VALUES (?, ?)", rows.moves)
                db.executemany(
                    "INSERT INTO undoings VALUES (?, ?)", [(t, number) for t in rows.undoes]
                )

    def commits(self) -> dict[str, IndexedCommit]:
        """Return every commit by its hash. Of one that was read twice, the fuller reading."""
        query = "SELECT id, number, has_diff, entry NOT NULL FROM commits ORDER BY number"
        found: dict[str, IndexedCommit] = {}
        for id, *fields in self._db.execute(query):
            if fields[1] or id not in found:
                found[id] = IndexedCommit(*fields)
        return found

    def number_of(self, id: str) -> int | None:
        """Return the commit that has a hash, which may be shortened."""
        query = "SELECT number FROM commits WHERE id BETWEEN ? AND ? ORDER BY has_diff DESC"
        return next((int(number) for (number,) in self._db.execute(query, (id, f"{id}g"))), None)

    def entry(self, number: int) -> CommitEntry | None:
        query = "SELECT entry FROM commits WHERE number = ?"
        (packed,) = self._db.execute(query, (number,)).fetchone()
        if packed is None:
            return None
        try:
            *fields, kept = marshal.loads(packed)
            return CommitEntry._make([*fields, kept and [*map(KeptChange._make, kept)]])
        except (EOFError, TypeError, ValueError) as error:
            raise sqlite3.DatabaseError("An entry is damaged.") from error

    def matching(self, table: str, terms: Sequence[str], limit: int = 0) -> dict[int, float]:
        """Return the BM25 score of each commit that has one of some terms, or of the best few."""
        if not terms:
            return {}
        query = f"SELECT rowid, -bm25({table}) FROM {table} WHERE {table} MATCH ?"
        query += f" ORDER BY 2 DESC LIMIT {limit}" if limit else ""
        return dict(self._db.execute(query, (" OR ".join(f'"{term}"' for term in terms),)))

    def having(self, table: str, term: str, limit: int) -> list[int]:
        """Return up to `limit` commits that have a term."""
        query = f"SELECT rowid FROM {table} WHERE {table} MATCH ? LIMIT ?"
        return [number for (number,) in self._db.execute(query, (f'"{term}"', limit))]

    def moved_to(self, path: str) -> list[str]:
        """Return the files to which a commit moved this one, or some of its code."""
        rows = self._db.execute("SELECT new FROM moves WHERE old = ?", (os.fsencode(path),))
        return [os.fsdecode(new) for (new,) in rows]

    def undoing(self, entry: CommitEntry) -> list[int]:
        """Return the commits that say that they revert this one, or that do just the opposite."""
        targets = entry.id[:_SHORT_HASH], entry.subject, entry.effect
        rows = self._db.execute("SELECT number FROM undoings WHERE target IN (?, ?, ?)", targets)
        return [number for (number,) in rows]

    def saved_branch(self, stamp: str) -> SavedBranch | None:
        rows = self._db.execute("SELECT positions, merges FROM branches WHERE stamp = ?", (stamp,))
        return next((SavedBranch(array("i", a), array("i", b)) for a, b in rows), None)

    def save_branch(self, stamp: str, branch: SavedBranch) -> None:
        with self._writing() as db:
            db.execute("REPLACE INTO branches VALUES (?, ?, ?)", (stamp, *map(bytes, branch)))
            newest = "SELECT rowid FROM branches ORDER BY rowid DESC LIMIT ?"
            db.execute(f"DELETE FROM branches WHERE rowid NOT IN ({newest})", (_BRANCHES_KEPT,))

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        self._db.execute("PRAGMA synchronous = OFF")  # a damaged index is simply built again
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield self._db
