"""From names to lines and back: the definitions that a question names, and those around lines."""

import re
from typing import TypedDict

from stilltrue.checkout.paths import listed
from stilltrue.errors import InvalidInputError
from stilltrue.history.changes import is_product_code
from stilltrue.languages.outline import Definition
from stilltrue.prose import is_filler, looks_like_code
from stilltrue.symbols.index import SymbolIndex
from stilltrue.symbols.matching import definitions_given, definitions_named, near_names
from stilltrue.symbols.spelling import Spelling

_MOST_NAMES = 6
_MOST_FILES = 4
"""A name that more files define does not say which definition is meant."""
_MOST_PLACES = 3
_ANY_NAME = re.compile(r"[^\s,(`]*[^\s,(`.?]")


class CommitPlace(TypedDict):
    """Where some of a commit's lines are now."""

    path: str
    symbol: str
    """The innermost definition around them, or ""."""
    line: int | None
    """The first of them, or None where the commit only deleted lines."""


def named_in(index: SymbolIndex, question: str) -> list[tuple[str, Definition]]:
    """Return the definitions, with their files, that a question names as code."""
    if not any(map(_is_written_as_code, _ANY_NAME.finditer(question))):
        return []  # without listing the project's files
    spelling = Spelling(index.languages)
    names = [
        spelling.without_marks(spelling.dotted(match[0]))
        for match in re.finditer(spelling.pattern, question)
        if _is_written_as_code(match)
    ]
    found = []
    for name in list(dict.fromkeys(names))[:_MOST_NAMES]:
        paths = [*filter(is_product_code, _files_declaring(index, name))]
        for path in paths if len(paths) <= _MOST_FILES else ():
            if outline := index.outline(path):
                meant = definitions_named(outline, path, name)
                found += [
                    (path, outline.definitions[each])
                    for each in meant
                    if each in outline.definitions
                ]
    return found


def given(index: SymbolIndex, path: str, symbol: str) -> list[Definition]:
    """Return the definitions in a file that a caller means by a name."""
    outline = index.outline(path)
    names = (
        definitions_given(outline, path, symbol, Spelling.around(index, path)) if outline else []
    )
    if not outline or not names:
        hint = near_names(symbol, outline) if outline else ""
        raise InvalidInputError(f"{path} does not define {symbol}. {hint}".strip())
    return [outline.definitions[name] for name in names]


def file_defining(index: SymbolIndex, symbol: str) -> str:
    """Return the one file that defines a name. The product's code comes before its tests."""
    spelling = Spelling(index.languages)
    paths = [
        path
        for path in _files_declaring(index, spelling.without_marks(spelling.dotted(symbol)))
        if (outline := index.outline(path)) and definitions_given(outline, path, symbol, spelling)
    ]
    paths = [*filter(is_product_code, paths)] or paths
    if len(paths) == 1:
        return paths[0]
    problem = f"is defined in {listed(paths)}" if paths else "was not found"
    raise InvalidInputError(f"{symbol} {problem}. Give its file too.")


def around(index: SymbolIndex, path: str, line: int) -> Definition | None:
    """Return the innermost definition that holds a line."""
    outline = index.outline(path)
    holding = (
        each
        for each in (outline.definitions.values() if outline else ())
        if any(first <= line <= last for first, last in each.spans)
    )
    return min(holding, key=lambda each: each.extent[1] - each.extent[0], default=None)


def places(index: SymbolIndex, lines: dict[str, list[int]]) -> list[CommitPlace]:
    """Return one place for each of the first few definitions that hold some lines."""
    found: dict[tuple[str, str], CommitPlace] = {}
    for path, numbers in lines.items():
        if not numbers:
            found[path, ""] = CommitPlace(path=path, symbol="", line=None)
        for line in numbers:
            symbol = definition.name if (definition := around(index, path, line)) else ""
            if (path, symbol) not in found and len(found) >= _MOST_PLACES:
                break
            place = found.setdefault(
                (path, symbol), CommitPlace(path=path, symbol=symbol, line=line)
            )
            place["line"] = min(place["line"] or line, line)
        if len(found) >= _MOST_PLACES:
            break
    order = {path: position for position, path in enumerate(lines)}
    return sorted(found.values(), key=lambda place: (order[place["path"]], not place["symbol"]))


def _is_written_as_code(match: re.Match[str]) -> bool:
    word, before, after = match[0], match.string[: match.start()], match.string[match.end() :]
    is_capitalised = word[0].isupper() and bool(before.strip()) and before.rstrip()[-1] not in ".?!"
    is_marked = before.endswith("`") or after.startswith("(") or not word.isalnum()
    return not is_filler(word) and (
        looks_like_code(word, loosely=True) or is_marked or is_capitalised
    )


def _files_declaring(index: SymbolIndex, name: str) -> list[str]:
    """Guess, without parsing, which files may define a dotted name."""
    parts, catalogue = name.split("."), index.catalogue
    owners: set[str] = set()
    members: set[str] = set()
    for family in {language.family for language in index.languages}:
        owners |= catalogue.declaring(family, name)
        members |= catalogue.with_method(family, parts[-1]) | catalogue.declaring(family, parts[-1])
    return sorted(owners & members or owners or members)
