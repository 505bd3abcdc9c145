"""What the names inside one TypeScript or JavaScript definition stand for."""

import sys

from tree_sitter import Node

from stilltrue.languages.outline import Definition, Scope
from stilltrue.languages.parsing.shadowing import Shadows
from stilltrue.languages.parsing.syntax import descendants, field, unbracketed
from stilltrue.languages.typescript.bindings import bound_names, dotted, read_require

_BINDS = {
    "variable_declarator": "name",
    "required_parameter": "pattern",
    "optional_parameter": "pattern",
    "arrow_function": "parameter",
    "catch_clause": "parameter",
    "for_in_statement": "left",
}


def scope_of(definition: Definition) -> Scope:
    scope, shadows, references = Scope({}, {}, set()), Shadows(), []
    for node in descendants(definition.pieces):
        if node.type in ("identifier", "shorthand_property_identifier"):
            references.append(node)
        if node.type == "function_declaration" and field(node, "name") != definition.name:
            scope.variables[field(node, "name")] = ()
        target = node.child_by_field_name(_BINDS[node.type]) if node.type in _BINDS else None
        if target and not read_require(node, scope.imports):
            value = unbracketed(node.child_by_field_name("value"))
            declared = field(node, "type") or (field(value, "constructor") if value else "")
            classes = dotted(declared) if target.type == "identifier" else []
            names = list(bound_names(target))
            scope.variables.update(dict.fromkeys(names, classes))
            shadows.bind(names, _reach(node))
    scope.also_outer.update(shadows.escaping(references))
    if definition.owner:
        owner = definition.outline.definitions.get(definition.owner)
        scope.variables["this"] = [tuple(definition.owner.split("."))]
        scope.variables["super"] = owner.bases if owner else ()
    return scope


def _reach(binder: Node) -> Node | range:
    """Where the names that a node binds are its own."""
    around = binder.parent.parent if binder.parent else None
    if binder.type.endswith("_parameter") or binder.type == "variable_declarator":
        is_hoisted = binder.parent and binder.parent.type == "variable_declaration"
        return around if around and not is_hoisted else range(sys.maxsize)
    return binder
