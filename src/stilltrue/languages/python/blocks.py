"""Whether a statement is inside a function, or under `if TYPE_CHECKING`."""

import re

from stilltrue.languages.imports import LAZY, TYPE_ONLY
from stilltrue.languages.python.literals import without_literals


def _bracketed(depth: int) -> str:
    inner = rf"[^()\[\]{{}}]++|{_bracketed(depth - 1)}" if depth else r"[^)\]}]++"
    return rf"[(\[{{](?:{inner})*+[)\]}}]?"


_LINE = rf"(?:[^\n\\(\[{{]++|\\\n?|{_bracketed(5)})*+"
_KEYWORD = r"[ \t]*+(?:async|def|class|if|elif|else|try|except|finally|for|while|with|match|case)\b"
# From the end of one logical line to the next that opens a block, or else to the last.
_NEXT_HEADER = re.compile(rf"(?:\n(?!{_KEYWORD}){_LINE}(?=\n))*+\n([ \t]*+)({_LINE})")
_WHOLE_LINE = re.compile(rf"\n{_LINE}")
_FUNCTION = re.compile(r"(?:async[ \t]++)?def\b")
_TYPE_CHECKING = re.compile(r"(?:el)?if[\s(]++(?:\w++\.)?(?:TYPE_CHECKING|MYPY)\b(?!\s*+or\b)")


class Blocks:
    """Moves forward through one file. Only indented statements cost anything."""

    def __init__(self, source: str, start: int) -> None:
        self._source = source
        self._known_to = start
        self._at_line_start = True
        self._open: list[tuple[int, int]] = []  # each block's indent, and the flags inside it

    def flags_at(self, statement: re.Match[str]) -> int:
        source, start = self._source, statement.start()
        if source[start] not in " \t" and source[start - 1 : start] in ("", "\n"):
            self._open.clear()
        else:
            first_word = statement.end() - len(statement[0].lstrip(" \t"))
            code = "\n" + without_literals(source, self._known_to, first_word)
            begun = None if self._at_line_start else _WHOLE_LINE.match(code)
            for indent, line in _NEXT_HEADER.findall(code, begun.end() if begun else 0):
                self._enter(len(indent), line)
        self._known_to, self._at_line_start = statement.end(), False
        return self._flags()

    def _enter(self, indent: int, line: str) -> None:
        while self._open and self._open[-1][0] >= indent:
            self._open.pop()
        own = LAZY if _FUNCTION.match(line) else TYPE_ONLY if _TYPE_CHECKING.match(line) else 0
        self._open.append((indent, self._flags() | own))

    def _flags(self) -> int:
        return self._open[-1][1] if self._open else 0
