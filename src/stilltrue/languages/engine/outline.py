"""The outline of a file in any language that has a query and a `Grammar`."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from tree_sitter import Node, Parser

from stilltrue.languages.engine.facts import Fact
from stilltrue.languages.engine.grammar import Grammar
from stilltrue.languages.engine.sites import Captures, Site, capture, type_name
from stilltrue.languages.engine.tokens import Tokenizer, code_in
from stilltrue.languages.outline import (
    Chain,
    Definition,
    Kind,
    names_a_class,
)
from stilltrue.languages.parsing.syntax import Piece, Unparsed, descendants, line_span, text_of
from stilltrue.languages.plain import PlainOutline

if TYPE_CHECKING:
    from stilltrue.languages.usage import Usage

_KINDS: dict[str, Kind] = {"function": "function", "prototype": "function", "constant": "constant"}
_MAX_NESTING = 32
"""A definition inside more types and namespaces than this is only a part of them."""


class _EnclosingSite(NamedTuple):
    """A site that holds the code now being read."""

    site: Site
    name: Chain
    """The dotted name of its members' owner."""
    namespace: Chain


class QueryOutline(PlainOutline):
    """A language subclasses this, sets `grammar`, and may override `parse` and `bind`."""

    grammar: Grammar

    def parse(self, path: str) -> tuple[Node, Captures]:
        """Return the root of the file's syntax tree, and what the query finds in it."""
        root = Parser(self.grammar.language).parse(self.source).root_node
        return root, capture(self.grammar, root)

    def read_import(self, node: Node) -> None:
        """Add what an `@import` capture binds to `imports` and `wildcards`."""

    def bind(self, facts: list[Fact]) -> None:
        """Add what the facts of `imports.scm` bind to `imports`, `wildcards` and `opened_types`."""

    def read(self, path: str, text: str) -> None:
        self.source = f"{text}\n".encode(errors="replace")
        self.namespaces: set[str] = set()
        self.opened_types: list[Chain] = []
        """Types whose members are all in scope, as after a static wildcard import."""
        self.bare_names: dict[str, str] = {}
        """Members that code may name without their type: enumerators and extension functions."""
        self.parents: dict[str, list[Node]] = {}
        """Where each type names its bases and mixins."""
        self.places: list[tuple[int, int, Chain]] = []
        """The bytes of each definition's site, with its name."""
        self.hidden: list[tuple[int, int]] = []
        """The bytes of code that was kept from the grammar."""
        self._line_starts = [0, *(match.end() for match in re.finditer(b"\n", self.source))]
        self._excerpt_starts: dict[Piece, int] = {}
        self._last_valued: dict[int, tuple[list[Piece], int]] = {}
        self._homes: dict[Chain, Chain] = {}
        root, found = self.parse(path)
        self.syntax_tree = self.root = root
        self.name_starts = dict.fromkeys((site.name_start for site in found.sites), "")
        """The dotted name that is defined at a byte; "" for something local."""
        self.has_errors = root.has_error
        pairs = zip(found.nodes["heredoc.start"], found.nodes["heredoc.body"], strict=False)
        self._heredocs = {a.start_byte: b for a, b in pairs if a.start_byte < b.start_byte}
        self._heredoc_starts = list(self._heredocs)
        self._tokenizer = Tokenizer(self.grammar, self.source, self._heredocs)
        self.whole.pieces = self._top_level(root)
        self._define_all(found)
        for node in found.nodes["import"]:
            self.read_import(node)
        self.bind(found.facts)

    def tokens(self, pieces: Sequence[Piece]) -> list[str]:
        return self._tokenizer.tokens(pieces)

    @cached_property
    def usage(self) -> "Usage":
        from stilltrue.languages.engine.usage import QueryUsage

        return QueryUsage(self)

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def is_hidden(self, offset: int) -> bool:
        return any(start <= offset < end for start, end in self.hidden)

    def byte_ranges(self, definition: Definition) -> Iterator[tuple[int, int]]:
        """Yield the stretches of a definition's code in order, with no byte twice."""
        ranges = [*filter(None, map(self.byte_range, definition.pieces))]
        for start, end in ranges[:]:
            first, last = (bisect_left(self._heredoc_starts, byte) for byte in (start, end))
            ranges += [self._heredocs[each].byte_range for each in self._heredoc_starts[first:last]]
        done = 0
        for start, end in sorted(ranges):
            if end > done:
                yield max(start, done), end
                done = end

    def excerpt(self, start: int, end: int) -> Unparsed:
        """Return the code between two bytes as a piece that is read without the grammar."""
        first, last = (bisect_right(self._line_starts, byte) for byte in (start, end - 1))
        piece = Unparsed(self.source[start:end].decode(errors="replace"), first, last)
        self._excerpt_starts[piece] = start
        return piece

    def _top_level(self, root: Node) -> list[Piece]:
        is_cut_short = root.has_error and self.source[_last_byte(root) :].strip()
        if root.is_error or is_cut_short or self.grammar.always_lexed:
            return [self.excerpt(0, len(self.source))]
        if not root.has_error:
            return [root]
        ordered = self._tokenizer.with_sorted_imports(code_in(root))
        return [node for node in ordered if isinstance(node, Node)]

    # Definitions

    def _define_all(self, found: Captures) -> None:
        parents = [
            Site(role, "", node.start_byte, node.start_byte, node.end_byte, [node])
            for role in ("base", "mixin", "initializer")
            for node in found.nodes[role]
        ]
        blocks: list[_EnclosingSite] = []
        prototypes: list[tuple[str, Site]] = []
        initializers: list[tuple[Chain, Node]] = []
        for site in sorted(found.sites + parents, key=lambda site: (site.start, -site.end)):
            while blocks and not _holds(blocks[-1].site, site):
                blocks.pop()
            around = blocks[-1] if blocks else None
            is_local = around and around.site.role in _KINDS
            if is_local and site.is_global:
                self._define_site(site.name, site)
                continue
            is_named = site.role == "function" and self.grammar.has_local_functions
            if (is_local and not is_named) or len(blocks) > _MAX_NESTING:
                continue
            if site.role == "initializer":
                initializers.append((around.name if around else (), site.nodes[0]))
                continue
            if site.role in ("base", "mixin"):
                self._inherit(around.name if around else (), site)
                continue
            blocks.append(self._block(site, around))
            name = ".".join(blocks[-1].name)
            if site.role != "namespace":
                self.name_starts[site.name_start] = name
                self.places.append((site.start, site.end, blocks[-1].name))
            if site.role == "prototype":
                prototypes.append((name, site))
            elif site.role != "namespace":
                self._define_site(name, site)
        self._define_prototypes(prototypes)
        for owner, initializer in initializers:
            self._add_initializer(owner, initializer)
        for each in self.definitions.values():
            each.bases[:] = [self._qualified(base, each.owner) for base in each.bases]

    def _qualified(self, chain: Chain, owner: str) -> Chain:
        """Return the name of a type that is written inside `owner` as this outline spells it."""
        while owner:
            inner = self.definitions.get(f"{owner}.{chain[0]}")
            if inner and inner.kind == "class":
                return (*owner.split("."), *chain)
            owner = owner.rpartition(".")[0]
        while chain[1:] and chain[0] in self.namespaces:
            if ".".join(chain[:2]) in self.definitions:
                break
            chain = chain[1:]
        return chain

    def _block(self, site: Site, around: _EnclosingSite | None) -> _EnclosingSite:
        owner, namespace = (around.name, around.namespace) if around else ((), ())
        if site.role == "namespace":
            self.namespaces.update((*site.qualifiers, site.name))
            return _EnclosingSite(site, owner, (*namespace, *site.qualifiers, site.name))
        if around and around.site.role == "module" and site.role in ("type", "module"):
            owner, namespace = (), (*namespace, *owner)
        if site.role == "module":
            self.namespaces.add(site.name)
        name = (*owner, *self._written_owner(site), site.name)
        # Where two namespaces define one name, the later keeps its namespace, to tell them apart.
        if not owner and self._homes.setdefault(name, namespace) != namespace:
            name = (*namespace[-1:], *name)
        return _EnclosingSite(site, name, namespace)

    def _written_owner(self, site: Site) -> Chain:
        """Return the qualifiers before a name that are types, and not namespaces."""
        qualifiers = site.qualifiers
        for index, name in enumerate(qualifiers):
            if name in self.namespaces:
                continue
            is_members_owner = site.role in _KINDS and (
                names_a_class(name) or index + 1 == len(qualifiers)
            )
            if is_members_owner or name in self.definitions:
                return qualifiers[index:]
        return ()

    def _define_site(self, name: str, site: Site) -> None:
        pieces = self._pieces(site)
        # A function and a property may share a name. Both count, but the lines are the function's.
        if namesake := self.definitions.get(name):
            if (namesake.kind, site.role) == ("function", "constant"):
                namesake.pieces += (*pieces, *site.context)
                return
            if (namesake.kind, site.role) == ("constant", "function"):
                namesake.spans.clear()
        definition = self.define(name, _KINDS.get(site.role, "class"), *pieces)
        if len(pieces) > 1:  # its attributes and itself are one stretch of lines
            definition.spans[-len(pieces) :] = [(line_span(pieces[0])[0], definition.spans[-1][1])]
        if site.nodes and site.nodes[-1].type in self.grammar.numbered:
            definition.pieces += self._numbering(site, pieces)
            self.bare_names[site.name] = name
        if site.qualifiers and site.role in _KINDS:  # it is written outside its type
            self.bare_names[site.name] = name
            if owner := self.definitions.get(definition.owner):
                self.define(owner.name, owner.kind, *pieces)
        self._cover_heredocs(definition, site)
        definition.pieces += site.context

    def _define_prototypes(self, prototypes: list[tuple[str, Site]]) -> None:
        """A prototype counts in the fingerprint, but a function's lines are those of its body."""
        with_body = {name for name, _ in prototypes if name in self.definitions}
        for name, site in prototypes:
            if name in with_body:
                self.definitions[name].pieces += self._pieces(site)
            else:
                self.define(name, "function", *self._pieces(site))
            self.definitions[name].pieces += site.context

    def _add_initializer(self, owner: Chain, initializer: Node) -> None:
        inside = descendants([initializer])
        for name in {text_of(node) for node in inside if node.type in self.grammar.names}:
            named = self.definitions.get(".".join((*owner, name)))
            if named and named.kind == "constant":
                named.pieces.append(initializer)

    def _pieces(self, site: Site) -> list[Piece]:
        if self.grammar.always_lexed or not site.nodes:
            code = self.source[site.start : site.end].rstrip()
            return [self.excerpt(site.start, site.start + len(code))]
        return [*site.nodes]

    def _numbering(self, site: Site, pieces: list[Piece]) -> list[Piece]:
        """Return what else decides an enumerator: the last explicit value, and the steps since."""
        node = site.nodes[-1]
        siblings = node.parent.id if node.parent else 0
        if node.child_by_field_name("value"):
            self._last_valued[siblings] = pieces, 0
            return []
        valued, steps = self._last_valued.get(siblings, ([], -1))
        self._last_valued[siblings] = valued, steps + 1
        return [*valued, Unparsed(f"+ {steps + 1}", *line_span(node))]

    def _cover_heredocs(self, definition: Definition, site: Site) -> None:
        """The body of a heredoc can lie after the end of the statement that opens it."""
        index = bisect_left(self._heredoc_starts, site.end) - 1
        if index >= 0 and self._heredoc_starts[index] >= site.start:
            body = self._heredocs[self._heredoc_starts[index]]
            first, last = definition.spans[-1]
            definition.spans[-1] = first, max(last, line_span(body)[1])
            if body.end_byte > site.end and site.nodes[-1].has_error:
                definition.pieces.append(body)

    def _inherit(self, owner: Chain, site: Site) -> None:
        definition = self.definitions.get(".".join(owner))
        base = type_name(text_of(site.nodes[0]))
        if not definition or not base:
            return
        self.parents.setdefault(definition.name, []).append(site.nodes[0])
        if site.role == "base":
            definition.bases.append(base)
            definition.heritage += self._pieces(site)

    @property
    def has_implicit_receiver(self) -> bool:
        return self.grammar.has_implicit_receiver

    def node_at(self, piece: Unparsed) -> Node | None:
        if (extent := self.byte_range(piece)) is None:
            return None
        around = self.root.descendant_for_byte_range(*extent)
        return around if around and around.start_byte == extent[0] else None

    def byte_range(self, piece: Piece) -> tuple[int, int] | None:
        """Return where a piece starts and ends; None if it was made up."""
        if isinstance(piece, Node):
            return piece.start_byte, piece.end_byte
        start = self._excerpt_starts.get(piece)
        return None if start is None else (start, start + len(piece.text.encode()))


def _last_byte(root: Node) -> int:
    return root.children[-1].end_byte if root.child_count else 0


def _holds(outer: Site, inner: Site) -> bool:
    """Sites that share their code, as in `int a, b;`, are siblings."""
    is_same = (outer.start, outer.end) == (inner.start, inner.end)
    return inner.end <= outer.end and not is_same
