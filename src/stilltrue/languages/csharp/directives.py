"""Parsing every branch of an `#if`. Left to itself, the grammar reads only the first."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from tree_sitter import Node, Parser

_DIRECTIVE = re.compile(
    rb"""
      //[^\n]*+ | /\*.*?(?:\*/|\Z) | '(?:\\.|[^'\\\n])'
    | (?P<quotes>"{3,}+).*?(?:(?P=quotes)|\Z) | @\$?"(?:[^"]|"")*+"? | "(?:[^"\\\n]|\\.)*+"
    | ^[ \t]*+\#[ \t]*+(?P<word>[a-z]++)[^\n]*+
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_ONLY_ADVICE = (b"region", b"endregion", b"pragma")
_MAX_ATTEMPTS = 32


class Directive(NamedTuple):
    word: bytes
    start: int
    end: int


class ElseBranch(NamedTuple):
    """The bytes of an `#elif` or `#else` branch, and the byte at which its `#if` opens."""

    opening: int
    start: int
    end: int


def read_directives(source: bytes) -> tuple[bytes, list[Directive]]:
    """Return `source` without the directives that are only advice to tools, and the others."""
    matches = [match for match in _DIRECTIVE.finditer(source) if match["word"]]
    advice = [match.span() for match in matches if match["word"] in _ONLY_ADVICE]
    others = [
        Directive(match["word"], *match.span())
        for match in matches
        if match["word"] not in _ONLY_ADVICE
    ]
    return _blanked(source, advice), others


def parse_branches(
    parser: Parser, source: bytes, directives: list[Directive]
) -> tuple[Node, list[ElseBranch]]:
    """Return the tree, and the branches that had to be left out, as a second signature is."""
    source = _blanked(source, ((each.start, each.end) for each in directives))

    def parse_without(branches: list[ElseBranch]) -> Node:
        return parser.parse(_blanked(source, ((b.start, b.end) for b in branches))).root_node

    complete = parse_without([])
    hidden = _later_branches(directives) if complete.has_error else []
    if not hidden or (root := parse_without(hidden)).has_error:
        return complete, []
    for branch in hidden[:_MAX_ATTEMPTS]:
        others = [each for each in hidden if each != branch]
        if not (attempt := parse_without(others)).has_error:
            root, hidden = attempt, others
    return root, hidden


def _later_branches(directives: list[Directive]) -> list[ElseBranch]:
    branches: list[ElseBranch] = []
    open_groups: list[list[Directive]] = []
    for directive in directives:
        if directive.word == b"if":
            open_groups.append([directive])
        elif open_groups and directive.word in (b"elif", b"else", b"endif"):
            group = open_groups[-1]
            if group[1:]:
                branches.append(ElseBranch(group[0].start, group[-1].start, directive.start))
            group.append(directive)
            if directive.word == b"endif":
                open_groups.pop()
    return branches


def _blanked(source: bytes, spans: Iterable[tuple[int, int]]) -> bytes:
    """Return `source` with spaces in these byte ranges, so that all else keeps its place."""
    result = bytearray(source)
    for start, end in spans:
        result[start:end] = re.sub(rb"[^\n]", b" ", source[start:end])
    return bytes(result)
