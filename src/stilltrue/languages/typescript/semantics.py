"""TypeScript's annotations, casts and modifiers."""

from collections.abc import Iterable

from tree_sitter import Node

from stilltrue.languages.outline import Definition
from stilltrue.languages.parsing.syntax import Item, field, operands
from stilltrue.languages.semantics import Semantics
from stilltrue.languages.typescript.tokens import TypeScriptTokens

_ERASED = ("type_annotation", "asserts_annotation", "type_predicate_annotation", "type_arguments",
           "type_parameters", "implements_clause")  # fmt: skip
_MODIFIERS = ("accessibility_modifier", "override_modifier", "readonly")
_PARAMETERS = ("required_parameter", "optional_parameter")
_DECLARATIONS = (*_PARAMETERS, "public_field_definition", "variable_declarator")
_CASTS = ("as_expression", "satisfies_expression", "non_null_expression", "type_assertion")
_SIGNATURES = ("function_signature", "method_signature")


class TypeScriptSemantics(Semantics):
    def behaviour(self, definition: Definition) -> list[str]:
        tokens = _UntypedTypeScriptTokens().of(definition.pieces)
        return tokens or definition.tokens  # a declaration without a body is nothing but types

    def own_part(self, constant: Definition) -> list[str]:
        return _TypeScriptConstantTokens(constant.short_name).of(constant.pieces)

    def visibility_variants(self, name: str) -> Iterable[str]:
        bare = name.lstrip("#_")
        return f"#{bare}", f"_{bare}", bare


class _TypeScriptConstantTokens(TypeScriptTokens):
    """Tokens without the `b = 2` of `const a = 1, b = 2`."""

    def __init__(self, name: str) -> None:
        self._name = name

    def _lexical_declaration(self, node: Node) -> list[Item]:
        own = [each for each in operands(node) if field(each, "name") == self._name]
        return [node.children[0], *own] if own else self.parts(node)

    _variable_declaration = _lexical_declaration


class _UntypedTypeScriptTokens(TypeScriptTokens):
    """The tokens of the JavaScript that a compiler would emit, without `export`."""

    def statement(self, node: Node) -> list[Item]:
        declared = node.child_by_field_name("declaration") or node
        return [] if declared.type in _SIGNATURES else super().statement(node)

    def is_filler(self, parent: Node, nodes: list[Node], index: int) -> bool:
        kind = nodes[index].type
        if kind in _MODIFIERS or kind in _ERASED:
            return True
        if kind in ("?", "!"):
            return parent.type in _DECLARATIONS
        if kind == "export":
            return nodes[index + 1] == parent.child_by_field_name("declaration")
        return super().is_filler(parent, nodes, index)

    def _required_parameter(self, node: Node) -> list[Item]:
        declares_field = any(child.type in _MODIFIERS for child in node.children)
        return ["this.", *self.parts(node)] if declares_field else self.parts(node)

    _optional_parameter = _required_parameter

    def _arrow_function(self, node: Node) -> list[Item]:
        items = super()._arrow_function(node)
        return [item for item in items if isinstance(item, str) or item.type not in _ERASED]

    def _interface_declaration(self, node: Node) -> list[Item]:
        """Keep all of a named type, since a finding about it is about nothing else."""
        return [*TypeScriptTokens().of([node])]

    _type_alias_declaration = _interface_declaration

    def _as_expression(self, node: Node) -> list[Item]:
        return [_operand(node)]

    _satisfies_expression = _non_null_expression = _type_assertion = _as_expression

    def _parenthesized_expression(self, node: Node) -> list[Item]:
        inner = node
        while inner.type in _CASTS or (inner.type == node.type and operands(inner)):
            inner = _operand(inner)
        outer = node
        while outer.parent and outer.parent.type in _CASTS:
            outer = outer.parent
        if inner is node or not outer.parent:
            return self.parts(node)
        return ["(", inner, ")"] if self.needs_brackets(inner, outer, outer.parent) else [inner]


def _operand(node: Node) -> Node:
    return operands(node)[-1 if node.type == "type_assertion" else 0]
