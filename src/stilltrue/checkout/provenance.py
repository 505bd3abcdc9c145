"""When files were changed, and what code a commit's author can have had in front of them."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from stilltrue.checkout.cache import Cache
from stilltrue.checkout.git import run_git, work_tree
from stilltrue.checkout.head import head_stamp

_MAX_SECONDS_BEHIND = 7 * 24 * 3600
"""How far a branch is taken to have lagged. A rebase keeps no record of its old base."""
_MAX_SECONDS_OF_A_REBASE = 600
_FORMAT = "--format=%x01%H%x02%P%x02%at%x02%ct%x02%ae%x02%ce%x02%s"
_RAW = ("-z", "--raw", "--no-abbrev", "--no-renames", "--relative")
_LOG = ("--literal-pathspecs", "log", "--no-show-signature", "--no-follow", "--no-color", _FORMAT)


class Authorship(NamedTuple):
    """A commit's place and times. A rebase, cherry-pick or amend keeps only `authored`."""

    commit: str
    parent: str
    """The first one, or "" if it has none here."""
    authored: int
    committed: int
    is_applied: bool
    """Whether it was made from other commits, as a host's squash is."""


class BlobChange(NamedTuple):
    """A file's blobs before and after a change. They are "" where there is none."""

    path: str
    before: str
    after: str


class Bases(NamedTuple):
    """The commits that a rewritten commit may first have been made on, oldest first."""

    commits: list[str]
    keeps_its_change: bool
    """Whether it was moved or squashed. If not it was amended, which can change anything in it."""


def changes_to(root: Path, paths: Sequence[str]) -> dict[Authorship, list[BlobChange]] | None:
    """List every change under these paths, in one pass. Return None if git cannot tell.

    Other branches and the reflog count too, as they may still hold a commit as it was first made.
    """
    if (top := work_tree(root)) is None:
        return {}
    cache, state = Cache(root, "changes-1"), (list(paths), head_stamp(top))
    known_state, log = cache.load() or (None, None)
    if known_state != state:  # the walk can take all of a hook's time
        options = ("--all", "--reflog", "--root", "-c", *_RAW)
        log = run_git(root, *_LOG, *options, "--", *paths, offline=True)
        if log is None:
            return None if run_git(root, "rev-parse", "--verify", "--quiet", "HEAD") else {}
        cache.save((state, log))
    entries = (each.partition("\0") for each in f"\0{log}".split("\0\x01")[1:])
    return {_authorship(header): _blob_changes(raw) for header, _, raw in entries}


def uncommitted_changes_to(root: Path, paths: Sequence[str]) -> list[BlobChange]:
    """List the committed files under these paths that the work tree has changed or removed."""
    return _blob_changes(run_git(root, "diff-index", *_RAW, "HEAD", "--", *paths) or "")


def first_made(root: Path, commits: Sequence[Authorship]) -> Authorship:
    """Pick the earliest. Within one second, one that was left behind came before its copy."""
    earliest = min((each.committed, each.authored) for each in commits)
    tied = [each for each in commits if (each.committed, each.authored) == earliest]
    left_behind = (
        each
        for each in tied[1:] + tied[:1]
        if len(tied) > 1
        and run_git(root, "merge-base", "--is-ancestor", each.commit, "HEAD", offline=True) is None
    )
    return next(left_behind, tied[-1])


def possible_bases(root: Path, made: Authorship) -> Bases:
    """Tell what a commit may have been made on. There are none if it has not been rewritten."""
    if not made.parent or (made.authored == made.committed and not made.is_applied):
        return Bases([], keeps_its_change=True)
    since = f"--max-age={max(made.authored - _MAX_SECONDS_BEHIND, 0)}"
    log = run_git(root, *_LOG, "-z", "--first-parent", since, made.parent, "--", offline=True)
    recent = [_authorship(each[1:]) for each in (log or "").split("\0") if each]
    if not recent:
        return Bases([made.parent], made.is_applied)
    oldest = recent[-1].parent or recent[-1].commit
    then = next((each.commit for each in recent if each.committed < made.authored), oldest)
    onto = next((each.commit for each in recent if not _moved_together(each, made)), oldest)
    was_moved = made.is_applied or recent[0].committed >= made.authored
    return Bases(list(dict.fromkeys((oldest, then, onto))), was_moved)


def lacks_parents(root: Path, commit: str) -> bool:
    """Tell whether a shallow clone ends at a commit. It then seems to add all that is older."""
    if run_git(root, "rev-parse", "--verify", "--quiet", f"{commit}^", offline=True):
        return False
    header = (run_git(root, "cat-file", "commit", commit, offline=True) or "").partition("\n\n")[0]
    return "\nparent " in header


def _moved_together(earlier: Authorship, later: Authorship) -> bool:
    return (
        earlier.authored <= later.authored < earlier.committed
        and later.committed - earlier.committed <= _MAX_SECONDS_OF_A_REBASE
    )


def _authorship(header: str) -> Authorship:
    commit, parents, authored, committed, author, committer, subject = header.split("\x02", 6)
    is_applied = author != committer or subject.startswith("Squashed commit of")
    times = int(authored or 0), int(committed or 0)
    return Authorship(commit, parents.partition(" ")[0], *times, is_applied)


def _blob_changes(raw: str) -> list[BlobChange]:
    parts, changes = raw.strip("\0\n").split("\0"), []
    for details, path in zip(parts[::2], parts[1::2], strict=False):
        fields = details.split()[:-1]  # a mode for each side, then a blob for each
        blobs = [each if each.strip("0") else "" for each in fields[len(fields) // 2 :]]
        changes.append(BlobChange(path, blobs[0], blobs[-1]))
    return changes
