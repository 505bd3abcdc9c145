"""Where a TypeScript or JavaScript file uses a name, and what its variables and fields hold."""

import re
from collections.abc import Iterator, Sequence
from typing import ClassVar

from tree_sitter import Node

from stilltrue.languages.outline import Binding, Kind
from stilltrue.languages.parsing.scoped_usage import (
    ScopedUsage,
    around,
    is_field,
    local_key,
    mention_at,
    nearest,
    own_nodes,
)
from stilltrue.languages.parsing.syntax import field, operands, text_of
from stilltrue.languages.typescript import binders, declarations
from stilltrue.languages.typescript.annotations import instances
from stilltrue.languages.typescript.binders import CLASSES, FUNCTIONS, PARAMETERS, SIGNATURES
from stilltrue.languages.typescript.declarations import OWNERS
from stilltrue.languages.usage import (
    CALL,
    ELEMENT,
    FOREIGN,
    INSTANCE,
    MANY,
    SUPER,
    UNKNOWN,
    Declared,
    Mention,
    Role,
    Trail,
    extended,
)

_ACCESSES = ("member_expression", "nested_identifier", "nested_type_identifier")
_PROPERTIES = ("property_identifier", "private_property_identifier")
_SHORTHAND, _TAKEN = "shorthand_property_identifier", "shorthand_property_identifier_pattern"
_IMPORTING = ("import_clause", "import_specifier", "import_require_clause", "export_specifier")
_AROUND_A_VALUE = ("await_expression", "parenthesized_expression")
_LITERALS = ("string", "template_string", "number", "true", "false", "regex")
_VISITS_ELEMENTS = ("forEach", "map", "flatMap", "filter", "find", "findIndex", "some", "every")
_LOADS = re.compile(r"require|import|(?:jest|vi)\.(?:require|import)Actual")
_EXPORTED = re.compile(rb"(?m)^module\.exports *= *(?:async +)?(?:function[ *]+|class +)([\w$]+)")
_COMMON = """add apply at bind call catch clear concat delete entries every filter finally find
flat forEach get has includes indexOf join keys length map match name next pop push reduce replace
set shift size slice some sort splice split test then toString trim values"""


class TypeScriptUsage(ScopedUsage):
    names = frozenset({"identifier", "type_identifier", "super", *_PROPERTIES, _SHORTHAND, _TAKEN})
    scopes = binders.SCOPES
    default_export = "default"
    own_receivers = ("this", "super")
    common_members = frozenset(_COMMON.split())
    container_methods: ClassVar = {"get": 0, "pop": 0, "shift": 0, "find": 0, "at": 0, "values": 1,
                         "filter": 1, "slice": 1, "sort": 1, "concat": 1}  # fmt: skip

    # Mentions

    def default_imports(self) -> Iterator[Mention]:
        for _, keyword in (*self.places("import", self.root), *self.places("require", self.root)):
            if keyword.type == "import_statement":
                clauses = (each for each in operands(keyword) if each.type == "import_clause")
                names = [name for clause in clauses for name in operands(clause)[:1]]
            elif keyword.type == "import_require_clause":
                names = operands(keyword)[:1]
            else:
                yield from self._default_loaded_by(keyword.parent)
                continue
            for name in (each for each in names if each.type == "identifier"):
                yield from filter(None, [self.mention(name)])

    def _default_loaded_by(self, call: Node | None) -> Iterator[Mention]:
        if not call or not (module := _module_loaded_by(call)):
            return
        mention = mention_at(call, [Trail(Binding(module, (self.default_export,)))])
        outer = next(each for each in around(call) if each.type not in _AROUND_A_VALUE)
        if outer.type == "variable_declarator":
            if (name := operands(outer)[0]).type == "identifier":
                yield mention._replace(role="import", alias=text_of(name))
        elif outer.type not in ("member_expression", "expression_statement"):
            role: Role = "import" if binders.only_exports(call) else "reference"
            yield mention._replace(role=role, alias=binders.alias_made_of(call))

    def mentions(self, name: str) -> Iterator[Mention]:
        yield from super().mentions(name)
        # To the grammar, the `default` of `export {default} from` may be a keyword.
        for start, node in self.places(name, self.root) if name == self.default_export else ():
            if node.type == "export_specifier" and start == node.start_byte:
                yield from filter(None, [self._import_mention(node.children[0], node)])

    def mention(self, node: Node) -> Mention | None:
        parent = node.parent
        assert parent
        if parent.type in ("namespace_import", "namespace_export"):
            return None
        if parent.type in _IMPORTING:
            return self._import_mention(node, parent)
        if node.type == _TAKEN or (parent.type == "pair_pattern" and is_field(node, "key")):
            return self._destructuring_mention(node, parent)
        if scope := self.scope_bound(node):
            return self._binder_mention(node, scope)
        whole = parent if parent.type in _ACCESSES and node.prev_sibling else node
        if whole == node and node.type in _PROPERTIES:
            owner = declarations.owner_of(parent)
            return (
                mention_at(node, [self._declared(owner)])._replace(role="member") if owner else None
            )
        if _is_markup(whole) or self._is_being_defined(whole):
            return None
        mention = mention_at(node, self.trails(whole) or [UNKNOWN.then(text_of(node))])
        is_export = binders.only_exports(whole)
        return mention._replace(
            role="subclass" if binders.is_base(whole) else "import" if is_export else "reference",
            is_called=binders.is_called(whole),
            is_type=node.type == "type_identifier",
            alias=binders.alias_made_of(whole),
        )

    def _is_being_defined(self, access: Node) -> bool:
        """Return whether this is the left of `exports.f = ...` or `A.prototype.f = ...`."""
        if access.type != "member_expression" or not is_field(access, "left"):
            return False
        name = re.sub(r"^(module\.)?exports\.|\.prototype\b", "", text_of(access))
        return name in self.outline.definitions and not nearest(access, *FUNCTIONS)

    def _import_mention(self, node: Node, parent: Node) -> Mention | None:
        is_specifier = parent.type.endswith("_specifier")
        if is_specifier and node != parent.child_by_field_name("name") and node.is_named:
            return None
        statement = nearest(node, "import_statement", "export_statement")
        module = (field(parent, "source") or (field(statement, "source") if statement else ""))[
            1:-1
        ]
        name = text_of(node) if is_specifier else self.default_export
        trail = Trail(Binding(module, (name,))) if module else Trail(name)
        return mention_at(node, [trail])._replace(
            role="import", alias=field(parent, "alias") or text_of(node)
        )

    def _destructuring_mention(self, node: Node, parent: Node) -> Mention:
        target = node if node.type == _TAKEN else operands(parent)[-1]
        trails = self._destructured(target)
        is_import = all(isinstance(each.start, Binding) for each in trails)
        return mention_at(node, trails)._replace(
            role="import" if is_import and trails and len(trails[0].steps) == 1 else "reference",
            alias=text_of(target) if target.type == "identifier" else "",
        )

    def _binder_mention(self, node: Node, scope: Node) -> Mention | None:
        parent = node.parent
        assert parent
        if parent.type in PARAMETERS and binders.declares_field(parent):
            owner = nearest(scope, *CLASSES)
            return mention_at(node, [self._declared(owner or scope)])._replace(role="member")
        if _module_loaded_by(parent.child_by_field_name("value")):
            return mention_at(node, self._destructured(node))._replace(role="import")
        statement = parent.parent or parent
        if (
            binders.has_keyword(statement, "default")
            or field(statement, "left") == "module.exports"
        ):
            return Mention(0, node.start_byte, [Trail(text_of(node))], "import", alias="default")
        return None

    # Variables

    def imported(self, name: str) -> Sequence[Binding]:
        found = super().imported(name)
        if name == self.default_export and self.kind(name) in ("function", "class"):
            return ()  # it has no other name
        if not found and name == self.default_export and (named := _EXPORTED.search(self.source)):
            return [Binding("", (named[1].decode(),))]
        return found

    def scope_bound(self, name: Node) -> Node | None:
        return binders.scope_bound(name)

    def visible(self, found: list[Node], place: Node) -> list[Node]:
        if place.type != "type_identifier":
            return [
                each for each in found if not each.parent or each.parent.type != "type_parameter"
            ]
        return [each for each in found if each.type == "type_identifier"]  # variables hide no type

    def variable(self, name: str, place: Node) -> Sequence[Trail]:
        if checked := binders.checked_class(name, place):
            return extended(self.trails(checked), INSTANCE)
        return super().variable(name, place)

    def bound_to(self, name: Node) -> Sequence[Trail]:
        parent = name.parent
        assert parent
        if parent.type == "type_parameter":
            return self._instances(parent.child_by_field_name("constraint"))
        if is_field(name, "name") and parent.type != "variable_declarator":
            return [self._declared(declarations.settled(parent))]
        settled = declarations.settled(name)
        return [self._declared(settled)] if settled != name else self._destructured(name)

    def _destructured(self, target: Node) -> Sequence[Trail]:
        """Return what a name or a pattern is given, by its declaration or the pattern around it."""
        parent = target.parent
        assert parent
        match parent.type:
            case "object_pattern":
                taken = field(target, "key") or field(target, "left") or text_of(target)
                return extended(
                    self._destructured(parent), *(() if target.type == "rest_pattern" else (taken,))
                )
            case "array_pattern":
                return extended(self._destructured(parent), ELEMENT)
            case (
                "pair_pattern" | "assignment_pattern" | "object_assignment_pattern" | "rest_pattern"
            ):
                return self._destructured(parent)
            case "for_in_statement" if field(parent, "operator") == "of":
                return extended(self.trails(parent.child_by_field_name("right")), ELEMENT)
        if annotation := parent.child_by_field_name("type"):
            return self._instances(annotation)
        value = parent.child_by_field_name("value")
        if value and (trails := self.trails(value)):
            return trails
        if parent.type == "variable_declarator":
            return self._assigned_later(target)
        return self._passed_to(target)

    def _assigned_later(self, name: Node) -> Sequence[Trail]:
        """Return what `let cart` is set to, as in a test's `beforeEach`."""
        places = self.occurrences(text_of(name), self.scope_bound(name) or name)
        targets = (each.parent for each in places if is_field(each, "left") and each.parent)
        assignments = [each for each in targets if each.type == "assignment_expression"]
        return [trail for each in assignments for trail in self.trails(each)] or [UNKNOWN]

    def _passed_to(self, parameter: Node) -> Sequence[Trail]:
        """Return what `items.map(item => ...)` passes for `item`."""
        function = nearest(parameter, *FUNCTIONS)
        call = function.parent.parent if function and function.parent else None
        callee = call.child_by_field_name("function") if call else None
        is_first = not (
            parameter.parent
            and parameter.parent.type in PARAMETERS
            and parameter.parent.prev_named_sibling
        )
        if callee and is_first and field(callee, "property") in _VISITS_ELEMENTS:
            return extended(self.trails(operands(callee)[0]), ELEMENT)
        return [UNKNOWN]

    # Expressions

    def _instances(self, written: Node | None) -> Sequence[Trail]:
        return instances(written, self.trails)

    def read_expression(self, node: Node) -> Sequence[Trail]:
        parts = operands(node)
        if node.type in (*OWNERS, *FUNCTIONS, "function_type"):
            return [self._declared(node)]
        if module := _module_loaded_by(node):
            return [Trail(Binding(module)), Trail(Binding(module, (self.default_export,)))]
        match node.type:
            case "identifier" | "type_identifier" | "shorthand_property_identifier":
                return self.variable(text_of(node), node)
            case "this" | "this_type" | "super":
                return self._this(node)
            case "member_expression" | "nested_identifier" | "nested_type_identifier":
                return self._accessed(parts[0], text_of(parts[-1]))
            case "call_expression" | "new_expression":
                return self._called(parts[0], node.child_by_field_name("type_arguments"))
            case "subscript_expression":
                return extended(self.trails(parts[0]), ELEMENT)
            case "as_expression" if parts[1:]:
                return self._instances(parts[1])
            case "array":
                return extended(self.trails(parts[0]), MANY) if parts else [FOREIGN]
        if (passed := _passed_on(node)) is not None:
            return [trail for each in passed for trail in self.trails(each)]
        return [FOREIGN if node.type in _LITERALS else UNKNOWN]

    def _accessed(self, receiver: Node, name: str) -> Sequence[Trail]:
        if text_of(receiver) in ("exports", "module.exports"):
            return [Trail(name)]
        return extended(self.trails(receiver), INSTANCE if name == "prototype" else name)

    def _called(self, callee: Node, type_arguments: Node | None) -> Sequence[Trail]:
        if type_arguments and text_of(callee) in ("Map", "Set", "Array"):
            return extended(self._instances(operands(type_arguments)[-1]), MANY)
        return extended(self.trails(callee), CALL)

    def _this(self, keyword: Node) -> Sequence[Trail]:
        for node in around(keyword):
            if node.type in (*CLASSES, "interface_declaration"):
                return [self._declared(node).then(SUPER if keyword.type == "super" else INSTANCE)]
            holder = node.parent
            if node.type not in FUNCTIONS or node.type == "arrow_function" or not holder:
                continue
            if holder.type == "class_body":
                continue
            owner = declarations.owner_of(holder if holder.type == "pair" else node)
            if owner and owner.parent and field(owner.parent, "left") == "module.exports":
                return [UNKNOWN]
            if owner:
                return [self._declared(owner)]
            left = holder.child_by_field_name("left")
            if left and left.type == "member_expression":
                return self.trails(operands(left)[0])
            is_constructor = self.outline.members_of(field(node, "name")) and field(node, "name")
            return [Trail(field(node, "name"), (INSTANCE,)) if is_constructor else UNKNOWN]
        return [UNKNOWN]

    # Declarations

    def _declared(self, node: Node) -> Trail:
        line = node.start_point.row + 1
        keys = (
            key
            for key, definition in self.outline.definitions.items()
            if any(first <= line <= last for first, last in definition.spans)
            and any(each.byte_range == node.byte_range for each in self.declarations(key))
        )
        return Trail(Declared(next(keys, local_key(node))))

    def find_declarations(self, key: str) -> Iterator[Node]:
        owner, _, name = key.rpartition(".")
        if definition := self.outline.definitions.get(key):
            for piece in definition.pieces:
                yield from declarations.declared_in(piece, name) if isinstance(piece, Node) else ()
            return
        for node in self.declarations(owner) if owner else ():
            for member in declarations.members(node):
                if binders.member_name(member) == name:
                    yield declarations.settled(member)
            if node.type in CLASSES:
                yield from self._fields(node, name)

    def _fields(self, owner: Node, name: str) -> Iterator[Node]:
        """Yield `private name` among a constructor's parameters, and `this.name = ...`."""
        for node in self.occurrences(name, owner):
            parent = node.parent
            if parent and parent.type in PARAMETERS and binders.declares_field(parent):
                yield node
            elif parent and field(parent, "object") == "this" and is_field(parent, "left"):
                yield from filter(None, [nearest(parent, "assignment_expression")])

    def kind(self, key: str) -> Kind | None:
        nodes = self.declarations(key)
        if any(node.type in OWNERS for node in nodes):
            return "class"
        if any(_is_function(node) for node in nodes):
            members = self.outline.members_of(key)
            is_constructor = any(".prototype." in each.lines[0] for each in members if each.lines)
            return "class" if is_constructor else "function"
        return "constant" if nodes else super().kind(key)

    def is_only_assigned(self, key: str) -> bool:
        nodes = self.declarations(key)
        return bool(nodes) and all(node.type == "assignment_expression" for node in nodes)

    def value(self, key: str) -> Sequence[Trail]:
        return [trail for node in self.declarations(key) for trail in self._held_by(node)]

    def _held_by(self, node: Node) -> Sequence[Trail]:
        if node.type in (*FUNCTIONS, *SIGNATURES):
            return self._returned(node)
        if node.type in ("identifier", _TAKEN) and self.scope_bound(node):
            return self._destructured(node)
        value = node.child_by_field_name("value")
        if node.type == "type_alias_declaration":
            return self._instances(value)
        if annotation := node.child_by_field_name("type"):
            return self._instances(annotation)
        return self.trails(value or node)

    def result(self, key: str) -> Sequence[Trail]:
        functions = filter(_is_function, self.declarations(key))
        return [trail for function in functions for trail in self._returned(function)]

    def _returned(self, function: Node) -> Sequence[Trail]:
        body = function.child_by_field_name("body")
        if (annotation := function.child_by_field_name("return_type")) or not body:
            return self._instances(annotation)
        if body.type != "statement_block":
            return self.trails(body)
        returns = own_nodes(body, ("return_statement",), (*FUNCTIONS, *CLASSES))
        return [
            trail for each in returns for value in operands(each) for trail in self.trails(value)
        ]

    def bases(self, key: str) -> Sequence[Trail]:
        found: list[Trail] = []
        for node in self.declarations(key):
            found += (trail for base in binders.bases(node) for trail in self.trails(base))
            if node.type == "object" and (written := declarations.declared_type(node)):
                found += self._instances(written)
        return found

    def required_members(self, key: str) -> Sequence[str] | None:
        types = ("interface_declaration", "object_type")
        nodes = self.declarations(key)
        if not nodes or any(node.type not in types for node in nodes):
            return None
        every = (member for node in nodes for member in declarations.members(node))
        methods = (each for each in every if each.type == "method_signature")
        return [field(each, "name") for each in methods if not binders.has_keyword(each, "?")]


def _passed_on(node: Node) -> list[Node] | None:
    """Return the operands that an expression yields one of, or None if it makes a new value."""
    parts = operands(node)
    match node.type:
        case "as_expression" | "satisfies_expression" | "non_null_expression":
            return parts[:1]
        case "parenthesized_expression" | "await_expression" | "assignment_expression":
            return parts[-1:]
        case "ternary_expression":
            return parts[1:]
        case "binary_expression" if field(node, "operator") in ("??", "||"):
            return parts
    return [] if node.type in ("null", "undefined") else None


def _is_function(node: Node) -> bool:
    is_accessor = binders.has_keyword(node, "get") or binders.has_keyword(node, "set")
    return node.type in (*FUNCTIONS, *SIGNATURES) and not is_accessor


def _module_loaded_by(node: Node | None) -> str:
    """Return `./cart` for `require("./cart")` or `import("./cart")`."""
    if not node or node.type != "call_expression" or not _LOADS.fullmatch(field(node, "function")):
        return ""
    arguments = operands(operands(node)[-1])
    return text_of(arguments[0])[1:-1] if arguments and arguments[0].type == "string" else ""


def _is_markup(name: Node) -> bool:
    """Return whether this is a closing tag, or an element of HTML such as `<button>`."""
    tag = name.parent.type if name.parent else ""
    is_html = name.type == "identifier" and text_of(name)[0].islower()
    is_opening = tag in ("jsx_opening_element", "jsx_self_closing_element")
    return tag == "jsx_closing_element" or (is_opening and is_html)
