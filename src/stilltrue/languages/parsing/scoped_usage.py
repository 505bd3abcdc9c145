"""What the languages share whose scopes and types are read from their syntax trees.

To find a name's mentions, it is looked for in the text, and only the nodes around it are read.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import ClassVar

from tree_sitter import Language, Node, Parser

from stilltrue import deadline
from stilltrue.languages.outline import Definition, Outline, Piece, line_span
from stilltrue.languages.parsing.syntax import text_of
from stilltrue.languages.usage import UNKNOWN, Mention, Trail, Usage

_LOCAL = "@"
"""This starts the key of what has no dotted name. Its first and last byte follow."""
_MAX_TRAILS = 8
_MAX_DEPTH = 120
"""A name inside more nodes than this is not resolved, since each step up costs as many down."""


class ScopedUsage(Usage, ABC):
    """A language's subclass says what binds a name, and how expressions make values."""

    is_exact = True
    names: ClassVar[frozenset[str]]
    """The types of the nodes that are one name."""
    scopes: ClassVar[frozenset[str]]
    """The types of the nodes that can have variables of their own."""

    def __init__(self, outline: Outline, grammar: Language) -> None:
        super().__init__(outline)
        self.grammar = grammar
        self._binders: dict[tuple[int, str], list[Node]] = {}
        self._declarations: dict[str, list[Node]] = {}
        self._trails: dict[tuple[int, int, str], Sequence[Trail]] = {}

    @abstractmethod
    def mention(self, node: Node) -> Mention | None:
        """Return the mention that a name makes, or None if it is a label or is being declared."""

    @abstractmethod
    def scope_bound(self, name: Node) -> Node | None:
        """Return the scope in which this occurrence binds a name, or None if it binds nothing."""

    @abstractmethod
    def bound_to(self, name: Node) -> Sequence[Trail]:
        """Return what an occurrence that binds a name makes it stand for."""

    @abstractmethod
    def read_expression(self, node: Node) -> Sequence[Trail]:
        """Return what an expression may be. Callers use `trails`, which remembers the answer."""

    @abstractmethod
    def find_declarations(self, key: str) -> Iterable[Node]:
        """Yield the nodes that declare a dotted name or a member."""

    @cached_property
    def source(self) -> bytes:
        return "\n".join((*self.outline.lines, "")).encode(errors="replace")

    @cached_property
    def root(self) -> Node:
        first = next(iter(self.outline.whole.pieces), None)
        if isinstance(first, Node) and first.parent and not self.outline.has_errors:
            return first.parent
        # The outline of a broken file is in parts, and leaves the broken ones unparsed.
        return Parser(self.grammar).parse(self.source).root_node

    def mentions(self, name: str) -> Iterator[Mention]:
        for node in self.names_in_code(name):
            if self._is_too_deep(node):
                yield mention_at(node, [UNKNOWN.then(name)])
            elif mention := self.mention(node):
                yield mention

    def mentions_in(self, definition: Definition) -> Iterator[Mention]:
        pending = [(node, 0) for piece in definition.pieces for node in self._nodes_of(piece)][::-1]
        while pending:
            node, depth = pending.pop()
            if node.type in self.names:
                deadline.check()
                name = text_of(node)
                is_lost = depth > _MAX_DEPTH
                found = mention_at(node, [UNKNOWN.then(name)]) if is_lost else self.mention(node)
                if found:
                    yield found._replace(name=name)
            elif depth <= _MAX_DEPTH and (implied := self.implied_calls(node)):
                yield mention_at(node, implied)._replace(is_called=True)
            pending += ((child, depth + 1) for child in reversed(node.named_children))

    def has_variable(self, function: Definition, name: str) -> bool:
        nodes = (node for piece in function.pieces for node in self._nodes_of(piece))
        return any(self.scope_bound(it) for node in nodes for it in self.occurrences(name, node))

    def implied_calls(self, node: Node) -> Sequence[Trail]:
        """Return what a node calls without naming it, such as the `__exit__` of a `with`."""
        return ()

    def _nodes_of(self, piece: Piece) -> list[Node]:
        """Return a piece as nodes of `root`, which is parsed anew if the file is broken."""
        if isinstance(piece, Node) and not self.outline.has_errors:
            return [piece]
        first, last = line_span(piece)
        inside, pending = [], self.root.named_children
        while pending:
            node = pending.pop()
            start, end = line_span(node)
            if first <= start and end <= last:
                inside.append(node)
            elif start <= last and first <= end:
                pending += node.named_children
        return inside[::-1]

    def names_in_code(self, name: str) -> Iterator[Node]:
        """Yield each node of the file that is this name."""
        return self.occurrences(name, self.root)

    def _is_too_deep(self, node: Node) -> bool:
        outer = self.root
        for _ in range(_MAX_DEPTH):
            inner = outer.child_with_descendant(node)
            if inner is None or inner == node:
                return False
            outer = inner
        return True

    def places(self, name: str, within: Node) -> Iterator[tuple[int, Node]]:
        """Yield each byte at which `name` is spelled, with the smallest node around it."""
        word = name.encode(errors="replace")
        # The name of a node that the grammar found missing is empty.
        start = self.source.find(word, within.start_byte, within.end_byte) if word else -1
        while start >= 0:
            end = start + len(word)
            is_whole = not self.source[end : end + 1].replace(b"_", b"a").isalnum()
            if is_whole and (node := within.named_descendant_for_byte_range(start, end)):
                yield start, node
            start = self.source.find(word, end, within.end_byte)

    def occurrences(self, name: str, within: Node) -> Iterator[Node]:
        """Yield the nodes that are exactly this name."""
        for _, node in self.places(name, within):
            if node.type in self.names and text_of(node) == name:
                yield node

    def trails(self, node: Node | None) -> Sequence[Trail]:
        """Return what an expression may be. One that depends on itself is unknown."""
        if node is None:
            return [UNKNOWN]
        key = node.start_byte, node.end_byte, node.type
        if key not in self._trails:
            self._trails[key] = [UNKNOWN]
            try:
                self._trails[key] = list(dict.fromkeys(self.read_expression(node)))[:_MAX_TRAILS]
            except RecursionError:  # a chain of hundreds of calls
                return [UNKNOWN]
        return self._trails[key]

    def variable(self, name: str, place: Node) -> Sequence[Trail]:
        """Return what a bare name stands for at a place."""
        for scope in self.scopes_around(place):
            if binders := self.visible(self.binders(name, scope), place):
                return [trail for binder in binders for trail in self.bound_to(binder)]
        outline = self.outline
        is_known = name in outline.definitions or name in outline.imports
        if not is_known and (binders := self.visible(self.binders(name, self.root), place)):
            return [trail for binder in binders for trail in self.bound_to(binder)]
        return [Trail(name)]

    def scopes_around(self, place: Node) -> Iterator[Node]:
        """Yield the scopes whose variables a place sees, innermost first, without the file."""
        return (node for node in around(place) if node.type in self.scopes)

    def visible(self, found: list[Node], place: Node) -> list[Node]:
        """Return those of one scope's binders of a name that decide its value at a place."""
        return found

    def binders(self, name: str, scope: Node) -> list[Node]:
        """Return the occurrences that bind a name in one scope."""
        key = scope.id, name
        if key not in self._binders:
            found = self.occurrences(name, scope)
            self._binders[key] = [node for node in found if self.scope_bound(node) == scope]
        return self._binders[key]

    def declarations(self, key: str) -> list[Node]:
        """Return the nodes that declare a key."""
        if key not in self._declarations:
            if key.startswith(_LOCAL) and "." not in key:
                start, end = map(int, key.removeprefix(_LOCAL).split("-"))
                found = [*filter(None, [self.root.named_descendant_for_byte_range(start, end)])]
            else:
                found = list(self.find_declarations(key))
            self._declarations[key] = found
        return self._declarations[key]


def local_key(node: Node) -> str:
    return f"{_LOCAL}{node.start_byte}-{node.end_byte}"


def around(node: Node) -> Iterator[Node]:
    """Yield the nodes around one, innermost first."""
    while parent := node.parent:
        yield (node := parent)


def nearest(node: Node, *types: str) -> Node | None:
    return next((each for each in around(node) if each.type in types), None)


def is_field(node: Node, name: str) -> bool:
    """Return whether a node is in this field of its parent."""
    parent = node.parent
    return parent is not None and node in parent.children_by_field_name(name)


def holds(outer: Node | None, inner: Node) -> bool:
    return outer is not None and outer.start_byte <= inner.start_byte < outer.end_byte


def own_nodes(function: Node, types: Iterable[str], inner: Iterable[str]) -> Iterator[Node]:
    """Yield a function's nodes of some types, without those of the `inner` functions."""
    pending = function.named_children
    while pending:
        node = pending.pop()
        if node.type in types:
            yield node
        elif node.type not in inner:
            pending += node.named_children


def mention_at(node: Node, trails: Sequence[Trail]) -> Mention:
    return Mention(node.start_point.row + 1, node.start_byte, trails)
