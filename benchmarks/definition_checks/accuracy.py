"""Scores `users` and `tests_for` against a trace and an oracle, with grep beside them."""

import hashlib
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cache, cached_property
from random import Random
from statistics import mean

from definition_checks.trace import ALIAS, OVERRIDE, SAME, Function, Project, Use
from stilltrue import ImportGraph, StilltrueError

FIRST = 5
JUDGED_USES = 300


@dataclass
class Share:
    """How many cases passed, and a line on each that did not."""

    title: str
    target: float | None = None
    passed: int = 0
    misses: list[str] = field(default_factory=list)

    def add(self, has_passed: bool, miss: str = "") -> None:
        if has_passed:
            self.passed += 1
        else:
            self.misses.append(miss)

    @property
    def total(self) -> int:
        return self.passed + len(self.misses)

    @property
    def is_short(self) -> bool:
        return self.target is not None and self.passed < self.target * max(self.total, 1)

    def __str__(self) -> str:
        figure = f"{self.title}: {self.passed}/{self.total}"
        if self.total:
            figure += f" ({self.passed / self.total:.1%})"
        return figure + (f", SHORT of {self.target:.0%}" if self.is_short else "")


class Comparison:
    """One project's figures. A method returns its shares, and lines that give them context."""

    def __init__(self, project: Project, sample: int | None) -> None:
        self._project = project
        self._trace = project.trace()
        self._functions = self._trace.functions
        if sample and sample < len(self._functions):
            self._functions = Random(0).sample(self._functions, sample)
        self._graph = ImportGraph.from_directory(project.root())
        self._refusals: dict[str, str] = {}
        self._users = cache(lambda path, symbol: self._ask(self._graph.users, path, symbol))

    def callers(self) -> list[Share | str]:
        listed = Share("real callers listed", 0.98)
        certain = Share("real callers listed as certain", 0.60)
        by_grep = Share("real callers listed by grep")
        our_lines, grep_lines = [], []
        for function in (it for it in self._functions if it.callers):
            users = self._users(function.path, function.symbol)
            matches = self._grep(function)
            our_lines.append(len(users))
            grep_lines.append(len(matches))
            for caller, line in function.callers.items():
                inside = [user for user in users if caller.holds(user.path, user.line)]
                miss = self._describe(Use(function, caller.path, line))
                listed.add(bool(inside), miss)
                certain.add(any(user.certain for user in inside), miss)
                by_grep.add(any(caller.holds(*match) for match in matches))
        sizes = f"{mean(our_lines):.1f} against grep's {mean(grep_lines):.1f}"
        return [listed, certain, by_grep, f"mean lines for {len(our_lines)} functions: {sizes}"]

    def tests(self) -> list[Share | str]:
        ours = Share(f"functions run by one of the first {FIRST} tests", 0.85)
        named = Share("    without special methods and constructors")
        by_grep = Share("    by grep")
        by_chance = Share("    by chance")
        tests, random = self._trace.tests, Random(0)
        for function in (it for it in self._functions if it.tests):
            first = self._ask(self._graph.tests_for, function.path, function.symbol, FIRST)
            is_hit = any(_covers(given, test) for given in first for test in function.tests)
            running = f"{len(function.tests)} run it, such as {min(function.tests)}"
            ours.add(is_hit, f"{function}: {running}; got {', '.join(first) or 'none'}")
            if not re.fullmatch(r"__\w+__|constructor", function.name):
                named.add(is_hit)
            matches = self._grep(function)
            naming = [t for t, span in tests.items() if any(span.holds(*it) for it in matches)]
            by_grep.add(not function.tests.isdisjoint(naming[:FIRST]))
            by_chance.add(not function.tests.isdisjoint(random.sample(list(tests), FIRST)))
        return [ours, named, by_grep, by_chance]

    def certain(self) -> list[Share | str]:
        uses = [
            Use(function, path, line)
            for function in self._functions
            for path, line in {
                (user.path, user.line)
                for user in self._users(function.path, function.symbol)
                if user.certain
            }
        ]
        # Drawn by hash, so that a small change to the answers leaves most of the sample as it was.
        sample = sorted(uses, key=_hash)[:JUDGED_USES]
        verdicts = self._project.judge(sample)
        confirmed = Share(f"certain users confirmed by {self._project.oracle}", 0.97)
        for use, verdict in zip(sample, verdicts, strict=True):
            confirmed.add(verdict in (SAME, OVERRIDE, ALIAS), f"{verdict}: {self._describe(use)}")
        counts = ", ".join(f"{n} {verdict}" for verdict, n in Counter(verdicts).most_common())
        return [confirmed, f"    drawn from {len(uses)}: {counts}"]

    def refusals(self) -> list[str]:
        """The errors that were given in place of an answer. Each has counted as an empty one."""
        return [f"{function}: {error}" for function, error in self._refusals.items()]

    def _ask(self, query, path: str, symbol: str, *arguments) -> list:
        try:
            return query(path, symbol, *arguments)
        except StilltrueError as error:
            self._refusals[f"{path}::{symbol}"] = str(error)
            return []

    def _grep(self, function: Function) -> list[tuple[str, int]]:
        """The lines that `grep -rnw NAME` prints from the project's source files."""
        return self._lines_by_word[function.name.lstrip("#$")]

    def _describe(self, use: Use) -> str:
        code = self._lines[use.path][use.line - 1].strip()
        return f"{use.function} <- {use.path}:{use.line}: {code[:100]}"

    @cached_property
    def _lines(self) -> dict[str, list[str]]:
        root = self._project.root()
        return {
            file.relative_to(root).as_posix(): file.read_text("utf-8").split("\n")
            for file in sorted(root.rglob("*"))
            if file.suffix in self._project.suffixes
        }

    @cached_property
    def _lines_by_word(self) -> dict[str, list[tuple[str, int]]]:
        found = defaultdict(list)
        for path, lines in self._lines.items():
            for number, line in enumerate(lines, 1):
                for word in set(re.findall(r"\w+", line)):
                    found[word].append((path, number))
        return found


def _covers(given: str, test: str) -> bool:
    """Whether a ranked test is this traced one. `…` stands for a computed part of a title."""
    if "…" not in given:
        return given == test
    return bool(re.fullmatch(".*".join(map(re.escape, given.split("…"))), test, re.DOTALL))


def _hash(use: Use) -> bytes:
    return hashlib.sha256(f"{use.function} {use.path}:{use.line}".encode()).digest()
