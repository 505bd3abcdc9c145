"""The signatures of a file in any language whose outline a query reads."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

from tree_sitter import Node

from stilltrue.languages.engine.outline import QueryOutline
from stilltrue.languages.fitting import Signature
from stilltrue.languages.parsing.calls import NEVER, Calls
from stilltrue.languages.parsing.lists import entries, list_after, words


class QueryCalls(Calls):
    """The patterns below are searched for in a whole function, as `lists.words` spells it."""

    outline: QueryOutline
    parameter_lists: ClassVar[tuple[str, ...]] = ("formal_parameters", "parameter_list")
    asynchronous: ClassVar[str] = NEVER
    override: ClassVar[str] = r"\boverride\b"
    abstract: ClassVar[str] = NEVER
    """A method without a body, which every class that is not abstract must write."""
    extension: ClassVar[str] = NEVER

    @property
    def root(self) -> Node:
        return self.outline.root

    @cached_property
    def _name_starts(self) -> dict[str, list[int]]:
        starts: dict[str, list[int]] = {}
        for start, name in self.outline.name_starts.items():
            starts.setdefault(name, []).append(start)
        return starts

    def overloads(self, key: str) -> Iterator[Signature | None]:
        for start in self._name_starts.get(key, ()):
            name = self.name_at(start)
            yield self.signature_after(name) if name else None

    def signature_after(self, name: Node) -> Signature | None:
        """Return the signature of the function whose name starts with this token."""
        brackets = self.parameters_after(name)
        if not brackets or not brackets.parent or (written := entries(brackets)) is None:
            return None
        function = words([brackets.parent])
        return self.read_signature(written)._replace(
            is_async=bool(re.search(self.asynchronous, function)),
            is_override=bool(re.search(self.override, function)),
            is_abstract=bool(re.search(self.abstract, function)),
            is_extension=bool(re.search(self.extension, function)),
        )

    def parameters_after(self, name: Node) -> Node | None:
        return list_after(name, self.parameter_lists)
