"""The few questions put to git."""

import math
import os
from pathlib import Path

from stilltrue import deadline

# Set while git runs a hook, these would point every command at that hook's repository.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
# Older versions of git know only the second, which leaves them no protocol to fetch with.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}

UNTRACKED = ("--others", "--exclude-standard", "--exclude=node_modules/", "--exclude=__pycache__/")
"""What makes `git ls-files` list the new files that a person wrote."""


def git_command(*arguments: str) -> list[str]:
    """Return the command line that runs git without changing or starting anything else."""
    # A repository's own configuration can name a program for git to run as its file monitor.
    return ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", *arguments]


def git_environment(*, offline: bool = False) -> dict[str, str]:
    """Return the variables to run git with. `offline` keeps a partial clone from fetching."""
    environment = {k: v for k, v in os.environ.items() if k not in _REPOSITORY_VARIABLES}
    return environment | _OFFLINE if offline else environment


def run_git(folder: Path, *arguments: str, offline: bool = False) -> str | None:
    """What git printed, or None if it failed or is not installed. It ends at the deadline."""
    import subprocess  # slow to import, and most hook runs never need it

    seconds = deadline.longest_wait()
    try:
        done = subprocess.run(
            git_command(*arguments),
            cwd=folder,
            env=git_environment(offline=offline),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=None if seconds == math.inf else seconds,
        )
    except subprocess.TimeoutExpired:
        raise deadline.OutOfTime("git was too slow for the hook.") from None
    except OSError:
        return None
    return os.fsdecode(done.stdout) if done.returncode == 0 else None


def git_paths(
    folder: Path, command: str, *arguments: str, offline: bool = False
) -> list[str] | None:
    """The paths that a git command lists, or None if it failed."""
    output = run_git(folder, command, "-z", *arguments, offline=offline)
    return None if output is None else output.split("\0")[:-1]


def work_tree(folder: Path) -> Path | None:
    """The top of the git work tree around `folder`."""
    return next((top for top in (folder, *folder.parents) if os.path.exists(top / ".git")), None)


def is_ignored(folder: Path, path: str) -> bool:
    """Whether git would ignore a file or folder at `path`, which need not exist."""
    if run_git(folder, "check-ignore", "--", f"./{path}"):
        return True
    # Only a rule for folders counts here: a blank line that ends in CR matches any such path.
    rule = (run_git(folder, "check-ignore", "-v", "--", f"./{path}/") or "").partition("\t")[0]
    return rule.endswith("/") and ":!" not in rule


def was_committed(root: Path, path: str) -> bool:
    """Whether this branch has ever had a file at `path`."""
    return bool(run_git(root, "--literal-pathspecs", "rev-list", "-1", "HEAD", "--", path))
