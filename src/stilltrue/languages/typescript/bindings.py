"""The names that TypeScript's patterns, imports and `require` calls bind."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from stilltrue.languages.outline import Binding, Chain, Imports
from stilltrue.languages.parsing.syntax import descendants, field, operands, text_of

_PATTERN_PARTS = {"pair_pattern": "value", "assignment_pattern": "left",
                  "object_assignment_pattern": "left"}  # fmt: skip
DOTTED = re.compile(r"(?::[\s(|]*)?([\w$]+(?:\.[\w$]+)*)")
REQUIRE = re.compile(r"""(?:require|await\s+import)\(\s*["']([^"']+)["']\s*\)((?:\.[\w$]+)*)""")


def dotted(text: str) -> list[Chain]:
    return [tuple(match[1].split("."))] if (match := DOTTED.match(text)) else []


def bound_names(pattern: Node) -> Iterator[str]:
    """Yield the names that a parameter or a destructuring pattern binds."""
    pending = [pattern]
    while pending:
        node = pending.pop()
        if node.type in ("identifier", "shorthand_property_identifier_pattern"):
            yield text_of(node)
        elif node.type in _PATTERN_PARTS:
            pending += node.children_by_field_name(_PATTERN_PARTS[node.type])
        elif node.type.endswith("_pattern"):
            pending += reversed(operands(node))


def read_import(statement: Node, imports: Imports) -> None:
    module = field(statement, "source")[1:-1]
    for node in descendants([statement]):
        if node.type == "import_specifier":
            name = field(node, "name")
            imports[field(node, "alias") or name] = [Binding(module, (name,))]
        elif node.type in ("import_clause", "namespace_import", "import_require_clause"):
            source = module or field(node, "source")[1:-1]
            for local in (part for part in operands(node) if part.type == "identifier"):
                imports[text_of(local)] = _module_or_default(source, node.type == "import_clause")


def read_require(declarator: Node, imports: Imports) -> bool:
    """Whether this is `x = require("m")` or `{x} = require("m")`, whose names are then added."""
    target = declarator.child_by_field_name("name")
    if not target or not (required := REQUIRE.fullmatch(field(declarator, "value"))):
        return False
    module, path = required[1], tuple(required[2].split(".")[1:])
    if target.type == "identifier":
        imports[text_of(target)] = [Binding(module, path)] if path else _module_or_default(module)
    for part in operands(target):
        for local in bound_names(part):
            imports[local] = [Binding(module, (*path, field(part, "key") or local))]
    return True


def _module_or_default(module: str, default_first: bool = False) -> list[Binding]:
    """Bind a name to a module and to its default export, since CommonJS blurs the two."""
    both = [Binding(module), Binding(module, ("default",))]
    return both[::-1] if default_first else both
