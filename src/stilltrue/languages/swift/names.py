"""Patterns that find likely definitions without parsing."""

from collections.abc import Iterator

from stilltrue.languages.engine.names import guess_names

_TOP_LEVEL = (
    r"\b(?:class|struct|enum|protocol|actor|extension|typealias) (?!func |var )(\w+)"
    r"|\n(?:@?\w++ ){0,4}(?:func|macro|let|var) `?(\w+)"
)
_MEMBERS = r"\bfunc `?(\w+)|\bvar `?(\w++)`?: [^\n={]{1,200}+\{"


def declared_names(text: str) -> Iterator[str]:
    return guess_names(text, top_level=_TOP_LEVEL, members=_MEMBERS)
