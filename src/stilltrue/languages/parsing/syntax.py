"""Syntax trees reduced to tokens that keep meaning and drop layout.

The tokens are flat on purpose. A grammar's next release may shape its trees differently, but it
will still find the same words in the same order, so stored fingerprints outlive it.
"""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from tree_sitter import Node

from stilltrue.languages.outline import END, ENTRY
from stilltrue.languages.outline import Piece as Piece
from stilltrue.languages.outline import Unparsed as Unparsed
from stilltrue.languages.outline import line_span as line_span

Item = Node | str
"""A token, or a node that has yet to become tokens."""

TIGHTEST = 100
"""The precedence of calls, subscripts and member access."""


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def field(node: Node, name: str) -> str:
    return text_of(node.child_by_field_name(name))


def children(node: Node) -> list[Node]:
    """Return a node's children, without comments and line continuations."""
    return [child for child in node.children if not child.is_extra or child.is_error]


def operands(node: Node) -> list[Node]:
    """Return a node's children, without comments, punctuation and keywords."""
    return [child for child in node.named_children if not child.is_extra]


def unbracketed(node: Node | None) -> Node | None:
    while node and node.type == "parenthesized_expression" and len(operands(node)) == 1:
        node = operands(node)[0]
    return node


def descendants(pieces: Iterable[Piece]) -> Iterator[Node]:
    stack = [piece for piece in pieces if isinstance(piece, Node)]
    while stack:
        node = stack.pop()
        yield node
        stack += node.named_children


def literal(value: str) -> str:
    """The token of a string. No name or operator starts with a quote."""
    return f'"{value}'


_ESCAPE = re.compile(
    r"\\(?:x([\da-fA-F]{2})|(u[\da-fA-F]{4}|U[\da-fA-F]{8}|u\{[\da-fA-F]+\})|([0-7]{1,3})|(.))",
    re.DOTALL,
)
_CONTROLS = dict(zip("abfnrtv\\'\"\n", [*"\a\b\f\n\r\t\v\\'\"", ""], strict=True))


def unescape(text: str, *, unicode: bool = True) -> str:
    """A string literal's value. An escape that is not known stays as it was written."""

    def character(match: re.Match[str]) -> str:
        byte, code_point, octal, other = match.groups()
        if other:
            return _CONTROLS.get(other, match[0])
        if octal:
            return chr(int(octal, 8))
        code = int(byte or code_point.strip("uU{}"), 16)
        return chr(code) if byte or (unicode and code <= sys.maxunicode) else match[0]

    return _ESCAPE.sub(character, text)


def number(text: str) -> str:
    """One spelling for `0XFF` and `0xff`, or for `1.50E+3` and `1.5e3`."""
    text = text.lower().replace("_", "")
    if match := re.fullmatch(r"(\d*)\.(\d*?)0*(e.*|[ij]?)", text):
        text = f"{match[1] or 0}.{match[2] or 0}{match[3]}"
    return text.replace("e+", "e")


class Tokens:
    """What languages share. A subclass rewrites a kind of node in a method `_<node type>`."""

    precedences: ClassVar[dict[str, int]]
    """Of node types, and of the operators of binary expressions."""
    right_to_left: ClassVar[frozenset[str]] = frozenset()
    either_way: ClassVar[frozenset[str]] = frozenset({"and", "or", "&&", "||", "??"})
    """Operators for which `a or (b or c)` is `(a or b) or c`."""
    blocks: ClassVar[frozenset[str]]
    """Node types whose children are statements."""
    entries: ClassVar[frozenset[str]]
    """Node types that stand for one entry of a mapping."""

    def of(self, pieces: Iterable[Piece]) -> list[str]:
        tokens: list[str] = []
        for piece in pieces:
            if isinstance(piece, Node) and not piece.has_error:
                self._render(self.statement(piece), tokens)
                continue
            text = piece.text if isinstance(piece, Unparsed) else text_of(piece)
            for line in filter(str.strip, text.split("\n")):
                tokens += (literal(line.rstrip()), END)
        return tokens

    def _render(self, items: Sequence[Item], tokens: list[str]) -> None:
        stack = list(reversed(items))  # not recursion: generated code nests very deeply
        while stack:
            item = stack.pop()
            if isinstance(item, str):
                tokens.append(item)
            elif rewrite := getattr(self, f"_{item.type}", None) if item.is_named else None:
                stack += reversed(rewrite(item))
            elif item.child_count:
                stack += reversed(self.parts(item))
            elif text := text_of(item):
                tokens.append(text)

    def statement(self, node: Node) -> list[Item]:
        return [node, END]

    def parts(self, node: Node) -> list[Item]:
        """A node's children, less the separators that mean nothing."""
        nodes = children(node)
        items: list[Item] = []
        if node.type in self.blocks:
            for child in nodes:
                if child.is_named:
                    items += self.statement(child)
                elif child.type not in (";", ",", "\n"):
                    items += (child, END)
            return items
        for index, child in enumerate(nodes):
            if child.type in self.entries:
                items.append(ENTRY)
            if not self.is_filler(node, nodes, index):
                items.append(child)
        return items

    def is_filler(self, parent: Node, nodes: list[Node], index: int) -> bool:
        """Whether `nodes[index]` is a trailing comma, or the like."""
        if nodes[index].type != "," or nodes[index - 1].type in (",", "["):  # a hole in an array
            return False
        return index + 1 == len(nodes) or nodes[index + 1].type in (")", "]", "}", ">")

    def _parenthesized_expression(self, node: Node) -> list[Item]:
        inner = node
        while inner.type == node.type and len(operands(inner)) == 1:
            inner = operands(inner)[0]
        if inner is node:
            return self.parts(node)
        assert node.parent
        return ["(", inner, ")"] if self.needs_brackets(inner, node, node.parent) else [inner]

    def needs_brackets(self, inner: Node, brackets: Node, parent: Node) -> bool:
        """Whether `inner` would bind differently in `parent` without its `brackets`."""
        own, around = (self.precedences.get(self.operator(node)) for node in (inner, parent))
        if own is None or own == TIGHTEST or around is None:
            return False
        is_first = brackets.start_byte == parent.start_byte
        if around == TIGHTEST:
            return is_first
        if own != around:
            return own < around
        operator = self.operator(parent)
        if operator in self.either_way:
            return operator != self.operator(inner)
        return is_first if operator in self.right_to_left else not is_first

    def operator(self, node: Node) -> str:
        if node.type.startswith(("binary_", "boolean_")):
            return field(node, "operator")
        return node.type


def ranked(*levels: str) -> dict[str, int]:
    """A table of precedences, from the loosest level to the tightest."""
    table = {name: rank for rank, level in enumerate(levels) for name in level.split()}
    return table | dict.fromkeys(levels[-1].split(), TIGHTEST)
