"""Where a Python file uses a name, and what its variables and fields hold."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import ClassVar

from tree_sitter import Node, Parser, Range

from stilltrue.languages.outline import Binding, Imports, Kind
from stilltrue.languages.parsing.scoped_usage import (
    ScopedUsage,
    holds,
    is_field,
    local_key,
    mention_at,
    nearest,
    own_nodes,
)
from stilltrue.languages.parsing.syntax import field, operands, text_of
from stilltrue.languages.python import binders
from stilltrue.languages.python.annotations import Annotations
from stilltrue.languages.python.bindings import read_import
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
    Trail,
    extended,
)

_CLASS, _FUNCTION = "class_definition", "function_definition"
_LITERALS = ("string", "concatenated_string", "integer", "float", "true", "false", "dictionary",
             "dictionary_comprehension", "comparison_operator", "not_operator")  # fmt: skip
_BUILT_IN_TYPES = (str, bytes, list, dict, set, int)
_MAKES_BUILT_IN = {"open", "frozenset", "bytearray", *(each.__name__ for each in _BUILT_IN_TYPES)}
_KEEPS_ELEMENTS = ("list", "set", "tuple", "sorted", "reversed", "iter")
_PROPERTY = re.compile(r"(?i:property)$|\.(?:setter|deleter|getter)$|\breify$")
_OWN_CLASS = ("cls", "type(self)", "self.__class__")
_CONFTESTS = (".conftest", "..conftest", "...conftest", "....conftest")


class PythonUsage(ScopedUsage):
    names = frozenset({"identifier"})
    scopes = binders.SCOPES
    own_receivers = ("self", "cls", "super()")
    common_members = frozenset(name for each in _BUILT_IN_TYPES for name in dir(each))
    container_methods: ClassVar = {
        "get": 0,
        "pop": 0,
        "popleft": 0,
        "setdefault": 0,
        "values": 1,
        "copy": 1,
    }

    # Mentions

    def names_in_code(self, name: str) -> Iterator[Node]:
        for start, node in self.places(name, self.root):
            found: Node | None = node
            if node.type == "string_content" and binders.is_quoted_type(node):
                code, end = self._quoted(node.parent or node), start + len(name.encode())
                found = code.named_descendant_for_byte_range(start, end) if code else None
            if found and found.type == "identifier" and text_of(found) == name:
                yield found

    def mention(self, node: Node) -> Mention | None:
        parent = node.parent
        assert parent
        if statement := binders.import_around(node):
            return self._import_mention(node, statement)
        if parent.type == "keyword_argument" and is_field(node, "name"):
            return None
        if scope := self.scope_bound(node):
            return self._binder_mention(node, scope)
        whole = parent if parent.type == "attribute" and is_field(node, "attribute") else node
        return mention_at(node, self._named(whole))._replace(
            role="subclass" if binders.is_base(whole) else "reference",
            is_called=binders.is_called(whole),
            alias=binders.alias_made_of(whole),
        )

    def implied_calls(self, node: Node) -> Sequence[Trail]:
        if node.type == "call" and field(node, "function") in _OWN_CLASS:
            return extended(self.trails(operands(node)[0]), self.outline.constructor)
        if node.type != "with_item" or not (value := node.child_by_field_name("value")):
            return ()
        managers = self.trails(operands(value)[0] if value.type == "as_pattern" else value)
        prefix = "a" if text_of(nearest(node, "with_statement")).startswith("async") else ""
        return [it.then(f"__{prefix}{hook}__") for it in managers for hook in ("enter", "exit")]

    def _import_mention(self, node: Node, statement: Node) -> Mention | None:
        module = statement.child_by_field_name("module_name")
        if not module or holds(module, node) or is_field(node, "alias"):
            return None
        renamed = nearest(node, "aliased_import")
        trails = [Trail(Binding("".join(text_of(module).split()), (text_of(node),)))]
        alias = field(renamed, "alias") if renamed else ""
        return mention_at(node, trails)._replace(role="import", alias=alias)

    def _binder_mention(self, node: Node, scope: Node) -> Mention | None:
        if scope.type == _CLASS:
            return mention_at(node, [self._declared(scope)])._replace(role="member")
        if binders.parameter_of(node) and (fixtures := self._fixtures(text_of(node), scope)):
            return mention_at(node, fixtures)._replace(is_by_convention=True)
        return None

    # Variables

    def scope_bound(self, name: Node) -> Node | None:
        return binders.scope_bound(name)

    def scopes_around(self, place: Node) -> Iterator[Node]:
        return binders.scopes_around(place)

    def visible(self, found: list[Node], place: Node) -> list[Node]:
        return binders.deciding(found, place)

    def variable(self, name: str, place: Node) -> Sequence[Trail]:
        # A place inside a quoted annotation is in a tree of its own.
        place = self.root.named_descendant_for_byte_range(place.start_byte, place.end_byte) or place
        if checked := binders.checked_class(name, place):
            return self._annotations.instances(checked)
        return super().variable(name, place)

    def bound_to(self, name: Node) -> Sequence[Trail]:
        parent, scope = name.parent, self.scope_bound(name)
        assert parent
        if scope and scope.type == _CLASS and not binders.import_around(name):
            return [self._declared(scope).then(text_of(name))]
        if parent.type in (_CLASS, _FUNCTION):
            return [self._declared(parent)]
        return self._assigned(name)

    def _assigned(self, target: Node) -> Sequence[Trail]:
        """Return what a statement or a parameter gives to a variable, or to `self.field`."""
        parent = target.parent
        assert parent
        if statement := binders.import_around(target):
            imports: Imports = {}
            read_import(statement, imports)
            return [Trail(binding) for binding in imports.get(text_of(target), ())]
        if function := binders.parameter_of(target):
            return self._parameter(target, function)
        match parent.type:
            case "assignment":
                declared = self._annotations.instances(parent.child_by_field_name("type"))
                is_declared = list(declared) != [UNKNOWN]
                return declared if is_declared else self.trails(parent.child_by_field_name("right"))
            case "named_expression":
                return self.trails(parent.child_by_field_name("value"))
            case "for_statement" | "for_in_clause":
                return extended(self.trails(parent.child_by_field_name("right")), ELEMENT)
            case "as_pattern_target" if parent.parent:
                return self._entered(parent.parent)
            case "type" if statement := nearest(target, "type_alias_statement"):
                return self._annotations.instances(operands(statement)[-1])
        return [UNKNOWN]

    def _entered(self, pattern: Node) -> Sequence[Trail]:
        """Return what `with a as b` or `except A as b` binds."""
        value = operands(pattern)[0]
        if pattern.parent and pattern.parent.type.startswith("except"):
            return self._annotations.instances(value)
        is_async = text_of(nearest(pattern, "with_statement")).startswith("async")
        trails = self.trails(value)
        if value.type == "call" and field(value, "function") == "open":
            return trails
        entered = extended(trails, "__aenter__" if is_async else "__enter__", CALL)
        return [*entered, *extended(trails, ELEMENT)]  # a `contextmanager` is a generator

    def _parameter(self, name: Node, function: Node) -> Sequence[Trail]:
        parent = name.parent
        assert parent
        if parent.type.endswith("splat_pattern"):
            annotation = parent.parent.child_by_field_name("type") if parent.parent else None
            return extended(self._annotations.instances(annotation), MANY)
        if owner := binders.class_received_by(name, function):
            return [self._declared(owner).then(INSTANCE)]
        return self._annotations.instances(parent.child_by_field_name("type"))

    def _fixtures(self, name: str, function: Node) -> list[Trail]:
        """Return the functions that pytest may call to fill a parameter."""
        decorators = binders.decorators(function)
        is_fixture = any(each.partition("(")[0].endswith("fixture") for each in decorators)
        if not is_fixture and not field(function, "name").startswith("test"):
            return []
        if name in ("self", "cls") or re.search(rf"""["',] *{name} *["',]""", "".join(decorators)):
            return []  # `parametrize` fills it
        owner = nearest(function, _CLASS)
        for key in (*([f"{self._key(owner)}.{name}"] if owner else []), name):
            if any(each != function for each in self.declarations(key)):
                return [Trail(Declared(key))]
        if name in self.outline.imports:
            return [Trail(name)]
        return [Trail(Binding(module, (name,))) for module in _CONFTESTS]

    # Expressions

    @cached_property
    def _annotations(self) -> Annotations:
        return Annotations(self._type_named, self._quoted)

    def _type_named(self, node: Node) -> Sequence[Trail]:
        if text_of(node).rpartition(".")[2] == "Self":
            place = self.root.named_descendant_for_byte_range(node.start_byte, node.end_byte)
            owner = nearest(place or node, _CLASS)
            return [self._declared(owner) if owner else UNKNOWN]
        return self.trails(node)

    def _quoted(self, string: Node) -> Node | None:
        """Parse the code inside a string, where it stands in the file."""
        content = next((each for each in string.children if each.type == "string_content"), None)
        if content is None:
            return None
        only = Range(content.start_point, content.end_point, content.start_byte, content.end_byte)
        module = Parser(self.grammar, included_ranges=[only]).parse(self.source).root_node
        statements = [] if module.has_error else operands(module)
        return next(iter(operands(statements[0])), None) if statements else None

    def _named(self, node: Node) -> Sequence[Trail]:
        return self.trails(node) or [UNKNOWN.then(text_of(node).rpartition(".")[2])]

    def read_expression(self, node: Node) -> Sequence[Trail]:
        parts = operands(node)
        match node.type:
            case "identifier":
                return self.variable(text_of(node), node)
            case "attribute":
                if field(node, "attribute") == "__class__":
                    return self.trails(parts[0])
                return extended(self.trails(parts[0]), field(node, "attribute"))
            case "call":
                return self._call(node, parts[0], operands(parts[-1]))
            case "subscript":
                is_slice = parts[-1].type == "slice"
                return extended(self.trails(parts[0]), *(() if is_slice else (ELEMENT,)))
            case "parenthesized_expression" | "await" | "named_expression" | "assignment" if parts:
                return self.trails(parts[-1])
            case "boolean_operator" | "conditional_expression":
                return [*self.trails(parts[0]), *self.trails(parts[-1])]
            case "list" | "set" | "list_comprehension" | "generator_expression":
                return extended(self.trails(parts[0]), MANY) if parts else [FOREIGN]
            case "none":
                return []
        return [FOREIGN if node.type in _LITERALS else UNKNOWN]

    def _call(self, call: Node, callee: Node, arguments: list[Node]) -> Sequence[Trail]:
        name, trails = text_of(callee), self.trails(callee)
        last = name.rpartition(".")[2]
        if name == "super" and (owner := nearest(call, _CLASS)):
            return [self._declared(owner).then(SUPER)]
        if last == "cast" and len(arguments) == 2:
            return self._annotations.instances(arguments[0])
        if last == "TypeVar":
            bounds = [operands(each)[-1] for each in arguments if field(each, "name") == "bound"]
            return self._annotations.instances(next(iter(bounds), None))
        if name in ("type", *_KEEPS_ELEMENTS) and arguments and list(trails) == [Trail(name)]:
            return (
                self.trails(arguments[0]) if name == "type" else _listed(self.trails(arguments[0]))
            )
        if name in _MAKES_BUILT_IN and name not in self.outline.imports and not self.kind(name):
            return [FOREIGN]
        if name in _OWN_CLASS:
            return trails
        return extended(trails, CALL)

    # Declarations

    def _key(self, declaration: Node) -> str:
        name, outer = field(declaration, "name"), nearest(declaration, _CLASS, _FUNCTION)
        if outer is None:
            return name
        return f"{self._key(outer)}.{name}" if outer.type == _CLASS else local_key(declaration)

    def _declared(self, declaration: Node) -> Trail:
        return Trail(Declared(self._key(declaration)))

    def find_declarations(self, key: str) -> Iterator[Node]:
        owner, _, name = key.rpartition(".")
        if not owner and name not in self.outline.definitions:
            return
        for scope in self.declarations(owner) if owner else [self.root]:
            if owner and scope.type != _CLASS:
                continue
            for node in self.binders(name, scope):
                parent = node.parent
                if parent and not binders.import_around(node):
                    yield parent if parent.type in (_CLASS, _FUNCTION) else node
            if owner:
                yield from binders.fields_set(self.occurrences(name, scope), scope)

    def kind(self, key: str) -> Kind | None:
        nodes = self.declarations(key)
        if any(node.type == _CLASS for node in nodes):
            return "class"
        if any(node.type == _FUNCTION and not _is_property(node) for node in nodes):
            return "function"
        return "constant" if nodes else super().kind(key)

    def is_only_assigned(self, key: str) -> bool:
        nodes = self.declarations(key)
        return bool(nodes) and all(node.type == "attribute" for node in nodes)

    def value(self, key: str) -> Sequence[Trail]:
        nodes = self.declarations(key)
        if any(node.type == _FUNCTION for node in nodes):
            return self.result(key)
        nodes = [node for node in nodes if binders.is_annotated(node)] or nodes
        return [trail for node in nodes for trail in self._assigned(node)]

    def result(self, key: str) -> Sequence[Trail]:
        functions = [node for node in self.declarations(key) if node.type == _FUNCTION]
        return [trail for function in functions for trail in self._returned(function)]

    def _returned(self, function: Node) -> Sequence[Trail]:
        if annotation := function.child_by_field_name("return_type"):
            return self._annotations.instances(annotation)
        return [
            trail.then(MANY) if node.type == "yield" else trail
            for node in own_nodes(function, ("return_statement", "yield"), binders.SCOPES)
            for value in operands(node)
            for trail in self.trails(value)
        ]

    def bases(self, key: str) -> Sequence[Trail]:
        nodes = self.declarations(key)
        written = [base for node in nodes for base in binders.bases(node)]
        return [trail for base in written for trail in self.trails(base)] or super().bases(key)

    def required_members(self, key: str) -> Sequence[str] | None:
        nodes = self.declarations(key)
        bases = (text_of(base) for node in nodes for base in binders.bases(node))
        if not any(base.rpartition(".")[2] == "Protocol" for base in bases):
            return None
        return [each.short_name for each in self.outline.members_of(key) if each.kind == "function"]


def _listed(trails: Sequence[Trail]) -> list[Trail]:
    return extended(trails, ELEMENT, MANY)


def _is_property(function: Node) -> bool:
    return any(map(_PROPERTY.search, binders.decorators(function)))
