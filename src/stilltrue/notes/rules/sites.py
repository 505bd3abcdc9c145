"""Where one file's text defines a name."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from stilltrue import deadline
from stilltrue.languages.outline import Definition, Outline
from stilltrue.languages.reading import outline_of


class CodeLocation(NamedTuple):
    """A definition, or a field of one, and the file that has it."""

    path: str
    definition: Definition
    field: str = ""

    @property
    def name(self) -> str:
        """Its dotted name."""
        return f"{self.definition.name}.{self.field}" if self.field else self.definition.name


@lru_cache(maxsize=64)
def parsed(path: str, text: str) -> Outline:
    """Return a file's outline, parsing each version once."""
    deadline.check()
    return outline_of(path, text)


def sites_in(path: str, text: str, name: str) -> list[CodeLocation]:
    """Return a file's definitions and fields whose dotted name is `name`, or ends in it."""
    owner, _, last_part = name.rpartition(".")
    if last_part not in text:
        return []
    definitions = parsed(path, text).definitions
    named = [each for symbol, each in definitions.items() if _ends_in(symbol, name)]
    if named:
        return [CodeLocation(path, definition) for definition in named]
    # Outlines leave out most fields and enum members, so they are told by how their line starts.
    field = re.compile(rf"\s+(?:\w+ ){{0,3}}{re.escape(last_part)}(?:\??:(?!:)|,?$|[ \t]+[\w*\[=])")
    return [
        CodeLocation(path, definition, last_part)
        for symbol, definition in definitions.items()
        if definition.kind == "class"
        and (not owner or _ends_in(symbol, owner))
        and any(map(field.match, own_lines(definition)))
    ]


def own_lines(definition: Definition) -> list[str]:
    """Return the lines of a class that are in none of its members, without comments."""
    inside = {number for member in definition.members for number in _line_numbers(member)}
    every = definition.outline.lines
    lines = (every[n - 1] for n in _line_numbers(definition) if n not in inside and n <= len(every))
    return [line for line in lines if not is_comment(line)]


def is_comment(line: str) -> bool:
    """Guess from its start whether a line of any language is a comment."""
    return line.lstrip().startswith(("//", "/*", "* ", "# "))


def parameters_of(definition: Definition) -> list[str]:
    """Return the tokens between the brackets that follow a function's name."""
    tokens = definition.tokens
    if definition.kind != "function" or definition.short_name not in tokens:
        return []
    found, depth = [], 0
    for token in tokens[tokens.index(definition.short_name) :]:
        depth += (token == "(") - (token == ")")
        if depth > 0:
            found.append(token)
        elif found:
            break
    return found


def _line_numbers(definition: Definition) -> Iterator[int]:
    for first, last in definition.spans:
        yield from range(first, last + 1)


def _ends_in(symbol: str, name: str) -> bool:
    return f".{symbol}".endswith(f".{name}")
