"""Tells code from comments, imports and messages by its text, as earlier code is not parsed."""

import re
from typing import Literal

from stilltrue.languages.registry import language_of

Role = Literal["code", "comment", "import", "message"]

_COMMENT_MARKS = {"python": ("#",), "ruby": ("#",), "php": ("# ", "//", "/*"), "": ("#",)}
_USUAL_COMMENT_MARKS = ("//", "/*")
_DOCSTRING = re.compile(r"""[rRuU]?("{3}|'{3})""")
_IMPORT = re.compile(
    r"(?:import|from \S+ import|(?:pub )?use|using|require(?:_relative)?|#include) (?!\(.)[^=]*$"
)
_SENTENCE_IN_QUOTES = re.compile(r"""["'`][^"'`]*?(?:\b[A-Za-z]{2,}+,? ){3}""")


class RoleReader:
    """Reads a file's lines in order, since a comment or an import may take several."""

    def __init__(self, path: str) -> None:
        language = language_of(path)
        name = language.name.lower() if language else ""
        self._marks = _COMMENT_MARKS.get(name, _USUAL_COMMENT_MARKS)
        self._role: Role = "code"
        self._until = ""
        self._previous = ""

    def next(self, text: str) -> Role:
        """Return the role of the next line that is not blank, given without its indentation."""
        if not self._until:
            self._role, self._until = self._start(text)
        elif self._until in text:
            self._until = ""
        self._previous = text
        return self._role

    def _start(self, text: str) -> tuple[Role, str]:
        """Return a line's role, and what ends that if it goes on over the next lines."""
        if text.startswith(self._marks):
            if not text.startswith("/*") or text.endswith("*/"):
                return "comment", ""
            return ("code", "") if "*/" in text else ("comment", "*/")
        quotes = next((it for it in ('"""', "'''") if text.count(it) == 1), "")
        if _DOCSTRING.match(text) and not self._previous.endswith(("(", "[", ",", "=")):
            return "comment", quotes
        if _IMPORT.match(text):
            return "import", {"(": ")", "{": "}"}.get(text[-1], "")
        return "message" if quotes or _SENTENCE_IN_QUOTES.search(text) else "code", quotes
