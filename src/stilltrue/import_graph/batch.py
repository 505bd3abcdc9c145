"""Reads and indexes some of a tree's files, in this process or in a worker."""

import codecs
import zlib
from typing import Any, NamedTuple

from stilltrue import deadline
from stilltrue.checkout import Stamp, Tree, decode
from stilltrue.import_graph.index import SourceIndex
from stilltrue.languages.imports import Project
from stilltrue.symbols.modules import Resolvers

Consulted = dict[str, tuple[Stamp | None, int | None]]
"""The files that resolvers read, such as a tsconfig.json, each with its stamp and checksum."""


class Batch(NamedTuple):
    """The index of some files, and what it was made from."""

    sources: SourceIndex
    stamps: dict[str, Stamp | None]
    consulted: Consulted

    def update(self, other: "Batch") -> None:
        self.sources.update(other.sources)
        self.stamps.update(other.stamps)
        self.consulted.update(other.consulted)

    def resolvers(self, tree: Tree, files: frozenset[str]) -> Resolvers:
        """Return resolvers that record in this batch what they read."""
        return self.sources.resolvers(recording_project(tree, files, self.consulted))

    def to_plain(self) -> tuple[Any, ...]:
        """Return it as built-in values, for marshal."""
        sources = self.sources
        index = (
            sources.scans,
            sources.declarations,
            sources.targets,
            sources.tests,
            sources.symlinks,
            sources.faults,
        )
        return index, self.stamps, self.consulted

    @classmethod
    def from_plain(cls, plain: tuple[Any, ...]) -> "Batch":
        index, stamps, consulted = plain
        return cls(SourceIndex(*index), stamps, consulted)


def index_batch(tree: Tree, files: frozenset[str], paths: list[str]) -> Batch:
    """Index `paths`, which are among `files`, or as many as there is time for."""
    batch = Batch(SourceIndex(), {}, {})
    resolvers = batch.resolvers(tree, files)
    for path, stamp, data in tree.read_each(paths, batch.sources.symlinks.__setitem__):
        if deadline.is_over():
            break
        batch.stamps[path] = stamp
        source, skipped = source_of(tree, path, data)
        batch.sources.add(path, source, resolvers, skipped)
    return batch


def source_of(tree: Tree, path: str, data: bytes | None) -> tuple[str, str]:
    """Return the text of a source file, or no text and the reason why it is skipped."""
    if data is None:
        return "", tree.why_unread(path)
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "", "saved as UTF-16"
    return decode(data), ""


def recording_project(tree: Tree, files: frozenset[str], consulted: Consulted) -> Project:
    """Return a project that notes in `consulted` whatever is read from it."""

    def read(path: str) -> str | None:
        stamp, data = tree.stamp(path), tree.read_bytes(path)
        consulted[path] = stamp, None if data is None else zlib.crc32(data)
        return None if data is None else decode(data)

    return Project(files, read, tree.root.parts)
