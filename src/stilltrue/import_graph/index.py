"""What is known about each source file, in plain values that can be cached and sent by pipe.

They are plain tuples because marshal, which is the quickest to load, takes no named ones.
"""

import marshal
from collections.abc import Iterable, Mapping, Sequence

from stilltrue import deadline
from stilltrue.languages.imports import BaseResolver, Declaration, Import, Link, Project
from stilltrue.languages.support import support_of
from stilltrue.symbols.modules import Resolvers

Scan = tuple[bytes, bool, str]
"""A file's imports, whether it is a test by convention, and why it was skipped, or "".

The imports stay marshalled until they are needed, which makes the cache quick to load.
"""

Targets = tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]
"""The files that one imports, those of its own package, and those it needs in any other way."""

IMPORTED, SAME_PACKAGE, OTHER, LOADED = range(4)
"""The columns of `Targets`, then what runners load for a test, which only a `FileGraph` knows."""
_COLUMN = {"import": IMPORTED, "package": SAME_PACKAGE, "implicit": OTHER, "string": OTHER}


class SourceIndex:
    """The scans, declarations and targets of some source files, each by path."""

    def __init__(
        self,
        scans: Mapping[str, Scan] | None = None,
        declarations: Mapping[str, Sequence[Declaration]] | None = None,
        targets: Mapping[str, Targets] | None = None,
        tests: Iterable[str] = (),
        symlinks: Mapping[str, str] | None = None,
        faults: Mapping[str, str] | None = None,
    ) -> None:
        self.scans = dict(scans or {})
        self.declarations = dict(declarations or {})
        """Only for the languages whose resolvers ask what other files declare."""
        self.targets = dict(targets or {})
        self.tests = set(tests)
        """Worked out with the targets, since a runner's configuration has a say."""
        self.symlinks = dict(symlinks or {})
        """The target of each file that is a symbolic link."""
        self.faults = dict(faults or {})
        """Why each file of settings that the targets rest on could not be used."""

    def resolvers(self, project: Project) -> Resolvers:
        """Return resolvers that take declarations from this index, and note faults in it."""
        return Resolvers(
            project._replace(
                cached_declarations=self.declarations.get, note_fault=self.faults.__setitem__
            )
        )

    def add(self, path: str, source: str, resolvers: Resolvers, skipped: str = "") -> None:
        """Scan a file, and resolve its imports unless that takes other files' declarations.

        Once all files are added, `resolve` must be called for those in `declarations`.
        """
        support = support_of(path)
        assert support is not None
        imports, by_convention = support.scan(path, source), support.is_test(path, source)
        self.scans[path] = marshal.dumps(imports), by_convention, skipped
        if support.declarations is None:
            self._resolve_file(path, imports, by_convention, resolvers)
        else:
            self.declarations[path] = tuple(support.declarations(path, source))

    def resolve(self, paths: Iterable[str], resolvers: Resolvers) -> None:
        """Work out the targets of files that are already scanned, and which of them are tests.

        A file that there is no time for is left without targets.
        """
        for path in paths:
            if deadline.is_over():
                self.targets.pop(path, None)
                continue
            imports, by_convention, _ = self.scans[path]
            self._resolve_file(path, marshal.loads(imports), by_convention, resolvers)

    def _resolve_file(
        self, path: str, imports: list[Import], by_convention: bool, resolvers: Resolvers
    ) -> None:
        resolver = resolvers.of(path)
        assert resolver is not None
        is_test = resolver.is_test(path, imports, by_convention)
        (self.tests.add if is_test else self.tests.discard)(path)
        self.targets[path] = _targets(path, self._links(path, imports, resolver, is_test))

    def links(self, path: str, resolvers: Resolvers, *, is_test: bool = False) -> Iterable[Link]:
        """Return a file's dependencies, each with the statement that causes it.

        With `is_test`, it is taken for a test even if the index does not know it as one.
        """
        resolver, imports = resolvers.of(path), marshal.loads(self.scans[path][0])
        is_test = is_test or path in self.tests
        return self._links(path, imports, resolver, is_test) if resolver else ()

    def _links(
        self, path: str, imports: list[Import], resolver: BaseResolver, is_test: bool
    ) -> Iterable[Link]:
        links = resolver.links(path, imports, is_test)
        if (target := self.symlinks.get(path)) and target in resolver.project.files:
            return [*links, (target, "implicit", None)]
        return links

    def update(self, other: "SourceIndex") -> None:
        self.scans.update(other.scans)
        self.declarations.update(other.declarations)
        self.targets.update(other.targets)
        self.tests.update(other.tests)
        self.symlinks.update(other.symlinks)
        self.faults.update(other.faults)

    def only(self, paths: Iterable[str]) -> "SourceIndex":
        """Return a copy that holds just these files."""
        index = SourceIndex()
        for path in paths:
            index.scans[path] = self.scans[path]
            if path in self.targets:
                index.targets[path] = self.targets[path]
            if path in self.declarations:
                index.declarations[path] = self.declarations[path]
        index.tests = self.tests.intersection(index.scans)
        index.symlinks = {link: to for link, to in self.symlinks.items() if link in index.scans}
        return index


def _targets(path: str, links: Iterable[Link]) -> Targets:
    columns: tuple[set[str], ...] = (set(), set(), set())
    for file, kind, _ in links:
        if file != path:
            columns[_COLUMN[kind]].add(file)
    imported, same_package, other = columns
    return tuple(sorted(imported)), tuple(sorted(same_package)), tuple(sorted(other))
