"""Patterns that find likely definitions without parsing."""

from collections.abc import Iterator

from stilltrue.languages.engine.names import guess_names

_TOP_LEVEL = (
    r"\b(?:class|interface|object|typealias) (\w+)"
    r"|\n(?:\w++ ){0,4}(?:fun|va[lr]) (?:<[^\n(]{0,99}?> )?(?:(\w++)[^\n(.=:]{0,99}+\.)?(\w+)"
)
_MEMBERS = r"\bfun (?:[^\n(]{0,200}[. ])?(\w++)\("


def declared_names(text: str) -> Iterator[str]:
    return guess_names(text, top_level=_TOP_LEVEL, members=_MEMBERS)
