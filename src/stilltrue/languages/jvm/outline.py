"""The names that packages and imports bring into a Java or Kotlin file."""

from tree_sitter import Node

from stilltrue.languages.engine.outline import QueryOutline
from stilltrue.languages.engine.tokens import code_in
from stilltrue.languages.outline import Binding, names_a_class
from stilltrue.languages.parsing.syntax import text_of

_PATHS = ("identifier", "scoped_identifier", "qualified_identifier")


class JvmOutline(QueryOutline):
    def read_import(self, node: Node) -> None:
        parts = code_in(node)
        written = [text_of(part).replace("`", "") for part in parts if part.type in _PATHS]
        if not written:
            return
        path = tuple(name.strip() for name in written[0].split("."))
        is_wildcard = any(text_of(part) == "*" for part in parts)
        first_type = next((i for i, name in enumerate(path) if names_a_class(name)), None)
        if node.type.startswith("package") or (is_wildcard and first_type is None):
            # A later wildcard overrides an earlier one, and the file's own package overrides all.
            self.wildcards.insert(0, ".".join(path))
            return
        split = len(path) - 1 if first_type is None else first_type
        name = written[1] if written[1:] else path[-1]
        binding = Binding(".".join(path[:split]), path[split:])
        self.imports.setdefault(name, []).append(binding)
        if is_wildcard:
            self.opened_types.append((name,))
