"""The tests to run for a change. Where the graph cannot judge, it errs towards running more."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from stilltrue.import_graph.view import Change, View
from stilltrue.languages import LANGUAGES
from stilltrue.languages.imports import BaseResolver

_PROSE = (".md", ".rst", ".adoc", "LICENSE")
_AGENT_SETTINGS = frozenset({".claude", ".codex", ".cursor", ".mcp.json", ".stilltrue", ".vscode"})
_TEST_DATA_FOLDERS = frozenset({"test", "tests", "__tests__", "__mocks__", "testdata", "fixtures"})
_MANIFESTS = [name for language in LANGUAGES for name in language.manifests]
_CONFIGURATION_AS_CODE = [name for language in LANGUAGES for name in language.configuration_as_code]


class Selection(NamedTuple):
    tests: list[str]
    """Nearest first. All of them, if any file is unjudged."""
    unjudged: list[str]
    """Changed data and configuration, on which any test may depend."""
    untested: list[str]
    """Changed source files, documents and editor settings that no test is known to reach."""


def select_tests(view: View, change: Change) -> Selection:
    snapshot = change.snapshot
    inert = [path for path in change.unjudged if _is_inert(path)]
    tests = snapshot.affected_tests(change.files)
    reached = snapshot.needed_by(tests)
    unreached = set(change.files) - reached
    unjudged = set(change.unjudged).difference(inert)
    unjudged.update(filter(_is_manifest, change.files), filter(_is_read_by_a_runner, unreached))
    if unjudged:
        tests += sorted(snapshot.tests.difference(tests))
    untested = unreached.union(inert) - unjudged
    return Selection(view.existing(tests), sorted(unjudged), sorted(untested))


def runner_arguments(view: View, tests: Iterable[str], spell: Callable[[str], str]) -> list[str]:
    """Return what the test runners take for these files, one family of languages after another."""
    by_resolver: dict[BaseResolver, list[str]] = {}
    for test in tests:
        if resolver := view.snapshot.resolvers.of(test):
            by_resolver.setdefault(resolver, []).append(test)
    return [
        argument
        for resolver, own_tests in by_resolver.items()
        for argument in resolver.runner_arguments(own_tests, spell)
    ]


def _is_named(path: str, patterns: Iterable[str]) -> bool:
    name = path.rpartition("/")[2]
    return any(re.fullmatch(pattern, name) for pattern in patterns)


def _is_manifest(path: str) -> bool:
    return _is_named(path, _MANIFESTS)


def _is_read_by_a_runner(path: str) -> bool:
    """Whether a source file that no test imports may still be configuration or a test's data."""
    folders = path.split("/")[:-1]
    return _is_named(path, _CONFIGURATION_AS_CODE) or not _TEST_DATA_FOLDERS.isdisjoint(folders)


def _is_inert(path: str) -> bool:
    """Whether it is for people or their agents to read, and so not for the code."""
    parts = set(path.split("/"))
    return bool(path.endswith(_PROSE) or parts & _AGENT_SETTINGS) and not parts & _TEST_DATA_FOLDERS
