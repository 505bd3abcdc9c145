"""What git's index holds, and how the work tree differs from a commit. The index is only read."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from stilltrue.checkout.commits import RAW, FileChange, parse_changes
from stilltrue.checkout.git import git_paths, run_git
from stilltrue.checkout.submodules import SUBMODULE_MODE


class IndexEntry(NamedTuple):
    """A tracked file, link or submodule."""

    mode: str
    id: str
    is_skipped: bool
    """Whether it is marked skip-worktree, as what a sparse checkout leaves out is."""
    is_watched: bool
    """Whether a commit would take its edits."""


def read_index(top: Path) -> dict[str, IndexEntry]:
    """Return the entry of each tracked path."""
    entries = {}
    for line in git_paths(top, "ls-files", "-v", "--stage") or ():
        details, _, path = line.partition("\t")
        tag, mode, id, _ = details.split()
        entries[path] = IndexEntry(mode, id, tag.upper() == "S", tag == "H")
    return entries


def changes_since(
    folder: Path, commit: str, paths: Sequence[str] = ()
) -> dict[str, FileChange] | None:
    """Return the tracked files that differ from a commit, or None if git cannot read it."""
    command, scope = ("--literal-pathspecs", "diff-index", *RAW), (commit, "--", *paths)
    if (raw := run_git(folder, *command, *scope)) is None:
        return None
    changes = parse_changes(raw)
    # A file that was merely touched is listed too. `git diff` would rewrite the index to tell.
    unsure = {
        path
        for path, change in changes.items()
        if not change.after and change.old_mode == change.new_mode != SUBMODULE_MODE
    }
    if unsure:
        unsure.difference_update(git_paths(folder, "ls-files", "--modified") or ())
    if unsure:
        unsure -= parse_changes(run_git(folder, *command, "--cached", *scope) or "").keys()
    return {path: change for path, change in changes.items() if path not in unsure}
