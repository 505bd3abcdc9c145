"""Comparing lines whatever a formatter did to them: their spacing, quotes, commas and wrapping."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate

_LAYOUT = b" \t\r\f\v'\",;(){}\\"
_WORD = re.compile(rb"[\w\x80-\xff]+")
_SHORTEST_REWRAPPED = 8
_LEAST_KEPT = 0.6
"""The share of a line's words that another must have to be an edit of it."""
_MOST_EDITS_TRIED = 8


def bare(lines: Iterable[bytes]) -> list[bytes]:
    """Return each line without the characters that a formatter may add or drop."""
    lines = list(lines)
    return b"\n".join(lines).translate(None, _LAYOUT).split(b"\n") if lines else []


def words_in(text: bytes) -> set[bytes]:
    """Return the names and numbers in some code."""
    return set(_WORD.findall(text))


class SearchableLines:
    """Lines in which to look for others."""

    def __init__(self, lines: list[bytes]) -> None:
        self.lines = lines
        self.bare = bare(lines)
        self._joined = b"".join(self.bare)

    @cached_property
    def _numbers(self) -> dict[bytes, list[int]]:
        numbers: dict[bytes, list[int]] = {}
        for number, line in enumerate(self.bare, 1):
            numbers.setdefault(line, []).append(number)
        return numbers

    @cached_property
    def _ends(self) -> list[int]:
        return list(accumulate(map(len, self.bare)))

    def find(self, line: bytes, bare_line: bytes = b"", *, rewrapped: bool = True) -> list[int]:
        """Return the numbers of the lines at which a line stands, perhaps split or joined."""
        wanted = bare_line or line.translate(None, _LAYOUT)
        if found := self._numbers.get(wanted):
            return found
        if not rewrapped or len(wanted) < _SHORTEST_REWRAPPED:
            return []
        if (start := self._joined.find(wanted)) < 0:
            return []
        first, last = (bisect_right(self._ends, at) for at in (start, start + len(wanted) - 1))
        # `limit = 30` is a part of `limit = 300`, but its words are not.
        is_whole = words_in(line) <= words_in(b"\n".join(self.lines[first : last + 1]))
        return [first + 1] if is_whole else []

    def find_edited(self, line: bytes, new_words: set[bytes]) -> tuple[int, float]:
        """Return the line that a line was edited into, or 0, and the share of new words it has."""
        words, best = words_in(line), (0, 0.0)
        for word in sorted(new_words, key=lambda each: (-len(each), each))[:2]:
            start = -1
            for _ in range(_MOST_EDITS_TRIED):
                if (start := self._joined.find(word, start + 1)) < 0:
                    break
                position = bisect_right(self._ends, start)
                kept = words & words_in(self.lines[position])
                share = len(kept & new_words) / len(new_words)
                if len(kept) >= max(2, _LEAST_KEPT * len(words)) and share > best[1]:
                    best = position + 1, share
        return best
