"""The public face of the import graph."""

import os
import threading
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, Self

from stilltrue.checkout import MAX_FILE_BYTES, Checkout, decode
from stilltrue.checkout.paths import listed
from stilltrue.checkout.tree import TOO_LARGE
from stilltrue.errors import InvalidInputError, PathError, warn
from stilltrue.import_graph.directory import Directory
from stilltrue.import_graph.edge import Edge
from stilltrue.import_graph.impact import Impact
from stilltrue.import_graph.index import IMPORTED, Index, index_source
from stilltrue.import_graph.modules import Resolvers
from stilltrue.import_graph.snapshot import Snapshot
from stilltrue.import_graph.view import AnyPath, Change, View, key_of
from stilltrue.languages import language_of, source_files
from stilltrue.languages.imports import Project


class ImportGraph:
    """Which files import which, in Python, TypeScript, JavaScript and Go.

        graph = ImportGraph.from_directory("myrepo")
        graph.importers("auth/session.py")

    A path may be spelled in any way, or be a unique suffix. One that is unknown or ambiguous
    raises `PathError`. A graph may be shared between threads.
    """

    def __init__(self) -> None:
        self._directory: Directory | None = None
        self._lock = threading.Lock()
        self._view = _view_of({})

    @classmethod
    def from_directory(cls, root: AnyPath) -> Self:
        """The graph of the files under `root` that git does not ignore, by relative path."""
        graph = cls()
        graph._directory = Directory(Checkout(root))
        return graph.refresh()

    def build_from_files(self, files: Mapping[Any, str | bytes]) -> Self:
        """Replace the graph with that of `{path: source}`. Answers use the paths as given.

        Include any tsconfig.json, package.json and go.mod, since they say what imports mean.
        """
        view = _view_of(files)
        with self._lock:
            self._directory, self._view = None, view
        return self

    def refresh(self) -> Self:
        """Catch up with the folder. A graph that was built from a mapping stays as it is."""
        with self._lock:
            if self._directory:
                self._view = self._directory.view()
        return self

    def contains(self, path: AnyPath) -> bool:
        """Whether `path` means exactly one file of the graph."""
        try:
            return self._view.find(path) in self._view.snapshot.nodes
        except InvalidInputError:
            return False

    def resolve(self, path: AnyPath) -> str:
        """The graph's own spelling of `path`."""
        view = self._view
        return view.spell(view.node(path))

    def dependencies(self, path: AnyPath) -> list[str]:
        """The files that `path` imports, sorted."""
        view = self._view
        return sorted(map(view.spell, view.snapshot.dependencies(view.node(path))))

    def importers(self, path: AnyPath) -> list[str]:
        """The files that import `path`, sorted. It may have been deleted."""
        view = self._view
        snapshot, file = view.one_file(path)
        return sorted(map(view.spell, snapshot.dependents(file)))

    def edges(self, path: AnyPath) -> list[Edge]:
        """Every dependency of `path`, of any kind, statement by statement."""
        view = self._view
        return [view.spell_edge(edge) for edge in view.snapshot.edges_from(view.node(path))]

    def blast_radius(
        self, changed: AnyPath | Iterable[AnyPath], *, depth: int | None = 1
    ) -> set[str]:
        """The changed files and their dependents up to `depth` imports away; None for all."""
        if depth is not None and (not isinstance(depth, int) or depth < 0):
            raise InvalidInputError(f"depth must be 0 or more, or None for all, not {depth!r}.")
        view = self._view
        snapshot, files, unjudged = _judged(view, changed)
        rings = snapshot.rings(files + unjudged, depth=depth)
        return {view.spell(file) for ring in rings for file in ring}

    def affected_tests(self, changed: AnyPath | Iterable[AnyPath]) -> list[str]:
        """The test files that the change can break, nearest first.

        Warns of changed files that the graph cannot judge, such as data and configuration.
        """
        view = self._view
        snapshot, files, _ = _judged(view, changed)
        return [view.spell(test) for test in view.existing(snapshot.affected_tests(files))]

    def why(self, importer: AnyPath, imported: AnyPath, *, implicit: bool = False) -> list[Edge]:
        """A shortest chain of imports between two files; empty if there is none.

        With `implicit`, the chain may use every kind of edge, as `affected_tests` does.
        """
        return self._view.why(importer, imported, implicit=implicit)

    def format_impact(self, path: AnyPath, *, limit: int = 4000) -> str:
        """Dependents, tests to run and dependencies, in at most `limit` characters."""
        if limit < 1:
            raise InvalidInputError(f"limit must be 1 or more, not {limit}.")
        return Impact(self._view, path).summary(limit)

    def stats(self) -> dict[str, Any]:
        """Counts of `files`, `edges`, `tests`, `languages` and `skipped`, and `skipped_files`."""
        view = self._view
        snapshot = view.snapshot
        skipped = dict(snapshot.skipped)
        if view.checkout:
            others = snapshot.project.files - snapshot.scans.keys()
            skipped |= dict.fromkeys(view.checkout.unfollowed_links(others), "a link")
        languages = Counter(
            found.name for path in snapshot.scans if (found := language_of(path, embedded=True))
        )
        return {
            "files": len(snapshot.scans.keys() - skipped),
            "edges": sum(len(targets[IMPORTED]) for targets in snapshot.targets.values()),
            "tests": len(snapshot.tests),
            "languages": dict(sorted(languages.items())),
            "skipped": len(skipped),
            "skipped_files": {view.spell(path): skipped[path] for path in sorted(skipped)},
        }


def _view_of(files: Mapping[Any, str | bytes]) -> View:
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

    project = Project(frozenset(contents), read)
    resolvers, index = Resolvers(project), Index({}, {})
    for path in source_files(contents):
        skipped = TOO_LARGE if len(contents[path]) > MAX_FILE_BYTES else ""
        source = "" if skipped else read(path) or ""
        index.scans[path], index.targets[path] = index_source(path, source, resolvers, skipped)
    return View(Snapshot(project, index), None, spellings)


def _judged(view: View, changed: AnyPath | Iterable[AnyPath]) -> Change:
    change = view.change([changed] if isinstance(changed, str | os.PathLike) else changed)
    if change.unjudged:
        names = listed([view.spell(path) for path in change.unjudged])
        warn(f"The import graph cannot judge {names}. Any file may depend on such a change.")
    return change
