"""What names alone tell about code in a language whose imports are not read."""

import re
from collections.abc import Collection

from stilltrue.import_graph.file_graph import FileGraph
from stilltrue.languages.imports import shared_depth
from stilltrue.languages.unsupported import (
    main_extension,
    may_be_code,
    subject_of_test,
    unsupported_extension,
)


def tests_named_after(graph: FileGraph, path: str) -> list[str]:
    """Return the tests that have a file's name, such as `CartSpec.scala` for `Cart.scala`."""
    name = _plain(_stem(path))
    tests = [
        test
        for test in graph.unread_tests | tests_in_language_of(graph, [path])
        if test == path or _plain(subject_of_test(test, any_language=True) or "") == name
    ]
    return sorted(tests, key=lambda test: (-shared_depth(test, path), test))


def tests_in_language_of(graph: FileGraph, files: list[str]) -> set[str]:
    """Return the tests that are written in the same languages as these files."""
    languages = set(map(main_extension, files))
    alike = (file for file in graph.project.files if main_extension(file) in languages)
    return {
        file
        for file in (alike if languages else ())
        if may_be_code(file) and subject_of_test(file, any_language=True) is not None
    }


def namesakes_first(graph: FileGraph, tests: Collection[str], changed: list[str]) -> list[str]:
    """Order tests so that those named after a changed file come first."""
    if not tests:
        return []
    named = [test for path in changed for test in tests_named_after(graph, path) if test in tests]
    return list(dict.fromkeys([*named, *sorted(tests)]))


def files_spelling(graph: FileGraph, path: str, name: str = "") -> list[str]:
    """Return the other source files that spell a name, by default the file's own, in any case."""
    words = re.findall(r"[^\W_]+", re.split(r"[.:#]", name)[-1] or _stem(path))
    spelled = re.compile(rf"\b{'[_-]?'.join(words)}\b", re.IGNORECASE)
    if unsupported_extension(path):
        others = set(filter(unsupported_extension, graph.project.files))
    else:  # a script, a template or a schema, which code in any language may name
        others = {*filter(may_be_code, graph.project.files), *graph.scans}
    others.discard(path)
    return [file for file in others if words and spelled.search(graph.project.read(file) or "")]


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def _plain(name: str) -> str:
    return name.replace("_", "").replace("-", "").lower()
