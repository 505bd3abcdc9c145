"""What a change to one definition can break: its users, and the tests to run first."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from stilltrue.checkout.text import one_line
from stilltrue.import_graph.impact import unread_files
from stilltrue.import_graph.sections import Section, fill, within
from stilltrue.import_graph.view import GraphView, key_of
from stilltrue.languages.unsupported import imports_not_read, unsupported_extension

if TYPE_CHECKING:
    from stilltrue.symbols.uses import Use

FIRST_TESTS = 5
_LINES_SHOWN = 4


class DefinitionImpact:
    """The uses and first tests of one definition, put into words or into data."""

    def __init__(
        self, view: GraphView, file: str, symbol: str, uses: "list[Use]", first_tests: list[str]
    ) -> None:
        self._view, self._file, self._symbol = view, file, symbol.strip()
        self._first_tests = first_tests
        tests = view.graph.tests
        self._uses = sorted(uses, key=lambda use: (not use.certain, key_of(use.path) in tests, use))
        self._users = [use for use in self._uses if use.kind != "import"]

    def summary(self, limit: int = sys.maxsize) -> str:
        """Lead with the users and the first tests, and only count the rest."""
        certain = describe_uses(use for use in self._users if use.certain)
        possible = describe_uses(use for use in self._users if not use.certain)
        sections = [Section("Users", len(certain), certain, share=4)]
        if possible:
            sections.append(Section("Possible users, by name alone", len(possible), possible, 1))
        sections.append(Section("Tests to run first", len(self._first_tests), self._first_tests, 2))
        heading, counts = self._heading(), self._counts()
        fill(sections, [*heading, counts], limit)
        return within(limit, [*heading, *(section.text() for section in sections), counts])

    def data(self) -> dict[str, Any]:
        """Return the keys that a definition adds to its file's impact."""
        return {
            "symbol": self._symbol,
            "users": [use._asdict() for use in self._users],
            "first_tests": self._first_tests,
        }

    def _heading(self) -> list[str]:
        lines = [f"Impact of changing {self._symbol} in {self._view.spell(self._file)}"]
        if extension := unsupported_extension(self._file):
            lines.append(f"Users and tests may be missing: {imports_not_read([extension])}.")
        if skipped := self._view.graph.skipped:
            lines.append(unread_files(skipped))
        return list(map(one_line, lines))

    def _counts(self) -> str:
        graph = self._view.graph
        only_import = {use.path for use in self._uses} - {use.path for use in self._users}
        counts = (
            f"Its file has {_counted(len(graph.dependents(self._file)), 'importer')} "
            f"and is reached by {_counted(len(graph.tests_reaching([self._file])), 'test file')}."
        )
        if only_import:
            counts = f"It is only imported in {_counted(len(only_import), 'more file')}. {counts}"
        return counts


def describe_uses(uses: "Iterable[Use]") -> list[str]:
    """Give a line to each definition that holds uses, such as `app.py:12,15 in main`."""
    groups: dict[tuple[str, str, str], list[int]] = defaultdict(list)
    for use in uses:
        groups[use.path, use.symbol, use.kind].append(use.line)
    return [
        f"{path}:{_numbers(lines)}"
        + (f" in {symbol}" if symbol else "")
        + ("" if kind == "reference" else f" [{kind}]")
        for (path, symbol, kind), lines in groups.items()
    ]


def _numbers(lines: Sequence[int]) -> str:
    return ",".join(map(str, lines[:_LINES_SHOWN])) + (",…" if lines[_LINES_SHOWN:] else "")


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
