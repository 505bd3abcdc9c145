"""Patterns that find likely definitions without parsing."""

from collections.abc import Iterator

from stilltrue.languages.engine.names import CALLABLE, guess_names

_TOP_LEVEL = r"\b(?:class|interface|enum|record) (\w+)"
_MEMBERS = CALLABLE


def declared_names(text: str) -> Iterator[str]:
    return guess_names(text, top_level=_TOP_LEVEL, members=_MEMBERS)
