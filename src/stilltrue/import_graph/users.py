"""Who uses one definition. The graph says which files can, and `symbols/` reads them."""

from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.errors import InvalidInputError
from stilltrue.import_graph.file_graph import DIRECT, FileGraph
from stilltrue.import_graph.index import LOADED, OTHER, SAME_PACKAGE
from stilltrue.import_graph.view import AnyPath, GraphView
from stilltrue.languages.registry import LANGUAGES, language_of

if TYPE_CHECKING:
    from stilltrue.checkout import Tree
    from stilltrue.languages.usage import Mention, Usage
    from stilltrue.symbols.cache import OutlineCache
    from stilltrue.symbols.sources import Sources
    from stilltrue.symbols.spelling import Spelling
    from stilltrue.symbols.uses import Use

_MAX_ANSWERS = 200


class User(NamedTuple):
    """A line that uses a definition."""

    path: str
    line: int
    symbol: str
    """The definition that holds the use; "" at top level."""
    certain: bool
    """False where the name matches but cannot be resolved, as in `x.close()` on an unknown `x`."""


class _Kept(NamedTuple):
    view: GraphView
    outlines: "OutlineCache"
    answers: dict[tuple[str, str, bool], tuple[list[str], list["Use"]]]
    """The names that were meant, and their uses. They hold for this view's graph alone."""


def users_among(uses: "Iterable[Use]") -> list[User]:
    """Return the first use on each line, without the imports."""
    lines: dict[tuple[str, int], User] = {}
    for path, line, symbol, certain, kind in uses:
        if kind != "import":
            lines.setdefault((path, line), User(path, line, symbol, certain))
    return list(lines.values())


class UseFinder:
    """Finds uses in the views of one graph. It keeps outlines and answers between calls."""

    def __init__(self) -> None:
        self._kept: _Kept | None = None

    def find(self, view: GraphView, path: AnyPath, symbol: str, *, removed: bool) -> list["Use"]:
        from stilltrue.languages.templates import lines_in_templates
        from stilltrue.symbols.uses import Use, UseSearch

        graph, file = view.one_file(path)
        spelling, kept = _spelling(view, file, symbol), self._kept_for(view)
        sources = self._sources(view, graph, file)
        if (known := kept.answers.get(question := (file, symbol, removed))) is None:
            if removed:
                names = [spelling.dotted(symbol.strip())]
            else:
                names = _definitions_named(sources.usage(file), view.spell(file), symbol, spelling)
            reach = _GraphReach(graph, file)
            searches = (UseSearch(sources, reach, file, name, removed=removed) for name in names)
            known = names, [use for search in searches for use in search.uses()]
            if len(kept.answers) >= _MAX_ANSWERS:
                kept.answers.clear()
            if sources.are_settled:
                kept.answers[question] = known
        names, uses = known
        # These are not kept, since an edit to a template leaves the graph as it is.
        places = (it for name in names for it in lines_in_templates(graph.project, file, name))
        uses = [*uses, *(Use(template, line, "", False, "reference") for template, line in places)]
        return certain_first(use._replace(path=view.spell(use.path)) for use in uses)

    def names_meant(self, view: GraphView, file: str, symbol: str) -> list[str]:
        """Return the whole names of the definitions that `find` takes `symbol` for."""
        spelling, usage = _spelling(view, file, symbol), self._sources(view, view.graph, file).usage
        return _definitions_named(usage(file), view.spell(file), symbol, spelling)

    def outlines(self, view: GraphView) -> "OutlineCache":
        return self._kept_for(view).outlines

    def _sources(self, view: GraphView, graph: FileGraph, file: str) -> "Sources":
        from stilltrue.symbols.sources import Sources

        outlines = self.outlines(view)
        return Sources(outlines, view.tree, graph.resolvers, _GraphReach(graph, file).package_of)

    def _kept_for(self, view: GraphView) -> _Kept:
        from stilltrue.symbols.sources import outline_cache

        kept = self._kept
        if kept is None or kept.view.graph is not view.graph:
            is_same_tree = kept and view.tree and kept.view.tree is view.tree
            outlines = kept.outlines if kept and is_same_tree else None
            outlines = outlines or outline_cache(view.graph.project, view.tree)
            kept = self._kept = _Kept(view, outlines, {})
        return kept


class NearbyUses:
    """Finds uses within a few files, which is what ranking has time for."""

    def __init__(self, graph: FileGraph, paths: Collection[str], outlines: "OutlineCache") -> None:
        from stilltrue.symbols.sources import Sources

        self._graph, self._paths = graph, set(paths)
        self._sources = Sources(outlines, None, graph.resolvers, _GraphReach(graph, "").package_of)

    def of(self, path: str, symbol: str) -> Iterator["Use"]:
        from stilltrue.symbols.uses import UseSearch

        reach = _GraphReach(self._graph, path, within=self._paths)
        return UseSearch(self._sources, reach, path, symbol).uses()


class DependentUses:
    """Finds the uses of many definitions, each among the files that depend on its own.

    That is where every certain use is. `UseFinder` also lists what may be handed an object.
    """

    def __init__(self, graph: FileGraph, tree: "Tree", outlines: "OutlineCache") -> None:
        from stilltrue.symbols.sources import Sources

        self.graph = graph
        self.sources = Sources(outlines, tree, graph.resolvers, _GraphReach(graph, "").package_of)

    def of(self, path: str, symbol: str) -> "Iterator[tuple[Use, Mention]]":
        from stilltrue.symbols.uses import UseSearch

        return UseSearch(self.sources, DependentReach(self.graph, path), path, symbol).mentions()


def certain_first(found: "Iterable[Use]") -> list["Use"]:
    """Sort uses with the certain ones first, and keep one of a kind to a line."""
    lines: dict[tuple[str, int, str], Use] = {}
    for use in sorted(found, key=lambda use: (not use.certain, use)):
        lines.setdefault((use.path, use.line, use.kind), use)
    return list(lines.values())


class _GraphReach:
    """The graph's files in the family of languages that one file is in."""

    def __init__(self, graph: FileGraph, path: str, within: set[str] | None = None) -> None:
        self._graph, self._within = graph, within
        language = language_of(path)
        family = [each for each in LANGUAGES if language and each.family == language.family]
        self._endings = tuple(
            f".{e}" for each in family for e in each.extensions + each.embedded_in
        )

    def package_of(self, path: str) -> list[str]:
        return self._graph.dependencies(path, (SAME_PACKAGE,))

    def importers(self, path: str) -> set[str]:
        return self._sources({path, *self._graph.dependents(path)})

    def dependents(self, paths: Collection[str]) -> set[str]:
        # A test gets objects from its `conftest.py`, so other edges count, but only as the last.
        # Past a loader of plug-ins, they would lead to every file.
        importing = set().union(*self._graph.rings(paths, DIRECT))
        return self._sources(set().union(*self._graph.rings(importing, (OTHER, LOADED), depth=1)))

    def loaded_with(self, paths: Collection[str]) -> set[str]:
        return self._sources(self._graph.needed_by(paths, DIRECT))

    def _sources(self, paths: set[str]) -> set[str]:
        paths = paths if self._within is None else paths & self._within
        return {path for path in paths if path.endswith(self._endings)}


class DependentReach(_GraphReach):
    """The files that depend on one, without the libraries that they load."""

    def loaded_with(self, paths: Collection[str]) -> set[str]:
        return set()

    def family(self) -> set[str]:
        return self._sources(set(self._graph.scans))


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
        advice = near_names(name, usage.outline)
        if modules := ", ".join(usage.outline.wildcards):
            advice += f" It takes every name from {modules}. Give the file that defines it."
        advice = advice.strip() or "It has no definitions."
    raise InvalidInputError(f"{path} does not define {symbol}. {advice}")
