"""What governs a Ruby definition from outside it: visibility, `class << self` and conditions."""

from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Node

from stilltrue.languages.engine.grammar import words
from stilltrue.languages.engine.sites import Site
from stilltrue.languages.outline import Piece, Unparsed
from stilltrue.languages.parsing.syntax import field, operands, text_of

_SECTIONS = words("public protected private module_function")
_MODIFIERS = _SECTIONS | words("private_class_method public_class_method private_constant")
_CONDITIONALS = words("if unless elsif if_modifier unless_modifier case when")
_METHODS = words("method singleton_method")
_MAX_CONTEXT = 64
"""How many of the nearest conditions count for one definition."""


def add_context(sites: list[Site], root: Node) -> None:
    """Fill in the context of each site."""
    by_node: dict[int, list[Site]] = defaultdict(list)
    for site in sites:
        by_node[site.nodes[-1].id].append(site)
    stack: list[tuple[Node, list[Piece]]] = [(root, [])]
    while stack:
        parent, context = stack.pop()
        children = operands(parent)
        modifiers = _modifiers_by_name(children)
        section: list[Piece] = []
        for child in children:
            if child.type == "identifier" and text_of(child) in _SECTIONS:
                section = [] if text_of(child) == "public" else [_word(text_of(child))]
                continue
            around = [*context, *_conditions(parent, child)]
            # A section does not reach constants, nested classes or `def self.total`.
            if child.type in ("method", "call") or child.type in _CONDITIONALS:
                around += section
            for site in by_node.get(child.id, ()):
                site.context += (*around, *modifiers.get(site.name, ()))
            if child.named_child_count and child.type not in _METHODS:
                stack.append((child, around[-_MAX_CONTEXT:]))


def _conditions(parent: Node, child: Node) -> Iterator[Piece]:
    if parent.type == "singleton_class":
        yield _word("singleton")
    elif parent.type in _CONDITIONALS:
        yield _word(parent.type.removesuffix("_modifier"))
        for name in ("condition", "value", "pattern"):
            yield from parent.children_by_field_name(name)
        if child.type in ("else", "elsif"):
            yield _word("else")


def _modifiers_by_name(statements: list[Node]) -> dict[str, list[Piece]]:
    """Return what statements such as `private :total` say of each name."""
    modifiers: dict[str, list[Piece]] = defaultdict(list)
    for statement in statements:
        if statement.type != "call" or field(statement, "method") not in _MODIFIERS:
            continue
        arguments = statement.child_by_field_name("arguments")
        for argument in operands(arguments) if arguments else ():
            if argument.type in ("simple_symbol", "string"):
                modifiers[text_of(argument).strip(":'\"")].append(_word(field(statement, "method")))
    return modifiers


def _word(text: str) -> Unparsed:
    return Unparsed(text, 1, 1)
