"""Patterns that find likely definitions without parsing."""

from collections.abc import Iterator

from stilltrue.languages.engine.names import guess_names

_TOP_LEVEL = (
    r"\b(?:class|interface|trait|enum) (\w+)"
    r"|\n(?: {4}|\t)?(?:function &?|const )(\w+)|\bdefine\(\s*+[\"'](\w+)"
)
_MEMBERS = r"\bfunction &?(\w+)"


def declared_names(text: str) -> Iterator[str]:
    return guess_names(text, top_level=_TOP_LEVEL, members=_MEMBERS)
