"""How relevant a text is to a query, given how it matched. Every store ranks by these rules."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stilltrue.search import DEFAULT_THRESHOLD
from stilltrue.search.terms import Keywords
from stilltrue.search.vocabulary import UnknownWords

Floats = NDArray[np.float32]

SATURATION, LENGTH_WEIGHT = 1.2, 0.75  # BM25's k1 and b
_NO_ROWS = np.zeros(0, np.intp)
_MEANING_WEIGHT = 0.7
_RARE_SHARE, _ALWAYS_RARE = 0.01, 5
# benchmarks/recall_languages.py measures what these let through.
_SHARED_BY_CHANCE, _RELEVANT_WORDING, _PADDING_TEXTS = 0.1, 0.02, 10
_PART_PER_WORD, _PART_OF_A_PHRASE = 0.15, 0.45


class Query(NamedTuple):
    keywords: Keywords
    model: str = ""
    vector: Floats | None = None
    """Of length one. None if the model is not available."""
    threshold: float = DEFAULT_THRESHOLD
    unknown: UnknownWords = UnknownWords()


class Match(NamedTuple):
    id: str
    score: float
    similarity: float


class Postings(NamedTuple):
    """Where one term occurs."""

    term: str
    rows: NDArray[np.integer]
    counts: NDArray[np.integer]
    texts: int
    """How many texts hold it, counting any that are not among the rows being ranked."""


class CorpusFigures(NamedTuple):
    """The figures that BM25 needs of all the texts."""

    size: int
    mean_length: float


def rarity(texts: int, collection: CorpusFigures) -> float:
    """BM25's weight for a term that so many texts hold."""
    return math.log(1 + max(collection.size - texts + 0.5, 0) / (texts + 0.5))


def rank(
    query: Query,
    ids: Sequence[str],
    *,
    cosines: Floats,
    lengths: Floats,
    postings: Sequence[Postings],
    collection: CorpusFigures,
    eligible: NDArray[np.bool_],
    limit: int,
) -> list[Match]:
    """The best rows that are relevant at all. A row with no vector has NaN for its cosine."""
    bm25 = _bm25(lengths, postings, collection)
    rare = max(_ALWAYS_RARE, _RARE_SHARE * collection.size)
    words = [each.rows for each in postings if each.term in query.keywords.words]

    # A score scaled to the query's best is never low for all, so it cannot decide relevance.
    unembedded = np.isnan(cosines)
    similarity = np.minimum(np.fmax(cosines, 0), 1)
    wording = np.zeros_like(similarity)
    if unknown := query.unknown.share:
        # Half of a text has a cosine of about the root of a half with the whole, hence the squares.
        wording = np.where(unembedded, 0, _wording(query, lengths, postings, collection))
        similarity = np.sqrt((1 - unknown) * similarity**2 + unknown * wording)
    relevant = (similarity >= query.threshold) | (unembedded & (bm25 > 0))
    for term, rows, _, texts in postings:
        if texts <= rare and term in query.keywords.identifiers:
            relevant[rows] = True
    if query.threshold <= DEFAULT_THRESHOLD:  # the model knows little of rare or foreign words
        relevant |= wording >= _RELEVANT_WORDING
        words_held = np.bincount(np.concatenate([_NO_ROWS, *words]), minlength=len(lengths))
        relevant |= words_held >= max(len(query.keywords.words), 1)
    rows = np.flatnonzero(relevant & eligible)
    if not len(rows):
        return []

    keyword = bm25[rows] / (bm25[eligible].max() or 1)
    meaning = np.where(unembedded[rows], keyword * (similarity.max() or 1), similarity[rows])
    scores = _MEANING_WEIGHT * meaning + (1 - _MEANING_WEIGHT) * keyword
    best = np.argpartition(-scores, limit)[:limit] if len(rows) > limit else range(len(rows))
    matches = [
        Match(ids[rows[at]], min(float(scores[at]), 1), float(similarity[rows[at]])) for at in best
    ]
    return sorted(matches, key=lambda match: (-match.score, match.id))


def _bm25(lengths: Floats, postings: Sequence[Postings], collection: CorpusFigures) -> Floats:
    """Score each row. All terms go at once, as a call to numpy costs more than its work."""
    rows = np.concatenate([_NO_ROWS, *(each.rows for each in postings)])
    counts = np.concatenate([_NO_ROWS, *(each.counts for each in postings)])
    rarities = [rarity(each.texts, collection) for each in postings]
    weights = np.repeat(rarities, [len(each.rows) for each in postings])
    length = 1 - LENGTH_WEIGHT + LENGTH_WEIGHT * lengths[rows] / collection.mean_length
    parts = weights * counts / (counts + SATURATION * length)
    return np.bincount(rows, parts, len(lengths)).astype(np.float32)


def _wording(
    query: Query, lengths: Floats, postings: Sequence[Postings], collection: CorpusFigures
) -> Floats:
    """Measure from 0 to 1 how much of the query's unknown words each row holds, by rarity."""
    # Among very few texts, a term that two of them hold would count as common.
    padded = collection._replace(size=collection.size + _PADDING_TEXTS)
    weights = dict.fromkeys(query.unknown.terms, rarity(1, padded))
    held = np.zeros(len(lengths), np.float32)
    for term, rows, _, texts in postings:
        if term in weights and texts:
            weights[term] = rarity(texts, padded)
            held[rows] += weights[term]
    share = held / (sum(weights.values()) or 1)
    beyond_chance = np.maximum(share - _SHARED_BY_CHANCE, 0) / (1 - _SHARED_BY_CHANCE)
    # A text that is longer than the query says more than it, and holds more of it by chance.
    part_of_text = len(query.keywords.terms) / np.maximum(lengths, 1)
    least_part = min(query.unknown.query_words * _PART_PER_WORD, _PART_OF_A_PHRASE)
    return np.asarray(beyond_chance * np.clip(part_of_text, least_part, 1), np.float32)
