"""The server picks candidates by meaning and by keyword, and `search.ranking` orders them.

By meaning, it scans one bit a dimension for a shortlist, and measures that exactly. Unlike an HNSW
index this suits any model, needs no building, and cannot be crowded by another codebase's rows.
"""

from collections import defaultdict
from collections.abc import Collection as Ids
from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np

from stilltrue.codebase_memory.stores.postgres.index import (
    COUNT_BITS,
    SPACE,
    key_of,
    vector_literal,
)
from stilltrue.codebase_memory.stores.postgres.server import Server
from stilltrue.search.ranking import (
    LENGTH_WEIGHT,
    SATURATION,
    CorpusFigures,
    Match,
    Postings,
    Query,
    rank,
    rarity,
)

_CANDIDATES = 100  # of each kind, beyond the number asked for
_SHORTLIST = 1_000
_POSTINGS_TO_READ = 20_000

_TOTALS = f"""SELECT size, length, {SPACE},
    ARRAY(SELECT ARRAY[term, texts] FROM terms WHERE term = ANY(?::bigint[]))
    FROM collections WHERE codebase = ? AND size > 0"""

# In these, `{among}` is a further condition on `finding`.
_NEAREST = """SELECT finding FROM (
        SELECT finding, space FROM sketches WHERE space = ? {among}
        ORDER BY signs <~> (SELECT binary_quantize(?::vector)) LIMIT ?) AS shortlist
    ORDER BY (
        SELECT vector <#> ?::vector FROM vectors
        WHERE (finding, space) = (shortlist.finding, shortlist.space))
    LIMIT ?"""
_BEST_WORDED = f"""SELECT finding
    FROM unnest(?::bigint[], ?::float8[]) AS asked (term, rarity),
        LATERAL (SELECT * FROM postings WHERE term = asked.term OFFSET 0) AS postings
    WHERE true {{among}} GROUP BY finding
    ORDER BY sum(rarity * count / (count + {SATURATION}::float8
        * ({1 - LENGTH_WEIGHT} + {LENGTH_WEIGHT} * (length / ?::float8)))) DESC
    LIMIT ?"""
_MEASURED = f"""SELECT finding, length,
    (SELECT -(vector <#> ?::vector) FROM vectors WHERE finding = keywords.finding AND space = ?),
    ARRAY(SELECT each FROM unnest(terms) AS each WHERE each & ~{COUNT_BITS} = ANY(?::bigint[]))
    FROM keywords WHERE codebase = ? AND finding = ANY(?)"""


def search(
    server: Server, codebase: str, query: Query, limit: int, among: Ids[str] | None
) -> list[Match]:
    terms = {key_of(term, codebase): term for term in query.keywords.terms}
    vector = None if query.vector is None else vector_literal(query.vector.astype("<f4").tobytes())
    wanted = limit + _CANDIDATES
    with server.transaction():  # one snapshot
        if not (totals := server.execute(_TOTALS, codebase, query.model, list(terms), codebase)):
            return []
        ((size, length, space, counted),) = totals
        collection, texts = CorpusFigures(size, length / size), dict(counted)
        if among is not None and len(among) <= wanted:
            candidates = set(among)
        else:
            candidates = _nearest(server, space, vector, wanted, among)
            candidates |= _best_worded(server, texts, collection, wanted, among)
        rows = server.execute(_MEASURED, vector, space, list(texts), codebase, list(candidates))
    if not rows:
        return []
    ids, lengths, cosines, packed = zip(*rows, strict=True)
    return rank(
        query,
        ids,
        cosines=np.array(cosines, np.float32),  # None becomes NaN
        lengths=np.array(lengths, np.float32),
        postings=list(_postings(packed, terms, texts)),
        collection=collection,
        eligible=np.ones(len(ids), np.bool_),
        limit=limit,
    )


def _nearest(
    server: Server, space: int | None, vector: str | None, wanted: int, among: Ids[str] | None
) -> set[str]:
    if space is None or vector is None:
        return set()
    statement, allowed = _restricted(_NEAREST, among)
    shortlist = max(_SHORTLIST, 4 * wanted)
    rows = server.execute(statement, space, *allowed, vector, shortlist, vector, wanted)
    return {id for (id,) in rows}


def _best_worded(
    server: Server,
    texts: dict[int, int],
    collection: CorpusFigures,
    wanted: int,
    among: Ids[str] | None,
) -> set[str]:
    """By the rarest terms only, since the commonest cost the most to read and tell the least."""
    rarest = sorted(texts, key=texts.__getitem__)
    affordable = sum(read <= _POSTINGS_TO_READ for read in accumulate(sorted(texts.values())))
    keys = rarest[: affordable or 1]
    weights = [rarity(texts[key], collection) for key in keys]
    statement, allowed = _restricted(_BEST_WORDED, among)
    rows = server.execute(statement, keys, weights, *allowed, collection.mean_length, wanted)
    return {id for (id,) in rows}


def _restricted(statement: str, among: Ids[str] | None) -> tuple[str, list[list[str]]]:
    if among is None:
        return statement.format(among=""), []
    return statement.format(among="AND finding = ANY(?)"), [list(among)]


def _postings(
    packed_by_row: Sequence[list[int]], terms: dict[int, str], texts: dict[int, int]
) -> Iterator[Postings]:
    occurrences = defaultdict(list)
    for row, packed in enumerate(packed_by_row):
        for each in packed:
            occurrences[each & ~COUNT_BITS].append((row, each & COUNT_BITS))
    for key, holders in texts.items():
        rows, counts = np.array(occurrences[key], np.int64).reshape(-1, 2).T
        yield Postings(terms[key], rows, counts, holders)
