"""Picks the first few cases from their scores."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from stilltrue.import_graph.ranking.blocks import Block
from stilltrue.import_graph.ranking.calls import CALL, NO_ROUTE, Route
from stilltrue.languages.cases import Case

_VARIED_PICKS = 10
_SHORTLIST = 80
_SAME_WORDS = 4.0
_SAME_CALLEE = 0.4
_SAME_FILE = 0.3


def varied(scores: Mapping[Block, float], routes: Mapping[Block, Route]) -> Iterator[Block]:
    """Yield the best cases first. If one misses, its near copies do too, so they drop back."""
    remaining = {
        it: scores[it] for it in heapq.nlargest(_SHORTLIST, scores, key=scores.__getitem__)
    }
    likeness = dict.fromkeys(remaining, 0.0)
    picked = set()
    for _ in range(min(_VARIED_PICKS, len(remaining))):
        best = max(remaining, key=lambda case: remaining[case] - _SAME_WORDS * likeness[case])
        del remaining[best]
        picked.add(best)
        yield best
        callee = routes.get(best, NO_ROUTE).callee
        for case in remaining:
            route = routes.get(case, NO_ROUTE)
            if route.cost > CALL:  # a case that calls the definition itself hardly misses
                shared = len(case.words & best.words) / (len(case.words | best.words) or 1)
                likeness[case] = max(likeness[case], shared)
                remaining[case] -= _SAME_CALLEE * (route.callee is callee)
                remaining[case] -= _SAME_FILE * (case.path == best.path)
    yield from sorted((it for it in scores if it not in picked), key=lambda it: -scores[it])


def in_turns(rankings: Sequence[Iterator[Case]], limit: int) -> list[Case]:
    """Merge the rankings of several definitions, so that each has a case before any has two."""
    chosen: dict[str, Case] = {}  # by id, since a runner cannot part two with the same title
    while len(chosen) < limit:
        turn = [case for ranking in rankings for case in islice(ranking, 1)]
        if not turn:
            break
        chosen |= {case.id: case for case in sorted(turn, key=turn.count, reverse=True)}
    return list(chosen.values())[:limit]
