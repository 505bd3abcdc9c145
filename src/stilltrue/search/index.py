"""An exact index in memory that takes additions and removals without being rebuilt."""

from collections.abc import Collection as Ids
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stilltrue.search.ranking import CorpusFigures, Floats, Match, Postings, Query, rank
from stilltrue.search.terms import term_key

_COUNT_BITS = np.uint64(0xFF)


class _Segment(NamedTuple):
    """Packed terms in order, each beside the row of the text that holds it."""

    terms: NDArray[np.uint64]
    rows: NDArray[np.int32]

    @classmethod
    def sorting(cls, terms: NDArray[np.uint64], rows: NDArray[np.int32]) -> "_Segment":
        order = np.argsort(terms)
        return cls(terms[order], rows[order])


class SearchIndex:
    """Texts by id, as packed terms and as vectors of one model. Not safe across threads."""

    def __init__(self) -> None:
        self._ids: list[str] = []
        self._row_of: dict[str, int] = {}
        self._segments: list[_Segment] = []
        self._live = np.zeros(0, np.bool_)
        self._lengths = np.zeros(0, np.float32)
        self._embedded = np.zeros(0, np.bool_)
        self._vectors: Floats | None = None

    def update(self, entries: Sequence[tuple[str, bytes | None]]) -> None:
        """Add texts as `(id, packed terms)`, each id once. None for the terms removes one."""
        self._live[[self._row_of.pop(id) for id, _ in entries if id in self._row_of]] = False
        added = {id: terms for id, terms in entries if terms is not None}
        if not added:
            return
        first, count = len(self._ids), len(added)
        self._ids += added
        self._row_of.update(zip(added, range(first, first + count), strict=True))
        terms = np.frombuffer(b"".join(added.values()), "<u8")
        sizes = [len(packed) // 8 for packed in added.values()]
        offsets = np.repeat(np.arange(count, dtype=np.int32), sizes)
        lengths = np.bincount(offsets, (terms & _COUNT_BITS).astype(np.uint8), count)
        self._lengths = np.append(self._lengths, lengths.astype(np.float32))
        self._live = np.append(self._live, np.ones(count, np.bool_))
        self._embedded = np.append(self._embedded, np.zeros(count, np.bool_))
        self._add_segment(terms, offsets + first)

    def _add_segment(self, terms: NDArray[np.uint64], rows: NDArray[np.int32]) -> None:
        # Small segments merge, so that there stay few. Large ones are left, to bound the pause.
        while self._segments and len(self._segments[-1].terms) <= min(2 * len(terms), 200_000):
            last = self._segments.pop()
            terms, rows = np.append(last.terms, terms), np.append(last.rows, rows)
        self._segments.append(_Segment.sorting(terms, rows))

    def add_vectors(self, entries: Sequence[tuple[str, bytes]]) -> None:
        """Give texts that were added their vectors, as little-endian 32-bit floats."""
        known = {self._row_of[id]: vector for id, vector in entries if id in self._row_of}
        if not known:
            return
        vectors = np.frombuffer(b"".join(known.values()), "<f4").reshape(len(known), -1)
        if self._vectors is None or len(self._vectors) < len(self._ids):
            # Spare rows cost no memory until they are written.
            grown = np.zeros((2 * len(self._ids), vectors.shape[1]), np.float32)
            if self._vectors is not None:
                grown[: len(self._vectors)] = self._vectors
            self._vectors = grown
        self._vectors[list(known)] = vectors
        self._embedded[list(known)] = True

    def unembedded(self) -> list[str]:
        return [self._ids[row] for row in np.flatnonzero(self._live & ~self._embedded)]

    def search(self, query: Query, limit: int, among: Ids[str] | None = None) -> list[Match]:
        if not self._row_of:
            return []
        eligible = self._live
        if among is not None:
            eligible = np.zeros_like(self._live)
            eligible[[self._row_of[id] for id in among if id in self._row_of]] = True
        return rank(
            query,
            self._ids,
            cosines=self._cosines(query.vector),
            lengths=self._lengths,
            postings=list(self._postings(query.keywords.terms)),
            collection=CorpusFigures(len(self._row_of), float(self._lengths[self._live].mean())),
            eligible=eligible,
            limit=limit,
        )

    def _cosines(self, vector: Floats | None) -> Floats:
        cosines = np.full(len(self._ids), np.nan, np.float32)
        if vector is not None and self._vectors is not None:
            known = self._vectors[: len(self._ids)]
            # Not `@`: its pool of spinning threads would fight the embedding model's for cores.
            cosines[: len(known)] = np.vecdot(known, vector)
            cosines[~(self._embedded & self._live)] = np.nan
        return cosines

    def _postings(self, terms: list[str]) -> Iterator[Postings]:
        keys = np.array([term_key(term) for term in terms], np.uint64)
        bounds = [
            (segment, *segment.terms.searchsorted([keys, keys + _COUNT_BITS + np.uint64(1)]))
            for segment in self._segments
        ]
        for at, term in enumerate(terms):
            spans = [(segment, slice(starts[at], ends[at])) for segment, starts, ends in bounds]
            rows = np.concatenate([segment.rows[span] for segment, span in spans])
            packed = np.concatenate([segment.terms[span] for segment, span in spans])
            live = self._live[rows]
            counts = (packed[live] & _COUNT_BITS).astype(np.uint8)
            yield Postings(term, rows[live], counts, len(counts))
