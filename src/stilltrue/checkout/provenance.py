"""When files were changed, and what code a commit's author can have had in front of them."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from stilltrue.checkout.cache import Cache
from stilltrue.checkout.commits import LogEntry, parse_log, read_log
from stilltrue.checkout.file_history import refs_stamp
from stilltrue.checkout.git import run_git, work_tree

_MAX_SECONDS_BEHIND = 7 * 24 * 3600
"""How far a branch is taken to have lagged. A rebase keeps no record of its old base."""
_MAX_SECONDS_OF_A_REBASE = 600


class Bases(NamedTuple):
    """The commits that a rewritten commit may first have been made on, oldest first."""

    commits: list[str]
    keeps_its_change: bool
    """Whether it was moved or squashed. If not it was amended, which can change anything in it."""


def commits_anywhere(root: Path, paths: Sequence[str]) -> list[LogEntry] | None:
    """List every commit that changed these paths, newest first. Return None if git cannot tell.

    Other branches and the reflog count too, as they may still hold a commit as it was first made.
    """
    if (top := work_tree(root)) is None:
        return []
    cache, state = Cache(root, "changes-2"), (list(paths), refs_stamp(top))
    known_state, text = cache.load() or (None, "")
    if known_state != state:  # the walk can take all of a hook's time
        # An author's date outlasts a rebase.
        selection = "--all", "--reflog", "--full-history", "--author-date-order", "-c"
        text, _, succeeded = read_log(root, *selection, paths=paths)
        if not succeeded:
            return None if run_git(root, "rev-parse", "--verify", "--quiet", "HEAD") else []
        cache.save((state, text))
    return [commit for commit in parse_log(text) if commit.changes]


def first_made(root: Path, commits: Sequence[LogEntry]) -> LogEntry:
    """Pick the earliest. Within one second, one that was left behind came before its copy."""
    earliest = min((each.committed, each.authored) for each in commits)
    tied = [each for each in commits if (each.committed, each.authored) == earliest]
    left_behind = (
        each
        for each in tied[1:] + tied[:1]
        if len(tied) > 1 and run_git(root, "merge-base", "--is-ancestor", each.id, "HEAD") is None
    )
    return next(left_behind, tied[-1])


def possible_bases(root: Path, made: LogEntry) -> Bases:
    """Tell what a commit may have been made on. There are none if it has not been rewritten."""
    if not made.parent or (made.authored == made.committed and not made.is_applied):
        return Bases([], keeps_its_change=True)
    since = f"--max-age={max(made.authored - _MAX_SECONDS_BEHIND, 0)}"
    recent = list(parse_log(read_log(root, "--first-parent", "-s", since, made.parent).text))
    if not recent:
        return Bases([made.parent], made.is_applied)
    oldest = recent[-1].parent or recent[-1].id
    then = next((each.id for each in recent if each.committed < made.authored), oldest)
    onto = next((each.id for each in recent if not _moved_together(each, made)), oldest)
    was_moved = made.is_applied or recent[0].committed >= made.authored
    return Bases(list(dict.fromkeys((oldest, then, onto))), was_moved)


def _moved_together(earlier: LogEntry, later: LogEntry) -> bool:
    return (
        earlier.authored <= later.authored < earlier.committed
        and later.committed - earlier.committed <= _MAX_SECONDS_OF_A_REBASE
    )
