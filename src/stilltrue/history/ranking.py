"""Choosing the commits that answer a question, or that explain a place.

A score adds up how well a commit's words fit, what kind of commit it is, and where its lines are.
"""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import starmap
from posixpath import basename
from typing import NamedTuple

from stilltrue.history.database import CommitDatabase
from stilltrue.history.entries import CommitEntry, code_terms, line_term, line_terms
from stilltrue.history.indexing import IndexedBranch
from stilltrue.history.standing import Remains, RemainsFinder
from stilltrue.search.terms import Keywords, count_terms

_BEST_FIT = {"message": 2.5, "changed": 1.0, "around": 4.0}
"""What the best match in each table scores."""
_SHARE_OF_MERGE = 0.7
_IN_NAMED_DEFINITION = 2.0
_FIX, _HAS_BODY, _MINOR, _SIZE = 1.2, 1.2, 1.0, 0.9
_HAS_BODY_AT_A_PLACE = 0.8
"""More, where every commit is about the right code and the one that explains it is wanted."""
_LOST = {"stands": 0, "partly": 0.3, "unknown": 0.3, "reverted": 0.5, "gone": 1.8}

_CANDIDATES = 120
_MOST_WRITERS = 12
"""A line that more commits wrote tells nothing about any of them."""
_MOST_REGION_LINES = 600
_MOST_REVERTS = 10
_MOST_TERMS = 60
_BOUNDS = "cap limit bound clamp max maximum", "min minimum floor"
"""Words for one thing. A question says "capped" of what code calls `max`."""
_HASH = re.compile(r"[0-9a-f]{7,64}")
_COMPOUND = re.compile(r"\b\w++(?:-\w++)+")


class Region(NamedTuple):
    """Some lines of a file, whose path starts at the top of the repository."""

    path: str
    spans: Sequence[tuple[int, int]]

    def holds(self, line: int) -> bool:
        return any(first <= line <= last for first, last in self.spans)


class RankedCommit(NamedTuple):
    """A commit that may be an answer."""

    score: float
    number: int
    entry: CommitEntry


_Doubt = Callable[[int, Remains], float | None]
"""Gives what a commit loses for where its lines are, or None if that rules it out."""


class CommitRanker:
    """Scores this branch's commits for one call."""

    def __init__(
        self, database: CommitDatabase, branch: IndexedBranch, finder: RemainsFinder
    ) -> None:
        self._database, self._branch, self._finder = database, branch, finder

    def for_question(
        self, query: str, regions: list[Region], prefix: str, count: int
    ) -> list[RankedCommit]:
        """Rank the commits under a folder by a question's words and the definitions it names."""
        number = self._database.number_of(query) if _HASH.fullmatch(query) else None
        if number and (given := self._scored([number], {})):
            return given
        fit = self._fit(query)
        writers = {number for region in regions for number in self._writers_of(region)}
        candidates = [
            commit
            for commit in self._scored({*_best(fit, max(_CANDIDATES, count)), *writers}, fit)
            if not commit.entry.changes
            or any(change.path.startswith(prefix) for change in commit.entry.changes)
        ]
        most = max(map(_worth_of_naming, regions), default=0)
        names = {basename(region.path) for region in regions}
        hopeful = writers | {
            commit.number
            for commit in candidates
            if any(basename(change.path) in names for change in commit.entry.changes or ())
        }

        def doubt(number: int, remains: Remains) -> float:
            worth = max((_worth_of_naming(r) for r in regions if _is_in(remains, r)), default=0)
            return most - worth if number in hopeful else 0

        raised = [c._replace(score=c.score + most * (c.number in hopeful)) for c in candidates]
        return self._first(raised, doubt, count)

    def for_place(
        self, region: Region, blamed: Mapping[int, float], query: str, count: int
    ) -> list[RankedCommit]:
        """Rank the commits behind a region. Those that git blames come with a score to add."""
        known = {*blamed, *self._tried(region)}
        numbers = known | self._writers_of(region) | self._fitting_in(region.path, query)
        fit = self._fit(query, among=numbers)
        scores = {number: fit.get(number, 0) + blamed.get(number, 0) for number in numbers}
        candidates = [
            commit._replace(score=commit.score + _HAS_BODY_AT_A_PLACE * _fullness(commit.entry))
            for commit in self._scored(numbers, scores)
        ]

        def doubt(number: int, remains: Remains) -> float | None:
            return 0 if number in known or _is_in(remains, region) else None

        return self._first(candidates, doubt, count)

    def _fitting_in(self, path: str, query: str) -> set[int]:
        """Return the commits to a file that fit a question. Blame misses those that were edited."""
        return {
            commit.number
            for commit in self._scored(_best(self._fit(query), _CANDIDATES), {})
            if any(path in self._finder.homes(each.path) for each in commit.entry.changes or ())
        }

    def _fit(self, query: str, among: set[int] | None = None) -> dict[int, float]:
        """Return how well each commit's words fit a question."""
        terms = _terms_of(query)
        fit: dict[int, float] = defaultdict(float)
        for table, weight in _BEST_FIT.items():
            asked = terms if table == "message" else [*map(code_terms, terms)]
            found = self._database.matching(table, asked, 0 if among else 8 * _CANDIDATES)
            if table == "message":
                for number, merge in self._branch.brought_by(found):
                    found[number] = max(found.get(number, 0), found[merge] * _SHARE_OF_MERGE)
            found = {n: score for n, score in found.items() if n in (among or self._branch)}
            best = max(found.values(), default=0) or 1
            for number, score in found.items():
                fit[number] += weight * score / best
        return fit

    def _lines(self, region: Region) -> list[bytes]:
        passage = self._finder.passage(region.path)
        spans = (passage.lines[a - 1 : b] for a, b in region.spans) if passage else ()
        return [line for span in spans for line in span][:_MOST_REGION_LINES]

    def _writers_of(self, region: Region) -> set[int]:
        return self._writers(line_terms(self._lines(region)))

    def _writers(self, terms: Iterable[str]) -> set[int]:
        """Return the commits that wrote some lines, in whichever file."""
        found = (self._database.having("written", key, _MOST_WRITERS + 1) for key in terms if key)
        return {number for numbers in found if len(numbers) <= _MOST_WRITERS for number in numbers}

    def _tried(self, region: Region) -> set[int]:
        """Return the reverts of changes in a region, and the commits that they took back."""
        passage = self._finder.passage(region.path)
        unique = [line for line in self._lines(region) if passage and len(passage.find(line)) == 1]
        beside = self._database.matching("beside", line_terms(unique))
        tried = set()
        for revert in self._scored(_best(beside, _MOST_REVERTS), {}):
            for change in revert.entry.changes or ():
                if region.path in self._finder.homes(change.path):
                    tried.add(revert.number)
                    removed = starmap(line_term, change.lines().removed.items())
                    for each in self._scored(self._writers(removed), {}):
                        if revert.number in self._finder.reverts_of(each.entry):
                            tried.add(each.number)
        return tried

    def _scored(self, numbers: Iterable[int], fit: Mapping[int, float]) -> list[RankedCommit]:
        """Score those commits that can explain something. A merge counts with its commits."""
        entries = ((n, self._database.entry(n)) for n in numbers if n in self._branch)
        return [
            RankedCommit(fit.get(number, 0) + _merit(entry), number, entry)
            for number, entry in entries
            if entry and not entry.is_merge
        ]

    def _first(
        self, candidates: list[RankedCommit], doubt: _Doubt, count: int
    ) -> list[RankedCommit]:
        """Return the best, looking in the work tree only for those that can still be among them.

        Of commits that are copies of each other, as a backport is, one is kept.
        """
        best: list[RankedCommit] = []
        seen = set()
        for commit in sorted(candidates, key=_order):
            if len(best) == count and commit.score < best[-1].score:
                break
            if (change := (commit.entry.subject, commit.entry.effect)) in seen:
                continue
            remains = self._finder.remains(commit.entry)
            if (loss := doubt(commit.number, remains)) is not None:
                seen.add(change)
                score = commit.score - loss - _LOST[remains.standing]
                best = sorted([*best, commit._replace(score=score)], key=_order)[:count]
        return best


def _terms_of(query: str) -> list[str]:
    terms = Keywords.of(query).terms[:_MOST_TERMS]
    alike = [term for group in map(count_terms, _BOUNDS) if group.keys() & terms for term in group]
    # `Retry-After` is one name, whose parts count again where they stand together.
    names = [" ".join(count_terms(name)) for name in _COMPOUND.findall(query)[:_MOST_TERMS]]
    return [*filter(None, dict.fromkeys(terms + alike + names))]


def _merit(entry: CommitEntry) -> float:
    """Score what a commit is, whatever was asked: a small fix that says why is best."""
    return (
        _FIX * (entry.is_fix or entry.is_revert)
        + _HAS_BODY * _fullness(entry)
        - _MINOR * entry.is_minor
        - _SIZE * math.log1p(entry.size / 20)
    )


def _fullness(entry: CommitEntry) -> float:
    return min(len(entry.body) / 100, 1)


def _worth_of_naming(region: Region) -> float:
    """Naming a long class says less than naming a short function."""
    size = sum(last - first + 1 for first, last in region.spans)
    return _IN_NAMED_DEFINITION * min(1, math.sqrt(60 / size))


def _is_in(remains: Remains, region: Region) -> bool:
    return any(map(region.holds, remains.lines.get(region.path, ())))


def _best(scores: Mapping[int, float], count: int) -> list[int]:
    return heapq.nlargest(count, scores, key=scores.__getitem__)


def _order(commit: RankedCommit) -> tuple[float, str]:
    return -commit.score, commit.entry.id
