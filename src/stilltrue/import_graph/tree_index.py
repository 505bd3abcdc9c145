"""Keeps the index of a tree current, reading only the files that changed."""

import zlib
from functools import partial

from stilltrue import deadline
from stilltrue.checkout import Tree
from stilltrue.import_graph.batch import Batch, Consulted, recording_project
from stilltrue.import_graph.configured import Configured, configured_tests
from stilltrue.import_graph.file_graph import FileGraph
from stilltrue.import_graph.index import SourceIndex
from stilltrue.import_graph.view import GraphView
from stilltrue.import_graph.workers import index_shared, worker_count
from stilltrue.languages.imports import ConfiguredTests, Project
from stilltrue.languages.parsing.garbage import collecting_once
from stilltrue.languages.registry import family_of, source_files

_CACHE_NAME = "graph-19"  # count up whenever a scanner or a resolver starts to answer differently


class TreeIndex:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._cache = tree.cache(_CACHE_NAME)
        self._graph: FileGraph | None = None
        self._listing: int | None = None
        """A checksum of all files' names, since any new name may change what an import means."""
        self._indexed = Batch(SourceIndex(), {}, {})
        self._settings: Consulted = {}
        """The files from which the graph has learned about tests, if it was asked."""
        with collecting_once():
            cached = self._cache.load()
        if cached:
            self._listing, plain = cached
            self._indexed = Batch.from_plain(plain)

    def view(self) -> GraphView:
        """Return the graph of the tree as it is now. At the deadline, what is done is saved."""
        tree, listed = self.tree, self.tree.files()
        files = frozenset(listed)
        listing = zlib.crc32("\0".join(listed).encode("utf-8", "surrogatepass"))
        sources = source_files(listed)
        indexed = self._updated(sources, files, same_names=listing == self._listing)
        if listing != self._listing or indexed.to_plain() != self._indexed.to_plain():
            self._cache.save((listing, indexed.to_plain()))
            self._listing, self._indexed, self._graph = listing, indexed, None
        if self._still_valid(self._settings) is None:
            self._graph, self._settings = None, {}
        if len(indexed.sources.targets) < len(sources):
            deadline.check()  # part of a graph would hide dependents
        if self._graph is None:
            project = Project(files, tree.read_text, tree.root.parts)
            self._graph = FileGraph(project, indexed.sources, partial(self._configured, listing))
        return GraphView(self._graph, tree)

    def _configured(self, listing: int, project: Project) -> Configured:
        """Return what runners' settings say, which holds until they or files' names change."""
        cache = self.tree.cache(f"{_CACHE_NAME}-tests")
        saved_listing, consulted, saved = cache.load() or (None, {}, {})
        if saved_listing == listing and self._still_valid(consulted) is not None:
            found = {family: ConfiguredTests(*each) for family, each in saved.items()}
        else:
            consulted = {}
            found = configured_tests(recording_project(self.tree, project.files, consulted))
            cache.save((listing, consulted, {family: (*each,) for family, each in found.items()}))
        self._settings = consulted | self._settings  # an older graph may be the one that asks
        return found

    def _updated(self, sources: list[str], files: frozenset[str], *, same_names: bool) -> Batch:
        tree, old = self.tree, self._indexed
        unchanged, changed = {}, []
        for path in sources:
            stamp = old.stamps.get(path)
            if stamp and stamp == tree.stamp(path):
                unchanged[path] = stamp
            else:
                changed.append(path)
        consulted = self._still_valid(old.consulted) if same_names else None
        unresolved = unchanged.keys() - old.sources.targets.keys()
        if not changed and not unresolved and consulted is not None:
            return old._replace(consulted=consulted)

        scanned = index_shared(tree, files, changed, worker_count(len(changed)))
        new = Batch(old.sources.only(unchanged), {**unchanged}, consulted or {})
        new.update(scanned)
        if consulted is None:
            outdated = list(unchanged)
        else:
            new.sources.faults.update(old.sources.faults)
            families = _families_with_new_declarations(old.sources, scanned.sources)
            outdated = (
                [path for path in unchanged if family_of(path) in families] if families else []
            )
            outdated += unresolved.difference(outdated)
        new.sources.resolve([*scanned.sources.declarations, *outdated], new.resolvers(tree, files))
        return new

    def _still_valid(self, consulted: Consulted) -> Consulted | None:
        """Return the same record with today's stamps, or None if one of its files has changed."""
        current: Consulted = {}
        project = recording_project(self.tree, frozenset(), current)
        for path, (stamp, checksum) in consulted.items():
            if stamp and stamp == self.tree.stamp(path):
                current[path] = stamp, checksum
                continue
            project.read(path)
            _, new_checksum = current[path]
            if new_checksum != checksum:
                return None
        return current


def _families_with_new_declarations(old: SourceIndex, new: SourceIndex) -> set[str | None]:
    return {
        family_of(path)
        for path, declarations in new.declarations.items()
        if declarations != old.declarations.get(path)
    }
