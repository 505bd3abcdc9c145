"""The part that one occurrence of a name plays in TypeScript, and which scope it belongs to."""

from tree_sitter import Node

from stilltrue.languages.parsing.scoped_usage import around, holds, is_field, nearest
from stilltrue.languages.parsing.syntax import field, operands, text_of

CLASSES = ("class_declaration", "abstract_class_declaration", "class")
FUNCTIONS = ("function_declaration", "generator_function_declaration", "function_expression",
             "generator_function", "arrow_function", "method_definition")  # fmt: skip
SIGNATURES = ("function_signature", "method_signature", "abstract_method_signature",
              "function_type",
              "constructor_type", "call_signature", "construct_signature")  # fmt: skip
PARAMETERS = ("required_parameter", "optional_parameter")
DECLARATIONS = ("function_declaration", "generator_function_declaration", "function_signature",
                "class_declaration", "abstract_class_declaration", "interface_declaration",
                "enum_declaration", "type_alias_declaration", "internal_module")  # fmt: skip
_BLOCKS = ("statement_block", "for_statement", "for_in_statement", "switch_body", "catch_clause")
_GENERIC = (*CLASSES, "interface_declaration", "type_alias_declaration")
SCOPES = frozenset({*FUNCTIONS, *SIGNATURES, *_BLOCKS, *_GENERIC})

_WRAPPING = ("arguments", "call_expression", "parenthesized_expression", "as_expression",
             "satisfies_expression")  # fmt: skip
_CALLEES = ("function", "constructor")
_PATTERNS = {"object_pattern": "", "array_pattern": "", "rest_pattern": "", "pair_pattern": "value",
             "assignment_pattern": "left", "object_assignment_pattern": "left"}  # fmt: skip


def whole_pattern(name: Node) -> Node:
    """Return the destructuring pattern that binds a name, or the name if there is none."""
    while (parent := name.parent) and parent.type in _PATTERNS:
        if _PATTERNS[parent.type] and not is_field(name, _PATTERNS[parent.type]):
            break
        name = parent
    return name


def scope_bound(name: Node) -> Node | None:
    """Return the scope in which an occurrence binds a name, or None if it binds nothing."""
    target = whole_pattern(name)
    parent = target.parent
    if parent is None:
        return None
    if parent.type == "variable_declarator" and is_field(target, "name"):
        is_hoisted = parent.parent and parent.parent.type == "variable_declaration"
        return nearest(parent, *(FUNCTIONS if is_hoisted else _BLOCKS), "program")
    if parent.type in PARAMETERS and is_field(target, "pattern"):
        return nearest(parent, *SCOPES)
    if parent.type in ("arrow_function", "catch_clause") and is_field(target, "parameter"):
        return parent
    if parent.type == "for_in_statement" and is_field(target, "left") and field(parent, "kind"):
        return parent
    if not is_field(target, "name"):
        return None
    if parent.type in DECLARATIONS:
        return nearest(parent, *_BLOCKS, "program")
    if parent.type == "type_parameter":
        return nearest(parent, *SCOPES)
    return parent if parent.type in ("function_expression", "generator_function", "class") else None


def checked_class(name: str, place: Node) -> Node | None:
    """Return `Cart` for a place that runs only if `name instanceof Cart`."""
    for node in around(place):
        if node.type in FUNCTIONS:
            break
        if node.type in ("if_statement", "ternary_expression"):
            test, guarded = map(node.child_by_field_name, ("condition", "consequence"))
        elif field(node, "operator") == "&&":
            test, guarded = map(node.child_by_field_name, ("left", "right"))
        else:
            continue
        if test and holds(guarded, place) and (found := _required_class(name, test)):
            return found
    return None


def _required_class(name: str, test: Node) -> Node | None:
    operator = field(test, "operator")
    if operator == "&&" or test.type == "parenthesized_expression":
        return next(filter(None, (_required_class(name, each) for each in operands(test))), None)
    is_checked = operator == "instanceof" and field(test, "left") == name
    return test.child_by_field_name("right") if is_checked else None


def bases(declaration: Node) -> list[Node]:
    """Return the names of what a class or an interface extends and implements."""
    found = []
    pending = [
        each
        for each in operands(declaration)
        if each.type in ("class_heritage", "extends_type_clause")
    ]
    for node in pending:
        if node.type.endswith(("_heritage", "_clause")):
            pending += operands(node)
        elif node.type == "generic_type":
            pending.append(operands(node)[0])
        elif node.type != "type_arguments":
            found.append(node)
    return found


def is_base(expression: Node) -> bool:
    owner = nearest(expression, *CLASSES, "interface_declaration", "class_body", "statement_block")
    return owner is not None and expression in bases(owner)


def is_called(expression: Node) -> bool:
    is_tag = expression.parent is not None and expression.parent.type.startswith("jsx_")
    return any(is_field(expression, each) for each in (("name",) if is_tag else _CALLEES))


def member_name(member: Node) -> str:
    """Return the name that a member of a class, an interface or an object declares."""
    is_bare = member.type in ("shorthand_property_identifier", "property_identifier")
    written = text_of(member) if is_bare else field(member, "name") or field(member, "key")
    return written.strip("\"'")


def declares_field(parameter: Node) -> bool:
    """Return whether a constructor's parameter is also a field, as `private db` is."""
    modifiers = ("accessibility_modifier", "readonly", "override_modifier")
    return any(each.type in modifiers for each in parameter.children)


def has_keyword(node: Node, keyword: str) -> bool:
    return any(each.type == keyword for each in node.children)


def alias_made_of(expression: Node) -> str:
    """Return the name under which a constant, a property or an export passes a value on."""
    parent = expression.parent
    if parent and parent.type == "arguments":
        return "default" if _is_default_export(expression) else ""
    is_value = is_field(expression, "value") or is_field(expression, "right")
    is_value = is_value or bool(parent and parent.type == "export_statement")
    if parent is None or not is_value or nearest(parent, *FUNCTIONS):
        return ""
    match parent.type:
        case "export_statement":
            return "default"
        case "variable_declarator" | "pair" | "public_field_definition":
            name = member_name(parent)
            return name if name.replace("$", "_").isidentifier() else ""
        case "assignment_expression":
            left = field(parent, "left")
            return "default" if left == "module.exports" else left.rpartition(".")[2]
    return ""


def _is_default_export(argument: Node) -> bool:
    """Return whether a name is exported inside calls, as in `export default memo(Button)`."""
    outer = next(each for each in around(argument) if each.type not in _WRAPPING)
    return outer.type == "export_statement" or field(outer, "left") == "module.exports"


def only_exports(expression: Node) -> bool:
    """Return whether a name is only being exported, as in `module.exports = {name}`."""
    node = expression.parent
    if node and node.type == "pair":
        node = node.parent
    if node and node.type == "object":
        return bool(node.parent and field(node.parent, "left") == "module.exports")
    if node and node.type == "assignment_expression" and is_field(expression, "right"):
        return field(node, "left").removeprefix("module.").partition(".")[0] == "exports"
    return bool(node and node.type == "export_statement")
