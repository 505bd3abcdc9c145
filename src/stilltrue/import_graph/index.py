"""What is known about each source file, in plain values that can be cached and sent by pipe."""

import marshal
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stilltrue.import_graph.modules import Resolvers
from stilltrue.languages.imports import Import, Link, support_of

Scan = tuple[bytes, bool, str]
"""A file's imports, whether it is a test, and why it was skipped ("" if it was not).

The imports stay marshalled until they are needed, which makes the cache quick to load.
"""

Targets = tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]
"""The files that one imports, those of its own package, and those it needs in any other way."""

IMPORTED, SAME_PACKAGE, OTHER = range(3)
_COLUMN = {"import": IMPORTED, "package": SAME_PACKAGE, "implicit": OTHER, "string": OTHER}


class Index(NamedTuple):
    scans: dict[str, Scan]
    targets: dict[str, Targets]


def index_source(
    path: str, source: str, resolvers: Resolvers, skipped: str = ""
) -> tuple[Scan, Targets]:
    support = support_of(path)
    assert support is not None
    imports, is_test = support.scan(path, source), support.is_test(path, source)
    scan = (marshal.dumps(imports), is_test, skipped)
    return scan, _targets(path, _links(path, imports, is_test, resolvers))


def links_of(path: str, scan: Scan, resolvers: Resolvers) -> Iterable[Link]:
    return _links(path, marshal.loads(scan[0]), scan[1], resolvers)


def link_all(scans: dict[str, Scan], resolvers: Resolvers) -> Iterator[tuple[str, Targets]]:
    for path, scan in scans.items():
        yield path, _targets(path, links_of(path, scan, resolvers))


def _links(path: str, imports: list[Import], is_test: bool, resolvers: Resolvers) -> Iterable[Link]:
    resolver = resolvers.of(path)
    return resolver.links(path, imports, is_test) if resolver else ()


def _targets(path: str, links: Iterable[Link]) -> Targets:
    columns: tuple[set[str], ...] = (set(), set(), set())
    for file, kind, _ in links:
        if file != path:
            columns[_COLUMN[kind]].add(file)
    imported, same_package, other = map(tuple, map(sorted, columns))
    return imported, same_package, other
