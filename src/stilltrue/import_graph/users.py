"""Who uses one definition. The graph says which files can, and `symbols/` reads them."""

from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.errors import InvalidInputError
from stilltrue.import_graph.file_graph import EVERY_EDGE, FileGraph
from stilltrue.import_graph.index import SAME_PACKAGE
from stilltrue.import_graph.view import AnyPath, GraphView
from stilltrue.languages import language_of

if TYPE_CHECKING:
    from stilltrue.languages.usage import Usage
    from stilltrue.symbols.cache import OutlineCache
    from stilltrue.symbols.uses import Use


class User(NamedTuple):
    """A line that uses a definition."""

    path: str
    line: int
    symbol: str
    """The definition that holds the use; "" at top level."""
    certain: bool
    """False where the name matches but cannot be resolved, as in `x.close()` on an unknown `x`."""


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
        name = _dotted(view, file, symbol)
        if not removed:
            name = _definition_named(sources.usage(file), view.spell(file), name)
        uses = UseSearch(sources, reach, file, name, removed=removed).uses()
        return [use._replace(path=view.spell(use.path)) for use in uses]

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


def _dotted(view: GraphView, path: str, symbol: str) -> str:
    from stilltrue.symbols.spelling import Spelling

    language = language_of(path)
    if not language or not language.import_support:
        raise InvalidInputError(
            f"The definitions in {view.spell(path)} are not read, so their users cannot be found. "
            "Ask what depends on the whole file."
        )
    if not isinstance(symbol, str) or not (name := Spelling([language]).dotted(symbol.strip())):
        raise InvalidInputError(f"Give a definition's name, such as Cart.total, not {symbol!r}.")
    return name


def _definition_named(usage: "Usage", path: str, name: str) -> str:
    """Return a definition's whole name, given that or a unique end of it."""
    from difflib import get_close_matches

    if usage.kind(name):
        return name
    names = list(usage.outline.definitions)
    ending = [each for each in names if each.endswith(f".{name}")]
    if len(ending) == 1:
        return ending[0]
    if ending:
        raise InvalidInputError(f"{name} is ambiguous in {path}. Give one of: {', '.join(ending)}")
    last = name.rpartition(".")[2]
    shorts = get_close_matches(last, {each.rpartition(".")[2] for each in names})
    near = [each for short in shorts for each in names if each.rpartition(".")[2] == short]
    if near:
        remedy = f"Did you mean: {', '.join(near[:5])}"
    else:
        remedy = f"It defines: {', '.join(names[:10])}" if names else "It defines nothing."
    raise InvalidInputError(f"{path} does not define {name}. {remedy}")
