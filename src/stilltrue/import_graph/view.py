"""A graph as its caller sees it: paths go in however they are spelled, and come out as given."""

import os
import posixpath
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from stilltrue.checkout import Tree, match_path, normalise
from stilltrue.checkout.paths import listed
from stilltrue.errors import InvalidInputError, PathError
from stilltrue.import_graph.edge import Edge
from stilltrue.import_graph.file_graph import DIRECT, EVERY_EDGE, FileGraph
from stilltrue.languages.imports import folder_of, inside
from stilltrue.languages.registry import language_of
from stilltrue.languages.unsupported import (
    imports_not_read,
    may_be_code,
    subject_of_test,
    unsupported_extension,
)

AnyPath = str | os.PathLike[str]

LEFT_OUT = "is ignored or in another clone"


class ChangedFiles(NamedTuple):
    """Some changed files, split into those that are in the graph and those that are not."""

    graph: FileGraph
    """The graph with the deleted files put back."""
    files: list[str]
    unjudged: list[str]
    """Data, configuration, and code in a language whose imports are not read."""


class GraphView(NamedTuple):
    graph: FileGraph
    tree: Tree | None = None
    spellings: Mapping[str, str] = {}
    """For a graph built from a mapping, the caller's key for each file."""

    def spell(self, path: str) -> str:
        return self.spellings.get(path, path)

    def spell_edge(self, edge: Edge) -> Edge:
        return edge._replace(importer=self.spell(edge.importer), imported=self.spell(edge.imported))

    def find(self, path: AnyPath) -> str | None:
        """The file that `path` means, which may be outside the graph. An ambiguous path raises."""
        given, files = self.normal_form(path), self.graph.project.files
        if given in files:
            return given
        if os.path.isabs(path):
            tails = (given.split("/", depth)[-1] for depth in range(given.count("/") + 1))
            return None if self.tree else next((tail for tail in tails if tail in files), None)
        return match_path(given, self.graph.nodes) or match_path(given, files)

    def node(self, path: AnyPath) -> str:
        """Like `find`, for a file that must be in the graph."""
        found = self.find(path)
        if found is None or found not in self.graph.nodes:
            raise self.not_in_graph(path)
        return found

    def test_file(self, path: AnyPath) -> str:
        """Like `node`, and a test whose imports are not read is accepted too."""
        found = self.find(path)
        is_named_as_test = found and subject_of_test(found, any_language=True) is not None
        if found and (found in self.graph.test_documents or is_named_as_test):
            return found
        return self.node(path)

    def unsupported_file(self, path: AnyPath) -> str | None:
        """Return the file that `path` means, if it is code whose imports are not read."""
        found = self.find(path)
        is_unseen = found and may_be_code(found) and found not in self.graph.nodes
        return found if found and (is_unseen or unsupported_extension(found)) else None

    def change(self, paths: Iterable[AnyPath], *, known_deleted: bool = False) -> ChangedFiles:
        """A path that names no file counts as deleted if something still depends on it."""
        graph, found, absent = self.graph, [], {}
        for path in paths:
            exact = self.normal_form(path)
            file = exact if known_deleted else self.find(path)
            if file in graph.project.files:
                found.append(file)
            else:
                absent[exact if known_deleted else self._former_place(exact)] = path
        if absent:
            graph = graph.restoring(absent)
        for file, path in absent.items():
            columns = DIRECT if language_of(file, embedded=True) else EVERY_EDGE
            if not known_deleted and not graph.dependents(file, columns):
                raise self.not_in_graph(path)
        every = list(dict.fromkeys([*found, *absent]))
        files = [file for file in every if file in graph.nodes]
        return ChangedFiles(graph, files, [file for file in every if file not in graph.nodes])

    def one_file(self, path: AnyPath) -> tuple[FileGraph, str]:
        """A file that is in the graph or was deleted from it, with a graph that holds it."""
        graph, files, _ = self.change([path])
        if not files:
            raise self.not_in_graph(path)
        return graph, files[0]

    def existing(self, sources: Iterable[str]) -> list[str]:
        """Leave out the deleted files that a `ChangedFiles` put back."""
        return [path for path in sources if path in self.graph.scans]

    def why(self, importer: AnyPath, imported: AnyPath, *, implicit: bool) -> list[Edge]:
        start, (graph, end) = self.node(importer), self.one_file(imported)
        chain = graph.chain(start, end, EVERY_EDGE if implicit else DIRECT)
        return [self.spell_edge(edge) for edge in chain]

    def not_in_graph(self, path: AnyPath) -> PathError:
        from difflib import get_close_matches

        given = self.normal_form(path)
        if found := self.find(path):
            if extension := unsupported_extension(found):
                return PathError(
                    f"The import graph cannot judge {given}: {imports_not_read([extension])}. "
                    "To find what depends on it, search for the names that it defines."
                )
            return PathError(
                f"The import graph cannot judge {given}: no file imports it, "
                "and its own imports are not read. Search for its name."
            )
        nodes = sorted(self.graph.nodes)
        if within := [node for node in nodes if f"/{given}/" in f"/{node}" or given == "."]:
            return PathError(f"{given} is a folder. Give a file: {self._listed(within)}")
        if any(file.startswith(f"{given}/") or given == "." for file in self.graph.project.files):
            return PathError(f"{given} is a folder with no source that the graph reads.")
        if self.is_left_out(given):
            return PathError(
                f"{given} {LEFT_OUT}, so it is not in the import graph. Search for its name."
            )
        name = posixpath.basename(given)
        names = get_close_matches(name, {posixpath.basename(node) for node in nodes}, 3, 0.8)
        close = [node for like in names for node in nodes if posixpath.basename(node) == like]
        remedy = f"Did you mean: {self._listed(close)}" if close else "Check the path."
        return PathError(f"{given} is not in the import graph ({len(nodes):,} files). {remedy}")

    def is_left_out(self, path: str) -> bool:
        """Return whether a path exists, but is no part of the project."""
        return path not in self.graph.project.files and bool(self.tree and self.tree.exists(path))

    def _listed(self, paths: list[str]) -> str:
        return listed([self.spell(path) for path in paths])

    def normal_form(self, path: AnyPath) -> str:
        if not isinstance(path, str | os.PathLike) or not os.fspath(path).strip():
            raise InvalidInputError(f"Give a file's path, not {path!r}.")
        return self.tree.relative(path) if self.tree else key_of(path)

    def _former_place(self, path: str) -> str:
        """Complete a deleted file's path, if its folder is given by a unique suffix."""
        folder, _, name = path.rpartition("/")
        folders = {folder_of(node) for node in self.graph.nodes}
        return inside(match_path(folder, folders) or folder, name)


def key_of(path: AnyPath) -> str:
    """A mapping's key in the form that resolvers expect."""
    return normalise(path).lstrip("/")
