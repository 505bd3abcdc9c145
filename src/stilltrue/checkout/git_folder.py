"""What git's own files tell, without the cost of starting git."""

import os
from pathlib import Path


def own_folder(top: Path) -> Path:
    """Return a work tree's git folder. A linked worktree or a submodule names it in a file."""
    pointer = first_line(top / ".git")
    is_link = pointer.startswith("gitdir: ")
    return top / (pointer.removeprefix("gitdir: ") if is_link else ".git")


def common_folder(top: Path) -> Path | None:
    """Return the git folder that all worktrees share, if `top` is the top of one."""
    own = own_folder(top)
    common = own / first_line(own / "commondir")
    return Path(os.path.realpath(common)) if os.path.isdir(common) else None


def head_stamp(top: Path) -> str:
    """Return text that changes whenever HEAD's commit does, or a shallow clone gains history."""
    own = own_folder(top)
    common = own / first_line(own / "commondir")
    head = first_line(own / "HEAD")
    parts = [head, first_line(common / head.removeprefix("ref: "))]
    parts += (file_stamp(common / name) for name in ("packed-refs", "shallow"))
    parts += (file_stamp(folder / "reftable/tables.list") for folder in (own, common))
    return " ".join(parts)


def first_line(file: Path) -> str:
    """Return the first line of one of git's own files, or "" if it cannot be read."""
    try:
        with file.open("rb") as lines:
            return os.fsdecode(lines.readline()).rstrip("\r\n")
    except (OSError, ValueError):
        return ""


def file_stamp(file: Path) -> str:
    """Return text that changes whenever a file is written, or "" if there is no such file."""
    try:
        status = file.stat()
    except (OSError, ValueError):
        return ""
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ino}"
