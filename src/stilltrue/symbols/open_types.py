"""The files that one type is spread over, by `impl` blocks, partial classes or a header."""

from posixpath import basename, splitext

from stilltrue.languages.imports import shared_depth
from stilltrue.languages.outline import Definition, Outline
from stilltrue.languages.registry import language_of
from stilltrue.languages.spec import Language
from stilltrue.symbols.index import SymbolIndex

_MAX_FILES = 20
"""A name that more files define is a common word or a namespace, and not one type."""


def other_parts(index: SymbolIndex, path: str, name: str) -> list[str]:
    """Return the other files that define a part of the type that `path` calls `name`.

    Where several files each declare a type of that name, a part belongs to the nearest.
    """
    if not (language := language_of(path)) or not language.open_types:
        return []
    if not (own := index.outline(path)) or not _has_part(own, name):
        return []
    likely = index.catalogue.declaring(language.family, name) - {path}
    if not likely or len(likely) > _MAX_FILES:
        return []
    parts = {path: own}
    for file in sorted(likely):
        if (outline := index.outline(file)) and _has_part(outline, name):
            parts[file] = outline
    declaring = [file for file, outline in parts.items() if _declares(outline, name, language)]
    others = [file for file in parts if file != path]
    if not declaring:  # every part is an equal, so only their namespaces tell them apart
        return [file for file in others if parts[file].namespaces == own.namespaces]
    home = _nearest(path, declaring)
    return [file for file in others if _nearest(file, declaring) == home]


def continuations(index: SymbolIndex, path: str, member: str) -> list[tuple[str, Definition]]:
    """Return the rest of a member that is declared in one file and written out in another."""
    files = other_parts(index, path, member.partition(".")[0]) if "." in member else ()
    return [(file, found) for file in files if (found := index.definition(file, member))]


def _has_part(outline: Outline, name: str) -> bool:
    definition = outline.definitions.get(name)
    return definition.kind == "class" if definition else bool(outline.members_of(name))


def _declares(outline: Outline, name: str, language: Language) -> bool:
    """Return whether a file declares a type of its own, and does not just add to one."""
    definition = outline.definitions.get(name)
    headings = definition.headings if definition else ()
    return any(set(heading).isdisjoint(language.extension_keywords) for heading in headings)


def _nearest(path: str, candidates: list[str]) -> str:
    def nearness(other: str) -> tuple[bool, int]:
        return _stem(other) == _stem(path), shared_depth(other, path)

    return max(sorted(candidates), key=nearness)


def _stem(path: str) -> str:
    return splitext(basename(path))[0]
