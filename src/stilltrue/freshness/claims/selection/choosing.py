"""Fills a budget with the best lines, each with what a reader needs around it."""

from collections.abc import Iterable, Iterator
from itertools import islice

from stilltrue.freshness.claims.selection.lines import CodeLine
from stilltrue.freshness.claims.selection.passages import Passage
from stilltrue.freshness.claims.selection.printing import Layout
from stilltrue.freshness.claims.selection.ranking import RankedLine, best_first, openings
from stilltrue.freshness.claims.selection.terms import Terms

_CHARACTERS_FOR_EACH_TRY = 35
_CHARACTERS_FOR_EACH_NEIGHBOUR = 1400
_WHOLE_DEFINITIONS = 0.5
"""The share of a budget for showing anchored definitions whole, which alone proves an absence."""
_LEAST_IN_BRIEF = 0.15
"""Evidence is read with each recall, so it is not filled up with lines that share one weak word."""


class _Choice:
    """The lines chosen so far. Two passages may hold the same line, which is shown once."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._paths: set[str] = set()
        self._today: set[tuple[str, int]] = set()
        self._characters = 0
        self.lines: dict[tuple[str, int, str], CodeLine] = {}

    def add(self, lines: Iterable[CodeLine], limit: float) -> bool:
        """Add all the lines, and those that replaced them, if the text then stays in the limit."""
        given = list(lines)
        given += [it.counterpart for it in given if it.change == "removed" and it.counterpart]
        new = {key: line for line in given if (key := _key(line)) not in self.lines}
        paths = {line.path for line in new.values()} - self._paths
        today = {(it.path, it.number) for it in new.values() if it.change != "removed"}
        gaps = (
            self._layout.gap
            for it in new.values()
            if it.change != "removed"
            if (it.path, it.follows) not in today and (it.path, it.follows) not in self._today
        )
        rows = (*map(self._layout.heading, paths), *gaps, *map(self._layout.row, new.values()))
        characters = self._characters + sum(len(row) + 1 for row in rows if row)
        if characters > limit:
            return False
        self.lines |= new
        self._paths |= paths
        self._today |= today
        self._characters = characters
        return True


def choose(terms: Terms, passages: list[Passage], layout: Layout, budget: int) -> list[CodeLine]:
    """Return the lines that fit in a budget, in the order of their passages."""
    choice, reach = _Choice(layout), budget // _CHARACTERS_FOR_EACH_NEIGHBOUR
    for passage in passages if reach else ():
        if passage.own_name:
            choice.add((it for it in passage.lines if it.is_code), budget * _WHOLE_DEFINITIONS)
    lines = best_first(terms, passages, _LEAST_IN_BRIEF if layout.is_brief else 0)
    for ranked in islice(lines, budget // _CHARACTERS_FOR_EACH_TRY):
        line = ranked.passage.lines[ranked.place]
        if choice.add([line], budget):
            choice.add(_context(ranked, reach), budget)
    if not choice.lines and passages:  # nothing matches and no change is known: show the start
        for line in passages[0].lines[: 2 + reach * 10]:
            choice.add([line], budget)
    chosen = set(choice.lines.values())
    return list(dict.fromkeys(it for passage in passages for it in passage.lines if it in chosen))


def _context(ranked: RankedLine, reach: int) -> Iterator[CodeLine]:
    """Yield the line that one replaced, the blocks around it, and today's code on each side."""
    lines, place = ranked.passage.lines, ranked.place
    line = lines[place]
    if line.counterpart and (reach or ranked.passage.is_cause):
        yield line.counterpart
    if reach and line.is_code:
        yield from openings(line)
        for side, count in (reversed(lines[:place]), reach - 1), (lines[place + 1 :], reach + 1):
            today = (it for it in side if it.is_code and it.change != "removed")
            yield from islice(today, count)


def _key(line: CodeLine) -> tuple[str, int, str]:
    return line.path, line.number, line.text
