"""The places where a file defines something, as its language's query captures them.

| Capture | Marks |
|---|---|
| `@function`, `@type`, `@constant` | A definition. It needs `@name`, or `(#set! name "init")` |
| `@prototype` | A function without its body, which may be elsewhere in the file |
| `@global` | A definition that belongs to the whole program, even inside a function |
| `@module` | A type that is no part of the names of the types inside it |
| `@namespace` | A block that is no part of the names inside it |
| `@owner` | The type of a function that is written outside that type |
| `@base` | A type that the enclosing type inherits from |
| `@mixin` | The same, where adding one does not concern the type's existing methods |
| `@context` | Code that counts for each definition inside the `@governed` node of its match |
| `@initializer` | A block that counts for each constant of the enclosing type that it names |
| `@import` | A statement for the outline's `read_import` |
| `@heredoc.start`, `@heredoc.body` | The two parts of a string that the grammar keeps apart |
"""

import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field

from tree_sitter import Node, QueryCursor

from stilltrue.languages.engine.facts import Fact, fact_of, in_order
from stilltrue.languages.engine.grammar import Grammar
from stilltrue.languages.engine.tokens import is_comment
from stilltrue.languages.outline import Chain, Piece
from stilltrue.languages.parsing.syntax import text_of

_ROLES = ("function", "prototype", "type", "module", "namespace", "constant")
MAX_QUERY_DEPTH = 400
"""How deep in the tree a match may start. Tree-sitter's queries slow down with depth."""
_TYPE_PART = re.compile(r"->|[<(\[]|[>)\]]|::|[.\\]|['@]?[^\W\d]\w*")
_QUALIFIERS = frozenset({"mut", "dyn", "impl", "const", "struct", "class", "enum", "union", "some",
                         "any", "inout", "typename", "public", "virtual"})  # fmt: skip


@dataclass
class Site:
    """One place that defines a name."""

    role: str
    name: str
    name_start: int
    start: int
    end: int
    nodes: list[Node] = field(default_factory=list)
    """Its attributes, then itself. Empty if it was found without the grammar."""
    qualifiers: Chain = ()
    """What is written before its name: `Cart`, in `Cart::total`."""
    name_node: Node | None = None
    is_global: bool = False
    context: list[Piece] = field(default_factory=list)
    """Code elsewhere that governs it and counts in its fingerprint: `private:`, or an `#if`."""


@dataclass
class Captures:
    """All that the query found in a file."""

    sites: list[Site] = field(default_factory=list)
    nodes: defaultdict[str, list[Node]] = field(default_factory=lambda: defaultdict(list))
    """The nodes of the other captures, in the order of the file."""
    facts: list[Fact] = field(default_factory=list)


def capture(grammar: Grammar, root: Node) -> Captures:
    """Run the language's query over a file."""
    cursor = QueryCursor(grammar.query)
    cursor.set_max_start_depth(MAX_QUERY_DEPTH)
    found = Captures()
    governing: list[tuple[Node, Node]] = []
    sites: dict[tuple[int, int], Site] = {}
    for pattern, match in sorted(cursor.matches(root), key=lambda each: each[0]):
        if grammar.imports_files and (fact := fact_of(match)):
            found.facts.append(fact)
            continue
        role = next((role for role in _ROLES if role in match), None)
        if role:
            fixed_name = grammar.query.pattern_settings(pattern).get("name")
            site = _site(grammar, role, match, fixed_name)
            # Where several patterns match one definition, the first decides what it is.
            sites.setdefault((site.name_start, site.end), site)
        if "governed" in match:
            governing.append((match["governed"][0], match["context"][0]))
        for name, nodes in match.items():
            if name not in _ROLES:
                found.nodes[name] += nodes
    found.sites = [site for site in sites.values() if site.name not in ("", "_")]
    found.facts = in_order(found.facts)
    _add_context(found.sites, governing)
    for nodes in found.nodes.values():
        nodes.sort(key=lambda node: node.start_byte)
    return found


def _add_context(sites: list[Site], governing: list[tuple[Node, Node]]) -> None:
    ordered = sorted(sites, key=lambda site: site.start)
    starts = [site.start for site in ordered]
    for governed, context in governing:
        first, last = (bisect_left(starts, byte) for byte in governed.byte_range)
        for site in ordered[first:last]:
            site.context.append(context)


def type_name(text: str) -> Chain:
    """Return the dotted name in a type: `("shop", "Cart")` for `&mut shop::Cart<T>`."""
    names: list[str] = []
    depth, is_open = 0, True
    for part in _TYPE_PART.findall(text[:500]):
        if part in "<([" and (names or depth):
            depth += 1
        elif part in ">)]":
            depth = max(depth - 1, 0)
        elif depth or part in "<([" or part in _QUALIFIERS or part[0] in "'@":
            continue
        elif part in ("::", ".", "\\"):
            is_open = True
        elif is_open and part != "->":
            names.append(part)
            is_open = False
        else:
            break
    return tuple(names)


def _site(grammar: Grammar, role: str, match: dict[str, list[Node]], fixed: str | None) -> Site:
    node = match[role][0]
    named = match.get("name", [node])[0]
    qualifiers = type_name(text_of(match["owner"][0])) if "owner" in match else ()
    written = text_of(named) if "name" in match else ""
    if role in ("type", "module", "namespace") and (chain := type_name(written)):
        qualifiers, written = chain[:-1], chain[-1]
    name = (fixed or "") + "".join(written.strip("`\"':$").split()).replace(".", "·")
    while grammar.wrappers and (parent := node.parent) and parent.type in grammar.wrappers:
        node = parent
    nodes = [*_attributes_of(grammar, node), node]
    start, end = nodes[0].start_byte, node.end_byte
    return Site(
        role, name, named.start_byte, start, end, nodes, qualifiers, named, "global" in match
    )


def _attributes_of(grammar: Grammar, node: Node) -> list[Node]:
    attributes = []
    while grammar.attributes and (above := node.prev_named_sibling):
        if above.type in grammar.attributes:
            attributes.append(above)
        elif not is_comment(above):
            break
        node = above
    return attributes[::-1]
