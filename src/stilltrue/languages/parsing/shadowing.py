"""Names that a function binds in only a part of itself, such as a lambda or the rest of a block."""

from collections import defaultdict
from collections.abc import Iterable

from tree_sitter import Node

from stilltrue.languages.parsing.syntax import text_of


class Shadows:
    def __init__(self) -> None:
        self._reaches: dict[str, list[range]] = defaultdict(list)

    def bind(self, names: Iterable[str], *places: Node | range) -> None:
        """Inside `places`, these names stand for the function's own variables."""
        reaches = [p if isinstance(p, range) else range(p.start_byte, p.end_byte) for p in places]
        for name in names:
            self._reaches[name] += reaches

    def escaping(self, references: Iterable[Node]) -> set[str]:
        """The bound names that, at one of `references`, still stand for something outside."""
        return {
            name
            for node in references
            if (name := text_of(node)) in self._reaches
            and not any(node.start_byte in reach for reach in self._reaches[name])
        }
