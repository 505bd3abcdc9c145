"""Python's annotations and rare strings."""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from stilltrue.languages.outline import Definition, Outline
from stilltrue.languages.parsing.syntax import (
    Item,
    descendants,
    field,
    operands,
    text_of,
    unbracketed,
)
from stilltrue.languages.python.tokens import PythonTokens
from stilltrue.languages.semantics import Semantics

_TYPING = ("typing", "typing_extensions")
_ACTIVE_TYPE = re.compile(r"\b(?:Annotated|ClassVar|InitVar|KW_ONLY)\b")
_NAMED_ESCAPE = re.compile(r"\\\\|\\N\{[^}]*\}")


class PythonSemantics(Semantics):
    construction_hooks = ("__new__", "__post_init__", "__attrs_post_init__", "model_post_init")

    def behaviour(self, definition: Definition) -> list[str]:
        return _UntypedPythonTokens(definition.outline).of(definition.pieces)

    def own_part(self, constant: Definition) -> list[str]:
        return _PythonConstantTokens(constant.short_name).of(constant.pieces)

    def visibility_variants(self, name: str) -> Iterable[str]:
        bare = name.lstrip("_")
        return () if name.endswith("__") else (bare, f"_{bare}", f"__{bare}")

    def details(self, definition: Definition) -> list[str]:
        if not any("\\" in token for token in definition.tokens):
            return []
        return [escape for node in descendants(definition.pieces) for escape in _escapes(node)]


def _escapes(node: Node) -> Iterator[str]:
    """Yield the escapes that tokens leave as written, and so confuse with a raw string's text."""
    if node.type != "string" or "r" in text_of(node.children[0]).lower():
        return
    if node.parent and node.parent.type == "expression_statement":  # a docstring
        return
    yield from (each for each in _NAMED_ESCAPE.findall(text_of(node)) if each != "\\\\")
    for part in node.named_children:
        yield from re.findall(r"\\.", field(part, "format_specifier"))


class _PythonConstantTokens(PythonTokens):
    """Tokens without the assignments to other names that share its `if` or `try`."""

    def __init__(self, name: str) -> None:
        self._name = name

    def statement(self, node: Node) -> list[Item]:
        is_assignment = any(each.type == "assignment" for each in node.named_children)
        if is_assignment and self._name not in map(text_of, descendants([node])):
            return []
        return super().statement(node)


class _UntypedPythonTokens(PythonTokens):
    """Tokens without annotations, overloads and `typing.cast`."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline

    def statement(self, node: Node) -> list[Item]:
        is_overload = any(each.rpartition(".")[2] == "overload" for each in _decorators(node))
        return [] if is_overload or _only_declares_a_local(node) else super().statement(node)

    def parts(self, node: Node) -> list[Item]:
        items = super().parts(node)
        for name in ("type", "return_type"):
            annotation = node.child_by_field_name(name)
            if annotation and annotation in items and not _is_active(annotation):
                position = items.index(annotation)
                del items[position - 1 : position + 1]  # with its `:` or `->`
        variables = node.child_by_field_name("type_parameters")
        return [item for item in items if item != variables] if variables else items

    def _decorated_definition(self, node: Node) -> list[Item]:
        if any(each.endswith(".register") for each in _decorators(node)):  # it dispatches by type
            return [*PythonTokens().of([node])]
        return self.parts(node)

    def _call(self, node: Node) -> list[Item]:
        arguments = node.child_by_field_name("arguments")
        values = operands(arguments) if arguments else []
        if len(values) != 2 or not node.parent or not self._is_cast(field(node, "function")):
            return self.parts(node)
        value = unbracketed(values[1]) or values[1]
        return ["(", value, ")"] if self.needs_brackets(value, node, node.parent) else [value]

    def _is_cast(self, callee: str) -> bool:
        head = callee.partition(".")[0]
        if callee.rpartition(".")[2] != "cast" or head in self._outline.definitions:
            return False
        if bindings := self._outline.imports.get(head):
            return all(binding.module in _TYPING for binding in bindings)
        return head in ("cast", "t", *_TYPING)  # its import went with its last use


def _decorators(node: Node) -> list[str]:
    if node.type != "decorated_definition":
        return []
    return [text_of(operands(each)[0]) for each in operands(node) if each.type == "decorator"]


def _is_active(annotation: Node) -> bool:
    """Return whether an annotation does more than name a type, as `Annotated[int, Gt(0)]` does."""
    has_call = any(node.type == "call" for node in descendants([annotation]))
    return has_call or bool(_ACTIVE_TYPE.search(text_of(annotation)))


def _only_declares_a_local(statement: Node) -> bool:
    """Return whether this is `x: int` in a function. In a class, it declares a field."""
    inner = operands(statement) if statement.type == "expression_statement" else []
    if not inner or inner[0].type != "assignment" or inner[0].child_by_field_name("right"):
        return False
    scope = statement.parent
    while scope and scope.type not in ("function_definition", "class_definition"):
        scope = scope.parent
    return scope is not None and scope.type == "function_definition"
