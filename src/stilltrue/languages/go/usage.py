"""Where a Go file uses a name, and what its variables and fields hold."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from stilltrue.languages.outline import Kind
from stilltrue.languages.parsing.scoped_usage import (
    ScopedUsage,
    around,
    holds,
    is_field,
    local_key,
    mention_at,
    nearest,
)
from stilltrue.languages.parsing.syntax import field, operands, text_of
from stilltrue.languages.usage import (
    CALL,
    ELEMENT,
    FOREIGN,
    INSTANCE,
    MANY,
    UNKNOWN,
    Declared,
    Mention,
    Trail,
    extended,
)

_FUNCTIONS = ("function_declaration", "method_declaration", "func_literal")
_SIGNATURES = (*_FUNCTIONS, "method_elem", "function_type")
_SCOPES = (*_SIGNATURES, "block", "if_statement", "for_statement", "expression_switch_statement",
           "type_switch_statement", "expression_case", "type_case", "default_case",
           "communication_case")  # fmt: skip
_PARAMETERS = ("parameter_declaration", "variadic_parameter_declaration")
_TYPES = ("type_spec", "type_alias")
_NAMING = (*_PARAMETERS, *_TYPES, "var_spec", "const_spec", "type_parameter_declaration")
_DECLARING = ("short_var_declaration", "range_clause", "receive_statement", "type_switch_statement")
_CONTAINERS = ("slice_type", "array_type", "implicit_length_array_type", "map_type", "channel_type")


class GoUsage(ScopedUsage):
    names = frozenset({"identifier", "type_identifier", "field_identifier"})
    scopes = frozenset(_SCOPES)
    implements_implicitly = True
    common_members = frozenset({"String", "Error", "Close", "Read", "Write", "Len", "Name"})

    def mention(self, node: Node) -> Mention | None:
        parent = node.parent
        assert parent
        if parent.type == "method_declaration" and is_field(node, "name"):
            return mention_at(node, self._receiver_type(parent))._replace(role="member")
        if parent.type in ("method_elem", "field_declaration") and is_field(node, "name"):
            owner = nearest(node, "interface_type", "struct_type")
            return mention_at(node, [self._declared(owner or parent)])._replace(role="member")
        if self.scope_bound(node) or (
            parent.type == "function_declaration" and is_field(node, "name")
        ):
            return None
        if literal := _literal_keyed_by(node):
            return mention_at(node, extended(self.trails(literal), text_of(node)))
        is_member = parent.type in ("selector_expression", "qualified_type") and node.prev_sibling
        whole = parent if is_member else node
        owner = nearest(whole, "interface_type", "struct_type")
        is_embedded = owner and any(whole == _bare(each) for each in _embedded(owner))
        return mention_at(node, self.trails(whole))._replace(
            role="subclass" if is_embedded else "reference", alias=self._alias_made_of(whole)
        )

    def _alias_made_of(self, value: Node) -> str:
        """Return `Read` for the `Load` in `var Read = Load` or `type Read = Load`."""
        spec = nearest(value, "var_spec", "const_spec", "type_alias", "block")
        written = field(spec, "value") or field(spec, "type") if spec else ""
        return field(spec, "name") if spec and written == text_of(value) else ""

    # Variables

    def scope_bound(self, name: Node) -> Node | None:
        parent = name.parent
        if parent and parent.type == "expression_list" and (statement := parent.parent):
            is_left = is_field(parent, "left") or is_field(parent, "alias")
            declares = any(each.type == ":=" for each in statement.children)
            if not (statement.type in _DECLARING and is_left and declares):
                return None
        elif not (parent and parent.type in _NAMING and is_field(name, "name")):
            return None
        return nearest(name, *_SCOPES, "source_file")

    def visible(self, found: list[Node], place: Node) -> list[Node]:
        # In `config := config.Load()`, the variable starts only after the statement.
        return [each for each in found if _is_in_force(each, place)][:1]

    def variable(self, name: str, place: Node) -> Sequence[Trail]:
        for case in (each for each in around(place) if each.type == "type_case"):
            types = case.children_by_field_name("type")
            if case.parent and field(case.parent, "alias") == name and len(types) == 1:
                return self._instances(types[0])
        return super().variable(name, place)

    def bound_to(self, name: Node) -> Sequence[Trail]:
        parent = name.parent
        assert parent
        declared = parent.child_by_field_name("type")
        if parent.type == "type_spec":
            return [Trail(Declared(local_key(parent)))]
        if parent.type == "type_alias":
            return self.trails(declared)
        if parent.type == "variadic_parameter_declaration":
            return extended(self._instances(declared), MANY)
        if declared:
            return self._instances(declared)
        statement = parent.parent if parent.type == "expression_list" else parent
        assert statement
        position = [each for each in operands(parent) if each.type == name.type].index(name)
        right = statement.child_by_field_name("right") or statement.child_by_field_name("value")
        if statement.type == "range_clause":
            is_last = name == operands(parent)[-1]
            return extended(self.trails(right), ELEMENT) if is_last else [UNKNOWN]
        values = operands(right) if right and right.type == "expression_list" else [right]
        return self.trails(values[position]) if position < len(values) else [UNKNOWN]

    # Expressions

    def _instances(self, written: Node | None) -> Sequence[Trail]:
        if text_of(written) in ("any", "error"):
            return [UNKNOWN]
        return extended(self.trails(written), INSTANCE)

    def read_expression(self, node: Node) -> Sequence[Trail]:
        parts = operands(node)
        match node.type:
            case "identifier" | "type_identifier" | "package_identifier":
                return self.variable(text_of(node), node)
            case "selector_expression" | "qualified_type":
                return extended(self.trails(parts[0]), text_of(parts[-1]))
            case "call_expression":
                arguments = operands(parts[-1])
                if text_of(parts[0]) in ("new", "make") and arguments:
                    return self._instances(arguments[0])
                return extended(self.trails(parts[0]), CALL)
            case "composite_literal" | "type_assertion_expression" | "type_conversion_expression":
                return self._instances(node.child_by_field_name("type"))
            case "literal_value" if node.parent:
                outer = node.parent if is_field(node, "body") else nearest(node, "literal_value")
                return extended(self.trails(outer), *(() if outer == node.parent else (ELEMENT,)))
            case "index_expression":
                return extended(self.trails(parts[0]), ELEMENT)
            case "unary_expression" if field(node, "operator") == "<-":
                return extended(self.trails(parts[0]), ELEMENT)
            case ("unary_expression" | "parenthesized_expression" | "slice_expression"
                  | "pointer_type" | "generic_type" | "parenthesized_type"):  # fmt: skip
                return self.trails(parts[0])
            case "struct_type" | "interface_type" | "func_literal" | "function_type":
                return [self._declared(node)]
        if node.type in _CONTAINERS:
            return extended(self._instances(parts[-1]), MANY)
        return [FOREIGN if node.type.endswith("_literal") else UNKNOWN]

    def _receiver_type(self, method: Node) -> Sequence[Trail]:
        parameters = operands(operands(method)[0])
        return self.trails(parameters[0].child_by_field_name("type")) if parameters else []

    # Declarations

    def _declared(self, node: Node) -> Trail:
        spec = node.parent
        if not spec or spec.type != "type_spec":
            return Trail(Declared(local_key(node)))
        return Trail(Declared(local_key(spec) if nearest(spec, "block") else field(spec, "name")))

    def find_declarations(self, key: str) -> Iterator[Node]:
        owner, _, name = key.rpartition(".")
        definition = self.outline.definitions.get(key)
        for piece in definition.pieces if definition else ():
            if isinstance(piece, Node) and piece.type in (*_FUNCTIONS, "type_spec"):
                yield piece
            elif isinstance(piece, Node):
                yield from (
                    each for each in piece.children_by_field_name("name") if text_of(each) == name
                )
        for body in self._bodies(owner) if owner else ():
            for member in _members(body):
                names = member.children_by_field_name("name") or [_bare(member)]
                if any(text_of(each).rpartition(".")[2] == name for each in names):
                    yield member

    def _bodies(self, key: str) -> list[Node]:
        """Return the `struct {...}` or `interface {...}` of a type."""
        nodes = self.declarations(key)
        types = (
            each.child_by_field_name("type") if each.type == "type_spec" else each for each in nodes
        )
        return [each for each in types if each and each.type in ("struct_type", "interface_type")]

    def kind(self, key: str) -> Kind | None:
        for node in self.declarations(key):
            if node.type in _SIGNATURES:
                return "function"
            is_type = node.type in ("type_spec", "struct_type", "interface_type")
            return "class" if is_type else "constant"
        return super().kind(key)

    def value(self, key: str) -> Sequence[Trail]:
        for node in self.declarations(key):
            if node.type in self.names:
                return self.bound_to(node)
            return self._instances(node.child_by_field_name("type"))
        return [UNKNOWN]

    def result(self, key: str) -> Sequence[Trail]:
        """Return the first result, which is the one that a call's next name is a member of."""
        for node in self.declarations(key):
            result = node.child_by_field_name("result")
            if result and result.type == "parameter_list":
                result = next((each.child_by_field_name("type") for each in operands(result)), None)
            return self._instances(result)
        return [UNKNOWN]

    def bases(self, key: str) -> Sequence[Trail]:
        embedded = (each for body in self._bodies(key) for each in _embedded(body))
        return [trail for each in embedded for trail in self.trails(_bare(each))]

    def required_members(self, key: str) -> Sequence[str] | None:
        for body in self._bodies(key):
            if body.type == "interface_type":
                return [field(each, "name") for each in _members(body) if field(each, "name")]
        return None


def _members(body: Node) -> list[Node]:
    parts = operands(body)
    return operands(parts[0]) if body.type == "struct_type" and parts else parts


def _embedded(body: Node) -> list[Node]:
    return [each for each in _members(body) if not each.child_by_field_name("name")]


def _bare(member: Node) -> Node:
    """Return the name of an embedded type, without its `*` and its type arguments."""
    while member.type in ("field_declaration", "type_elem", "generic_type") and operands(member):
        member = operands(member)[0]
    return member


def _is_in_force(binder: Node, place: Node) -> bool:
    declaration = nearest(binder, *_NAMING, *_DECLARING)
    if declaration is None or declaration.type in (*_TYPES, "type_parameter_declaration"):
        return True
    if declaration.type in _PARAMETERS:
        function = nearest(declaration, *_SIGNATURES)
        return function is not None and holds(function.child_by_field_name("body"), place)
    last = declaration.child_by_field_name("value") or declaration
    return last.end_byte <= place.start_byte


def _literal_keyed_by(name: Node) -> Node | None:
    """Return the `{...}` in which a name is a field's, as in `Cart{Total: 1}`."""
    element = name.parent
    pair = element.parent if element and element.type == "literal_element" else None
    if not pair or pair.type != "keyed_element" or operands(pair)[0] != element or not pair.parent:
        return None
    literal = pair.parent
    written = literal.parent.child_by_field_name("type") if literal.parent else None
    return None if written and written.type in _CONTAINERS else literal
