"""Which lines of code bear most on a finding's text."""

import heapq
import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from stilltrue.freshness.claims.selection.lines import CodeLine
from stilltrue.freshness.claims.selection.passages import Passage
from stilltrue.freshness.claims.selection.terms import Terms
from stilltrue.prose.patterns import WORD

_ROLES = {"code": 1, "message": 0.6, "comment": 0.15, "import": 0.1}
_CHANGES = {"kept": 1, "added": 1.3, "removed": 0.5}
_ALREADY_SHOWN = 0.6
"""The share left to a term each time that a line with it is ranked."""
_WINDOW_LINES = 4
_IN_WINDOW = 0.3
"""The share of its worth that a term has for the lines near it, and for the block that it opens."""
_ANY_CHANGE = 0.3
"""What a changed line is worth though it shares no word with the text."""
_CAUSE = 2.0
"""What the changed lines for which a finding was flagged are worth between them."""


class RankedLine(NamedTuple):
    passage: Passage
    place: int
    """Its index in the passage's lines."""


class _Candidate(NamedTuple):
    ranked: RankedLine
    own: set[str]
    near: set[str]
    factor: float
    base: float


def best_first(terms: Terms, passages: list[Passage], least: float) -> Iterator[RankedLine]:
    """Yield lines so that each adds the most to those before it.

    Args:
        least: The share of the first line's score below which none is yielded.
    """
    candidates = [each for passage in passages for each in _candidates(terms, passage)]
    counts = Counter(term for each in candidates for term in each.own)
    # A term on many lines singles out none of them.
    worth = {term: terms.worth[term] / (1 + math.log(count)) for term, count in counts.items()}

    def score(each: _Candidate) -> float:
        own, near = (math.fsum(worth.get(term, 0) for term in it) for it in (each.own, each.near))
        return each.factor * (each.base + own + _IN_WINDOW * near)

    queue = [(-score(each), number) for number, each in enumerate(candidates)]
    heapq.heapify(queue)
    limit = least * queue[0][0] if queue else 0
    while queue and queue[0][0] <= limit:
        known, number = heapq.heappop(queue)
        best = candidates[number]
        if (current := -score(best)) > known:  # scores only fall, so only the top is renewed
            heapq.heappush(queue, (current, number))
            continue
        yield best.ranked
        for term in best.own:
            worth[term] *= _ALREADY_SHOWN


def _candidates(terms: Terms, passage: Passage) -> Iterator[_Candidate]:
    lines = passage.lines
    found = {line: terms.in_line(line.text, without=passage.own_name) for line in lines}
    inherited = _inherited(lines, found)
    changes = [it for it in lines if it.change != "kept" and it.role in ("code", "message")]
    # Among many changes, to be one of them says little.
    any_change = (_CAUSE if passage.is_cause else _ANY_CHANGE) / math.sqrt(len(changes) or 1)
    for place, line in enumerate(lines):
        own = found[line] | inherited.get(line, set())
        is_start_of_cause = passage.is_cause and not changes and place == 0
        base = any_change if line.change != "kept" or is_start_of_cause else 0
        follows_a_match = line.opening is lines[place - 1] and found[lines[place - 1]]
        if (base or own or follows_a_match) and WORD.search(line.text):
            window = lines[max(place - _WINDOW_LINES, 0) : place + _WINDOW_LINES + 1]
            near = set[str]().union(*(found.get(it, ()) for it in (*window, *openings(line))))
            factor = passage.weight * _ROLES[line.role] * _CHANGES[line.change]
            yield _Candidate(RankedLine(passage, place), own, near - own, factor, base)


def _inherited(lines: list[CodeLine], found: dict[CodeLine, set[str]]) -> dict[CodeLine, set[str]]:
    """Return the terms that lines take from others which say in words what they do, or did."""
    inherited: dict[CodeLine, set[str]] = {}
    previous = None
    for line in lines:
        # The text was written about the old line, and the new one decides.
        if line.change == "removed" and line.counterpart:
            inherited.setdefault(line.counterpart, set()).update(found[line])
        if previous and previous.role == "comment" and line.role != "comment":
            inherited.setdefault(line, set()).update(found[previous])
        previous = line
    return inherited


def openings(line: CodeLine) -> Iterator[CodeLine]:
    """Yield the lines that open the blocks around a line, the nearest first."""
    while line.opening:
        line = line.opening
        yield line
