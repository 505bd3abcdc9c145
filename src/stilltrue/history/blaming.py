"""The commits that git ties to a place, and how closely."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from stilltrue.checkout.blame import ignored_commits, line_history
from stilltrue.checkout.clone import is_partial
from stilltrue.checkout.file_history import commits_changing
from stilltrue.errors import warn
from stilltrue.history.database import CommitDatabase
from stilltrue.history.origins import OriginFinder
from stilltrue.history.ranking import Region

_WROTE_THE_LINE, _CHANGED_THE_LINE, _WROTE_THE_NEXT_LINE = 8.0, 7.0, 2.0
_EACH_STEP_BACK = 1.0
_MOST_STEPS = 5
_MOST_OF_A_FILE = 200


def blamed_commits(
    database: CommitDatabase, top: Path, region: Region, line: int | None
) -> dict[int, float]:
    """Return the commits behind a region, each with a score for its nearness to one line."""
    scores = [
        (patch.id, _for_distance(abs(at - line)) if line else 0)
        for at, patch in OriginFinder(top).of(region.path, region.spans).items()
    ]
    if not scores and is_partial(top):
        warn(
            f"This clone lacks old versions of {region.path}, so these are commits to any part of "
            "it. Clone without `--filter` to trace its lines."
        )
        scores += ((id, 0) for id in islice(_commits_to_file(top, region.path), _MOST_OF_A_FILE))
    if line:
        earlier = enumerate(_earlier_changes(database, top, region.path, line))
        scores += ((id, _CHANGED_THE_LINE - _EACH_STEP_BACK * steps) for steps, id in earlier)
    best = dict(sorted(scores, key=lambda each: each[1]))
    return {number: score for id, score in best.items() if (number := database.number_of(id))}


def _for_distance(lines: int) -> float:
    return _WROTE_THE_NEXT_LINE / lines if lines else _WROTE_THE_LINE


def _commits_to_file(top: Path, path: str) -> Iterator[str]:
    """Yield the commits that changed a file, newest first, through renames that changed nothing.

    This needs only trees, which a clone without old files still has.
    """
    paths = [path]
    for each in paths:
        for commit in commits_changing(top, each):
            own = commit.changes[each]
            sources = [
                old
                for old, change in commit.changes.items()
                if not own.before and not change.after and change.before == own.after
            ]
            paths += (old for old in sources[:1] if old not in paths)
            if own.after and not sources:
                yield commit.id


def _earlier_changes(database: CommitDatabase, top: Path, path: str, line: int) -> Iterator[str]:
    """Yield the commits that changed a line, since the last one often only adjusted it."""
    listed = ignored_commits(top)
    for id in line_history(top, path, line, _MOST_STEPS):
        entry = database.entry(number) if (number := database.number_of(id)) else None
        if entry and not entry.is_sweep and id not in listed:
            yield id
