"""What is kept of a whole class or file, to tell a change that matters from one that may not."""

import re
from collections.abc import Iterable, Iterator, Sequence

from stilltrue.languages.outline import END, ENTRY, Definition, fingerprint

Line = tuple[str, ...]

IDENTIFIER = re.compile(r"[\w$]+")


def named_lines(definition: Definition, identifiers: Iterable[str]) -> dict[str, str]:
    """For each identifier, return a hash of the lines that hold it; "" if none does."""
    return {
        name: fingerprint([token for line in lines for token in (*line, END)]) if lines else ""
        for name, lines in lines_holding(definition, identifiers).items()
    }


def lines_holding(definition: Definition, identifiers: Iterable[str]) -> dict[str, list[Line]]:
    """For each identifier, return the tokens of the lines that hold it.

    The lines are logical ones, so that wrapping them changes nothing.
    """
    wanted = {name: frozenset(IDENTIFIER.findall(name)) for name in identifiers}
    held: dict[str, list[Line]] = {name: [] for name in wanted}
    for head, *entries in _statements(definition.tokens) if wanted else ():
        words = [set(IDENTIFIER.findall(" ".join(part))) for part in (head, *entries)]
        for name, parts in wanted.items():
            # A mapping's entries are lines of their own, unless it is the mapping that is named.
            for line, its_words in zip((head, *entries), words, strict=True):
                if parts <= its_words or parts <= words[0]:
                    held[name].append(tuple(line))
    return held


def _statements(tokens: Sequence[str]) -> Iterator[list[list[str]]]:
    statement: list[list[str]] = [[]]
    for token in tokens:
        if token == END:
            yield statement
            statement = [[]]
        elif token == ENTRY:
            statement.append([])
        else:
            statement[-1].append(token)
    yield statement


def member_hashes(definition: Definition) -> dict[str, str]:
    """Hash each innermost definition of a class or file, by its name within that."""
    prefix = f"{definition.name}." if definition.name else ""
    inside = [each for each in definition.outline.definitions.values() if each is not definition]
    owners = {each.owner for each in inside}
    return {
        each.name.removeprefix(prefix): each.fingerprint[:6]
        for each in inside
        if definition.holds(each.name) and each.name not in owners
    }


def excerpt(lines: Sequence[str], identifiers: Iterable[str]) -> list[str]:
    """Return the lines that hold any of the identifiers, each with the line after it."""
    names = "|".join(map(re.escape, identifiers))
    holding = re.compile(rf"(?<![\w$])(?:{names})(?![\w$])")
    rows = {row for row, line in enumerate(lines) if names and holding.search(line)}
    return [line for row, line in enumerate(lines) if row in rows or row - 1 in rows]
