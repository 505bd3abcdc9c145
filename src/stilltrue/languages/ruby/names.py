"""Patterns that find likely definitions without parsing."""

from collections.abc import Iterator

from stilltrue.languages.engine.names import guess_names

_TOP_LEVEL = (
    r"\n[ \t]*+(?:class|module) (?:\w++::)*+(\w+)"
    r"|\ndef (\w++[?!=]?)|\n[ \t]*+([A-Z]\w*+) *+=(?!=)"
)
_MEMBERS = r"\bdef (?:self\.)?(\w++[?!=]?)"


def declared_names(text: str) -> Iterator[str]:
    return guess_names(text, top_level=_TOP_LEVEL, members=_MEMBERS)
