"""What a finding's text and a line of code can have in common: names, values, stems and phrases."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from stilltrue.prose import looks_like_code, stems_in
from stilltrue.prose.patterns import IN_BACKTICKS, WORD_OR_VERSION

_LITERAL = re.compile(r"""(["'`])([^\s"'`]{1,40})\1""")
_THOUSANDS_SEPARATOR = re.compile(r"(?<=\d),(?=\d{3}\b)")

_NAME_OR_VALUE = 2.0
"""What a whole name or number from the text is worth, where an ordinary word is worth 1."""
_PHRASE = 1.0
"""What two words are worth besides, if they follow each other in the text and in the line."""


class Terms:
    """The terms of one finding's text, and which of them a piece of code has."""

    def __init__(self, text: str) -> None:
        words = WORD_OR_VERSION.findall(_THOUSANDS_SEPARATOR.sub("", text))
        quoted = set(WORD_OR_VERSION.findall(" ".join(IN_BACKTICKS.findall(text))))
        self.names = {it for it in words if it in quoted or looks_like_code(it, loosely=True)}
        """The words that the text writes as code."""
        self.worth: dict[str, float] = {}
        for word in words:
            if word in self.names or word[0].isdigit():
                self.worth[_whole(word)] = _NAME_OR_VALUE
            for stem in (stems := _stems(word)):
                self.worth[stem] = max(self.worth.get(stem, 0), 1 / len(stems))
        self.worth |= dict.fromkeys(_phrases(words), _PHRASE)
        self.worth |= dict.fromkeys(_literals(text), _NAME_OR_VALUE)
        self._in_word: dict[str, set[str]] = {}

    def in_words(self, words: Iterable[str]) -> set[str]:
        """Return the text's terms that are among some words and their parts."""
        found: set[str] = set()
        for word in words:
            if word not in self._in_word:
                self._in_word[word] = self.worth.keys() & (_whole(word), *_stems(word))
            found |= self._in_word[word]
        return found

    def in_line(self, code: str, *, without: str = "") -> set[str]:
        """Return the text's terms that a line has, with its phrases and short strings."""
        words = [word for word in WORD_OR_VERSION.findall(code) if word != without]
        found = self.in_words(words)
        phrases = _phrases(words) if len(found) > 1 else []
        return found | (self.worth.keys() & (*phrases, *_literals(code)))


@lru_cache(50_000)
def _stems(word: str) -> tuple[str, ...]:
    return tuple(stems_in(word))


def _phrases(words: list[str]) -> list[str]:
    stems = (stem for word in words for stem in _stems(word))
    return [f"{first} {second}" for first, second in pairwise(stems)]


def _literals(text: str) -> list[str]:
    return [f'"{literal}"' for _, literal in _LITERAL.findall(text)]


def _whole(word: str) -> str:
    return "=" + word.replace("_", "").lower()
