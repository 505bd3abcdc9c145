"""Comparing lines whatever a formatter did to them: their spacing, quotes, commas and wrapping."""

import math
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, compress
from typing import NamedTuple
from zlib import crc32

_LAYOUT = b" \t\r\f\v'\",;(){}\\"
_ONLY_WORDS = bytes(
    byte if byte > 127 or chr(byte).isalnum() or byte in b"_\n" else ord(" ") for byte in range(256)
)
_SHORTEST_REWRAPPED = 8
_HEAVIEST_WORD = 10
"""A word weighs its letters, up to this. So much weighs one that today's code lacks."""
_OWN_WORD = 2
"""How many times more a word of the line itself weighs than one of the lines around."""
_WIDEST_WORD = 40
"""The room that a word takes on average at most, with the indentation before it."""
_MOST_GAINED = 3
"""How many words a line may have gained on either side of one that it kept."""
_RAREST_TRIED, _MOST_PLACES_TRIED = 2, 5
_VALUE = re.compile(rb"\b(?:\d+|true|false)\b", re.IGNORECASE)
_LONGEST_LINE = 300
_BESIDE = 3
"""How many lines git shows on either side of a change."""
_MOST_COPIES = 30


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


class Likeness(NamedTuple):
    """Where some past words are now."""

    share: float
    """How much of them is there, from 0 to 1."""
    number: int
    kept: list[int]
    """The positions of those that are there, in their old order."""


class SearchableLines:
    """Lines in which to look for others."""

    def __init__(self, lines: list[bytes]) -> None:
        self.lines = lines
        self.bare = bare(lines)

    @cached_property
    def _keys(self) -> set[int]:
        """Far quicker to make than `_numbers`, which most files never need."""
        return {*map(crc32, self.bare)}

    @cached_property
    def _numbers(self) -> dict[int, list[int]]:
        numbers = defaultdict(list)
        for number, key in enumerate(map(crc32, self.bare), 1):
            numbers[key].append(number)
        return numbers

    @cached_property
    def _joined(self) -> bytes:
        return b"".join(self.bare)

    @cached_property
    def _ends(self) -> list[int]:
        return list(accumulate(map(len, self.bare)))

    @cached_property
    def _spaced(self) -> bytes:
        """The words alone, each between spaces, on the lines that they have."""
        return b" %b " % b" \n ".join(self.lines).translate(_ONLY_WORDS)

    @cached_property
    def _uses(self) -> Counter[bytes]:
        return Counter(self._spaced.split())

    @cached_property
    def _spellings(self) -> dict[int, bytes]:
        return dict(zip(map(crc32, self._uses), self._uses, strict=True))

    def key_at(self, number: int) -> int:
        """Return the checksum of the bare line with a number."""
        return crc32(self.bare[number - 1])

    def values_at(self, number: int) -> set[int]:
        """Return the checksums of the numbers and truth values in the line with a number."""
        return {*map(crc32, _VALUE.findall(self.lines[number - 1][:_LONGEST_LINE]))}

    def best_copy(self, numbers: list[int], beside: set[int], near: int) -> int:
        """Choose among equal lines by how many of some others are beside each, then by nearness."""

        def fit(number: int) -> tuple[float, int]:
            around = self.bare[max(number - 1 - _BESIDE, 0) : number + _BESIDE]
            shared = beside.intersection(map(crc32, around))
            return math.fsum(1 / len(self._numbers[key]) for key in shared), -abs(number - near)

        return numbers[0] if len(numbers) == 1 else max(numbers[:_MOST_COPIES], key=fit)

    def with_key(self, key: int) -> list[int]:
        """Return the numbers of the lines that have a checksum when they are bare."""
        return self._numbers[key] if key in self._keys else []

    def find(self, line: bytes) -> list[int]:
        """Return the numbers of the lines at which a line stands, perhaps split or joined."""
        (key,), start = bare([line]), -1
        if (numbers := self.with_key(crc32(key))) or len(key) < _SHORTEST_REWRAPPED:
            return numbers
        while (start := self._joined.find(key, start + 1)) >= 0:
            first, last = (bisect_right(self._ends, at) for at in (start, start + len(key) - 1))
            # `limit = 30` is a part of `limit = 300`, but its words are not.
            if words_in(line) <= words_in(b"\n".join(self.lines[first : last + 1])):
                return [first + 1]
        return []

    def find_like(self, words: Sequence[int], own: range, least: float) -> Likeness | None:
        """Return the place that has most of some words in their order, if more than `least`.

        Args:
            words: The checksums of the words of a line, and of a few on either side.
            own: The positions of the line's own words, which count for more.
        """
        spelled = [*map(self._spellings.get, words)]
        weights = [min(len(word), _HEAVIEST_WORD) if word else _HEAVIEST_WORD for word in spelled]
        weights[own.start : own.stop] = [_OWN_WORD * weights[at] for at in own]
        whole = sum(weights)
        if sum(compress(weights, spelled)) <= least * whole:
            return None
        places = []
        found = {word: at for at in own if (word := spelled[at])}
        for word in sorted(found, key=self._uses.__getitem__)[:_RAREST_TRIED]:
            before, after = found[word] + _MOST_GAINED, len(words) - found[word] + _MOST_GAINED
            for offset, near in self._around(word, before, after):
                most = sum(compress(weights, map(set(near).__contains__, spelled)))
                places.append((-most, offset, near))
        most, offset, near = min(places, default=(0, 0, []))
        if -most <= least * whole:
            return None
        weight, kept = _heaviest_in_order(spelled, weights, near)
        number = self._spaced.count(b"\n", 0, offset) + 1
        return Likeness(weight / whole, number, kept) if weight > least * whole else None

    def _around(self, word: bytes, before: int, after: int) -> Iterator[tuple[int, list[bytes]]]:
        """Yield the offset of the first few uses of a word, and some words on either side."""
        text, alone, offset = self._spaced, b" %b " % word, -1
        for _ in range(min(self._uses[word], _MOST_PLACES_TRIED)):
            offset = text.find(alone, offset + 1)
            left = text[max(offset - before * _WIDEST_WORD, 0) : offset].rsplit(None, before)
            right = text[offset : offset + after * _WIDEST_WORD].split(None, after)
            yield offset, left[-before:] + right[:after]


def _heaviest_in_order(
    old: Sequence[bytes | None], weights: Sequence[int], new: Sequence[bytes]
) -> tuple[int, list[int]]:
    """Return the weight and the old positions of the heaviest subsequence that both lists have."""
    best: list[tuple[int, list[int]]] = [(0, [])] * (len(new) + 1)  # for each start of `new`
    positions: dict[bytes | None, list[int]] = defaultdict(list)
    for position, each in enumerate(new):
        positions[each].append(position)
    for at, word in enumerate(old):
        for position in reversed(positions.get(word, ())):
            weight, kept = best[position]
            longer, end = (weight + weights[at], [*kept, at]), position + 1
            while end < len(best) and best[end][0] < longer[0]:
                best[end], end = longer, end + 1
    return best[-1]
