"""What PHP's functions take, and what its calls pass."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from stilltrue.languages.engine.calls import QueryCalls
from stilltrue.languages.fitting import Arguments, Signature

_TAKES_CODE = re.compile(r"\bclass\s+\w+\s+extends\b|(?:^|[{;}])\s*use\s+[\w\\]", re.I | re.M)


class PhpCalls(QueryCalls):
    parameter_name = r"\$ (\w+)"
    argument_name = r"^(\w+) : "
    spread = r"^\.\.\."
    has_open_objects = True
    matching = "every call"
    makes_names = r"function +__(?:call|callStatic|get)\b|@(?:method|mixin)\b|\bclass_alias\("

    def only_implements(self, key: str) -> bool:
        definition = self.outline.find(key) or self.outline.whole
        return not _TAKES_CODE.search("\n".join(definition.lines))

    def read_signature(self, written: Sequence[str]) -> Signature:
        signature = super().read_signature(written)
        return signature._replace(more_by_name=signature.more_by_position)

    def read_arguments(self, brackets: Node) -> Arguments | None:
        arguments = super().read_arguments(brackets)
        return arguments._replace(may_exceed=True) if arguments is not None else None
