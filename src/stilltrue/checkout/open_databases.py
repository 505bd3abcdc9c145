"""The SQLite files that this process has open, which nothing else in it may open.

On POSIX, closing any descriptor of a file drops all of the process's locks on it. Another process
would then take itself for the last user and delete the log, with the writes that follow.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager

FileId = tuple[int, int]
"""A file's device and inode, which are the same under any of its names."""

_SHARED_MEMORY_SUFFIX = "-shm"  # SQLite holds locks on this file too

_open: list[FileId] = []


def file_id(path: str | os.PathLike[str]) -> FileId | None:
    """Identify the file at `path` without opening it, or return None if there is none."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


@contextmanager
def kept_from_readers(database: FileId) -> Iterator[None]:
    """Count a database as open for the length of the block."""
    _open.append(database)
    try:
        yield
    finally:
        _open.remove(database)


def is_open_database(path: str | os.PathLike[str], status: os.stat_result | None = None) -> bool:
    """Tell whether opening `path` would drop a database's locks. `status` saves a system call."""
    if not _open:
        return False
    name = os.fspath(path)
    if name.endswith(_SHARED_MEMORY_SUFFIX):
        return file_id(name.removesuffix(_SHARED_MEMORY_SUFFIX)) in _open
    return ((status.st_dev, status.st_ino) if status else file_id(name)) in _open
