"""What Go's functions take, and what its calls pass."""

from collections.abc import Iterator
from typing import cast

from tree_sitter import Node

from stilltrue.languages.fitting import Arguments, Signature
from stilltrue.languages.go.usage import GoUsage
from stilltrue.languages.parsing.calls import Calls
from stilltrue.languages.parsing.lists import entries
from stilltrue.languages.parsing.syntax import operands


class GoCalls(Calls):
    parameter_name = r"^(\w+) [^.]"
    spread = r"\.\.\.$"
    matching = "free"
    built_in = frozenset({"any", "clear", "comparable", "max", "min", "print", "println"})

    @property
    def _usage(self) -> GoUsage:
        return cast(GoUsage, self.outline.usage)

    @property
    def root(self) -> Node:
        return self._usage.root

    def overloads(self, key: str) -> Iterator[Signature | None]:
        for function in self._usage.declarations(key):
            brackets = function.child_by_field_name("parameters")
            if brackets is None or (written := entries(brackets)) is None:
                yield None
                continue
            # `a, b int` is one entry to the grammar.
            written = [f"{part} _" for entry in written for part in entry.split(" , ")]
            yield self.read_signature(written)._replace(has_receiver="." in key)

    def may_make_names(self, key: str) -> bool:
        # An import whose guessed name is never used binds another.
        guessed = self.outline.imports.keys() - {"_"}
        return not key and not guessed <= {*self.outline.whole.tokens}

    def read_arguments(self, brackets: Node) -> Arguments | None:
        if [each.type for each in operands(brackets)] == ["call_expression"]:
            return Arguments(1, is_spread=True)  # it may return several values
        return super().read_arguments(brackets)
