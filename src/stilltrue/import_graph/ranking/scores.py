"""How strongly each test case points to one definition: by its calls, and by its words."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import islice

from stilltrue.import_graph.ranking.blocks import Block, FileBlocks
from stilltrue.import_graph.ranking.calls import NO_ROUTE, CallGraph, Route
from stilltrue.import_graph.ranking.words import words_of, words_of_path

# Scores are logarithms of odds. The weights were fitted to traced test suites, then rounded.
_ROUTE = 0.3
_LOG_ROUTE = 1.6
_ROUTE_TO_OWNER = 0.15
_DOUBTFUL_CASE = 3.0
_NEAR_CALLERS = 12
_NEAR_COST = 4.0


class Scorer:
    """Scores the cases of some files against any definition."""

    def __init__(self, calls: CallGraph, files: Mapping[str, FileBlocks], tests: set[str]) -> None:
        self.calls = calls
        self.cases = cases = {
            block: case
            for path, file in files.items()
            if path in tests
            for block, case in file.cases.items()
        }
        code = [block for file in files.values() for block in file.definitions.values()]
        self._bodies = _WordIndex(cases, lambda case: case.words)
        self._titles = _WordIndex(cases, lambda case: words_of(case.name))
        self._paths = _WordIndex(cases, lambda case: words_of_path(case.path))
        self._code_size = len(code) + 1
        self._in_code = Counter(word for block in code for word in block.words)

    def scores(self, target: Block, routes: Mapping[Block, Route]) -> dict[Block, float]:
        """Score every case, given the routes that lead to `target`."""
        owner = self.calls.owner_of(target)
        to_owner = self.calls.routes_to(owner, searches=1) if owner else {}
        scores = {}
        for block, case in self.cases.items():
            cost = routes.get(block, NO_ROUTE).cost
            scores[block] = -(
                _ROUTE * cost
                + _LOG_ROUTE * math.log(cost + 0.5)
                + _ROUTE_TO_OWNER * to_owner.get(block, NO_ROUTE).cost
                + _DOUBTFUL_CASE * (case.may_be_skipped or not case.names)
            )
        name = dict.fromkeys(words_of(target.short_name), 1.0)
        owner_name = dict.fromkeys(words_of(target.owner), 1.0)
        path = dict.fromkeys(words_of_path(target.path), 1.0)
        body = self._by_rarity(target.words - name.keys())
        call_sites = self._by_rarity(_words_on_the_way(routes, owner) - name.keys())
        for words, index, weight in (
            (name, self._titles, 3.5),
            (name, self._bodies, 2.0),
            (owner_name, self._titles, 1.5),
            (owner_name, self._bodies, 1.4),
            (body, self._titles, 2.2),
            (body, self._bodies, 1.6),
            (call_sites, self._titles, 2.0),
            (call_sites, self._bodies, 0.5),
            (path, self._paths, 0.8),
            (path, self._bodies, 1.2),
        ):
            index.reward(scores, words, weight)
        return scores

    def _by_rarity(self, words: Iterable[str]) -> dict[str, float]:
        return {word: _rarity(self._in_code[word], self._code_size) for word in words}


class _WordIndex:
    """The cases that have each word in one of their parts, such as their title."""

    def __init__(self, cases: Iterable[Block], words: Callable[[Block], Iterable[str]]) -> None:
        self._having: dict[str, list[Block]] = defaultdict(list)
        self._size = 1
        for case in cases:
            self._size += 1
            for word in words(case):
                self._having[word].append(case)

    def reward(self, scores: dict[Block, float], words: Mapping[str, float], weight: float) -> None:
        """Add to the score of each case that has some of `words`. A rare word adds more."""
        values = {
            word: words[word] * _rarity(len(self._having[word]), self._size)
            for word in sorted(words)
            if word in self._having
        }
        scale = weight / math.hypot(0.5, *values.values())  # or a long function would say the most
        for word, value in values.items():
            for case in self._having[word]:
                scores[case] += scale * value


def _rarity(count: int, size: int) -> float:
    """1 for a word that one block has, down to 0 for one that they all have."""
    return 1 - math.log(max(count, 1)) / math.log(max(size, 2))


def _words_on_the_way(routes: Mapping[Block, Route], owner: Block | None) -> frozenset[str]:
    """The words of the nearest calls and of the conditions around them, which a test must meet."""
    calls = (
        (caller, route.callee)
        for caller, route in routes.items()
        if route.callee and route.cost <= _NEAR_COST and caller.kind != "case" and caller != owner
    )
    lines = []
    for caller, callee in islice(calls, _NEAR_CALLERS):
        lines += [caller.short_name, *caller.lines_leading_to(callee.short_name)]
    return words_of("\n".join(lines))
