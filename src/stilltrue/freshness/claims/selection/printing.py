"""Writes selected lines as text.

`12: x` is a line as it was, `12+ x` is new or changed, and `- x` was removed. A path on a line of
its own heads the lines of a file.
"""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from stilltrue.checkout.text import one_line
from stilltrue.freshness.claims.selection.lines import CodeLine

_BRIEF_LINE_CHARACTERS = 120
_MAX_LINE_CHARACTERS = 240


class SelectedCode(NamedTuple):
    text: str
    lines: tuple[str, ...]
    """The code on each line of `text`, without its margin."""


class Layout(NamedTuple):
    own_path: str
    """The finding's file, whose lines come first."""
    is_brief: bool
    """Whether indentation, gaps and the heading of the finding's file go unmarked."""

    def printed(self, lines: Iterable[CodeLine]) -> SelectedCode:
        """Write lines that are given in the order of their passages."""
        ordered = sorted(lines, key=self._position)
        rows: list[str] = []
        for path, of_file in groupby(ordered, key=lambda line: line.path):
            rows.append(self.heading(path))
            numbers: set[int] = set()
            removed: list[str] = []
            for line in of_file:
                if line.change == "removed":
                    removed.append(self.row(line))
                    continue
                is_after_gap = numbers and line.follows not in numbers
                rows += (self.gap if is_after_gap else "", *removed, self.row(line))
                numbers.add(line.number)
                removed = []
            rows += removed
        return SelectedCode("\n".join(filter(None, rows)), tuple(map(self._code, ordered)))

    @property
    def gap(self) -> str:
        """What stands for code that is left out between two lines."""
        return "" if self.is_brief else "..."

    def heading(self, path: str) -> str:
        return "" if self.is_brief and path == self.own_path else one_line(path)

    def row(self, line: CodeLine) -> str:
        margin = {"kept": f"{line.number}:", "added": f"{line.number}+", "removed": "-"}
        if self.is_brief:
            return f"{margin[line.change]} {self._code(line)}"
        indentation = " " * min(line.indentation // 2, 20)
        return f"{margin[line.change]:<{len(margin['kept'])}} {indentation}{self._code(line)}"

    def _code(self, line: CodeLine) -> str:
        limit = _BRIEF_LINE_CHARACTERS if self.is_brief else _MAX_LINE_CHARACTERS
        code = one_line(line.text)
        return code if len(code) <= limit else f"{code[: limit - 3]}..."

    def _position(self, line: CodeLine) -> tuple[bool, str, int, bool]:
        return line.path != self.own_path, line.path, line.number, line.change != "removed"
