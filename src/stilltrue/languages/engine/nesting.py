"""Stretches of a file that lie inside one another, such as its scopes."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

T = TypeVar("T")


class Nesting(Generic[T]):
    """Finds the stretches around a byte. Each is given as its start, its end and an item."""

    def __init__(self, stretches: Iterable[tuple[int, int, T]]) -> None:
        self._stretches = sorted(stretches, key=lambda each: (each[0], -each[1]))
        self._starts = [start for start, _, _ in self._stretches]
        self._parents: list[int] = []
        for index, start in enumerate(self._starts):
            self._parents.append(self._holding(index - 1, start))

    def around(self, offset: int) -> Iterator[T]:
        """Yield the items of the stretches that hold a byte, innermost first."""
        index = self._holding(bisect_right(self._starts, offset) - 1, offset)
        while index >= 0:
            yield self._stretches[index][2]
            index = self._holding(self._parents[index], offset)

    def _holding(self, index: int, offset: int) -> int:
        while index >= 0 and self._stretches[index][1] <= offset:
            index = self._parents[index]
        return index
