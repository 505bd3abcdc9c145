"""Bringing the index up to date, and telling which of its commits this checkout has."""

import time
from array import array
from collections.abc import Callable, Container, Iterator
from contextlib import closing
from functools import cached_property
from itertools import compress
from pathlib import Path

from stilltrue import deadline
from stilltrue.checkout.clone import is_partial, shallow_ends
from stilltrue.checkout.git_folder import head_stamp
from stilltrue.checkout.patches import parents_of_all, read_patches
from stilltrue.history.database import CommitDatabase, CommitRows, IndexedCommit, SavedBranch

Progress = Callable[[int, int], object]
"""Is told how many of the new commits have been read, and how many there are."""

_BATCH = 500
_ABSENT, _UNMERGED = -1, 0
_LARGEST_MERGE = 30
"""The description of a merge that brings more commits says little about each."""


class IndexedBranch:
    """The indexed commits that lead to HEAD, and the described merge that brought each."""

    def __init__(self, saved: SavedBranch, unread: int = 0) -> None:
        self._positions, self._merges = saved
        self.unread = unread
        """How many older commits there was no time for."""

    def __contains__(self, number: int) -> bool:
        return number < len(self._positions) and self._positions[number] != _ABSENT

    @cached_property
    def size(self) -> int:
        return len(self._positions) - self._positions.count(_ABSENT)

    def is_after(self, number: int, other: int) -> bool:
        """Return whether a commit reached this branch after another. Dates cannot tell."""
        return number in self and self._positions[number] > self._positions[other]

    def brought_by(self, merges: Container[int]) -> list[tuple[int, int]]:
        """Return each commit that one of some merges describes, with that merge."""
        return [*compress(enumerate(self._merges), map(merges.__contains__, self._merges))]

    def merge_of(self, number: int) -> int | None:
        """Return the merge that describes a commit."""
        return self._merges[number] if self._merges[number] > _UNMERGED else None


def update(
    database: CommitDatabase, top: Path, seconds: float, progress: Progress | None = None
) -> IndexedBranch:
    """Index the commits that are new, newest first, for at most `seconds`."""
    stamp = ascii((top, head_stamp(top)))
    if (saved := database.saved_branch(stamp)) is not None:
        return IndexedBranch(saved)
    end = time.monotonic() + min(seconds, deadline.seconds_left() / 2)
    parents, known = parents_of_all(top), database.commits()
    new = [id for id in parents if id not in known]
    lacking = [id for id in parents if id in known and not known[id].has_diff]
    if lacking and not is_partial(top):
        new += set(lacking) - shallow_ends(top)
    done, batch = 0, []
    with closing(read_patches(top, new)) as patches:
        for done, patch in enumerate(patches, 1):
            batch.append(CommitRows.of(patch))
            is_late = time.monotonic() > end
            if len(batch) == _BATCH or is_late or done == len(new):
                database.add(batch)
                batch.clear()
            if progress:
                progress(done, len(new))
            if is_late:
                break
    saved = _numbered(parents, database.commits() if new else known)
    if done == len(new) and parents:
        database.save_branch(stamp, saved)
    return IndexedBranch(saved, unread=len(new) - done)


def _numbered(parents: dict[str, list[str]], known: dict[str, IndexedCommit]) -> SavedBranch:
    count = 1 + max((each.number for each in known.values()), default=0)
    branch = SavedBranch(array("i", [_ABSENT]) * count, array("i", [_UNMERGED]) * count)
    for position, (id, brought) in enumerate(_oldest_first(parents)):
        if (commit := known.get(id)) is None:
            continue
        branch.positions[commit.number] = position
        for each in brought if commit.has_entry else ():
            if each in known and len(parents[each]) == 1 and not branch.merges[known[each].number]:
                branch.merges[known[each].number] = commit.number
    return branch


def _oldest_first(parents: dict[str, list[str]]) -> Iterator[tuple[str, list[str]]]:
    """Yield each commit after its parents and, for a small merge, the commits that it brought."""
    finished: list[str] = []
    seen: set[str] = set()
    stack = [(head, 0, 0) for head in list(parents)[:1]]
    while stack:
        id, position, start = stack.pop()
        if position == 1:
            start = len(finished)
        if position < len(parents[id]):
            stack.append((id, position + 1, start))
            if (parent := parents[id][position]) not in seen:
                seen.add(parent)
                stack.append((parent, 0, 0))
            continue
        is_small_merge = position > 1 and len(finished) - start <= _LARGEST_MERGE
        yield id, finished[start:] if is_small_merge else []
        finished.append(id)
