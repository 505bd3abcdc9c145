"""A file's imports, namespaces and declared names, as its language's `imports.scm` captures them.

Each match is one fact. The import graph's scanner and the outline's bindings read the same ones.

| Capture | Marks |
|---|---|
| `@fact.KIND` | A statement. The language chooses the kinds, such as `fact.require` |
| `@text` | What it names, as written. Without it, the statement itself is the text |
| `@prefix` | What stands before the text and is shared with others, as in `use A\\{B, C}` |
| `@alias` | The name that the file gives to it |
"""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from tree_sitter import Node, Parser, QueryCursor

from stilltrue.languages.engine.grammar import Grammar
from stilltrue.languages.imports import Found, Import, with_lines
from stilltrue.languages.parsing.syntax import text_of

_FACT = "fact."


class Fact(NamedTuple):
    """One thing that a file imports, opens or declares."""

    kind: str
    text: str
    prefix: str
    alias: str
    line: int
    start: int
    """The statement's first byte. With `end`, it tells which facts lie inside which."""
    end: int


class FactScanner:
    """Reads the facts of a language's files for the import graph."""

    def __init__(self, grammar: Grammar, shortened: Callable[[bytes], bytes]) -> None:
        """`shortened` takes from a file what states no facts, and keeps its lines in place."""
        self._grammar, self._shortened = grammar, shortened
        # The graph asks several questions about each file in turn, and they share one parse.
        self.facts = lru_cache(maxsize=1)(self._read)

    def _read(self, source: str) -> list[Fact]:
        """Return a file's facts, in the order of the file."""
        # A grammar would search to the end of the file again for each `/*` that is never closed.
        ending = "\n/**/\n" if source.rfind("/*") > source.rfind("*/") else "\n"
        code = self._shortened(f"{source}{ending}".encode(errors="replace"))
        root = Parser(self._grammar.language).parse(code).root_node
        cursor = QueryCursor(self._grammar.imports_query)
        cursor.set_max_start_depth(self._grammar.fact_depth)
        found = (fact_of(match) for _, match in cursor.matches(root))
        return in_order([fact for fact in found if fact])


def fact_of(match: Mapping[str, list[Node]]) -> Fact | None:
    """Return the fact that a match states, or None if the match is of another query file."""
    for capture, (node, *_) in match.items():
        if capture.startswith(_FACT):
            text = text_of(match["text"][0] if "text" in match else node)
            prefix = text_of(match["prefix"][0]) if "prefix" in match else ""
            alias = text_of(match["alias"][0]) if "alias" in match else ""
            line = node.start_point.row + 1
            return Fact(capture.removeprefix(_FACT), text, prefix, alias, line, *node.byte_range)
    return None


def in_order(facts: list[Fact]) -> list[Fact]:
    """Sort facts by their place in the file, the outer before the inner."""
    return sorted(facts, key=lambda fact: (fact.start, -fact.end))


def without_bodies(source: bytes, function: re.Pattern[bytes], kept: re.Pattern[bytes]) -> bytes:
    """Empty the lines of the `body` that ends each match, unless `kept` matches in it.

    Bodies are most of the code and state few facts, so this saves most of the time of a parse.
    """

    def emptied(match: re.Match[bytes]) -> bytes:
        if kept.search(body := match["body"]):
            return match[0]
        return match[0].removesuffix(body) + b"\n" * body.count(b"\n")

    return function.sub(emptied, source)


def first_uses(source: str, pattern: re.Pattern[str], flags: int) -> list[Import]:
    """Return an entry for the first place of each text that the pattern's one group matches.

    This finds the names that code uses without importing them. Capturing each in the query would
    take as long as parsing does, and a word too many only adds an edge.
    """
    matches = [*pattern.finditer(source)][::-1]
    first = dict(zip(map(itemgetter(1), matches), matches, strict=True))
    found: list[Found] = [(match.start(), name, (), flags) for name, match in first.items() if name]
    return with_lines(source, sorted(found))
