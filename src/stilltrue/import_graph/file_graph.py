"""The graph at one moment. It never changes, so threads share it freely."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from itertools import pairwise

from stilltrue.import_graph.configured import Configured, configured_tests
from stilltrue.import_graph.edge import Edge
from stilltrue.import_graph.index import (
    IMPORTED,
    LOADED,
    OTHER,
    SAME_PACKAGE,
    SourceIndex,
)
from stilltrue.import_graph.ranking.file_order import nearest_first
from stilltrue.languages.imports import (
    BY_PATH,
    LAZY,
    TYPE_ONLY,
    Import,
    Link,
    Project,
    folder_of,
    upwards,
)
from stilltrue.languages.registry import family_of, language_of, one_of_each_extension, source_files
from stilltrue.languages.unsupported import TEST_DATA, subject_of_test
from stilltrue.symbols.modules import Resolvers

IMPORTS = (IMPORTED,)
DIRECT = (IMPORTED, SAME_PACKAGE)
EVERY_EDGE = (IMPORTED, SAME_PACKAGE, OTHER, LOADED)


class FileGraph:
    """The edges between files, by root-relative path. `columns` chooses the kinds to follow."""

    def __init__(
        self,
        project: Project,
        index: SourceIndex,
        configured: Callable[[Project], Configured] = configured_tests,
    ) -> None:
        self.project = project._replace(cached_declarations=index.declarations.get)
        self.scans = index.scans
        self.targets = index.targets
        self.resolvers = Resolvers(self.project)
        self._index = index
        self._read_configured = configured
        self._reversed: dict[int, dict[str, list[str]]] = {}

    @cached_property
    def nodes(self) -> set[str]:
        """The source files, and the other files that they import."""
        return self.scans.keys() | self._reverse(IMPORTED).keys() | self._reverse(OTHER).keys()

    @cached_property
    def tests(self) -> set[str]:
        configured = (file for each in self._configured.values() for file in each.files)
        return self._index.tests | (self.scans.keys() & configured)

    @cached_property
    def _configured(self) -> Configured:
        return self._read_configured(self.project)

    @cached_property
    def _loaded(self) -> dict[str, list[str]]:
        """What each test needs beyond its targets, by the runners' settings."""
        loaded = {}
        for test in self.tests if self._configured else ():
            if (family := family_of(test)) not in self._configured:
                continue
            by_folder = self._configured[family].loaded
            files = {file for f in upwards(folder_of(test)) for file in by_folder.get(f, ())}
            if test not in self._index.tests:  # its targets were worked out for ordinary code
                as_test = self._index.links(test, self.resolvers, is_test=True)
                files.update(file for file, kind, _ in as_test if kind == "implicit")
            loaded[test] = sorted(files - {test})
        return loaded

    @cached_property
    def test_documents(self) -> dict[str, str]:
        """The documents that are run as tests, each with the family of its code's language."""
        return {
            document: language.family
            for path in one_of_each_extension(self.scans)
            if (language := language_of(path)) and (resolver := self.resolvers.of(path))
            for document in resolver.test_documents()
        }

    @cached_property
    def unread_tests(self) -> set[str]:
        """The files that are named like tests, in languages whose imports are not read."""
        others = self.project.files - self.scans.keys()
        return {path for path in others if subject_of_test(path) is not None}

    @cached_property
    def faults(self) -> dict[str, str]:
        """Why each file of settings could not be used. A test's data may be broken on purpose."""
        found = [self._index.faults, *(each.faults for each in self._configured.values())]
        return {path: each[path] for each in found for path in each if not TEST_DATA.search(path)}

    @cached_property
    def skipped(self) -> dict[str, str]:
        """The source and configuration files that could not be read, each with the reason."""
        sources = ((path, why) for path, (_, _, why) in self.scans.items() if why)
        return dict([*sorted(self.faults.items()), *sorted(sources)])

    def dependencies(self, path: str, columns: Sequence[int] = IMPORTS) -> list[str]:
        return [
            file
            for column in (columns if path in self.targets else ())
            for file in (
                self._loaded.get(path, ()) if column == LOADED else self.targets[path][column]
            )
        ]

    def dependents(self, path: str, columns: Sequence[int] = IMPORTS) -> list[str]:
        return [file for column in columns for file in self._reverse(column).get(path, ())]

    def rings(
        self, changed: Iterable[str], columns: Sequence[int] = DIRECT, depth: int | None = None
    ) -> list[set[str]]:
        """Return sets of files by distance: the changed ones, their dependents, and so on."""
        reverses = [self._reverse(column) for column in columns]
        rings = [set(changed)]
        seen = set(rings[0])
        while depth is None or len(rings) <= depth:
            ring: set[str] = set()
            for reverse in reverses:
                ring.update(*filter(None, map(reverse.get, rings[-1])))
            ring -= seen
            if not ring:
                break
            seen |= ring
            rings.append(ring)
        return rings

    def needed_by(self, files: Iterable[str], columns: Sequence[int] = EVERY_EDGE) -> set[str]:
        """These files, and all that they depend on."""
        seen = set(files)
        pending = list(seen)
        while pending:
            new = set(self.dependencies(pending.pop(), columns)) - seen
            seen |= new
            pending += new
        return seen

    def tests_reaching(self, files: Iterable[str]) -> set[str]:
        """Return the tests that are among these files or depend on them, in no order."""
        return {test for ring in self.rings(files, EVERY_EDGE) for test in ring & self.tests}

    def is_only_named_by_path(self, path: str) -> bool:
        """Return whether nothing leads to a file but strings that look like its path."""
        return path not in self.tests and all(
            statement and statement[3] & BY_PATH
            for dependent in self.dependents(path, EVERY_EDGE)
            for file, _, statement in self._links(dependent)
            if file == path
        )

    def affected_tests(self, changed: Collection[str]) -> list[str]:
        """Return the tests that import a change, nearest first, then those linked in other ways."""
        rings = self.rings(changed) + self.rings(changed, EVERY_EDGE)
        return nearest_first(changed, (ring & self.tests for ring in rings))

    def edges_from(self, path: str) -> list[Edge]:
        """Return an edge for each statement and the file it names, in the order of the source."""
        if path not in self.scans:
            return []
        edges = []
        for file, kind, statement in self._links(path):
            _, entries, line, flags = statement or ("", (), None, 0)
            names = tuple(entry.partition(" ")[0] for entry in entries)
            if file != path:
                type_only, lazy = bool(flags & TYPE_ONLY), bool(flags & LAZY)
                edges.append(Edge(path, file, line, names, kind, type_only, lazy))
        return edges

    def statements(self, importer: str, imported: str) -> list[Import]:
        """Return the import statements of one file that lead to another."""
        links = self._index.links(importer, self.resolvers) if importer in self.scans else ()
        return [each for file, kind, each in links if each and (file, kind) == (imported, "import")]

    def edge(self, importer: str, imported: str) -> Edge:
        """The strongest statement that links two neighbours, with the names of all of them."""
        edges = [edge for edge in self.edges_from(importer) if edge.imported == imported]
        best = min(
            edges,
            key=lambda edge: (edge.kind != "import", edge.type_only, edge.lazy),
            default=Edge(importer, imported),  # a configuration file was edited a moment ago
        )
        names = dict.fromkeys(name for edge in edges for name in edge.names)
        return best._replace(names=tuple(names))

    def chain(self, importer: str, imported: str, columns: Sequence[int]) -> list[Edge]:
        """A shortest chain of edges from one file to the other."""
        rings = self.rings([imported], columns)
        distance = next((n for n, ring in enumerate(rings) if importer in ring), 0)
        files = [importer]
        for ring in reversed(rings[:distance]):
            files.append(min(ring.intersection(self.dependencies(files[-1], columns))))
        return [self.edge(*pair) for pair in pairwise(files)]

    def restoring(self, deleted: Collection[str]) -> "FileGraph":
        """Return the graph with deleted files put back empty, to find what still imports them."""
        project = self.project._replace(files=self.project.files.union(deleted))
        index = self.unresolved_index()
        restored, scanning = FileGraph(project, index), Resolvers(project)
        for path in source_files(deleted):
            index.add(path, "", scanning)
        index.resolve(index.scans, restored.resolvers)
        return restored

    def unresolved_index(self) -> SourceIndex:
        """Return a copy of the scans, to be resolved among other files."""
        return SourceIndex(self.scans, self._index.declarations, symlinks=self._index.symlinks)

    def _links(self, path: str) -> list[Link]:
        links = [*self._index.links(path, self.resolvers, is_test=path in self.tests)]
        known = {file for file, kind, _ in links if kind == "implicit"}
        return links + [(f, "implicit", None) for f in self._loaded.get(path, ()) if f not in known]

    def _reverse(self, column: int) -> dict[str, list[str]]:
        if column not in self._reversed:
            reverse = defaultdict(list)
            forward = (
                self._loaded.items()
                if column == LOADED
                else ((path, targets[column]) for path, targets in self.targets.items())
            )
            for path, files in forward:
                for file in files:
                    reverse[file].append(path)
            self._reversed[column] = dict(reverse)
        return self._reversed[column]
