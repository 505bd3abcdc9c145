"""Telling that a repository has moved to another commit, without the cost of starting git."""

import os
from pathlib import Path


def head_stamp(top: Path) -> str:
    """Return text that changes whenever HEAD's commit does, or a shallow clone gains history."""
    own = os.path.join(top, ".git")
    if not os.path.isdir(own):  # a linked worktree or a submodule
        own = os.path.join(top, _read(own).removeprefix("gitdir: "))
    common = os.path.join(own, _read(own, "commondir"))
    head = _read(own, "HEAD")
    parts = [head, _read(common, head.removeprefix("ref: "))]
    parts += (_file_stamp(common, name) for name in ("packed-refs", "shallow"))
    parts += (_file_stamp(folder, "reftable/tables.list") for folder in (own, common))
    return " ".join(parts)


def _read(*path: str) -> str:
    try:
        with open(os.path.join(*path), "rb") as file:
            return os.fsdecode(file.read().strip())
    except (OSError, ValueError):
        return ""


def _file_stamp(*path: str) -> str:
    try:
        status = os.stat(os.path.join(*path))
    except OSError:
        return ""
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ino}"
