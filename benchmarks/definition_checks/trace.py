"""What a run of a project's test suite showed, in the same form for every language."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol


@dataclass(frozen=True)
class Span:
    """Some lines of a file, both ends included."""

    path: str
    first: int
    last: int

    def holds(self, path: str, line: int) -> bool:
        return path == self.path and self.first <= line <= self.last


@dataclass(frozen=True)
class Function:
    """A function or method that the suite ran."""

    path: str
    symbol: str
    # For each caller that spells the function's name, a line on which it does so.
    callers: dict[Span, int]
    tests: frozenset[str]

    @property
    def name(self) -> str:
        return self.symbol.rpartition(".")[2]

    def __str__(self) -> str:
        return f"{self.path}::{self.symbol}"


@dataclass(frozen=True)
class Trace:
    functions: list[Function]
    tests: dict[str, Span]

    def save(self, file: Path) -> None:
        functions = [
            {
                "path": function.path,
                "symbol": function.symbol,
                "callers": [vars(span) | {"line": line} for span, line in function.callers.items()],
                "tests": sorted(function.tests),
            }
            for function in self.functions
        ]
        tests = {name: vars(span) for name, span in self.tests.items()}
        file.write_text(json.dumps({"functions": functions, "tests": tests}))

    @classmethod
    def load(cls, file: Path) -> "Trace":
        saved = json.loads(file.read_bytes())
        functions = [
            Function(
                it["path"],
                it["symbol"],
                {Span(c["path"], c["first"], c["last"]): c["line"] for c in it["callers"]},
                frozenset(it["tests"]),
            )
            for it in saved["functions"]
        ]
        return cls(functions, {name: Span(**span) for name, span in saved["tests"].items()})


@dataclass(frozen=True)
class Use:
    """A line that is said to use a function."""

    function: Function
    path: str
    line: int


class Project(Protocol):
    """A project with a test suite, and a tool of its language that judges references."""

    oracle: str
    suffixes: tuple[str, ...]

    def root(self) -> Path: ...

    def trace(self) -> Trace: ...

    def judge(self, uses: list[Use]) -> list[str]:
        """One of the verdicts below for each use."""
        ...


SAME = "the definition"
OVERRIDE = "an override or its base"
ALIAS = "a variable that holds it"
DIFFERENT = "something else"
UNRESOLVED = "unresolved"
