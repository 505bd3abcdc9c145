"""Where two versions of a file differ by more than white space."""

from difflib import SequenceMatcher
from typing import NamedTuple


class Hunk(NamedTuple):
    """Some lines, and those that took their place. Both are numbered from 1."""

    old: range
    new: range


def squeezed_lines(text: str) -> list[str]:
    """Return each line without its white space."""
    return ["".join(line.split()) for line in text.split("\n")]


def hunks(old: list[str], new: list[str]) -> list[Hunk]:
    """List the stretches that differ, in order."""
    found, old_start, new_start = [], 1, 1
    for old_first, new_first, size in _matches(old, new):
        if old_first > old_start or new_first > new_start:
            found.append(Hunk(range(old_start, old_first), range(new_start, new_first)))
        old_start, new_start = old_first + size, new_first + size
    return found


def kept_lines(old: list[str], new: list[str]) -> dict[int, int]:
    """Return the new number of each line that is in both versions, by its old one."""
    return {a + n: b + n for a, b, size in _matches(old, new) for n in range(size)}


def _matches(old: list[str], new: list[str]) -> list[tuple[int, int, int]]:
    """List the runs of equal lines, as both first lines and the size. The last is at the end."""
    # difflib is slow on long files, and most edits leave both ends alone.
    head = _equal_at_start(old, new)
    tail = _equal_at_start(old[head:][::-1], new[head:][::-1])
    matcher = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail])
    middle = [(head + a + 1, head + b + 1, n) for a, b, n in matcher.get_matching_blocks() if n]
    return [(1, 1, head), *middle, (len(old) - tail + 1, len(new) - tail + 1, tail)]


def _equal_at_start(old: list[str], new: list[str]) -> int:
    differing = (n for n, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1])
    return next(differing, min(len(old), len(new)))
