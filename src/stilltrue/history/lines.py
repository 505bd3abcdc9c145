"""Comparing lines whatever a formatter did to them: their spacing, quotes, commas and wrapping."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple
from zlib import crc32

_LAYOUT = b" \t\r\f\v'\",;(){}\\"
_ONLY_WORDS = bytes(
    byte if byte > 127 or chr(byte).isalnum() or byte in b"_\n" else ord(" ") for byte in range(256)
)
_SHORTEST_REWRAPPED = 8
_LEAST_KEPT = 0.55
"""The share of a line's characters that another must have, as words, to be an edit of it."""
_FEWEST_WRAPPED_WORDS = 7
_MOST_PLACES_TRIED = 12
_LONGEST_LINE = 300


def bare(lines: Iterable[bytes]) -> list[bytes]:
    """Return each line without the characters that a formatter may add or drop."""
    lines = list(lines)
    return b"\n".join(lines).translate(None, _LAYOUT).split(b"\n") if lines else []


def words_in(text: bytes) -> set[bytes]:
    """Return the names and numbers in some code."""
    return set(text.translate(_ONLY_WORDS).split())


class LineDigest(NamedTuple):
    """Enough to know a line again, but not to read it: a past line may hold a secret."""

    key: int
    """The checksum of the bare line."""
    length: int
    words: tuple[int, ...]
    """The checksum of each word."""


def digests(lines: list[bytes]) -> list[tuple[int, int, tuple[int, ...]]]:
    """Return the fields of each line's `LineDigest`, as plain tuples that can be stored."""
    return [
        (crc32(key), len(key), (*map(crc32, line[:_LONGEST_LINE].translate(_ONLY_WORDS).split()),))
        for line, key in zip(lines, bare(lines), strict=True)
    ]


class SearchableLines:
    """Lines in which to look for others."""

    def __init__(self, lines: list[bytes]) -> None:
        self.lines = lines
        self.bare = bare(lines)
        self._joined = b"".join(self.bare)

    @cached_property
    def _numbers(self) -> dict[int, list[int]]:
        numbers: dict[int, list[int]] = {}
        for number, key in enumerate(map(crc32, self.bare), 1):
            numbers.setdefault(key, []).append(number)
        return numbers

    @cached_property
    def _ends(self) -> list[int]:
        return list(accumulate(map(len, self.bare)))

    @cached_property
    def _words(self) -> dict[int, bytes]:
        return {crc32(word): word for word in words_in(b"\n".join(self.lines))}

    def key_at(self, number: int) -> int:
        """Return the checksum of the bare line with a number."""
        return crc32(self.bare[number - 1])

    def with_key(self, key: int) -> list[int]:
        """Return the numbers of the lines that have a checksum when they are bare."""
        return self._numbers.get(key, [])

    def find(self, line: bytes) -> list[int]:
        """Return the numbers of the lines at which a line stands, perhaps split or joined."""
        digest = LineDigest(*digests([line])[0])
        return self.with_key(digest.key) or self.find_rewrapped(digest)

    def find_rewrapped(self, line: LineDigest) -> list[int]:
        """Return the number of the line at which a line starts that was split or joined."""
        words = {self._words.get(word, b"") for word in line.words}
        if line.length < _SHORTEST_REWRAPPED or not words or b"" in words:
            return []
        for at in self._offsets(max(sorted(words), key=len)):
            earliest = max(at - line.length, 0)
            near = self._joined[earliest : at + line.length]
            if not all(word in near for word in words):
                continue
            for start in range(earliest, at + 1):
                if crc32(self._joined[start : start + line.length]) == line.key:
                    first, last = self._row_at(start), self._row_at(start + line.length - 1)
                    # `limit = 30` is a part of `limit = 300`, but its words are not.
                    if words <= words_in(b"\n".join(self.lines[first : last + 1])):
                        return [first + 1]
        return []

    def find_edited(self, line: LineDigest, new_words: set[int]) -> tuple[int, float]:
        """Return the line that a line was edited into, or 0, and the share of new words it has."""
        written = [self._words[word] for word in line.words if word in self._words]
        words, least = set(written), _LEAST_KEPT * min(line.length, _LONGEST_LINE)
        if len(written) == len(line.words) >= _FEWEST_WRAPPED_WORDS:  # it may be mostly symbols
            least = min(least, sum(map(len, written)))

        def size(kept: set[bytes]) -> int:
            return sum(len(word) for word in written if word in kept) if len(kept) > 1 else 0

        if size(words) < least:
            return 0, 0
        new = {self._words[word] for word in new_words if word in self._words}
        # A sentence in a comment or a string is wrapped anew when a word is added.
        reach = len(line.words) >= _FEWEST_WRAPPED_WORDS
        best = 0, 0.0
        for word in sorted(new, key=lambda each: (-len(each), each))[:2]:
            for row in map(self._row_at, self._offsets(word)):
                kept = words & words_in(self.lines[row])
                if reach and size(kept) >= least / 2:
                    near = words & words_in(b"\n".join(self.lines[max(row - 1, 0) : row + 2]))
                    kept = near if near == words else kept
                share = len(kept & new) / len(new_words)
                if share > best[1] and size(kept) >= least:
                    best = row + 1, share
        return best

    def _row_at(self, offset: int) -> int:
        return bisect_right(self._ends, offset)

    def _offsets(self, word: bytes) -> Iterator[int]:
        offset = -1
        for _ in range(_MOST_PLACES_TRIED):
            if (offset := self._joined.find(word, offset + 1)) < 0:
                return
            yield offset
