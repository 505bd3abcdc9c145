"""Finds the test cases that are likeliest to run a definition, or the changed ones."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import islice
from typing import TypeVar

from stilltrue.import_graph.file_graph import FileGraph
from stilltrue.import_graph.ranking.blocks import Block, FileBlocks
from stilltrue.import_graph.ranking.calls import CallGraph
from stilltrue.import_graph.ranking.changes import changed_blocks
from stilltrue.import_graph.ranking.choice import in_turns, varied
from stilltrue.import_graph.ranking.nearby import nearby_files
from stilltrue.import_graph.ranking.scores import Scorer
from stilltrue.import_graph.selection import SelectedTests
from stilltrue.import_graph.users import NearbyUses, UseFinder
from stilltrue.import_graph.view import GraphView
from stilltrue.languages.cases import Case
from stilltrue.languages.reading import outline_of
from stilltrue.languages.registry import language_of

_MAX_TARGETS = 40
_MAX_SEARCHES = 8
_MAX_KEPT_CHARACTERS = 4_000_000

_T = TypeVar("_T")


class Ranker:
    """Ranks test cases, and keeps the blocks of the files that it read. Threads may share it."""

    def __init__(self, finder: UseFinder | None = None) -> None:
        """`finder` keeps the outlines, so a file that it has searched is not parsed again."""
        self._outlines = (finder or UseFinder()).outlines
        self._kept: dict[tuple[str, bool], tuple[str, FileBlocks]] = {}
        self._last_scorer: tuple[object, Scorer] | None = None

    def for_definitions(
        self, view: GraphView, path: str, names: Sequence[str], limit: int
    ) -> list[Case]:
        """Return the first cases for some of a file's definitions or, with no names, for all."""
        text = view.graph.project.read(path) or ""
        file = self._blocks(view, path, text)
        blocks = {block.name: block for block in file.all()}
        # A field has no block of its own, but is still found by its name.
        named = [blocks.get(name) or Block(path, name, "constant", "", "") for name in names]
        targets = _spread(named or _everything_in(file))
        return self._rank(view, {path: text}, targets, view.graph.tests_reaching([path]), limit)

    def for_change(
        self,
        view: GraphView,
        selected: SelectedTests,
        read_old: Callable[[str], str | None],
        limit: int,
    ) -> list[Case]:
        """Return the first cases among the selected tests. `read_old` gives a file as it was."""
        graph, changed, _ = view.change(selected.changed, known_deleted=True)
        view = view._replace(graph=graph)
        sources = [path for path in changed if path in graph.scans]
        texts = {path: graph.project.read(path) or "" for path in _spread(sources)}
        edited: list[Block] = []
        whole_files: list[list[Block]] = []
        for path, text in texts.items():
            file, old_text = self._blocks(view, path, text), read_old(path) or ""
            if text != old_text and (blocks := changed_blocks(path, file, text, old_text)):
                edited += blocks
            else:  # the change is to its imports or its top-level code, or it was only named
                whole_files.append(_everything_in(file))
        if edited:  # a file's many definitions must not crowd these out, so its largest stands in
            targets = edited + [max(each, key=lambda it: len(it.code)) for each in whole_files]
        else:
            targets = [block for each in whole_files for block in each]
        cases = self._rank(view, texts, _spread(targets), set(selected.tests), limit)
        every = (_where_it_runs(graph, it, texts) for it in self._every_case(view, selected.tests))
        others = (case for case in every if case not in cases)
        return cases + list(islice(others, limit - len(cases)))

    def _rank(
        self,
        view: GraphView,
        changed: Mapping[str, str],
        targets: Sequence[Block],
        tests: set[str],
        limit: int,
    ) -> list[Case]:
        if not targets or not tests:
            return []
        if sum(len(text) for text, _ in self._kept.copy().values()) > _MAX_KEPT_CHARACTERS:
            self._kept = {key: kept for key, kept in self._kept.copy().items() if key[0] in changed}
        graph = view.graph
        texts = {**nearby_files(graph, targets, tests), **changed}
        files = {path: self._blocks(view, path, texts[path]) for path in sorted(texts)}
        inputs, last = (graph, files, tests), self._last_scorer
        if last is None or last[0] != inputs:
            calls = CallGraph(graph, files, NearbyUses(graph, files, self._outlines(view)))
            last = self._last_scorer = inputs, Scorer(calls, files, tests)
        scorer = last[1]
        rankings = []
        for target in targets:
            routes = scorer.calls.routes_to(target, max(1, _MAX_SEARCHES // len(targets)))
            is_case = target in scorer.cases
            ranking = [target] if is_case else varied(scorer.scores(target, routes), routes)
            rankings.append(map(scorer.cases.__getitem__, ranking))
        return [_where_it_runs(graph, case, changed) for case in in_turns(rankings, limit)]

    def _every_case(self, view: GraphView, tests: Sequence[str]) -> Iterator[Case]:
        for test in tests:
            yield from self._blocks(view, test, view.graph.project.read(test) or "").cases.values()

    def _blocks(self, view: GraphView, path: str, text: str) -> FileBlocks:
        is_test = path in view.graph.tests or path in view.graph.test_documents
        kept = self._kept.get((path, is_test))
        if kept is None or kept[0] != text:
            outlines = self._outlines(view)
            parsed = outlines.outline(path, outlines.digest(path)) if language_of(path) else None
            blocks = FileBlocks(path, parsed or outline_of(path, text), is_test)
            kept = self._kept[path, is_test] = text, blocks
        return kept[1]


def _where_it_runs(graph: FileGraph, case: Case, changed: Collection[str]) -> Case:
    """A runner finds no test in a shared suite's own file, so take the nearest that imports it."""
    importers = graph.tests.intersection(graph.dependents(case.path)) if case.is_shared else set()
    if not importers:
        return case
    nearest = (test for test in graph.affected_tests(changed) if test in importers)
    return case._replace(path=next(nearest, min(importers)))


def _everything_in(file: FileBlocks) -> list[Block]:
    functions = [block for block in file.all() if block.kind in ("function", "case")]
    return functions or file.all()


def _spread(items: Sequence[_T]) -> list[_T]:
    """Return at most `_MAX_TARGETS` of them, taken evenly from first to last."""
    count = min(len(items), _MAX_TARGETS)
    return [items[number * len(items) // count] for number in range(count)]
