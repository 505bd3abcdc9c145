"""What the names inside one Python definition stand for."""

import sys

from tree_sitter import Node

from stilltrue.languages.outline import Binding, Chain, Definition, Scope
from stilltrue.languages.parsing.shadowing import Shadows
from stilltrue.languages.parsing.syntax import descendants, field, operands, text_of, unbracketed
from stilltrue.languages.python.bindings import (
    PARAMETERS,
    bound_identifiers,
    bound_names,
    dotted,
    read_import,
)

_BINDS = {
    "assignment": "left",
    "augmented_assignment": "left",
    "for_statement": "left",
    "for_in_clause": "left",
    "named_expression": "name",
    "as_pattern": "alias",
    "function_definition": "parameters",
    "lambda": "parameters",
}


def scope_of(definition: Definition) -> Scope:
    scope, shadows = Scope({}, {}, set()), Shadows()
    declared_global: list[str] = []
    references: list[Node] = []
    for node in descendants(definition.pieces):
        if node.type in _BINDS and (target := node.child_by_field_name(_BINDS[node.type])):
            names = list(bound_names(target))
            for name in names:
                scope.variables.setdefault(name, ())
            shadows.bind(names, *_reach(node, target))
        if node.type in ("assignment", *PARAMETERS):
            scope.variables.update(_instances(node))
        elif node.type in ("function_definition", "class_definition"):
            if (name := field(node, "name")) != definition.short_name:
                scope.variables[name] = ()
        elif node.type in ("import_statement", "import_from_statement"):
            read_import(node, scope.imports)
        elif node.type == "global_statement":
            declared_global += map(text_of, operands(node))
        references += _references(node)
    scope.also_outer.update(shadows.escaping(references), declared_global)
    if owner := definition.outline.definitions.get(definition.owner):
        itself = tuple(owner.name.split("."))
        scope.variables.update(self=[itself], cls=[itself], super=owner.bases)
        for name in _evaluated_in_class(definition):
            if f"{owner.name}.{name}" in definition.outline.definitions:
                scope.imports[name] = [Binding("", (*itself, name))]
    return scope


def _reach(binder: Node, target: Node) -> list[Node | range]:
    """Where the names that a node binds are its own."""
    if binder.type == "for_in_clause":
        return [binder.parent or binder]
    if binder.type in ("function_definition", "lambda"):
        return [*bound_identifiers(target), operands(binder)[-1]]
    return [range(sys.maxsize)]


def _references(node: Node) -> list[Node]:
    """The names directly in a node that are looked up, unlike attributes and keywords."""
    label = node.child_by_field_name("attribute" if node.type == "attribute" else "name")
    return [each for each in node.named_children if each.type == "identifier" and each != label]


def _evaluated_in_class(member: Definition) -> set[str]:
    """The names in a member's decorators, defaults and value, which see those of its class."""
    names: set[str] = set()
    stack = [piece for piece in member.pieces if isinstance(piece, Node)]
    while stack:
        node = stack.pop()
        if node.type not in ("parameters", "typed_parameter"):
            names.update(map(text_of, _references(node)))
        stack += (each for each in node.named_children if each.type != "block")
    return names - {member.short_name}


def _instances(node: Node) -> dict[str, list[Chain]]:
    """The class of the variable in `x: Session` or `x = Session()`."""
    target, value = operands(node)[0], unbracketed(node.child_by_field_name("right"))
    declared = field(node, "type") or (field(value, "function") if value else "")
    return {text_of(target): dotted(declared)} if declared and target.type == "identifier" else {}
