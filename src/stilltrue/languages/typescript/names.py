"""Patterns that find likely definitions without parsing."""

import re
from collections.abc import Iterator

DECLARATION = (
    r"(?:(?:export|default|declare|abstract|async) +){0,4}"
    r"(?:function\*?|class|const enum|const|let|var|interface|type|enum|namespace) +\*?([\w$]+)"
)
_TOP_LEVEL = re.compile(rf"\n(?:{DECLARATION}|(?:module\.)?exports\.([\w$]+) *=)")
_METHOD = re.compile(
    r"\n(?:\t| {2}| {4})(?:(?:public|private|protected|static|override|async|get|set) +){0,4}"
    r"([\w$#]+)[(<]"
)


def declared_names(text: str) -> Iterator[str]:
    yield from (f".{name}" for name in _METHOD.findall(text))
    yield from map("".join, _TOP_LEVEL.findall(text))
