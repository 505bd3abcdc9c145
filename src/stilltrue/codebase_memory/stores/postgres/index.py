"""Keeping one codebase's search tables current.

Keywords: `keywords` has each finding's packed terms, `postings` the same by term, and `terms` and
`collections` the totals that BM25 needs. PostgreSQL's own text search has neither our terms nor
BM25. Vectors: a `space` is one codebase's vectors of one model, and `sketches` has their signs.
"""

import struct
from collections.abc import Collection as Ids
from collections.abc import Mapping, Sequence

from stilltrue.codebase_memory.stores.postgres.server import Server
from stilltrue.search.terms import count_terms, term_key

COUNT_BITS = 0xFF
SPACE = "(SELECT id FROM spaces WHERE codebase = ? AND model = ?)"

_POSTINGS_OF_CHANGED = f"""SELECT packed & ~{COUNT_BITS} AS term, packed & {COUNT_BITS} AS count,
    length, finding FROM changed, unnest(terms) AS packed"""


def key_of(term: str, codebase: str) -> int:
    """A BIGINT that differs by codebase, so that none reads another's postings."""
    return (term_key(term) ^ term_key(f"codebase {codebase}")) - 2**63


def vector_literal(floats: bytes) -> str:
    numbers = struct.unpack(f"<{len(floats) // 4}f", floats)
    return f"[{','.join(f'{number:.9g}' for number in numbers)}]"


class ServerIndex:
    """Its writes belong in a transaction that holds the codebase's lock."""

    def __init__(self, server: Server, codebase: str) -> None:
        self._server = server
        self._codebase = codebase

    def add(self, texts: Mapping[str, str]) -> None:
        """Texts by id, none of which is in the index."""
        packed = [self._packed(text) for text in texts.values()]
        self._server.execute(
            f"""WITH changed AS (
                INSERT INTO keywords SELECT finding, ?,
                    (SELECT coalesce(sum(packed & {COUNT_BITS}), 0)
                    FROM unnest(terms::bigint[]) AS packed), terms::bigint[]
                FROM unnest(?::text[], ?::text[]) AS given (finding, terms) RETURNING *),
            posted AS (INSERT INTO postings {_POSTINGS_OF_CHANGED} ORDER BY term RETURNING term),
            counted AS (
                INSERT INTO terms SELECT term, count(*) FROM posted GROUP BY term
                ON CONFLICT (term) DO UPDATE SET texts = terms.texts + excluded.texts)
            INSERT INTO collections SELECT ?, count(*), sum(length) FROM changed
            ON CONFLICT (codebase) DO UPDATE SET size = collections.size + excluded.size,
                length = collections.length + excluded.length""",
            *(self._codebase, list(texts), packed, self._codebase),
        )

    def _packed(self, text: str) -> str:
        packed = (
            key_of(term, self._codebase) | min(count, COUNT_BITS)
            for term, count in count_terms(text).items()
        )
        return f"{{{','.join(map(str, packed))}}}"

    def update_keywords(self, texts: Mapping[str, str]) -> None:
        """Index texts again, and keep their vectors."""
        self._remove_keywords(texts)
        self.add(texts)

    def remove(self, ids: Ids[str]) -> None:
        self._remove_keywords(ids)
        self._remove_vectors(ids)

    def _remove_keywords(self, ids: Ids[str]) -> None:
        unused = self._server.execute(
            f"""WITH changed AS (
                DELETE FROM keywords WHERE codebase = ? AND finding = ANY(?) RETURNING *),
            unposted AS (
                DELETE FROM postings USING ({_POSTINGS_OF_CHANGED}) AS gone
                WHERE (postings.term, postings.finding) = (gone.term, gone.finding)
                RETURNING postings.term),
            totalled AS (
                UPDATE collections SET size = size - (SELECT count(*) FROM changed),
                    length = length - (SELECT coalesce(sum(length), 0) FROM changed)
                WHERE codebase = ?)
            UPDATE terms SET texts = texts - gone.count
            FROM (SELECT term, count(*) FROM unposted GROUP BY term) AS gone
            WHERE terms.term = gone.term RETURNING terms.term, texts""",
            *(self._codebase, list(ids), self._codebase),
        )
        self._server.execute(
            "DELETE FROM terms WHERE term = ANY(?::bigint[])", [t for t, n in unused if not n]
        )

    def _remove_vectors(self, ids: Ids[str]) -> None:
        ours = "finding = ANY(?) AND space IN (SELECT id FROM spaces WHERE codebase = ?)"
        self._server.execute(
            f"""WITH unsketched AS (DELETE FROM sketches WHERE {ours}),
            gone AS (DELETE FROM vectors WHERE {ours} RETURNING space)
            UPDATE spaces SET size = size - (SELECT count(*) FROM gone WHERE space = id)
            WHERE codebase = ?""",
            *(list(ids), self._codebase) * 2,
            self._codebase,
        )

    def add_vectors(self, model: str, vectors: Sequence[tuple[str, bytes]]) -> None:
        space = (self._codebase, model)
        if self._server.execute(f"SELECT {SPACE}", *space) == [(None,)]:
            self._server.execute("INSERT INTO spaces VALUES (DEFAULT, ?, ?, 0)", *space)
        self._server.execute(
            f"""WITH added AS (
                INSERT INTO vectors SELECT {SPACE}, finding, given.vector::vector
                FROM unnest(?::text[], ?::text[]) AS given (finding, vector)
                JOIN keywords USING (finding) WHERE codebase = ?
                ON CONFLICT DO NOTHING RETURNING *),
            sketched AS (
                INSERT INTO sketches SELECT space, finding, binary_quantize(vector) FROM added)
            UPDATE spaces SET size = size + (SELECT count(*) FROM added) WHERE id = {SPACE}""",
            *space,
            [id for id, _ in vectors],
            [vector_literal(vector) for _, vector in vectors],
            self._codebase,
            *space,
        )

    def has_vectors(self, model: str) -> bool:
        sql = "SELECT 1 FROM spaces WHERE codebase = ? AND model = ? AND size > 0"
        return bool(self._server.execute(sql, self._codebase, model))

    def oldest_and_newest_vectors(self, model: str, count: int) -> dict[str, bytes]:
        sql = f"""SELECT id, vector::real[] FROM findings JOIN vectors ON finding = id
            WHERE codebase = ? AND space = {SPACE} ORDER BY created_at {{}} LIMIT ?"""
        values = (self._codebase, self._codebase, model, count)
        ends = (self._server.execute(sql.format(way), *values) for way in ("", "DESC"))
        return {id: struct.pack(f"<{len(row)}f", *row) for rows in ends for id, row in rows}

    def rename_model(self, old: str, new: str) -> None:
        if not self.has_vectors(new):
            named = "WHERE codebase = ? AND model = ?"
            self._server.execute(f"DELETE FROM spaces {named}", self._codebase, new)
            self._server.execute(f"UPDATE spaces SET model = ? {named}", new, self._codebase, old)

    def unembedded(self, model: str) -> list[str]:
        space = (self._codebase, model)
        # The first condition is settled once, so nothing is scanned while the totals agree.
        rows = self._server.execute(
            f"""SELECT finding FROM keywords
            WHERE (SELECT size FROM collections WHERE codebase = ?)
                > coalesce((SELECT size FROM spaces WHERE codebase = ? AND model = ?), 0)
            AND codebase = ? AND NOT EXISTS (
                SELECT FROM sketches WHERE finding = keywords.finding AND space = {SPACE})""",
            *(self._codebase, *space, self._codebase, *space),
        )
        return [id for (id,) in rows]
