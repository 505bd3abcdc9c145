"""What Go's tokens leave out: bytes in strings, `const` or `var`, and build constraints."""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from stilltrue.languages.go.tokens import GoTokens
from stilltrue.languages.outline import Definition, Outline
from stilltrue.languages.parsing.syntax import Item, descendants, operands, text_of
from stilltrue.languages.semantics import Semantics

_HIGH_BYTE = re.compile(r"\\x[89a-fA-F].|\\[23]..")
_ANY = "?"
"""The token for `any` and for `interface{}`."""


class GoSemantics(Semantics):
    initialiser = "init"

    def behaviour(self, definition: Definition) -> list[str]:
        return _UntypedGoTokens().of(definition.pieces)

    def visibility_variants(self, name: str) -> Iterable[str]:
        return (name[:1].swapcase() + name[1:],)

    def conditions(self, definition: Definition) -> list[str]:
        lines = (text_of(node) for node in _nodes(definition.outline.whole) if node.is_extra)
        return ["".join(line.split()) for line in lines if line.startswith("//go:build")]

    def details(self, definition: Definition) -> list[str]:
        details = ["var" for node in _nodes(definition) if node.type == "var_spec"]
        if not all(map(str.isascii, definition.tokens)):  # a token has "é" for the byte \xe9 too
            for position, escape in enumerate(_non_ascii_escapes(definition)):
                details.append(f"{position} {escape}")
        return details

    def module_name(self, outline: Outline) -> str:
        clauses = (node for node in _nodes(outline.whole) if node.type == "package_clause")
        return next((text_of(name) for clause in clauses for name in operands(clause)), "")


def _nodes(definition: Definition) -> list[Node]:
    return [piece for piece in definition.pieces if isinstance(piece, Node)]


def _non_ascii_escapes(definition: Definition) -> Iterator[str]:
    """Yield the escapes that stand for one byte, where `\\u00e9` stands for two."""
    for node in descendants(definition.pieces):
        if node.type == "escape_sequence" and _HIGH_BYTE.fullmatch(escape := text_of(node)):
            yield str(int(escape[2:], 16) if escape[1] == "x" else int(escape[1:], 8))


class _UntypedGoTokens(GoTokens):
    """Go's types decide what its code does, so only these two spellings are dropped."""

    def _interface_type(self, node: Node) -> list[Item]:
        return self.parts(node) if operands(node) else [_ANY]

    def _type_identifier(self, node: Node) -> list[Item]:
        return [_ANY if text_of(node) == "any" else text_of(node)]

    def _channel_type(self, node: Node) -> list[Item]:
        return ["chan", *operands(node)]
