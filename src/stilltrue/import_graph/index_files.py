"""Who takes a file's names through an index file, such as `__init__.py` or `index.ts`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stilltrue.import_graph.file_graph import FileGraph
from stilltrue.languages.imports import LAZY, Import, folder_of
from stilltrue.languages.registry import language_of

_MAX_FILES_ASIDE = 10
"""With more index files than this outside its own folders, a file is their tool, not their part."""


class Taker(NamedTuple):
    """A file that gets another's names without importing that file itself."""

    path: str
    line: int
    names: tuple[str, ...]
    """As the index file offers them."""
    via: str


def takers(graph: FileGraph, file: str) -> list[Taker]:
    """Follow a file's names through any number of index files."""
    direct = graph.dependents(file)
    indexes = [path for path in direct if _is_index(path) or _passes_all_on(graph, path, file)]
    if sum(not _is_above(index, file) for index in indexes) > _MAX_FILES_ASIDE:
        indexes = [index for index in indexes if _is_above(index, file)]
    if not indexes:
        return []
    own = _top_level_names(graph, file)
    pending = [(index, _offered(graph.statements(index, file), own)) for index in indexes]
    followed = {(file, name) for name in own}
    found: dict[str, Taker] = {}
    for index, offered in pending:
        names = {name for name in offered if (index, name) not in followed}
        followed.update((index, name) for name in names)
        for path in graph.dependents(index) if names else ():
            text = graph.project.read(path) or ""
            if not _is_index(path) and not any(name in text for name in names):
                continue  # which is most of them, and spares resolving their imports
            statements = graph.statements(path, index)
            if _is_index(path):
                pending.append((path, _offered(statements, names, only=True)))
            for line, name in _taken(text, statements, names):
                earlier = found.get(path, Taker(path, line, (), index))
                found[path] = earlier._replace(names=tuple({*earlier.names, name}))
    listed = {file, *direct}
    return [
        each._replace(names=tuple(sorted(each.names)))
        for path, each in found.items()
        if path not in listed
    ]


def _is_index(path: str) -> bool:
    language = language_of(path)
    return bool(language and path.rpartition("/")[2].partition(".")[0] in language.index_files)


def _passes_all_on(graph: FileGraph, path: str, file: str) -> bool:
    """Return whether a file of another name serves as an index, as with `export * from`."""
    language = language_of(path)
    if not (language and language.index_files and _is_above(path, file)):
        return False
    return any("*" in names for _, names, _, _ in graph.statements(path, file))


def _is_above(index: str, file: str) -> bool:
    return file.startswith(f"{folder_of(index)}/".lstrip("/"))


def _top_level_names(graph: FileGraph, file: str) -> set[str]:
    language = language_of(file)
    text = graph.project.read(file) or ""
    names = language.declared_names(f"\n{text}") if language else ()
    return {name for name in names if not name.startswith(".")}


def _entries(statement: Import) -> Iterator[tuple[str, str]]:
    """Yield each name that a statement takes, and what the importer calls it."""
    for entry in statement[1]:
        name, _, alias = entry.partition(" as ")
        yield name, alias or name


def _offered(statements: list[Import], names: set[str], *, only: bool = False) -> set[str]:
    """Return what an index file calls the names that it takes; with `only`, just of `names`."""
    offered: set[str] = set()
    for statement in statements:
        for name, alias in () if statement[3] & LAZY else _entries(statement):
            if alias == "*":
                offered |= names
            elif not only or name in names or name == "*":
                offered.add(alias)
    return offered


def _taken(text: str, statements: list[Import], names: set[str]) -> Iterator[tuple[int, str]]:
    """Yield the line and the name of each use that a file makes of an index file's `names`."""
    for statement in statements:
        module, entries, line, _ = statement
        yield from ((line, name) for name, _ in _entries(statement) if name in names)
        # A module that is taken whole is used as `module.name`, under a name that may be any.
        whole = [alias for name, alias in _entries(statement) if name not in names]
        if entries and not whole:
            continue
        owners = whole or [module, *re.findall(rf"\b{re.escape(module)} as (\w+)", text)]
        for owner in owners:
            start = re.escape("" if owner == "*" else f"{owner}.")
            # With the literal first, the search can skip to it.
            spelled = re.findall(rf"{start}(?<![\w$.]{start})([\w$]+)", text)
            yield from ((line, name) for name in names.intersection(spelled))
