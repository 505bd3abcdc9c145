"""The names that Python's assignments, parameters and imports bind."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from stilltrue.languages.outline import Binding, Chain, Imports
from stilltrue.languages.parsing.syntax import field, operands, text_of

_DOTTED = re.compile(r"""[\s("']*+([^\W\d]\w*+(?:[\s\\]*+\.\s*+\w++)*+)""")
_PATTERNS = ("pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "tuple", "list",
             "dictionary_splat_pattern", "as_pattern_target", "parameters", "lambda_parameters",
             "parenthesized_expression")  # fmt: skip
PARAMETERS = ("typed_parameter", "default_parameter", "typed_default_parameter")


def dotted(text: str) -> list[Chain]:
    """The dotted name that `text` starts with, if it does."""
    return [tuple(re.findall(r"\w+", match[1]))] if (match := _DOTTED.match(text)) else []


def bound_names(target: Node) -> Iterator[str]:
    """The names that an assignment's target or a list of parameters binds."""
    pending = [target]
    while pending:
        node = pending.pop()
        if node.type == "identifier":
            yield text_of(node)
        elif node.type in PARAMETERS:
            pending.append(operands(node)[0])
        elif node.type in _PATTERNS:
            pending += reversed(operands(node))


def read_import(node: Node, imports: Imports) -> list[str]:
    """Add the names that a statement binds, and return the module of a `*`."""
    module = _squeezed(node.child_by_field_name("module_name"))
    for imported in node.children_by_field_name("name"):
        alias = field(imported, "alias")
        name = _squeezed(imported.child_by_field_name("name") if alias else imported)
        top = name.partition(".")[0]
        binding = Binding(module, (name,)) if module else Binding(name if alias else top)
        if binding not in (bindings := imports.setdefault(alias or top, [])):
            bindings.append(binding)
    return [module] if operands(node)[-1].type == "wildcard_import" else []


def _squeezed(dotted_name: Node | None) -> str:
    return re.sub(r"[\s\\]", "", text_of(dotted_name))
