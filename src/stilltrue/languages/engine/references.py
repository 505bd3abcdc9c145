"""The dotted names in code, read from the leaves of its syntax tree.

Leaves serve where the shapes of nodes cannot: in the arguments of a macro, in code that did not
parse, and in grammars that give their nodes no fields.
"""

from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from stilltrue.languages.engine.grammar import Grammar
from stilltrue.languages.engine.lexer import lexemes
from stilltrue.languages.engine.tokens import interpolations_in, is_comment
from stilltrue.languages.outline import Reference, names_a_class
from stilltrue.languages.parsing.syntax import text_of

_UNWRAPPERS = ("?", "!", "!!")
"""These may stand between a receiver and its dot."""


class Leaf(NamedTuple):
    text: str
    is_name: bool = False
    line: int = 0
    offset: int = 0


def tree_leaves(root: Node, grammar: Grammar) -> Iterator[Leaf]:
    """Yield the leaves of `root`. Type arguments come last, so that they split no name."""
    postponed = [root]
    while postponed:
        stack = [postponed.pop()]
        while stack:
            node = stack.pop()
            if node.type in grammar.names:
                yield Leaf(
                    text_of(node).strip("`"), True, node.start_point.row + 1, node.start_byte
                )
            elif node.type in grammar.strings:
                yield Leaf('"')
                postponed += interpolations_in(node, grammar)
            elif node.type in grammar.type_arguments:
                postponed += node.named_children
            elif is_comment(node) or _is_import(node, grammar):
                continue
            elif node.child_count:
                stack += reversed(node.children)
            else:
                text = text_of(node)
                is_name = text in grammar.receivers or text in grammar.base_receivers
                yield Leaf(text, is_name, node.start_point.row + 1, node.start_byte)
        yield Leaf(";")


def lexed_leaves(source: bytes, first_line: int, start: int) -> Iterator[Leaf]:
    """Yield the leaves of code that begins at `first_line` and at byte `start` of its file."""
    line, position = first_line, 0
    for lexeme in lexemes(source):
        line += source.count(b"\n", position, lexeme.start)
        position = lexeme.start
        yield Leaf(lexeme.text, lexeme.kind == "name", line, start + position)
    yield Leaf(";")


def references_among(
    leaves: Iterable[Leaf], grammar: Grammar, declared: Container[int]
) -> Iterator[Reference]:
    """Yield the references in `leaves`, but for the names that start at a `declared` byte."""
    chain: list[str] = []
    last = Leaf("")
    is_unknown = follows_separator = False
    made: list[list[str]] = []  # for each open bracket, the class that it makes one of
    receiver: list[str] | None = None  # the value before a separator; [] if it has no name
    for leaf in leaves:
        if leaf.text in grammar.separators:
            follows_separator = bool(chain) or receiver is not None or leaf.text == "."
            continue
        if leaf.is_name and follows_separator:
            if not chain:
                chain, is_unknown = [*(receiver or ())], not receiver
            chain.append(leaf.text.lstrip("$"))
            last, follows_separator = leaf, False
            continue
        if leaf.text in _UNWRAPPERS:
            continue
        if chain and last.offset not in declared:
            yield Reference(tuple(chain), last.line, last.offset, leaf.text == "(", is_unknown)
        receiver = [] if leaf.text in (")", "]", "}", '"', "end") else None
        if leaf.text == "(":
            made.append(chain if chain and not is_unknown and names_a_class(chain[-1]) else [])
        elif leaf.text == ")" and made:
            receiver = made.pop()  # for `Parser().parse`
        chain, last = [leaf.text] if leaf.is_name else [], leaf
        is_unknown = follows_separator = False


def _is_import(node: Node, grammar: Grammar) -> bool:
    return node.type in grammar.imports and not node.child_by_field_name("body")
