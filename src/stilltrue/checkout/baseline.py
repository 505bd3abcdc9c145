"""The work tree as it was at one moment, kept so that later changes can be told from earlier ones.

Nothing is written to the repository. A commit stands for the files that matched it, and the
others are copied.
"""

import math
import os
from pathlib import Path
from typing import NamedTuple

from stilltrue.checkout.branch import changed_files
from stilltrue.checkout.commits import parse_log, read_log
from stilltrue.checkout.earlier import EarlierTree
from stilltrue.checkout.files import Checkout
from stilltrue.checkout.git import run_git
from stilltrue.errors import InvalidInputError

_MAX_COPIED_BYTES, _MAX_BYTES_EACH = 8_000_000, 500_000


class Baseline(NamedTuple):
    time: float
    commit: str
    """It is "" before the first commit."""
    copies: dict[str, bytes | None]
    """The files that differed from the commit. A deleted one has None."""
    uncopied: list[str]
    """Those that were binary, unreadable, too large or too many. Changes to them go unseen."""


def take_baseline(root: Path, time: float, *, is_late: bool = False) -> Baseline | None:
    """Record the work tree, or return None if git does not track it.

    Args:
        is_late: Whether work has gone on since `time`. A file that was written since then is
            taken to have been as it was committed.
    """
    try:
        uncommitted = changed_files(root)
    except InvalidInputError:
        return None
    before = [f"--before=@{math.ceil(time)}"] if is_late else []
    commit = run_git(root, "rev-list", "-1", "--first-parent", *before, "HEAD", "--") or ""
    if is_late:
        uncommitted = [path for path in uncommitted if _written_at(root / path) < time]
    baseline, room = Baseline(time, commit.strip(), {}, []), _MAX_COPIED_BYTES
    checkout = Checkout(root)
    for path in uncommitted:
        data = checkout.read_bytes(path) if room > 0 else None
        if data is not None and len(data) <= _MAX_BYTES_EACH and b"\0" not in data:
            baseline.copies[path] = data
            room -= len(data)
        elif checkout.exists(path):
            baseline.uncopied.append(path)
        else:
            baseline.copies[path] = None
    return baseline


def _written_at(file: Path) -> float:
    """Return when a file was last written or renamed, or its folder if the file is gone."""
    status = os.lstat(next(place for place in (file, *file.parents) if os.path.lexists(place)))
    return max(status.st_mtime, status.st_ctime)


class BeforeChanges(EarlierTree):
    """The work tree without the changes that were made in it since a baseline.

    What a pull or a switch of branches brought in was made elsewhere, so it stays.
    """

    def __init__(self, root: Path, baseline: Baseline) -> None:
        self.baseline = baseline
        paths = {*changed_files(root), *_committed_since(root, baseline), *baseline.copies}
        earlier = _contents(root, baseline, paths.difference(baseline.uncopied))
        super().__init__(Checkout(root), earlier)


def _committed_since(root: Path, baseline: Baseline) -> list[str]:
    """List the files of the commits that were made after the baseline was taken."""
    commits = f"{baseline.commit}..HEAD" if baseline.commit else "HEAD"
    output = read_log(root, f"--since=@{math.floor(baseline.time)}", commits)
    return [path for commit in parse_log(output.text) for path in commit.changes]


def _contents(root: Path, baseline: Baseline, paths: set[str]) -> dict[str, bytes | None]:
    """Return what each of these files held at the baseline, or None if it was not there."""
    from stilltrue.checkout.revision import Revision

    contents = {path: baseline.copies.get(path) for path in paths}
    if baseline.commit and (committed := paths - baseline.copies.keys()):
        with Revision(root, baseline.commit) as revision:
            contents |= {path: revision.read_bytes(path) for path in committed}
    return contents
