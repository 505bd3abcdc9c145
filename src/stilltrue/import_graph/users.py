"""Who uses one definition. The graph says which files can, and `symbols/` reads them."""

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.errors import InvalidInputError
from stilltrue.import_graph.file_graph import EVERY_EDGE, FileGraph
from stilltrue.import_graph.index import SAME_PACKAGE
from stilltrue.import_graph.view import AnyPath, GraphView
from stilltrue.languages import language_of

if TYPE_CHECKING:
    from stilltrue.languages.usage import Usage
    from stilltrue.symbols.cache import OutlineCache
    from stilltrue.symbols.spelling import Spelling
    from stilltrue.symbols.uses import Use


class User(NamedTuple):
    """A line that uses a definition."""

    path: str
    line: int
    symbol: str
    """The definition that holds the use; "" at top level."""
    certain: bool
    """False where the name matches but cannot be resolved, as in `x.close()` on an unknown `x`."""


def users_among(uses: "Iterable[Use]") -> list[User]:
    """Return the first use on each line, without the imports."""
    lines: dict[tuple[str, int], User] = {}
    for path, line, symbol, certain, kind in uses:
        if kind != "import":
            lines.setdefault((path, line), User(path, line, symbol, certain))
    return list(lines.values())


class UseFinder:
    """Finds uses in the views of one graph, and keeps what it has parsed between calls."""

    def __init__(self) -> None:
        self._cache: tuple[object, OutlineCache] | None = None

    def find(self, view: GraphView, path: AnyPath, symbol: str, *, removed: bool) -> list["Use"]:
        from stilltrue.symbols.sources import Sources
        from stilltrue.symbols.uses import UseSearch

        graph, file = view.one_file(path)
        reach = _Reach(graph, file)
        sources = Sources(self._outlines(view), graph.resolvers, reach.package_of)
        spelling = _spelling(view, file, symbol)
        if removed:
            names = [spelling.dotted(symbol)]
        else:
            names = _definitions_named(sources.usage(file), view.spell(file), symbol, spelling)
        found = [
            use._replace(path=view.spell(use.path))
            for name in names
            for use in UseSearch(sources, reach, file, name, removed=removed).uses()
        ]
        lines: dict[tuple[str, int, str], Use] = {}
        for use in sorted(found, key=lambda use: (not use.certain, use)):
            lines.setdefault((use.path, use.line, use.kind), use)
        return list(lines.values())

    def names_meant(self, view: GraphView, file: str, symbol: str) -> list[str]:
        """Return the whole names of the definitions that `find` takes `symbol` for."""
        from stilltrue.symbols.sources import Sources

        spelling, graph = _spelling(view, file, symbol), view.graph
        sources = Sources(self._outlines(view), graph.resolvers, _Reach(graph, file).package_of)
        return _definitions_named(sources.usage(file), view.spell(file), symbol, spelling)

    def _outlines(self, view: GraphView) -> "OutlineCache":
        from stilltrue.symbols.cache import OutlineCache

        tree, kept = view.tree, self._cache
        source = tree or view.graph
        if kept is None or kept[0] is not source:
            stamp = tree.stamp if tree else lambda path: "as given"
            kept = self._cache = source, OutlineCache(view.graph.project.read, stamp)
        return kept[1]


class _Reach:
    """The graph's files in the family of languages that one file is in."""

    def __init__(self, graph: FileGraph, path: str) -> None:
        self._graph = graph
        self._family = _family(path)

    def package_of(self, path: str) -> list[str]:
        return self._graph.dependencies(path, (SAME_PACKAGE,))

    def importers(self, path: str) -> set[str]:
        return self._sources({path, *self._graph.dependents(path)})

    def dependents(self, paths: Collection[str]) -> set[str]:
        return self._sources(set().union(*self._graph.rings(paths, EVERY_EDGE)))

    def loaded_with(self, paths: Collection[str]) -> set[str]:
        return self._sources(self._graph.needed_by(paths))

    def _sources(self, paths: set[str]) -> set[str]:
        return {path for path in paths if _family(path) == self._family}


def _family(path: str) -> str:
    language = language_of(path, embedded=True)
    return language.family if language else ""


def _spelling(view: GraphView, path: str, symbol: str) -> "Spelling":
    """Return how a file's language spells names. Raises if there can be no such definition."""
    from stilltrue.symbols.spelling import Spelling

    if not (language := language_of(path)):
        raise InvalidInputError(
            f"The definitions in {view.spell(path)} are not read, so their users cannot be found. "
            "Ask what depends on the whole file."
        )
    spelling = Spelling([language])
    if not isinstance(symbol, str) or not spelling.dotted(symbol).rpartition(".")[2].strip():
        raise InvalidInputError(f"Give a definition's name, such as Cart.total, not {symbol!r}.")
    return spelling


def _definitions_named(usage: "Usage", path: str, symbol: str, spelling: "Spelling") -> list[str]:
    from stilltrue.symbols.matching import definitions_given, near_names

    symbol = symbol.strip()
    if names := definitions_given(usage.outline, path, symbol, spelling):
        return names
    name = spelling.dotted(symbol)
    if usage.kind(name):  # a field, or a member of an interface
        return [name]
    if bindings := usage.outline.imports.get(name.partition(".")[0]):
        advice = f"It takes that name from {bindings[0].module or 'another'}. Give that file."
    else:
        advice = near_names(name, list(usage.outline.definitions)) or "It has no definitions."
    raise InvalidInputError(f"{path} does not define {symbol}. {advice}")
