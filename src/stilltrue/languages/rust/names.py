"""Patterns that find likely definitions without parsing."""

from collections.abc import Iterator

from stilltrue.languages.engine.names import guess_names

_TOP_LEVEL = (
    r"\b(?:(?:const )?fn|struct|enum|union|trait|type|mod|const|static(?: mut)?|macro_rules!) (\w+)"
    r"|\n[ \t]*+(?:unsafe )?impl\b(?:[^{;]{0,200}?\sfor|<[^{;\n]{0,200}?>)?\s++&?(?:\w++::)*+(\w+)"
)
_MEMBERS = r"\bfn (\w+)"


def declared_names(text: str) -> Iterator[str]:
    return guess_names(text, top_level=_TOP_LEVEL, members=_MEMBERS)
