"""Which parentheses mean nothing. Wherever the table does not tell, they are kept."""

import re
from dataclasses import dataclass
from itertools import pairwise

from tree_sitter import Node

from stilltrue.languages.parsing.syntax import TIGHTEST

_POSTFIX = re.compile(rb"\s*+(?:\??[.\[]|\(|!(?!=)|::|->|/[/*])")
"""What may take the bracketed value as its receiver, or a comment that may hide such a thing."""
_MAX_SPINE = 200


@dataclass(frozen=True)
class Brackets:
    """How tightly a language's expressions bind."""

    precedences: dict[str, int]
    """Of node types and binary operators, as `ranked` gives them."""
    delimited: frozenset[str]
    """Node types that take any expression whole, as an argument list does."""

    def without_redundant(self, node: Node, parent: Node, source: bytes) -> Node:
        """Return what is inside `node` if it is a pair of needless parentheses, or else `node`."""
        brackets, inner = node, node
        while content := _content(inner, source):
            brackets, inner = inner, content
        if inner is node:
            return node
        if inner.type == "identifier":
            return inner
        if _POSTFIX.match(source, node.end_byte):
            return brackets
        is_first = node.start_byte == parent.start_byte
        is_needless = parent.type in self.delimited or self._binds(inner, parent, is_first)
        return inner if is_needless else brackets

    def _binds(self, inner: Node, parent: Node, is_first: bool) -> bool:
        """Return whether `inner` stays one operand of `parent` without parentheses."""
        operator = _operator(parent)
        own, around = self._loosest(inner), self.precedences.get(operator)
        if own is None or around is None or around == TIGHTEST:
            return False
        if own != around:
            return own > around and (own == TIGHTEST or parent.type != "cast_expression")
        if parent.type in ("ternary_expression", "conditional_expression"):
            return not is_first
        is_left_to_right = parent.type == "binary_expression" and operator != "??"
        return is_left_to_right and (is_first or operator in ("&&", "||"))

    def _loosest(self, node: Node) -> int | None:
        """Grammars misjudge some operators, so all that the expression starts with are asked."""
        loosest = TIGHTEST
        for _ in range(_MAX_SPINE):
            if not node.child_count or node.type == "parenthesized_expression":
                return loosest
            if (rank := self.precedences.get(_operator(node))) is None:
                return None
            loosest, node = min(loosest, rank), node.children[0]
        return None


def _operator(node: Node) -> str:
    operator = node.child_by_field_name("operator") if node.type == "binary_expression" else None
    return operator.type if operator else node.type


def _content(node: Node, source: bytes) -> Node | None:
    if node.type != "parenthesized_expression":
        return None
    children = node.children
    gaps = (source[a.end_byte : b.start_byte] for a, b in pairwise(children))
    code = [child for child in children if not child.type.endswith("comment")]
    return code[1] if len(code) == 3 and not any(map(bytes.strip, gaps)) else None
