"""Choosing the commits that answer a question, or that explain a place."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from stilltrue.history.database import CommitDatabase
from stilltrue.history.entries import CommitEntry, line_key
from stilltrue.history.indexing import IndexedBranch
from stilltrue.history.standing import Remains, RemainsFinder
from stilltrue.search.terms import Keywords

W = dict(  # noqa: C408
    message=1.0,
    changed=0.6,
    around=0.6,
    merge=0.7,
    gone=0.4,
    partly=0.15,
    rev=0.1,
    minor=0.3,
    fix=0.08,
    body=0.08,
    size=0.07,
    region=0.6,
    of=1.0,
    cands=40,
    line=3,
)
_MOST_WRITERS = 12
"""A line that more commits wrote tells nothing about any of them."""
_MOST_REGION_LINES = 600
_MOST_TERMS = 60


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
    remains: Remains


class CommitRanker:
    """Scores this branch's commits for one call."""

    def __init__(
        self, database: CommitDatabase, branch: IndexedBranch, finder: RemainsFinder
    ) -> None:
        self._database, self._branch, self._finder = database, branch, finder

    def fit(self, query: str) -> dict[int, float]:
        """Return how well each commit's words fit a question. The best gets 1."""
        terms = Keywords.of(query).terms[:_MOST_TERMS]
        scores: dict[int, float] = defaultdict(float)
        said = self._database.matching("message", terms)
        for merge, score in list(said.items()):
            for number in self._branch.brought_by(merge):
                said[number] = max(said.get(number, 0), score * W["merge"])
        for table in ("message", "changed", "around"):
            found = said if table == "message" else self._database.matching(table, terms)
            for number, score in found.items():
                scores[number] += W[table] * score
        scores = {number: score for number, score in scores.items() if number in self._branch}
        best = max(scores.values(), default=0) or 1
        return {number: score / best for number, score in scores.items()}

    def writers(self, region: Region) -> set[int]:
        """Return the commits that wrote a region's lines, wherever those were then."""
        passage = self._finder.passage(region.path)
        lines = (passage.bare[a - 1 : b] for a, b in region.spans) if passage else ()
        keys = list(
            dict.fromkeys(filter(None, (line_key(line) for span in lines for line in span)))
        )
        writers: set[int] = set()
        for key in keys[:_MOST_REGION_LINES]:
            if (
                len(found := self._database.having("written", key, _MOST_WRITERS + 1))
                <= _MOST_WRITERS
            ):
                writers.update(found)
        return {number for number in writers if number in self._branch}

    def judged(self, numbers: Iterable[int]) -> list[RankedCommit]:
        """Return the commits that can explain something, each scored by its kind and standing."""
        ranked = []
        for number in numbers:
            entry = self._database.entry(number) if number in self._branch else None
            if entry and entry.changes != []:  # a merge counts with its commits
                remains = self._finder.remains(entry)
                ranked.append(RankedCommit(_merit(entry, remains), number, entry, remains))
        return ranked

    def for_question(
        self, query: str, regions: list[Region], is_inside: Callable[[str], bool], count: int
    ) -> list[RankedCommit]:
        """Rank by a question's words, and by the definitions that it names."""
        fit = self.fit(query)
        numbers = set(_best(fit, fit, max(W["cands"], 2 * count)))
        for region in regions:
            numbers.update(_best(self.writers(region), fit, 15))
        ranked = []
        for commit in self.judged(numbers):
            if commit.entry.changes and not any(is_inside(c.path) for c in commit.entry.changes):
                continue
            named = max(
                (_weight(region) for region in regions if _is_in(commit, region)), default=0
            )
            score = commit.score + fit.get(commit.number, 0) + W["region"] * named
            ranked.append(commit._replace(score=score))
        return _in_order(ranked)

    def for_place(
        self, region: Region, blamed: Counter[int], bonus: dict[int, float], query: str, name: str
    ) -> list[RankedCommit]:
        """Rank the commits behind a region, given how many of its lines each one wrote."""
        fit = self.fit(query) if query else {}
        others = self.writers(region) - blamed.keys()
        ranked = self.judged(blamed) + [c for c in self.judged(others) if _is_in(c, region)]
        tried = self._tried(region, name, blamed)
        ranked += [c for c in tried if c.number not in blamed and c.number not in others]
        best = max((fit.get(commit.number, 0) for commit in ranked), default=0) or 1
        return _in_order(
            commit._replace(
                score=commit.score
                + W["of"] * 1.5 * fit.get(commit.number, 0) / best
                + bonus.get(commit.number, 0)
                + (0.02 * math.log1p(blamed[commit.number]) if query else _explains(commit.entry))
            )
            for commit in ranked
        )

    def _tried(self, region: Region, name: str, blamed: Iterable[int]) -> list[RankedCommit]:
        """Return the reverts of changes in a region, and what they took back."""
        passage = self._finder.passage(region.path)
        lines = (
            (line for a, b in region.spans for line in passage.bare[a - 1 : b]) if passage else ()
        )
        keys = list(dict.fromkeys(filter(None, map(line_key, lines))))[:_MOST_REGION_LINES]
        beside = self._database.matching("beside", keys)
        found = []
        for commit in self.judged(_best(beside, beside, 10)):
            paths = (change.path for change in commit.entry.changes or ())
            if any(region.path in self._finder.homes(path) for path in paths):
                found.append(commit)
        return found


def _merit(entry: CommitEntry, remains: Remains) -> float:
    """Score what a commit is, whatever was asked."""
    standing = {"gone": W["gone"], "partly": W["partly"], "reverted": W["rev"]}.get(
        remains.standing, 0
    )
    return (
        W["fix"] * (entry.is_fix or entry.is_revert)
        + W["body"] * bool(entry.body)
        - W["minor"] * entry.is_minor
        - W["size"] * math.log1p(entry.size / 20)
        - standing
    )


def _explains(entry: CommitEntry) -> float:
    return 0.3 * (entry.is_fix or entry.is_revert) + 0.1 * min(len(entry.body) / 200, 1)


def _weight(region: Region) -> float:
    """Naming a long class says less than naming a short function."""
    size = sum(last - first + 1 for first, last in region.spans)
    return min(1, (60 / size) ** 0.5)


def _is_in(commit: RankedCommit, region: Region) -> bool:
    return any(map(region.holds, commit.remains.lines.get(region.path, ())))


def _best(numbers: Iterable[int], scores: dict[int, float], count: int) -> list[int]:
    return heapq.nlargest(count, numbers, key=lambda number: scores.get(number, 0))


def _in_order(commits: Iterable[RankedCommit]) -> list[RankedCommit]:
    """Sort, and keep one of the commits that are copies of each other, as a backport is."""
    distinct: dict[tuple[str, str], RankedCommit] = {}
    for commit in sorted(commits, key=lambda each: (each.score, each.entry.id), reverse=True):
        distinct.setdefault((commit.entry.subject, commit.entry.effect), commit)
    return list(distinct.values())
