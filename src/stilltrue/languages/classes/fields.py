"""Which fields of its own object a piece of code reads and sets, in any language."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from tree_sitter import Node

from stilltrue.languages.outline import Definition, Outline, line_span
from stilltrue.languages.parsing.scoped_usage import ScopedUsage
from stilltrue.languages.parsing.syntax import text_of, unbracketed

INHERITED = "super"
"""Stands for all the fields that a call to the constructor of a base sets."""

_RECEIVERS = frozenset({"self", "this", "cls", "Self", "static"})
_SEPARATORS = frozenset({".", "?.", "&.", "->", "?->", "::"})
_ASSIGNMENTS = frozenset({"assignment", "assignment_expression", "assignment_statement",
                          "augmented_assignment", "augmented_assignment_expression",
                          "operator_assignment", "compound_assignment_expr", "update_expression",
                          "inc_statement", "dec_statement"})  # fmt: skip
_LOCALS = frozenset({"variable_declarator", "short_var_declaration", "let_declaration",
                     "init_declarator", "property_declaration", "var_spec"})  # fmt: skip
_INITIALISERS = frozenset({"field_initializer", "shorthand_field_initializer", "keyed_element"})
_MAKES_A_FIELD = frozenset({"private", "protected", "public", "readonly"})
"""Words that make a constructor's parameter a field too."""


class FieldAccess:
    """Reads a method, a function that makes the class's objects, or loose code in the class.

    With no `type_name`, the fields are the variables of the function's module.
    """

    def __init__(
        self,
        outline: Outline,
        type_name: str,
        nodes: Sequence[Node],
        function: Definition | None = None,
    ) -> None:
        self._outline = outline
        self._type_name = type_name
        self._nodes = nodes
        self._function = function
        self._is_outside = function is not None and not function.owner
        # Go lets each method name its receiver.
        named = (node.child_by_field_name("receiver") for node in nodes if "method" in node.type)
        own = [text_of(leaf) for leaf in leaves(filter(None, named))][1:2]
        self._receivers = _RECEIVERS | {type_name, *own}

    @classmethod
    def of(cls, function: Definition, type_name: str) -> "FieldAccess":
        return cls(function.outline, type_name, nodes_of(function), function)

    def reads(self) -> set[str]:
        """Return the names that may be fields which it reads."""
        plain = (each for each in self._assignments if "=" in map(text_of, each.children))
        overwritten = {found[-1] for each in plain if (found := [*leaves([_target(each)])])}
        return {name for leaf, name in self._fields_in(self._nodes) if leaf not in overwritten}

    def writes(self) -> dict[str, list[Node]]:
        """Return, for each field that it sets, the code that decides the value."""
        setters: dict[str, list[Node]] = defaultdict(list)
        for node in self._all_nodes:
            for name in self._fields_set_by(node):
                setters[name] += (*self._conditions(node), *_with_default(node))
        return {name: self._with_sources(nodes) for name, nodes in setters.items()}

    @cached_property
    def _all_nodes(self) -> list[Node]:
        return list(walk(self._nodes))

    @cached_property
    def _assignments(self) -> list[Node]:
        return [each for each in self._all_nodes if each.type in _ASSIGNMENTS]

    def _fields_set_by(self, node: Node) -> list[str]:
        if node.type in _ASSIGNMENTS:
            return [name for _, name in self._fields_in([_target(node)], outermost=True)]
        if node.type in _INITIALISERS and self._is_own_initialiser(node):
            return _names([node])[:1]
        if node.type == "field_declaration" and self._function is None:
            return _names(node.children_by_field_name("name"))
        if _is_parameter(node) and not _MAKES_A_FIELD.isdisjoint(_names([node])):
            return _names([_declared_name(node)])
        if self._is_constructor and _calls_a_base(node):
            return [INHERITED]
        if self._is_constructor and not self._is_outside and _is_call_statement(node):
            # It may change a field, as `self.routes.add(...)` does.
            words = [text_of(leaf) for leaf in leaves([node])]
            first = next(self._fields_in([node], outermost=True), None)
            is_changed = first and words[words.index(text_of(first[0])) + 1 :][:1] != ["("]
            return [first[1]] if first and is_changed else []
        return []

    @cached_property
    def _is_constructor(self) -> bool:
        if not self._type_name:
            return False
        names = self._outline.constructor, self._type_name
        is_named_so = self._function is not None and self._function.short_name in names
        initialisers = (each for each in self._all_nodes if each.type in _INITIALISERS)
        return is_named_so or self._is_outside or any(map(self._is_own_initialiser, initialisers))

    def _is_own_initialiser(self, node: Node) -> bool:
        """Return whether it is in a constructor's list, or in a literal of this class."""
        literal = node.parent.parent if node.parent else None
        if literal is None or literal.type == "function_definition":
            return True
        return not self._receivers.isdisjoint(_names(literal.named_children[:1]))

    def _fields_in(
        self, nodes: Iterable[Node], *, outermost: bool = False
    ) -> Iterator[tuple[Node, str]]:
        """Yield each mention of a field. With `outermost`, none inside an index or arguments."""
        before, depth = ["", "", ""], 0
        for leaf in leaves(nodes):
            word = text_of(leaf)
            if word == "$":
                continue
            if word in ("[", "(") and (depth or before[-1] not in ("", ",")):
                depth += 1
            elif word in ("]", ")") and depth:
                depth -= 1
            name = word.lstrip("@#")
            if name.isidentifier() and not (outermost and depth) and self._is_field(word, before):
                yield leaf, name
            before = [*before[1:], word]

    def _is_field(self, word: str, before: list[str]) -> bool:
        if not self._type_name:
            return before[-1] not in _SEPARATORS and word not in self._variables
        if before[-1] in _SEPARATORS:
            is_own = self._is_outside or before[-2] in self._receivers
            return is_own and before[-3] not in _SEPARATORS
        if word.startswith("@"):
            return True
        if not self._outline.has_implicit_receiver or self._is_outside or word in self._receivers:
            return False
        return word not in self._variables

    @cached_property
    def _variables(self) -> set[str]:
        usage = self._outline.usage
        assert isinstance(usage, ScopedUsage)
        bound = {text_of(leaf) for leaf in leaves(self._nodes) if usage.scope_bound(leaf)}
        return bound.difference(
            _names(it for it in self._all_nodes if it.type == "global_statement")
        )

    def _conditions(self, node: Node) -> Iterator[Node]:
        while node not in self._nodes and (parent := node.parent):
            condition = parent.child_by_field_name("condition")
            if condition and condition != node:
                yield unbracketed(condition) or condition
            node = parent

    def _with_sources(self, nodes: list[Node]) -> list[Node]:
        """Add the defaults of the parameters that some code names, and a constructor's locals.

        Another method's locals are left out, as they lead to most of its code.
        """
        found, pending = dict.fromkeys(nodes), list(nodes)
        while pending:
            for name in _names([pending.pop()]):
                new = [each for each in self._sources.get(name, ()) if each not in found]
                found.update(dict.fromkeys(new))
                pending += new
        return sorted(found, key=lambda node: node.start_byte)

    @cached_property
    def _sources(self) -> dict[str, list[Node]]:
        sources: dict[str, list[Node]] = defaultdict(list)
        for node in self._all_nodes if self._function else ():
            if _is_parameter(node):
                whole = _with_default(node)
                has_value = node.child_by_field_name("value") or "=" in map(text_of, node.children)
                for name in _names([_declared_name(node)]) if has_value or whole[1:] else ():
                    sources[name] += whole
            elif self._is_constructor and (node.type in _ASSIGNMENTS or node.type in _LOCALS):
                target = _declared_name(node) if node.type in _LOCALS else _target(node)
                if _SEPARATORS.isdisjoint(map(text_of, leaves([target]))):
                    for name in _names([target]):
                        sources[name] += (*self._conditions(node), node)
        return sources


def nodes_of(definition: Definition) -> list[Node]:
    """Return the syntax of a definition's own lines, even where its tokens come from a lexer."""
    outline, nodes = definition.outline, []
    for piece in definition.pieces:
        first, last = line_span(piece)
        if not any(a <= first and last <= b for a, b in definition.spans):
            continue
        if node := piece if isinstance(piece, Node) else outline.node_at(piece):
            nodes.append(node)
    return nodes


def walk(nodes: Iterable[Node]) -> Iterator[Node]:
    """Yield some nodes and all inside them, in the order of the code and without comments."""
    stack = list(nodes)[::-1]
    while stack:
        if not (node := stack.pop()).type.endswith("comment"):
            yield node
            stack += reversed(node.children)


def leaves(nodes: Iterable[Node]) -> Iterator[Node]:
    return (node for node in walk(nodes) if not node.child_count)


def _names(nodes: Iterable[Node]) -> list[str]:
    words = (text_of(leaf).lstrip("#") for leaf in leaves(nodes) if "string" not in leaf.type)
    return [word for word in words if word.isidentifier()]


def _target(assignment: Node) -> Node:
    return assignment.child_by_field_name("left") or (assignment.named_children or [assignment])[0]


def _declared_name(node: Node) -> Node:
    named = (node.child_by_field_name(it) for it in ("name", "pattern", "declarator", "left"))
    return next(filter(None, named), None) or (node.named_children or [node])[0]


def _is_parameter(node: Node) -> bool:
    return node.type.endswith(("parameter", "parameter_declaration"))


def _with_default(node: Node) -> list[Node]:
    """Return a node, and the default that some grammars put beside a parameter."""
    equals = node.next_sibling if _is_parameter(node) else None
    value = equals.next_sibling if equals and text_of(equals) == "=" else None
    return [node, value] if value else [node]


def _calls_a_base(node: Node) -> bool:
    is_call = any(word in node.type for word in ("call", "invocation", "constructor_initializer"))
    return is_call and _names([node])[:1] in (["super"], ["base"], ["parent"])


def _is_call_statement(node: Node) -> bool:
    inner = node.named_children[0].type if node.named_child_count else ""
    return node.type == "expression_statement" and ("call" in inner or "invocation" in inner)
