"""A file's scopes, variables and expressions, as its language's `scopes.scm` captures them.

A match pairs one holder with what gives it its value. Several matches may add to one holder.

| Holder | Marks |
|---|---|
| `@declared` | The name of a definition, or of a variable in the nearest `@scope` |
| `@assigned` | A variable's name where it is set, which adds to what it may already hold |
| `@property` | The name of a function that is read without being called |
| `@field` | The name of a field of the enclosing type that is no definition |
| `@expression` | An expression, or a node that only wraps a name |

| Source | The holder is |
|---|---|
| `@type` | Declared to have this type, which then outranks the rest. A function returns it |
| `@value` | This expression |
| `@each` | An element of this expression, or what this optional holds |
| `@callee` | What calling this returns, or an object of this class. It may stand alone |
| `@member` | This member of the match's `@receiver`. The two may stand alone |

| Other | Marks |
|---|---|
| `@scope` | A node with variables of its own |
| `@label` | A name that refers to nothing unless it is called, such as a keyword argument's |
| `@qualifier` | A name that can only be a module or a type, and so no function of that name |
| `@ignored` | Code whose names are no uses, such as an import |
| `@own`, `@outer` | A member of its own module, and of the one around an inline `@module` |
| `@inherited` | A word that calls the base's version of the method around it |
| `@sent` | A symbol that names a method of some object, as in `map(&:total)` |
| `@setter` | A member that is assigned to, which calls the method `name=` |
"""

from collections import defaultdict
from typing import NamedTuple

from tree_sitter import Node, Query, QueryCursor

from stilltrue.languages.engine.nesting import Nesting
from stilltrue.languages.engine.sites import MAX_QUERY_DEPTH

_HOLDERS = ("declared", "assigned", "property", "field")
_SOURCES = ("type", "value", "each", "callee", "member")
_WRAPPED = ("value", "member")


class Source(NamedTuple):
    """What gives a holder its value."""

    capture: str
    node: Node


class Holder(NamedTuple):
    """One place that declares or sets a name."""

    captures: set[str]
    name: Node
    starts: list[int]
    """Where the name starts, and each node that wraps it."""
    sources: list[Source]


class Scopes:
    """What the query found. Names are known by the byte at which they start."""

    def __init__(self, query: Query, root: Node) -> None:
        cursor = QueryCursor(query)
        cursor.set_max_start_depth(MAX_QUERY_DEPTH)
        matches = [match for _, match in sorted(cursor.matches(root), key=lambda each: each[0])]
        self.expressions: dict[int, Source] = {}
        """By the node's id. Where several patterns match, the first decides."""
        nodes: defaultdict[str, list[Node]] = defaultdict(list)
        for match in matches:
            for capture, captured in match.items():
                nodes[capture] += captured
            if "expression" in match and (sources := _sources(match)):
                self.expressions.setdefault(match["expression"][0].id, sources[0])
        self.receivers = {
            self.unwrapped(match["member"][0])[-1].start_byte: match["receiver"][0]
            for match in matches
            if "receiver" in match
        }
        self.holders: dict[int, Holder] = {}
        for match in matches:
            for capture in _HOLDERS:
                for node in match.get(capture, ()):
                    self._holder(capture, node).sources.extend(_sources(match))
        self.called = {self.unwrapped(node)[-1].start_byte for node in nodes["callee"]}
        self.labels, self.qualifiers, self.inherited, self.setters = (
            {node.start_byte for node in nodes[each]}
            for each in ("label", "qualifier", "inherited", "setter")
        )
        self.sent = {node.start_byte + 1: node for node in nodes["sent"]}
        """By the byte after the colon."""
        self.blocks, self.ignored = (
            Nesting((*node.byte_range, node) for node in nodes[each])
            for each in ("scope", "ignored")
        )
        modules = Nesting((*node.byte_range, node) for node in nodes["module"])
        outer = (node for node in nodes["outer"] if any(modules.around(node.start_byte)))
        self.top_level = {node.start_byte for node in (*nodes["own"], *outer)}
        """The names whose qualifier only leads to this file."""

    def unwrapped(self, node: Node) -> list[Node]:
        """Return a node and those inside it that lead to its name: `a.b<T>`, `b<T>` and `b`."""
        nodes = [node]
        while (inner := self.expressions.get(nodes[-1].id)) and inner.capture in _WRAPPED:
            nodes.append(inner.node)
        return nodes

    def _holder(self, capture: str, node: Node) -> Holder:
        nodes = self.unwrapped(node)
        holder = Holder(set(), nodes[-1], [each.start_byte for each in nodes], [])
        holder = self.holders.setdefault(nodes[-1].start_byte, holder)
        holder.captures.add(capture)
        return holder


def _sources(match: dict[str, list[Node]]) -> list[Source]:
    return [Source(capture, match[capture][0]) for capture in _SOURCES if capture in match]
