"""Bringing the index up to date, and telling which of its commits this checkout has."""

import time
from array import array
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cached_property
from pathlib import Path

from stilltrue import deadline
from stilltrue.checkout.clone import is_partial, shallow_ends
from stilltrue.checkout.git_folder import head_stamp
from stilltrue.checkout.patches import parents_of_all, read_patches
from stilltrue.history.database import CommitDatabase, CommitRows, IndexedCommit

Progress = Callable[[int, int], object]
"""Is told how many of the new commits have been read, and how many there are."""

_BATCH = 500
_ABSENT, _UNMERGED = -1, 0
_LARGEST_MERGE = 30
"""The description of a merge that brings more commits says little about each."""


class IndexedBranch:
    """The indexed commits that lead to HEAD, and the described merge that brought each."""

    def __init__(self, merges: "array[int]", unread: int = 0) -> None:
        self.merges = merges
        self.unread = unread
        """How many older commits there was no time for."""

    def __contains__(self, number: int) -> bool:
        return number < len(self.merges) and self.merges[number] != _ABSENT

    @cached_property
    def size(self) -> int:
        return len(self.merges) - self.merges.count(_ABSENT)

    @cached_property
    def _members(self) -> dict[int, list[int]]:
        members: dict[int, list[int]] = {}
        for number, merge in enumerate(self.merges):
            if merge > _UNMERGED:
                members.setdefault(merge, []).append(number)
        return members

    def brought_by(self, merge: int) -> list[int]:
        """Return the commits that a merge describes."""
        return self._members.get(merge, [])

    def merge_of(self, number: int) -> int | None:
        """Return the merge that describes a commit."""
        return self.merges[number] if self.merges[number] > _UNMERGED else None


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
    merges = _merges(parents, database.commits() if new else known)
    if done == len(new) and parents:
        database.save_branch(stamp, merges)
    return IndexedBranch(merges, unread=len(new) - done)


def _merges(parents: dict[str, list[str]], known: dict[str, IndexedCommit]) -> "array[int]":
    merges = array("i", [_ABSENT]) * (1 + max((each.number for each in known.values()), default=0))
    for id in parents.keys() & known.keys():
        merges[known[id].number] = _UNMERGED
    for merge, brought in _small_merges(parents):
        if merge in known and known[merge].has_entry:
            for id in brought:
                if id in known and len(parents[id]) == 1 and not merges[known[id].number]:
                    merges[known[id].number] = known[merge].number
    return merges


def _small_merges(parents: dict[str, list[str]]) -> Iterator[tuple[str, list[str]]]:
    """Yield each merge with the commits that its first parent lacks, inner merges first."""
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
        if position > 1 and len(finished) - start <= _LARGEST_MERGE:
            yield id, finished[start:]
        finished.append(id)
