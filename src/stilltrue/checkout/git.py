"""Running git so that it fetches nothing, writes nothing and answers alike for every user.

Only this package runs git. The others ask it for commits, changes and contents.
"""

import math
import os
from pathlib import Path
from typing import NamedTuple

from stilltrue import deadline

# The first four are set while git runs a hook, and would point at that hook's repository.
_IGNORED_VARIABLES = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"),
    *(f"GIT_{kind}_PATHSPECS" for kind in ("LITERAL", "GLOB", "NOGLOB", "ICASE")),
)
# Older versions of git know only the second, which leaves them no protocol to fetch with.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
# A user's own values would start another program, or change what git prints.
_SETTINGS = (
    "core.fsmonitor=false",
    "color.ui=false",
    "i18n.logOutputEncoding=UTF-8",
    "log.diffMerges=separate",
    "log.follow=false",
    "log.showSignature=false",
)

UNTRACKED = ("--others", "--exclude-standard", "--exclude=node_modules/", "--exclude=__pycache__/")
"""What makes `git ls-files` list the new files that a person wrote."""


class GitOutput(NamedTuple):
    """What git printed. After a failure, `text` is as far as it got."""

    text: str
    complaint: str
    succeeded: bool


def git_command(*arguments: str) -> list[str]:
    """Return the command line that runs git without changing or starting anything else."""
    settings = (part for setting in _SETTINGS for part in ("-c", setting))
    return ["git", "--no-optional-locks", *settings, *arguments]


def git_environment() -> dict[str, str]:
    """Return the variables to run git with, which keep a partial clone from fetching."""
    return {k: v for k, v in os.environ.items() if k not in _IGNORED_VARIABLES} | _OFFLINE


def git_output(folder: Path, *arguments: str) -> GitOutput:
    """Run git until the deadline at most. If it cannot be started, it fails with no complaint."""
    import subprocess  # slow to import, and most hook runs never need it

    seconds = deadline.longest_wait()
    try:
        done = subprocess.run(
            git_command(*arguments),
            cwd=folder,
            env=git_environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=None if seconds == math.inf else seconds,
        )
    except subprocess.TimeoutExpired:
        raise deadline.OutOfTime("git was too slow for the hook.") from None
    except OSError:
        return GitOutput("", "", succeeded=False)
    complaint = done.stderr.decode(errors="replace")
    return GitOutput(os.fsdecode(done.stdout), complaint, done.returncode == 0)


def run_git(folder: Path, *arguments: str) -> str | None:
    """Return what git printed, or None if it failed or is not installed."""
    output = git_output(folder, *arguments)
    return output.text if output.succeeded else None


def git_paths(folder: Path, command: str, *arguments: str) -> list[str] | None:
    """Return the paths that a git command lists, or None if it failed."""
    output = run_git(folder, command, "-z", *arguments)
    return None if output is None else output.split("\0")[:-1]


def work_tree(folder: Path) -> Path | None:
    """Return the top of the git work tree around `folder`."""
    return next((top for top in (folder, *folder.parents) if os.path.exists(top / ".git")), None)


def refusal(top: Path) -> str | None:
    """Return why git will not read a repository: "" if it is not installed, None if it will."""
    output = git_output(top, "rev-parse", "--git-dir")
    return None if output.succeeded else output.complaint


def is_ignored(folder: Path, path: str) -> bool:
    """Return whether git would ignore a file or folder at `path`, which need not exist."""
    # Only a rule for folders counts for one: a blank line that ends in CR matches any such path.
    return bool(ignoring_rule(folder, path)) or ignoring_rule(folder, f"{path}/").endswith("/")


def ignoring_rule(folder: Path, path: str, *, even_if_tracked: bool = False) -> str:
    """Return the rule by which git ignores a path, as in `.gitignore:3:dist/`, or ""."""
    options = ["--no-index"] if even_if_tracked else []
    answer = run_git(folder, "check-ignore", "-v", *options, "--", f"./{path}") or ""
    rule = answer.partition("\t")[0]
    return "" if ":!" in rule else rule


def has_text(folder: Path, texts: list[str], *, leaving_out: str) -> bool:
    """Return whether a tracked file holds one of some texts, apart from those matching a glob."""
    patterns = (part for text in texts for part in ("-e", text))
    return run_git(folder, "grep", "-IqF", *patterns, "--", f":!{leaving_out}") is not None


def files_with_words(folder: Path, words: list[str], suffixes: list[str]) -> dict[str, set[str]]:
    """Return, for each word that tracked files with those suffixes hold whole, their paths."""
    patterns = (part for word in words for part in ("-e", word))
    options = ("-IFowz", "--no-color", "--no-line-number", "--no-column", "--no-full-name")
    output = run_git(folder, "grep", *options, *patterns, "--", *(f"*{it}" for it in suffixes))
    found: dict[str, set[str]] = {}
    for row in (output or "").splitlines():
        path, _, word = row.partition("\0")
        found.setdefault(word, set()).add(path)
    return found


def was_committed(root: Path, path: str) -> bool:
    """Return whether this branch has ever had a file or folder at `path`."""
    return bool(run_git(root, "--literal-pathspecs", "rev-list", "-1", "HEAD", "--", path))
