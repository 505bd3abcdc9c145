"""The public face of the import graph."""

import os
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from stilltrue.checkout import MAX_FILE_BYTES, Checkout, Tree, decode, normalise
from stilltrue.checkout.paths import listed
from stilltrue.checkout.tree import TOO_LARGE
from stilltrue.errors import InvalidInputError, PathError, warn
from stilltrue.import_graph.edge import Edge
from stilltrue.import_graph.file_graph import FileGraph
from stilltrue.import_graph.index import IMPORTED, SourceIndex
from stilltrue.import_graph.tree_index import TreeIndex
from stilltrue.import_graph.users import UseFinder, User, users_among
from stilltrue.import_graph.view import AnyPath, ChangedFiles, GraphView, key_of
from stilltrue.languages.imports import Project
from stilltrue.languages.registry import language_of, source_files
from stilltrue.languages.unsupported import imports_not_read, unsupported_extensions

if TYPE_CHECKING:
    from stilltrue.import_graph.definition_impact import DefinitionImpact
    from stilltrue.import_graph.ranking.ranker import Ranker
    from stilltrue.import_graph.selection import SelectedTests
    from stilltrue.languages.commands import Command
    from stilltrue.symbols.uses import Use


class ImportGraph:
    """Which files import which, and which tests a change can break.

        graph = ImportGraph.from_directory("myrepo")
        graph.importers("auth/session.py")

    A path may be spelled in any way, or be a unique suffix. One that is unknown or ambiguous
    raises `PathError`. A graph may be shared between threads.
    """

    def __init__(self) -> None:
        self._index: TreeIndex | None = None
        self._lock = threading.Lock()
        self._view = _view_of({})
        self._use_finder = UseFinder()

    @classmethod
    def from_directory(cls, root: AnyPath) -> Self:
        """The graph of the files under `root` that git does not ignore, by relative path."""
        return cls.from_tree(Checkout(root))

    @classmethod
    def from_tree(cls, tree: Tree) -> Self:
        """The graph of any `Tree`, such as a `Revision`, which must stay open while it is used."""
        graph = cls()
        graph._index = TreeIndex(tree)
        return graph.refresh()

    def build_from_files(self, files: Mapping[Any, str | bytes]) -> Self:
        """Replace the graph with that of `{path: source}`. Answers use the paths as given.

        Include the manifests, such as package.json and go.mod, since they say what imports mean.
        """
        view = _view_of(files)
        with self._lock:
            self._index, self._view = None, view
        return self

    def refresh(self) -> Self:
        """Catch up with the folder. A graph that was built from a mapping stays as it is."""
        with self._lock:
            if self._index:
                self._view = self._index.view()
        return self

    @property
    def file_graph(self) -> FileGraph:
        """The edges as they are now, for stilltrue's own searches. It is not a public interface."""
        return self._view.graph

    def contains(self, path: AnyPath) -> bool:
        """Whether `path` means exactly one file of the graph."""
        try:
            return self._view.find(path) in self._view.graph.nodes
        except InvalidInputError:
            return False

    def resolve(self, path: AnyPath) -> str:
        """The graph's own spelling of `path`."""
        view = self._view
        return view.spell(view.node(path))

    def dependencies(self, path: AnyPath) -> list[str]:
        """The files that `path` imports, sorted."""
        view = self._view
        return sorted(map(view.spell, view.graph.dependencies(view.node(path))))

    def importers(self, path: AnyPath) -> list[str]:
        """The files that import `path`, sorted. It may have been deleted."""
        view = self._view
        graph, file = view.one_file(path)
        return sorted(map(view.spell, graph.dependents(file)))

    def edges(self, path: AnyPath) -> list[Edge]:
        """Every dependency of `path`, of any kind, statement by statement."""
        view = self._view
        return [view.spell_edge(edge) for edge in view.graph.edges_from(view.node(path))]

    def users(self, path: AnyPath, symbol: str) -> list[User]:
        """The lines that use one definition of `path`, such as `Cart.total`. Certain ones first.

        A name that the file does not define raises `InvalidInputError`.
        """
        return users_among(self.uses(path, symbol))

    def uses(self, path: AnyPath, symbol: str, *, removed: bool = False) -> list["Use"]:
        """Like `users`, with the `kind` of each use, and with the lines that import the name.

        With `removed`, `symbol` is the whole name of a definition that `path` no longer has.
        """
        return self._use_finder.find(self._view, path, symbol, removed=removed)

    def blast_radius(
        self, changed: AnyPath | Iterable[AnyPath], *, depth: int | None = 1
    ) -> set[str]:
        """The changed files and their dependents up to `depth` imports away; None for all."""
        _check_depth(depth)
        view = self._view
        graph, files, unjudged = _judged(view, changed)
        rings = graph.rings(files + unjudged, depth=depth)
        return {view.spell(file) for ring in rings for file in ring}

    def affected_tests(self, changed: AnyPath | Iterable[AnyPath]) -> list[str]:
        """The test files that the change can break, nearest first.

        Warns of changed files that the graph cannot judge, such as data and configuration.
        """
        view = self._view
        graph, files, _ = _judged(view, changed)
        return [view.spell(test) for test in view.existing(graph.affected_tests(files))]

    def select_tests(
        self,
        changed: AnyPath | Iterable[AnyPath] | None = None,
        *,
        since: str | None = None,
        language: str | None = None,
    ) -> "SelectedTests":
        """Choose tests as `stilltrue tests` does: where the graph cannot judge, it takes them all.

        For code that no test is known to reach, it takes the tests of that code's package.

        Args:
            changed: Files or folders. The default is the uncommitted changes.
            since: Add every change since the branch left this git revision.
            language: Keep only the tests of this language.
        """
        from stilltrue.import_graph.selection import files_at, select_tests

        view = self._view
        files = [
            file
            for path in _each(() if changed is None else changed)
            for file in files_at(view, path)
        ]
        if changed is None or since is not None:
            files += _changed_in_git(view, since)
        selected = select_tests(view, files, language)
        return selected._replace(
            changed=list(map(view.spell, selected.changed)),
            tests=list(map(view.spell, selected.tests)),
            unjudged=list(map(view.spell, selected.unjudged)),
            untested=list(map(view.spell, selected.untested)),
            widened=list(map(view.spell, selected.widened)),
            by_name=list(map(view.spell, selected.by_name)),
        )

    def tests_for(self, path: AnyPath, symbol: str, limit: int = 10) -> list[str]:
        """The test cases likeliest to run a definition, as `tests/test_a.py::TestB::test_c`.

        They are the ones to run first. Only `affected_tests` has all that a change can break.
        """
        if not isinstance(limit, int) or limit < 1:
            raise InvalidInputError(f"limit must be 1 or more, not {limit!r}.")
        view = self._view
        file = view.node(path)
        names = self._use_finder.names_meant(view, file, symbol) if symbol != "" else []
        cases = self._ranker.for_definitions(view, file, names, limit)
        return [case._replace(path=view.spell(case.path)).id for case in cases]

    def first_commands(
        self, changed: Iterable[str], read_old: Callable[[str], str | None], limit: int
    ) -> "list[Command]":
        """The commands for the test cases that a change is likeliest to break.

        Args:
            changed: Paths relative to the root, deleted ones too.
            read_old: Gives a file's text as it was before the change.
        """
        from stilltrue.import_graph.commands import commands_for, left_out
        from stilltrue.import_graph.selection import select_tests

        view = self._view
        selected = select_tests(view, list(changed))
        unrunnable = left_out(view.graph, selected.tests).union(selected.by_name)
        selected = selected._replace(tests=[t for t in selected.tests if t not in unrunnable])
        cases = self._ranker.for_change(view, selected, read_old, limit) if selected.tests else []
        return [command for command in commands_for(view.graph, cases) if command.arguments]

    @cached_property
    def _ranker(self) -> "Ranker":
        from stilltrue.import_graph.ranking.ranker import Ranker

        return Ranker(self._use_finder)

    def runner_arguments(self, tests: AnyPath | Iterable[AnyPath]) -> list[str]:
        """What the test runners take to run these test files, when started in the root."""
        from stilltrue.import_graph.commands import case_arguments, left_out, whole_files

        view = self._view
        files = dict.fromkeys(map(view.test_file, _each(tests)))
        passed_over = left_out(view.graph, files)
        cases = whole_files(file for file in files if file not in passed_over)
        return case_arguments(view.graph, cases, lambda path: normalise(view.spell(path)))

    def impact(self, path: AnyPath, *, depth: int | None = 1, symbol: str = "") -> dict[str, Any]:
        """A file's dependents, tests and dependencies, as `stilltrue impact --json` gives them.

        A `symbol` adds that definition's `users` and `first_tests`.
        """
        from stilltrue.import_graph.impact import Impact

        _check_depth(depth)
        data = Impact(self._view, path).data(depth)
        return data | self._definition_impact(path, symbol).data() if symbol else data

    def why(self, importer: AnyPath, imported: AnyPath, *, implicit: bool = False) -> list[Edge]:
        """A shortest chain of imports between two files; empty if there is none.

        With `implicit`, the chain may use every kind of edge, as `affected_tests` does.
        """
        return self._view.why(importer, imported, implicit=implicit)

    def format_impact(self, path: AnyPath, *, symbol: str = "", limit: int = 4000) -> str:
        """Dependents, tests to run and dependencies, in at most `limit` characters.

        With a `symbol`, it gives that definition's users and first tests instead.
        """
        from stilltrue.import_graph.impact import Impact

        if limit < 1:
            raise InvalidInputError(f"limit must be 1 or more, not {limit}.")
        if symbol and not self._view.unsupported_file(path):
            return self._definition_impact(path, symbol).summary(limit)
        return Impact(self._view, path, symbol).summary(limit)

    def _definition_impact(self, path: AnyPath, symbol: str) -> "DefinitionImpact":
        from stilltrue.import_graph.definition_impact import FIRST_TESTS, DefinitionImpact

        view, uses = self._view, self.uses(path, symbol)
        first_tests = self.tests_for(path, symbol, FIRST_TESTS)
        return DefinitionImpact(view, view.node(path), symbol, uses, first_tests)

    def stats(self) -> dict[str, Any]:
        """Counts of `files`, `edges`, `tests`, `languages` and `skipped`, and `skipped_files`."""
        view = self._view
        graph = view.graph
        skipped = dict(graph.skipped)
        if view.tree:
            others = graph.project.files - graph.scans.keys()
            skipped |= dict.fromkeys(view.tree.unfollowed_links(others), "a link")
        languages = Counter(
            found.name for path in graph.scans if (found := language_of(path, embedded=True))
        )
        return {
            "files": len(graph.scans.keys() - skipped),
            "edges": sum(len(targets[IMPORTED]) for targets in graph.targets.values()),
            "tests": len(graph.tests),
            "languages": dict(sorted(languages.items())),
            "skipped": len(skipped),
            "skipped_files": {view.spell(path): skipped[path] for path in sorted(skipped)},
        }


def _view_of(files: Mapping[Any, str | bytes]) -> GraphView:
    if not isinstance(files, Mapping):
        raise InvalidInputError("Give a mapping of path to source, or use from_directory.")
    spellings: dict[str, str] = {}
    contents: dict[str, str | bytes] = {}
    for path, content in files.items():
        if not isinstance(path, str | os.PathLike) or not isinstance(content, str | bytes):
            raise InvalidInputError(f"Give each path with its source as text. {path!r} is not so.")
        if (key := key_of(path)) in spellings:
            raise PathError(f"{spellings[key]} and {path} are the same file. Give it once.")
        spellings[key], contents[key] = os.fspath(path), content

    def read(path: str) -> str | None:
        if (content := contents.get(path)) is None:
            return None
        return decode(content if isinstance(content, bytes) else content.encode("utf-8", "replace"))

    project, index = Project(frozenset(contents), read), SourceIndex()
    resolvers = index.resolvers(project)
    for path in source_files(contents):
        skipped = TOO_LARGE if len(contents[path]) > MAX_FILE_BYTES else ""
        source = "" if skipped else read(path) or ""
        index.add(path, source, resolvers, skipped)
    index.resolve(index.declarations, index.resolvers(project))
    return GraphView(FileGraph(project, index), None, spellings)


def _check_depth(depth: int | None) -> None:
    if depth is not None and (not isinstance(depth, int) or depth < 0):
        raise InvalidInputError(f"depth must be 0 or more, or None for all, not {depth!r}.")


def _each(paths: AnyPath | Iterable[AnyPath]) -> Iterable[AnyPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else paths


def _changed_in_git(view: GraphView, since: str | None) -> list[str]:
    from stilltrue.checkout.branch import changed_files

    if not isinstance(view.tree, Checkout):
        raise InvalidInputError("Only a graph from from_directory can ask git what has changed.")
    return changed_files(view.tree.root, since)


def _judged(view: GraphView, changed: AnyPath | Iterable[AnyPath]) -> ChangedFiles:
    change = view.change(_each(changed))
    if change.unjudged:
        names = listed([view.spell(path) for path in change.unjudged])
        extensions = unsupported_extensions(change.unjudged)
        cause = f": {imports_not_read(extensions)}" if extensions else ""
        warn(f"The import graph cannot judge {names}{cause}. Any file may depend on such a change.")
    return change
