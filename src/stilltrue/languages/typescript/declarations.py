"""The nodes that declare a TypeScript definition or a member."""

from collections.abc import Iterator

from tree_sitter import Node

from stilltrue.languages.parsing.syntax import descendants, field, operands, text_of
from stilltrue.languages.typescript import binders

OWNERS = (*binders.CLASSES, "interface_declaration", "object", "object_type", "internal_module",
          "enum_declaration")  # fmt: skip
"""The types of the nodes that have members."""
_STATEMENTS = ("export_statement", "ambient_declaration", "expression_statement")
_TRANSPARENT = ("parenthesized_expression", "satisfies_expression", "as_expression")
_HOLDERS = ("variable_declarator", "pair", "public_field_definition", "type_alias_declaration")


def declared_in(piece: Node, name: str) -> Iterator[Node]:
    """Yield what declares `name` in one of the statements or members of its definition."""
    node = piece
    while node.type in _STATEMENTS and operands(node):
        node = node.child_by_field_name("declaration") or operands(node)[-1]
    if node.type in ("lexical_declaration", "variable_declaration"):
        patterns = filter(None, (each.child_by_field_name("name") for each in operands(node)))
        names = (each for each in descendants(patterns) if text_of(each) == name)
        yield from (settled(each) for each in names if binders.scope_bound(each))
    elif node.type == "assignment_expression":
        if field(node, "left").rpartition(".")[2] in (name, "exports"):
            yield _unwrapped(operands(node)[-1])
    elif binders.member_name(node) == name or (name == "default" and node != piece):
        yield settled(_unwrapped(node))


def settled(node: Node) -> Node:
    """Return the function, class or object that a variable or a member is set to, or itself."""
    holder = node.parent if node.type == "identifier" else node
    if not holder or holder.type not in _HOLDERS:
        return node
    written = holder.child_by_field_name("value")
    value = _unwrapped(written) if written else node
    if value.type == "object" and not operands(value):  # it is filled in later
        return node
    return value if value.type in (*binders.FUNCTIONS, *OWNERS) else node


def declared_type(value: Node) -> Node | None:
    """Return the type that an object is said to have, by its variable or by `satisfies`."""
    parent = value.parent
    if parent and parent.type in ("satisfies_expression", "as_expression"):
        return next(iter(operands(parent)[1:]), None)
    return parent.child_by_field_name("type") if parent and parent.type in _HOLDERS else None


def members(owner: Node) -> list[Node]:
    """Return the members that a class, an interface or an object declares."""
    return operands(owner.child_by_field_name("body") or owner) if owner.type in OWNERS else []


def owner_of(member: Node) -> Node | None:
    body = member.parent
    if body and body.type in ("class_body", "interface_body", "enum_body"):
        return body.parent
    return body if body and body.type in ("object", "object_type") else None


def _unwrapped(node: Node) -> Node:
    while node.type in (*_TRANSPARENT, "assignment_expression") and operands(node):
        node = operands(node)[-1 if node.type == "assignment_expression" else 0]
    return node
