"""The tests to run for a change. Where the graph cannot judge, it errs towards running more."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from stilltrue.errors import InvalidInputError
from stilltrue.import_graph.by_name import namesakes_first, tests_in_language_of
from stilltrue.import_graph.documents import is_for_people, readers_of
from stilltrue.import_graph.file_graph import EVERY_EDGE, FileGraph
from stilltrue.import_graph.hidden_code import with_hidden_code
from stilltrue.import_graph.ranking.file_order import nearest_first
from stilltrue.import_graph.view import AnyPath, ChangedFiles, GraphView
from stilltrue.import_graph.widening import (
    glue_among,
    tests_of_packages,
    tests_through_bindings,
    unread_tests_around,
    unreadable_code,
)
from stilltrue.languages.imports import shared_depth
from stilltrue.languages.registry import LANGUAGES, language_of, source_files
from stilltrue.languages.support import is_found_by_declarations
from stilltrue.languages.unsupported import (
    DATA_FOLDERS,
    OTHER_MANIFESTS,
    TEST_FOLDERS,
    may_be_code,
    unsupported_extension,
    unsupported_extensions,
)

_TEST_DATA_FOLDERS = TEST_FOLDERS | DATA_FOLDERS
_MANIFESTS = [name for language in LANGUAGES for name in language.manifests]
_CONFIGURATION_AS_CODE = [name for language in LANGUAGES for name in language.configuration_as_code]


class SelectedTests(NamedTuple):
    """The tests to run for a change, and what the graph could not tell."""

    changed: list[str]
    tests: list[str]
    """Nearest first. If any file is unjudged, these are all the tests that the graph knows."""
    unjudged: list[str]
    """The changed files on which any test may depend, such as data and configuration."""
    untested: list[str]
    """Changed source files, documents and editor settings that no test is known to reach."""
    unsupported: list[str]
    """The extensions, such as `.rb`, of languages whose tests may be needed but cannot be found."""
    widened: list[str]
    """Those of `tests` that are there only because the change may reach them unseen."""
    by_name: list[str]
    """Those of `tests` that are in a language whose imports are not read, and have no runner."""


def select_tests(view: GraphView, changed: list[str], language: str | None = None) -> SelectedTests:
    """Choose the tests for these files, which may have been deleted."""
    _require_import_support(language)
    change = view.change(changed, known_deleted=True)
    is_code = bool(change.files or any(map(is_for_people, change.unjudged)))
    graph = with_hidden_code(change.graph, view.tree) if is_code else change.graph
    readers = readers_of(graph, filter(is_for_people, change.unjudged))
    touched = [*change.files, *sorted(set().union(*readers.values()))]
    tests = graph.affected_tests(touched)
    needed = graph.needed_by(tests)
    unreached = set(change.files) - needed
    unjudged = _unjudged(view, change._replace(graph=graph), unreached)
    unsupported, widened = [], []
    if unjudged:
        tests += nearest_first(unjudged, [graph.tests.difference(tests)])
        unsupported = unsupported_extensions(unjudged) or _languages_with_unread_tests(graph)
        # Where no test is known, even a language that is on no list may have some.
        is_foreign = unsupported_extension if graph.tests else may_be_code
        foreign = [path for path in unjudged if is_foreign(path)]
        by_name = tests_in_language_of(graph, foreign) | graph.unread_tests.intersection(unjudged)
        others = [path for path in unjudged.union(change.files) if not unsupported_extension(path)]
        by_name |= unread_tests_around(graph, others, has_glue=False)
    else:
        unreadable = unreadable_code(graph, change.files, view.graph.faults)
        reached = set().union(*graph.rings([*touched, *unreadable], EVERY_EDGE))
        glue = glue_among(graph, reached)
        added = reached & graph.tests
        if unseen := [*sorted(unreached), *glue, *filter(is_found_by_declarations, unreadable)]:
            added |= tests_of_packages(graph, unseen)
        near = (unseen or touched or [""])[0]
        widened = nearest_first([near], [added.difference(tests)])
        widened.sort(key=lambda test: -shared_depth(test, near))
        callers = tests_through_bindings(graph, change.files, language)
        widened += sorted(callers.difference(tests, widened))
        by_name = unread_tests_around(graph, change.files, has_glue=bool(glue))
    documents = _documents_to_run(view.graph, changed, language, has_doubt=bool(unjudged))
    by_name = set() if language else by_name.intersection(view.graph.project.files)
    named = namesakes_first(view.graph, by_name.difference(documents), changed)
    read = {document for document, files in readers.items() if files & needed}

    def runnable(files: list[str]) -> list[str]:
        return [test for test in view.existing(files) if _is_of_family(test, language)]

    known = runnable(tests + widened) + documents
    return SelectedTests(
        changed=sorted(set(changed)),
        tests=named + known if unsupported_extensions(changed) else known + named,
        unjudged=sorted(unjudged),
        untested=sorted(
            unreached.union(change.unjudged).difference(unjudged, read, view.graph.test_documents)
        ),
        unsupported=sorted(unsupported),
        widened=runnable(widened),
        by_name=named,
    )


def files_at(view: GraphView, path: AnyPath) -> list[str]:
    """Return one file, or a folder's source files. A path that is mistyped raises."""
    folder = view.normal_form(path)
    prefix = "" if folder == "." else f"{folder}/"
    within = [file for file in view.graph.project.files if file.startswith(prefix)]
    if sources := [*source_files(within), *filter(unsupported_extension, within)]:
        return sources
    change = view.change([path])
    return change.files + change.unjudged


def _unjudged(view: GraphView, change: ChangedFiles, unreached: set[str]) -> set[str]:
    """Return the changed files on which any test may depend."""
    graph, files = change.graph, change.files
    unjudged = {path for path in change.unjudged if not is_for_people(path)}
    unjudged.difference_update(view.graph.test_documents)
    unjudged.update(filter(_is_manifest, files))
    unjudged.update(filter(unsupported_extension, [*files, *change.unjudged]))
    unjudged.update(filter(is_found_by_declarations, unreached - view.graph.project.files))
    for path in filter(_is_read_by_a_runner, files):
        # That one test embeds or names a file does not show that no other test opens it.
        is_data = "testdata" in path.split("/") and path not in graph.tests
        if is_data or path in unreached or graph.is_only_named_by_path(path):
            unjudged.add(path)
    return unjudged


def _languages_with_unread_tests(graph: FileGraph) -> list[str]:
    """Return their extensions. A stray script beside tests that are known is taken to have none."""
    files = graph.project.files
    has_other_project = any(file.rpartition("/")[2] in OTHER_MANIFESTS for file in files)
    is_tested_unseen = has_other_project or graph.unread_tests or not graph.tests
    return unsupported_extensions(files) if is_tested_unseen else []


def _documents_to_run(
    graph: FileGraph, changed: list[str], language: str | None, *, has_doubt: bool
) -> list[str]:
    """Return the documents that are tests. Their imports are unknown, so any code may count."""
    touched = {own.family for own in map(language_of, changed) if own}
    wanted = {each.family for each in LANGUAGES if language in (each.name, None)}
    return [
        document
        for document, family in graph.test_documents.items()
        if family in wanted and (has_doubt or family in touched or document in changed)
    ]


def _require_import_support(language: str | None) -> None:
    supported = [each.name for each in LANGUAGES if each.import_support]
    if language is not None and language not in supported:
        raise InvalidInputError(
            f"stilltrue does not read the imports of {language}, so it cannot choose its tests. "
            f"It reads those of {', '.join(supported)}."
        )


def _is_of_family(path: str, name: str | None) -> bool:
    """Return whether one runner takes this test and those of the named language, if any."""
    own = language_of(path)
    families = [each.family for each in LANGUAGES if each.name == name]
    return name is None or (own is not None and own.family in families)


def _is_named(path: str, patterns: Iterable[str]) -> bool:
    name = path.rpartition("/")[2]
    return any(re.fullmatch(pattern, name) for pattern in patterns)


def _is_manifest(path: str) -> bool:
    return _is_named(path, _MANIFESTS)


def _is_read_by_a_runner(path: str) -> bool:
    """Whether a source file that no test imports may still be configuration or a test's data."""
    folders = path.split("/")[:-1]
    return _is_named(path, _CONFIGURATION_AS_CODE) or not _TEST_DATA_FOLDERS.isdisjoint(folders)
