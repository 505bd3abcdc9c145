"""The part that one occurrence of a name plays in Python, and which scope it belongs to."""

from collections.abc import Iterable, Iterator

from tree_sitter import Node

from stilltrue.languages.parsing.scoped_usage import around, holds, is_field, nearest
from stilltrue.languages.parsing.syntax import field, operands, text_of

_CLASS, _FUNCTION = "class_definition", "function_definition"
_COMPREHENSIONS = ("list_comprehension", "set_comprehension", "dictionary_comprehension",
                   "generator_expression")  # fmt: skip
SCOPES = frozenset({_CLASS, _FUNCTION, "lambda", *_COMPREHENSIONS})

_IMPORTS = ("import_statement", "import_from_statement", "future_import_statement")
_UNPACKING = ("pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern")
_BINDING_FIELDS = {
    "assignment": "left",
    "for_statement": "left",
    "for_in_clause": "left",
    "named_expression": "name",
    _FUNCTION: "name",
    _CLASS: "name",
}


def scope_bound(name: Node) -> Node | None:
    """Return the scope in which an occurrence binds a name, or None if it binds nothing."""
    if function := parameter_of(name):
        return function
    if not _is_target(name):
        return None
    is_walrus = name.parent and name.parent.type == "named_expression"
    for scope in scopes_around(name):
        if not (is_walrus and scope.type in _COMPREHENSIONS):
            return None if _declares_outer(scope, text_of(name)) else scope
    return nearest(name, "module")


def _is_target(node: Node) -> bool:
    if statement := import_around(node):
        renamed = nearest(node, "aliased_import")
        if holds(statement.child_by_field_name("module_name"), node):
            return False
        return is_field(node, "alias") if renamed else node.prev_sibling is None
    while (parent := node.parent) and parent.type in _UNPACKING:
        node = parent
    if parent is None:
        return False
    if parent.type == "type":
        statement = parent.parent
        return bool(
            statement and statement.type == "type_alias_statement" and is_field(parent, "left")
        )
    if parent.type in ("tuple", "list"):
        return bool(parent.parent and parent.parent.type == "as_pattern_target")
    if parent.type in _BINDING_FIELDS:
        return is_field(node, _BINDING_FIELDS[parent.type])
    if parent.type == "dotted_name" and parent.named_child_count == 1:  # it captures, in `case x`
        return bool(parent.parent and parent.parent.type in ("case_pattern", "keyword_pattern"))
    return parent.type == "as_pattern_target"


def _declares_outer(scope: Node, name: str) -> bool:
    """Return whether a function says `global name` or `nonlocal name`."""
    statements = operands(operands(scope)[-1]) if scope.type == _FUNCTION else []
    return any(
        each.type in ("global_statement", "nonlocal_statement")
        and name in map(text_of, operands(each))
        for each in statements
    )


def scopes_around(place: Node) -> Iterator[Node]:
    """Yield the scopes that a place sees. A function's header is outside it."""
    is_innermost = True
    for node in around(place):
        if node.type in _COMPREHENSIONS:
            clause = next((each for each in node.children if each.type == "for_in_clause"), node)
            if not holds(clause.child_by_field_name("right"), place):
                yield node
        elif node.type in SCOPES and holds(node.child_by_field_name("body"), place):
            if is_innermost or node.type != _CLASS:  # a method does not see its class's names
                yield node
            is_innermost = False


def deciding(binders: list[Node], place: Node) -> list[Node]:
    """Return those of one scope's binders of a name whose value may reach a place."""
    if not binders:
        return []
    earlier = [each for each in binders if _takes_effect(each) <= place.start_byte]
    scope = scope_bound(binders[0])
    if scope and scope.type == _CLASS:  # until it is bound there, a name is the module's
        return earlier[-1:]
    if scope and scope.type != "module" and scope != next(scopes_around(place), None):
        earlier = binders  # an inner function runs at any time
    for index in reversed(range(len(earlier))):
        if _always_precedes(earlier[index], place):
            earlier = earlier[index:]
            break
    reaching = earlier or binders
    declared = [each for each in binders if is_annotated(each) and each not in reaching]
    return reaching + declared


def _takes_effect(binder: Node) -> int:
    parent = binder.parent
    is_after_value = parent and parent.type in ("assignment", "named_expression", _FUNCTION)
    return parent.end_byte if parent and is_after_value else binder.start_byte


def _always_precedes(binder: Node, place: Node) -> bool:
    if binder.start_byte > place.start_byte:
        return False
    statement = binder.parent
    if statement and statement.type == "for_statement":
        return holds(statement, place)
    return holds(nearest(binder, "block", "module", "except_clause"), place)


def is_annotated(target: Node) -> bool:
    return bool(target.parent and target.parent.child_by_field_name("type"))


def checked_class(name: str, place: Node) -> Node | None:
    """Return `Cart` for a place that runs only if `isinstance(name, Cart)`."""
    for node in around(place):
        if node.type in (_FUNCTION, _CLASS):
            break
        if node.type in ("if_statement", "elif_clause"):
            test, guarded = map(node.child_by_field_name, ("condition", "consequence"))
        elif node.type == "boolean_operator" and field(node, "operator") == "and":
            test, guarded = map(node.child_by_field_name, ("left", "right"))
        else:
            continue
        if test and holds(guarded, place) and (found := _required_class(name, test)):
            return found
    return None


def _required_class(name: str, test: Node) -> Node | None:
    if field(test, "operator") == "and" or test.type == "parenthesized_expression":
        return next(filter(None, (_required_class(name, each) for each in operands(test))), None)
    if field(test, "function") != "isinstance":
        return None
    arguments = operands(operands(test)[-1])
    return arguments[1] if len(arguments) == 2 and text_of(arguments[0]) == name else None


def parameter_of(name: Node) -> Node | None:
    """Return the function or lambda that this occurrence declares a parameter of."""
    node, parent = name, name.parent
    while parent and parent.type.endswith(("splat_pattern", "_parameter")):
        if parent.type == "type_parameter" or operands(parent)[0] != node:
            return None
        node, parent = parent, parent.parent
    return parent.parent if parent and parent.type in ("parameters", "lambda_parameters") else None


def class_received_by(parameter: Node, function: Node) -> Node | None:
    """Return the class whose object, or which itself, a method takes in this parameter."""
    owner, parameters = nearest(function, *SCOPES), function.child_by_field_name("parameters")
    is_first = parameters and holds(operands(parameters)[0], parameter)
    is_method = owner and owner.type == _CLASS and function.type == _FUNCTION
    return owner if is_first and is_method and "staticmethod" not in decorators(function) else None


def fields_set(occurrences: Iterable[Node], owner: Node) -> Iterator[Node]:
    """Yield `self.name` wherever a class assigns to it."""
    for node in occurrences:
        target = node.parent
        if not target or field(target, "object") != "self" or not is_field(target, "left"):
            continue
        if target.parent and target.parent.type == "assignment" and nearest(node, _CLASS) == owner:
            yield target


def import_around(name: Node) -> Node | None:
    parent = name.parent
    if parent is None or parent.type not in ("dotted_name", "aliased_import"):
        return None
    return nearest(name, *_IMPORTS)


def decorators(function: Node) -> list[str]:
    parent = function.parent
    parts = operands(parent) if parent and parent.type == "decorated_definition" else []
    return [text_of(each).lstrip("@ ") for each in parts if each.type == "decorator"]


def bases(node: Node) -> list[Node]:
    """Return the names of a class's bases, without their type arguments."""
    arguments = node.child_by_field_name("superclasses")
    written = operands(arguments) if arguments else []
    named = (
        each.child_by_field_name("value") if each.type == "subscript" else each for each in written
    )
    return [each for each in named if each and each.type != "keyword_argument"]


def is_base(expression: Node) -> bool:
    owner = nearest(expression, _CLASS, "block")
    return owner is not None and expression in bases(owner)


def is_called(expression: Node) -> bool:
    parent = expression.parent
    return is_field(expression, "function") or bool(
        parent and parent.type in ("decorator", "raise_statement")
    )


def alias_made_of(expression: Node) -> str:
    """Return `read` for the `load` in `read = load`, unless `read` is a function's variable.

    An accessor goes by its property's name, as in `size = property(get_size)`.
    """
    parent = expression.parent
    if parent and parent.type == "keyword_argument":
        parent = parent.parent
    call = parent.parent if parent and parent.type == "argument_list" else None
    if call and field(call, "function").lower().endswith("property"):
        return alias_made_of(call)
    if not parent or parent.type != "assignment" or not is_field(expression, "right"):
        return ""
    target = operands(parent)[0]
    return text_of(target) if target.type == "identifier" and not nearest(parent, _FUNCTION) else ""


def is_quoted_type(content: Node) -> bool:
    """Return whether a string is a forward reference, as in `cart: "Cart"`."""
    string = content.parent
    for node in around(string) if string else ():
        if node.type in ("subscript", "generic_type"):
            generic = text_of(operands(node)[0]).rpartition(".")[2]
            is_metadata = (
                generic == "Annotated"
                and "," in text_of(node)[: content.start_byte - node.start_byte]
            )
            if generic == "Literal" or is_metadata:
                return False
        elif node.type == "type":
            if not node.parent or node.parent.type != "type_parameter":
                return True
        elif node.type == "argument_list" and node.parent:
            is_cast = field(node.parent, "function").rpartition(".")[2] == "cast"
            return is_cast and holds(operands(node)[0], content)
        elif node.type not in ("type_parameter", "list", "tuple", "binary_operator", "union_type"):
            return False
    return False
