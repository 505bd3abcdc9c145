"""What a shallow, partial or sparse clone leaves out."""

from contextlib import suppress
from pathlib import Path

from stilltrue.checkout.git import run_git, work_tree
from stilltrue.checkout.git_folder import common_folder
from stilltrue.errors import warn


class MissingHistoryError(Exception):
    """The clone lacks something that is needed."""


def shallow_ends(folder: Path) -> set[str]:
    """Return the commits at which a shallow clone ends. Each seems to add all that is older."""
    if (top := work_tree(folder)) and (common := common_folder(top)):
        with suppress(OSError):
            return set((common / "shallow").read_text("ascii").split())
    return set()


def lacks_parents(folder: Path, commit: str) -> bool:
    """Return whether a commit has parents that this clone left out."""
    if commit not in shallow_ends(folder):
        return False
    return "\nparent " in (run_git(folder, "cat-file", "commit", commit) or "").partition("\n\n")[0]


def is_partial(folder: Path) -> bool:
    """Return whether a clone leaves files on the server until they are needed."""
    pattern = r"^(remote\..*\.promisor|extensions\.partialclone)$"
    return bool(run_git(folder, "config", "--get-regexp", pattern))


def is_sparse(folder: Path) -> bool:
    """Return whether only some of the tracked files are checked out."""
    return run_git(folder, "config", "--type=bool", "core.sparseCheckout") == "true\n"


def has_whole_history(folder: Path) -> bool:
    """Return whether a version that git lacks here is one that no other clone has either."""
    is_shallow = run_git(folder, "rev-parse", "--is-shallow-repository")
    return is_shallow == "false\n" and not is_partial(folder)


def warn_if_incomplete(folder: Path) -> None:
    """Say that a shallow or partial clone may be why old code or a commit was not found."""
    loss = "so some findings may lack a diff, a commit or a contradiction"
    if shallow_ends(folder):
        warn(f"This clone is shallow, {loss}. Run `git fetch --unshallow`.")
    elif is_partial(folder):
        warn(f"This clone is partial, {loss}. Clone without `--filter`.")
