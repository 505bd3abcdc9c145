"""The names that code refers to, read from its syntax tree with a table for each language."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from tree_sitter import Node

from stilltrue.languages.outline import Reference, names_a_class
from stilltrue.languages.parsing.syntax import Piece, operands, text_of


class Access(NamedTuple):
    """The fields of a node such as `cart.total`, `Cart::total` or `$this->total`."""

    receiver: str
    member: str


class ReferenceSyntax(NamedTuple):
    """How one grammar writes references. Every key is a node type."""

    names: frozenset[str]
    """The nodes that are one name."""
    accesses: Mapping[str, Access]
    calls: Mapping[str, str]
    """The field that holds what is called."""
    labels: Mapping[str, str]
    """The field whose name is being declared, or is a keyword, and so refers to nothing."""
    wrappers: frozenset[str] = frozenset({"parenthesized_expression"})
    """The nodes that mean the same as their first operand."""
    skipped: frozenset[str] = frozenset()
    """The nodes that hold no references, such as imports."""

    def references_in(self, pieces: Iterable[Piece]) -> Iterator[Reference]:
        """Yield the references in `pieces`. Code that did not parse has none."""
        # A stack and not recursion, since generated code nests very deeply.
        pending = [piece for piece in pieces if isinstance(piece, Node)][::-1]
        called: set[int] = set()
        while pending:
            node = pending.pop()
            if node.type in self.calls and (callee := self._callee(node)):
                called.add(callee.id)
            if node.type in self.names or node.type in self.accesses:
                reference, receiver = self._read_chain(node, is_called=node.id in called)
                if reference:
                    yield reference
                if receiver:
                    pending.append(receiver)
            elif node.type not in self.skipped:
                pending += reversed(self._parts(node))

    def _parts(self, node: Node) -> list[Node]:
        if node.type not in self.labels:
            return node.named_children
        labels = node.children_by_field_name(self.labels[node.type])
        declared = {label.id for label in labels if label.type in self.names}
        return [child for child in node.named_children if child.id not in declared]

    def _read_chain(self, node: Node, is_called: bool) -> tuple[Reference | None, Node | None]:
        """Return the reference that `node` makes, and its receiver if that is no name."""
        names, receiver = self._split(node)
        if not names:
            return None, receiver
        chain = tuple(map(text_of, names))
        made = self._class_made_by(receiver) if receiver else ()
        reference = Reference(
            (*made, *chain),
            line=names[-1].start_point.row + 1,
            offset=names[-1].start_byte,
            is_called=is_called,
            has_unknown_receiver=receiver is not None and not made,
        )
        return reference, receiver

    def _split(self, node: Node | None) -> tuple[list[Node], Node | None]:
        """Split `f().a.b` into the names `a` and `b`, and the expression `f()`."""
        names = []
        while node and node.type in self.accesses:
            access = self.accesses[node.type]
            if member := node.child_by_field_name(access.member):
                names.append(member)
            node = self._unwrapped(node.child_by_field_name(access.receiver))
        if node and node.type in self.names:
            return [node, *reversed(names)], None
        return names[::-1], node

    def _class_made_by(self, node: Node) -> tuple[str, ...]:
        """Return `("Parser",)` for `Parser()` or `new Parser()`, and nothing for other nodes."""
        if node.type not in self.calls:
            return ()
        names, receiver = self._split(self._callee(node))
        if names and receiver is None and names_a_class(text_of(names[-1])):
            return tuple(map(text_of, names))
        return ()

    def _callee(self, call: Node) -> Node | None:
        return self._unwrapped(call.child_by_field_name(self.calls[call.type]))

    def _unwrapped(self, node: Node | None) -> Node | None:
        while node and node.type in self.wrappers and (inner := operands(node)):
            node = inner[0]
        return node
