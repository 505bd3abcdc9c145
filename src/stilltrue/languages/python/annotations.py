"""What a Python annotation says of a value."""

from collections.abc import Callable, Sequence

from tree_sitter import Node

from stilltrue.languages.parsing.syntax import operands, text_of
from stilltrue.languages.usage import FOREIGN, INSTANCE, MANY, UNKNOWN, Trail, extended

# These say nothing of a class, or only which methods it has.
_VAGUE = {"Any", "object", "Callable", "IO", "TextIO", "BinaryIO", "AnyStr", "TypeAlias", "Final",
          "ClassVar", "ModuleType"}  # fmt: skip
_UNIONS = {"Optional", "Union"}
_WRAPPERS = {"Annotated", "ClassVar", "Final", "InitVar", "Required", "NotRequired", "ReadOnly",
             "Awaitable", "ContextManager", "AbstractContextManager", "type", "Type"}  # fmt: skip
_SEQUENCES = {"list", "List", "set", "Set", "frozenset", "FrozenSet", "Sequence", "MutableSequence",
              "Iterable", "Iterator", "Collection", "Generator", "AsyncIterable", "AsyncIterator",
              "AsyncGenerator", "deque", "Deque"}  # fmt: skip
_MAPPINGS = {"dict", "Dict", "Mapping", "MutableMapping", "defaultdict", "DefaultDict",
             "OrderedDict"}  # fmt: skip


class Annotations:
    """Reads annotations, given how to read a dotted name and the code inside a string."""

    def __init__(
        self, named: Callable[[Node], Sequence[Trail]], quoted: Callable[[Node], Node | None]
    ) -> None:
        self._named = named
        self._quoted = quoted

    def instances(self, node: Node | None) -> Sequence[Trail]:
        """Return what a value with this annotation may be."""
        if node is None:
            return [UNKNOWN]
        parts = operands(node)
        match node.type:
            case "none":
                return []
            case "string":
                return self.instances(self._quoted(node))
            case "type" | "parenthesized_expression" | "union_type" | "binary_operator" | "tuple":
                return self._any_of(parts)
            case "generic_type":
                return self._generic(parts[0], operands(parts[-1]))
            case "subscript":
                return self._generic(parts[0], parts[1:])
            case "identifier" | "attribute" if _last_name(node) not in _VAGUE:
                return extended(self._named(node), INSTANCE)
        return [UNKNOWN]

    def _any_of(self, nodes: Sequence[Node]) -> list[Trail]:
        return [trail for node in nodes for trail in self.instances(node)]

    def _generic(self, generic: Node, arguments: list[Node]) -> Sequence[Trail]:
        name = _last_name(generic)
        if name in _UNIONS:
            return self._any_of(arguments)
        if name in _WRAPPERS:
            return self._any_of(arguments[:1])
        if name == "Coroutine":
            return self._any_of(arguments[-1:])
        if name in _SEQUENCES or (name.lower() == "tuple" and "..." in map(text_of, arguments)):
            return extended(self._any_of(arguments[:1]), MANY)
        if name in _MAPPINGS:
            return extended(self._any_of(arguments[-1:]), MANY)
        return [FOREIGN] if name == "Literal" else self.instances(generic)


def _last_name(node: Node) -> str:
    return text_of(node).rpartition(".")[2]
