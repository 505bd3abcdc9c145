"""What this branch has changed since it left another."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from stilltrue.checkout.clone import MissingHistoryError, is_partial, shallow_ends
from stilltrue.checkout.commits import ABSENT_MODE, log
from stilltrue.checkout.git import UNTRACKED, git_paths, run_git
from stilltrue.checkout.index import changes_since
from stilltrue.checkout.listing import is_shared_findings, list_files
from stilltrue.checkout.submodules import SUBMODULE_MODE, is_initialised, is_submodule
from stilltrue.errors import InvalidInputError


def changed_files(root: Path, since: str | None = None) -> list[str]:
    """Return the files changed since this branch left `since`, uncommitted ones included.

    With no `since`, only the uncommitted changes. A renamed file is listed under both names.
    A submodule's changes are listed by file, or as its folder if they cannot be read.
    """
    _require_repository(root)
    changed = _changed_since(root, "HEAD" if since is None else fork_point(root, since))
    if changed is None and since is not None and is_partial(root):
        raise InvalidInputError(
            f"This clone is partial and lacks the files of {since}. Clone without `--filter`."
        )
    if changed is None:  # before the first commit, everything is new
        changed = set(list_files(root))
    return sorted(path for path in changed if not is_shared_findings(path))


def changed_shared_files(root: Path, commit: str) -> list[str]:
    """Return the files in `.stilltrue/` that differ from a commit, which `changed_files` omits.

    With "" for the commit, there is none yet, and they are all new.
    """
    changed = _changed_since(root, commit) if commit else None
    paths = git_paths(root, "ls-files", "--cached", *UNTRACKED) if changed is None else changed
    return sorted(filter(is_shared_findings, paths or ()))


def is_commit(root: Path, ref: str) -> bool:
    """Return whether a name stands for a commit that this clone has."""
    return bool(run_git(root, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}"))


def is_before_first_commit(root: Path, since: str | None) -> bool:
    """Return whether `since` is a HEAD that has no commit yet, so that everything is new."""
    return since == "HEAD" and not is_commit(root, since)


def has_staged_changes(root: Path) -> bool:
    """Return whether `git commit` would have anything to commit."""
    return bool(git_paths(root, "diff", "--cached", "--name-only"))


def fork_point(root: Path, ref: str) -> str:
    """Return the last commit that this branch shares with `ref`."""
    if commit := run_git(root, "merge-base", "--end-of-options", ref, "HEAD"):
        return commit.strip()
    _require_repository(root)
    if shallow_ends(root):
        raise InvalidInputError(
            f"This clone is shallow and does not reach {ref}. "
            "Run `git fetch --unshallow` (in GitHub Actions, check out with fetch-depth: 0)."
        )
    raise InvalidInputError(
        f"git knows no commit {ref} that shares history with HEAD. Check the name, or fetch it."
    )


def commits_since(root: Path, base: str) -> dict[str, set[str]]:
    """Return this branch's commits after `base`, newest first, with the paths that each changed."""
    commits = {}
    with suppress(MissingHistoryError):
        for commit in log(root, "-m", f"{base}..HEAD"):
            commits[commit.id] = set(commit.changes)
    return commits


def commit_time(root: Path, commit: str) -> datetime | None:
    """Return when a commit was made, rounded down to the second, or None if git cannot tell."""
    seconds = run_git(root, "log", "-1", "--format=%ct", commit, "--")
    return datetime.fromtimestamp(int(seconds), UTC) if seconds and seconds.strip() else None


def _require_repository(root: Path) -> None:
    if run_git(root, "rev-parse", "--is-inside-work-tree") != "true\n":
        raise InvalidInputError(f"git cannot tell what changed in {root}: it is not a repository.")


def _changed_since(root: Path, commit: str) -> set[str] | None:
    """Return the paths that differ from a commit, or None if git does not have it."""
    if (changes := changes_since(root, commit)) is None:
        return None
    # git lists another worktree or clone as a folder, with a slash at its end.
    changed = {p for p in git_paths(root, "ls-files", *UNTRACKED) or () if not p.endswith("/")}
    for path, change in changes.items():
        if change.new_mode != SUBMODULE_MODE:
            changed.add(path)
        elif is_submodule(root / path):
            changed |= _changed_in_submodule(root, path, change.old_mode, change.before)
    return changed


def _changed_in_submodule(root: Path, path: str, old_mode: str, old_id: str) -> set[str]:
    folder = root / path
    if not is_initialised(folder):
        return {path}
    inner = set(list_files(folder)) if old_mode == ABSENT_MODE else _changed_since(folder, old_id)
    return {path} if inner is None else {f"{path}/{name}" for name in inner}
