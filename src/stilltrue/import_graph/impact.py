"""What a change to one file can break: in brief for a model, as a tree for a person, or as data."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from stilltrue.checkout.paths import listed
from stilltrue.checkout.text import one_line
from stilltrue.import_graph.by_name import files_spelling, tests_named_after
from stilltrue.import_graph.edge import Edge
from stilltrue.import_graph.file_graph import DIRECT
from stilltrue.import_graph.index import SAME_PACKAGE
from stilltrue.import_graph.index_files import Taker, takers
from stilltrue.import_graph.sections import Section, fill, title_of, within
from stilltrue.import_graph.view import LEFT_OUT, AnyPath, GraphView
from stilltrue.languages.imports import shared_depth
from stilltrue.languages.unsupported import imports_not_read, unsupported_extension

_NAMES_SHOWN = 5
_DISTANCES_SHOWN = 6
_LISTED_BELOW_A_TREE = 10


class Impact:
    def __init__(self, view: GraphView, path: AnyPath, symbol: str = "") -> None:
        """`symbol` is searched for in place of the file's name, where only names can be used."""
        self._view, self._symbol = view, symbol
        unsupported = view.unsupported_file(path)
        self._graph, self.file = (view.graph, unsupported) if unsupported else view.one_file(path)
        self._is_by_name = unsupported is not None
        self._is_left_out = view.is_left_out(self.file)
        self._deleted = self.file not in view.graph.project.files and not self._is_left_out
        self._rings = self._graph.rings([self.file])

    def summary(self, limit: int) -> str:
        importers = self._nearest_first(self._graph.dependents(self.file))
        edges = (self._view.spell_edge(self._graph.edge(f, self.file)) for f in importers)
        direct = Section("Direct dependents", len(importers), map(describe, edges), share=3)
        heading, reach, others = self._heading(), self._reach(), self._sections()
        users = [direct, *self._through_index(share=3)] if importers or not self._is_by_name else []
        fill([*users, *others], heading + reach, limit)
        texts = [[section.text() for section in group] for group in (users, others)]
        return within(limit, [*heading, *texts[0], *reach, *texts[1]])

    def tree(self, depth: int | None) -> str:
        branches = defaultdict(list)
        for _, edge in self._dependents(depth):
            branches[edge.imported].append(edge)
        count = sum(map(len, branches.values()))
        title = "Direct dependents" if depth == 1 else "Dependents"
        lines = self._heading()
        if count or not self._is_by_name:
            lines += [title_of(title, count), *_draw(branches, self.file)]
        for section in self._through_index(share=len(self._takers)):
            section.grow()
            lines.append(section.text())
        lines += self._reach()
        for section in self._sections(share=_LISTED_BELOW_A_TREE, with_package=False):
            section.grow()
            lines.append(section.text())
        return "\n".join(lines)

    def data(self, depth: int | None) -> dict[str, Any]:
        spell = self._view.spell
        through_index = [each._asdict() for each in self._takers]
        return {
            "path": spell(self.file),
            "deleted": self._deleted,
            "dependents": [
                {**self._view.spell_edge(edge)._asdict(), "distance": distance}
                for distance, edge in self._dependents(depth)
            ],
            **({"through_index": through_index} if through_index else {}),
            **({"spelled_in": list(map(spell, self._spelling))} if self._is_by_name else {}),
            "by_distance": [len(ring) for ring in self._rings[1:]],
            "tests": list(map(spell, self._tests())),
            "dependencies": list(map(spell, self._graph.dependencies(self.file))),
            "skipped_files": self._graph.skipped,
        }

    @cached_property
    def _takers(self) -> list[Taker]:
        spell = self._view.spell
        found = {each.path: each for each in takers(self._graph, self.file)}
        return [
            found[path]._replace(path=spell(path), via=spell(found[path].via))
            for path in self._nearest_first(found)
        ]

    def _through_index(self, share: int) -> list[Section]:
        if not self._takers:
            return []
        lines = (describe(Edge(path, via, line, names)) for path, line, names, via in self._takers)
        title = f"Through {listed(sorted({each.via for each in self._takers}))}"
        return [Section(one_line(title), len(self._takers), lines, share)]

    def _dependents(self, depth: int | None) -> Iterator[tuple[int, Edge]]:
        """Yield each dependent's distance, and its edge that leads a step nearer to the file."""
        for distance, ring in enumerate(self._rings[1:][:depth], 1):
            for file in self._nearest_first(ring):
                steps = self._graph.dependencies(file, DIRECT)
                nearer = next(filter(self._rings[distance - 1].__contains__, steps))
                yield distance, self._graph.edge(file, nearer)

    def _nearest_first(self, files: Iterable[str]) -> list[str]:
        tests = self._graph.tests
        return sorted(files, key=lambda f: (f in tests, -shared_depth(f, self.file), f))

    def _tests(self) -> list[str]:
        named = tests_named_after(self._graph, self.file) if self._is_by_name else []
        return named + self._view.existing(self._graph.affected_tests([self.file]))

    @cached_property
    def _spelling(self) -> list[str]:
        return self._nearest_first(files_spelling(self._graph, self.file, self._symbol))

    def _heading(self) -> list[str]:
        part = f"{self._symbol} in " if self._symbol and self._is_by_name else ""
        lines = [one_line(f"Impact of changing {part}{self._view.spell(self.file)}")]
        skipped = self._graph.skipped
        if self._deleted:
            lines.append("This file does not exist, but the dependents below expect it.")
        if self._is_left_out:
            lines.append(f"This file {LEFT_OUT}, so its own imports are unknown.")
        if self._is_by_name or unsupported_extension(self.file):
            kind = PurePosixPath(self.file).suffix or "such"
            lines.append(
                f"Dependents and tests may be missing: {imports_not_read([one_line(kind)])}. "
                "This is only a guess from names, and shows no indirect use."
            )
        if self.file in skipped:
            lines.append(f"Its own imports are unknown: {skipped[self.file]}.")
        elif skipped:
            lines.append(one_line(unread_files(skipped)))
        return lines

    def _reach(self) -> list[str]:
        """How far a change spreads, if further than the direct dependents."""
        sizes = [len(ring) for ring in self._rings[1:]]
        steps = [f"{size:,} at {n}" for n, size in enumerate(sizes[:_DISTANCES_SHOWN], 1)]
        if further := sum(sizes[_DISTANCES_SHOWN:]):
            steps.append(f"{further:,} further")
        line = f"All dependents ({sum(sizes):,}), by distance: {', '.join(steps)}"
        return [line] if len(sizes) > 1 else []

    def _sections(self, share: int = 1, *, with_package: bool = True) -> list[Section]:
        package = sorted(self._graph.dependents(self.file, [SAME_PACKAGE]))
        lists = {"Same package": package} if package and with_package else {}
        if self._is_by_name:
            lists["Files that spell its name"] = self._spelling
            lists["Tests to start with"] = self._tests()
        else:
            lists["Tests to run, nearest first"] = self._tests()
            lists["Direct dependencies"] = self._graph.dependencies(self.file)
        return [
            Section(title, len(files), map(self._view.spell, files), share)
            for title, files in lists.items()
        ]


def unread_files(skipped: dict[str, str]) -> str:
    named = listed([f"{path} ({reason})" for path, reason in skipped.items()])
    return f"Some imports and tests may be missing: {named} could not be read."


def describe(edge: Edge) -> str:
    """Describe an edge in one line, such as `app.py:3 (Session, refresh) [type-only]`"""
    text = edge.importer if edge.line is None else f"{edge.importer}:{edge.line}"
    if edge.names:
        rest = len(edge.names) - _NAMES_SHOWN
        more = f", +{rest}" if rest > 0 else ""
        text += f" ({', '.join(edge.names[:_NAMES_SHOWN])}{more})"
    tags = {edge.kind: edge.kind != "import", "type-only": edge.type_only, "lazy": edge.lazy}
    return one_line(text + "".join(f" [{tag}]" for tag, applies in tags.items() if applies))


def _draw(branches: dict[str, list[Edge]], top: str) -> Iterator[str]:
    pending = [("", edge) for edge in reversed(branches[top])]
    while pending:
        indent, edge = pending.pop()
        is_last = edge is branches[edge.imported][-1]
        yield indent + ("└── " if is_last else "├── ") + describe(edge)
        indent += "    " if is_last else "│   "
        pending += [(indent, below) for below in reversed(branches[edge.importer])]
