"""What a TypeScript type says of a value."""

from collections.abc import Callable, Sequence

from tree_sitter import Node

from stilltrue.languages.parsing.syntax import operands, text_of
from stilltrue.languages.usage import CALL, FOREIGN, INSTANCE, MANY, UNKNOWN, Trail, extended

_WRAPPERS = {"Promise", "PromiseLike", "Awaited", "Readonly", "Partial", "Required", "NonNullable",
             "Pick", "Omit", "InstanceType", "Mocked"}  # fmt: skip
_CONTAINERS = {"Array", "ReadonlyArray", "Set", "ReadonlySet", "Map", "ReadonlyMap", "WeakMap",
               "Record"}  # fmt: skip
_ITERABLES = {"Iterable", "IterableIterator", "AsyncIterable", "Generator", "AsyncGenerator"}


def instances(node: Node | None, named: Callable[[Node], Sequence[Trail]]) -> Sequence[Trail]:
    """Return what a value of a type may be. `named` reads a name, or a type that has members."""
    if node is None:
        return [UNKNOWN]
    parts = operands(node)
    match node.type:
        case ("type_annotation" | "parenthesized_type" | "readonly_type" | "union_type"
              | "intersection_type" | "constraint"):  # fmt: skip
            return [trail for part in parts for trail in instances(part, named)]
        case "array_type":
            return extended(instances(parts[0], named), MANY)
        case "generic_type":
            return _generic(parts[0], operands(parts[-1]), named)
        case "type_query" if parts:
            return named(parts[0])
        case "function_type":
            return named(node)
        case "type_identifier" | "nested_type_identifier" | "object_type" | "this_type":
            return extended(named(node), INSTANCE)
        case "literal_type" | "predefined_type":
            if text_of(node) in ("null", "undefined", "void", "never"):
                return []
            return [UNKNOWN if text_of(node) in ("any", "unknown", "object") else FOREIGN]
    return [UNKNOWN]


def _generic(
    generic: Node, arguments: list[Node], named: Callable[[Node], Sequence[Trail]]
) -> Sequence[Trail]:
    name = text_of(generic).rpartition(".")[2]
    if not arguments:
        return instances(generic, named)
    if name in _WRAPPERS:
        return extended(instances(arguments[0], named), INSTANCE)
    if name == "ReturnType":
        return extended(instances(arguments[0], named), CALL)
    if name in _CONTAINERS or name in _ITERABLES:
        return extended(instances(arguments[0 if name in _ITERABLES else -1], named), MANY)
    return instances(generic, named)
