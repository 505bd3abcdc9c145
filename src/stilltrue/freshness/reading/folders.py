"""Whether an anchored folder is still a part of the project."""

import os
from bisect import bisect_left

from stilltrue.checkout.git import ignoring_rule, was_committed
from stilltrue.checkout.listing import is_shared_findings
from stilltrue.freshness.snapshot import Snapshot


def is_left_over(snapshot: Snapshot, path: str) -> bool:
    """Return whether a folder was deleted, and stays on disk only for its ignored files.

    A folder that is meant for ignored files, such as `dist/` or `logs/`, is not left over.
    """
    tree = snapshot.tree
    if not tree.is_folder(path) or path == "." or is_shared_findings(f"{path}/"):
        return False
    if _holds_project_file(snapshot, path) or tree.why_hidden(path):
        return False
    if ignoring_rule(tree.root, f"{path}/"):
        return False
    return was_committed(tree.root, path) or _holds_only_bytecode(tree.root / path)


def _holds_project_file(snapshot: Snapshot, folder: str) -> bool:
    last_seen = snapshot.code.file_in_folder.get(folder)
    if last_seen and snapshot.tree.exists(last_seen):  # which saves listing the project
        return True
    files = snapshot.files
    position = bisect_left(files, f"{folder}/")
    if position < len(files) and files[position].startswith(f"{folder}/"):
        snapshot.code.file_in_folder[folder] = files[position]
        return True
    return folder in files  # a link to a folder is listed as one file


def _holds_only_bytecode(folder: os.PathLike[str]) -> bool:
    has_bytecode = False
    for _, subfolders, files in os.walk(folder):
        if files:
            return False
        if "__pycache__" in subfolders:
            subfolders.remove("__pycache__")
            has_bytecode = True
    return has_bytecode
