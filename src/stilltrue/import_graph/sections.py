"""Lists that share a limited number of characters."""

import sys
from collections.abc import Iterable, Sequence
from itertools import islice

from stilltrue.checkout.text import one_line


def fill(sections: Sequence["Section"], other_lines: Iterable[str], limit: int) -> None:
    """Let the sections take turns at the room that the other lines leave."""
    room = limit - sum(len(line) + 1 for line in other_lines)
    room -= sum(section.frame_length() for section in sections)
    while sections := [section for section in sections if section.is_open]:
        for section in sections:
            room = section.grow(room)


def within(limit: int, lines: Iterable[str]) -> str:
    """Join lines, and cut them if even the headings have no room."""
    text = "\n".join(lines)
    return text if len(text) <= limit else text[: limit - 1] + "…"


def title_of(title: str, count: int) -> str:
    return f"{title} ({count:,}):" if count else f"{title}: none"


class Section:
    """A titled list that takes lines while there is room, and says how many it left out."""

    def __init__(self, title: str, count: int, items: Iterable[str], share: int) -> None:
        self._heading = title_of(title, count)
        self._count = count
        self._items = iter(items)
        self._share = share
        self._lines: list[str] = []
        self.is_open = count > 0

    def frame_length(self) -> int:
        return len(self._heading) + len(self._ending(self._count)) + 1

    def grow(self, room: int = sys.maxsize) -> int:
        """Take this section's share of lines, and return the room that is left."""
        for item in islice(self._items, self._share):
            line = f"\n  {one_line(item)}"
            if len(line) > room:
                self.is_open = False
                return room
            self._lines.append(line)
            room -= len(line)
        self.is_open = len(self._lines) < self._count
        return room

    def text(self) -> str:
        return self._heading + "".join(self._lines) + self._ending(self._count - len(self._lines))

    @staticmethod
    def _ending(left_out: int) -> str:
        return f"\n  … and {left_out:,} more" if left_out else ""
