"""The one pass over the history of the shared files."""

from pathlib import Path

from stilltrue.checkout.commits import LogEntry
from stilltrue.checkout.provenance import commits_anywhere
from stilltrue.codebase_memory.shared import EXPORT, FINDINGS, FOLDER

ATTRIBUTES = f"{FOLDER}/.gitattributes"
"""It goes only when the whole folder is removed."""


def shared_commits(root: Path) -> list[LogEntry] | None:
    """List the commits that changed shared texts, newest first; None if git cannot tell."""
    return commits_anywhere(root, (FINDINGS, EXPORT, ATTRIBUTES))
