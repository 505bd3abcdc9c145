"""The entry of the pre-commit hooks. It runs a command on what pre-commit was asked to check."""

import os
import sys
from pathlib import Path

from stilltrue.checkout.branch import has_staged_changes, is_commit
from stilltrue.cli.app import run


def since_options(command: str, root: Path) -> list[str]:
    """Choose the change to check. A `--since` in the hook's own `args` comes later, and wins."""
    if start := os.environ.get("PRE_COMMIT_FROM_REF"):
        return [f"--since={start}"]
    is_committing = "GIT_INDEX_FILE" in os.environ  # git sets it for its hooks
    if is_committing or has_staged_changes(root):
        return ["--since=HEAD"]
    # pre-commit gives no sign of `--all-files`, but nothing else runs with nothing staged.
    if command == "guard" and is_commit(root, "HEAD^"):
        return ["--since=HEAD^"]
    return []


if __name__ == "__main__":
    sys.argv[2:2] = since_options(sys.argv[1], Path.cwd())
    run()
