"""Reads the literals of a configuration script as values, without running it.

An expression stands for every literal in it, so both arms of a condition count. Constants are
filled in, and the pieces of a path are joined, with `__dirname` and the like as `.`.
"""

import re
from collections.abc import Iterable
from typing import Any

from tree_sitter import Node

from stilltrue.languages.parsing.syntax import field, operands, text_of
from stilltrue.languages.typescript.globs import Regex

_ESCAPE = re.compile(r"\\(.)")
_EXPORTS = re.compile(r"^(?:module\.)?exports\b\.?")
_NAME = re.compile(r"[\w$.]+")
_OWN_FOLDER = ("__dirname", "import.meta.dirname", "process.cwd()")
_WITHOUT_VALUES = frozenset(
    {"import_statement", "type_annotation", "type_arguments", "type_alias_declaration"}
    | {"interface_declaration", "formal_parameters"}
)
_MAX_DEPTH = 100
_MAX_TEXT = 1000


def script_values(program: Node) -> list[Any]:
    """Return the values of a script's statements. `a.b = c` gives `{"a": {"b": c}}`."""
    return _ValueReader().values(operands(program))


class _ValueReader:
    """Gives the value of a node with the method that is named after the node's type."""

    def __init__(self) -> None:
        self._constants: dict[str, Any] = dict.fromkeys(_OWN_FOLDER, ".")
        self._depth = 0

    def values(self, nodes: Iterable[Node | None]) -> list[Any]:
        return [value for value in map(self._value, nodes) if value is not None]

    def _value(self, node: Node | None) -> Any:
        if node is None or node.type in _WITHOUT_VALUES or self._depth > _MAX_DEPTH:
            return None
        self._depth += 1
        value = getattr(self, f"_{node.type}", self._all_inside)(node)
        self._depth -= 1
        return value

    def _part(self, node: Node, name: str) -> Any:
        return self._value(node.child_by_field_name(name))

    def _all_inside(self, node: Node) -> Any:
        return _one_or_all(self.values(operands(node)))

    def _true(self, node: Node) -> bool:
        return True

    def _regex(self, node: Node) -> Regex:
        return Regex(field(node, "pattern"))

    def _string(self, node: Node) -> str:
        return _unescaped(text_of(node)[1:-1])

    def _template_string(self, node: Node) -> str:
        text = ""
        for part in operands(node):
            if part.type != "template_substitution":
                text += _unescaped(text_of(part))
            elif isinstance(value := self._constants.get(text_of(part)[2:-1].strip()), str):
                text += value
            else:  # at the start of a path, it is most often the project's folder
                text += "*" if text else "."
        return text[:_MAX_TEXT]

    def _binary_expression(self, node: Node) -> Any:
        sides = self.values(operands(node))
        if field(node, "operator") == "+" and [*map(type, sides)] == [str, str]:
            return "".join(sides)[:_MAX_TEXT]
        return _one_or_all(sides)

    def _array(self, node: Node) -> list[Any]:
        return self.values(operands(node))

    def _object(self, node: Node) -> dict[str, Any]:
        """Make one dict of the entries. Those without a key are listed under ""."""
        merged: dict[str, list[Any]] = {}
        for entry in self.values(operands(node)):
            for key, value in entry.items() if isinstance(entry, dict) else [("", entry)]:
                merged.setdefault(key, []).append(value)
        return {key: _one_or_all(values) for key, values in merged.items()}

    _statement_block = _object

    def _pair(self, node: Node) -> dict[str, Any]:
        return {self._key(node.child_by_field_name("key")): self._part(node, "value")}

    def _key(self, node: Node | None) -> str:
        key = text_of(node) if node and node.type == "property_identifier" else self._value(node)
        return key if isinstance(key, str) else ""

    def _shorthand_property_identifier(self, node: Node) -> dict[str, Any]:
        return {text_of(node): self._identifier(node)}

    def _identifier(self, node: Node) -> Any:
        return self._constants.get(text_of(node))

    def _member_expression(self, node: Node) -> Any:
        if _NAME.fullmatch(text_of(node)):
            return self._identifier(node)
        return self._part(node, "object")  # as in `new URL("./src", import.meta.url).pathname`

    def _variable_declarator(self, node: Node) -> Any:
        return self._assign(field(node, "name"), self._part(node, "value"))

    def _assignment_expression(self, node: Node) -> Any:
        target, value = node.child_by_field_name("left"), self._part(node, "right")
        if target and target.type == "subscript_expression":
            value = {self._key(target.child_by_field_name("index")): value}
            target = target.child_by_field_name("object")
        return self._assign(text_of(target), value)

    def _assign(self, name: str, value: Any) -> Any:
        if not _NAME.fullmatch(name):  # a pattern, as in `const {a, b} = c`
            return value
        if name not in _OWN_FOLDER:  # an ES module has to define its own `__dirname`
            self._constants[name] = value
        for key in reversed(_EXPORTS.sub("", name).split(".")):
            value = {key: value}
        return value

    def _call_expression(self, node: Node) -> Any:
        if text_of(node) in _OWN_FOLDER:
            return "."
        function, given = node.named_children[0], node.child_by_field_name("arguments")
        is_named = _NAME.fullmatch(text_of(function))
        before = None if is_named else self._value(function)  # such as the earlier calls of a chain
        result = _result(text_of(function), self.values(operands(given) if given else ()))
        return _one_or_all([each for each in (before, result) if each is not None])

    _new_expression = _call_expression


def _result(function: str, arguments: list[Any]) -> Any:
    """Guess what a call gives. Most hand back what they are given, as `defineConfig` does."""
    if arguments and all(type(argument) is str for argument in arguments):
        if function.rpartition(".")[2] in ("join", "resolve"):
            return "/".join(arguments)[:_MAX_TEXT]
        if function == "RegExp":
            return Regex(arguments[0])
        if function.endswith(".set") and ".alias" in f".{function}" and len(arguments) == 2:
            return {"alias": {arguments[0]: arguments[1]}}
    return _one_or_all(arguments)


def _one_or_all(values: list[Any]) -> Any:
    return values[0] if len(values) == 1 else values or None


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(r"\1", text[:_MAX_TEXT])
