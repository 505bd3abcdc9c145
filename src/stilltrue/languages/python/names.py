"""Patterns that find likely definitions without parsing."""

import re
from collections.abc import Iterator

_TOP_LEVEL = re.compile(r"\n(?:(?:async def|def|class|type) +(\w+)|(\w+) *(?:=|: *\S))")
_METHOD = re.compile(r"\n[ \t]++(?:async )?def +(\w+)")


def declared_names(text: str) -> Iterator[str]:
    yield from (f".{name}" for name in _METHOD.findall(text))
    yield from map("".join, _TOP_LEVEL.findall(text))
