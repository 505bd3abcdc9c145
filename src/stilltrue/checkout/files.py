"""The work tree: a folder of code, and the only way to read from it."""

import os
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from os import PathLike
from pathlib import Path

from stilltrue.checkout.cache import Cache
from stilltrue.checkout.git import work_tree
from stilltrue.checkout.hidden import HiddenFiles
from stilltrue.checkout.letter_case import Speller
from stilltrue.checkout.listing import list_files
from stilltrue.checkout.open_databases import is_open_database
from stilltrue.checkout.tree import MAX_FILE_BYTES, TOO_LARGE, Stamp, Tree

# File systems round times, FAT to two seconds, so a second edit can leave a stamp as it was.
_TIMESTAMP_STEP_NS = 2_000_000_000
_JUNCTION_TAG = 0xA0000003


class Checkout(Tree):
    """The files under `root` as they are on disk now."""

    def __init__(self, root: str | PathLike[str], *, scanned: bool = True) -> None:
        super().__init__(root)
        self._hidden = HiddenFiles(self.root)
        self._prefix = os.path.join(self.root, "")
        self._scanned = scanned
        self._speller = Speller(self.root, self.files)

    @classmethod
    def find(cls, root: str | PathLike[str] | None = None) -> "Checkout":
        """Return the given root, else the git work tree around the working directory.

        With neither, the working directory may be a whole disk, so it is never listed.
        """
        root = root or work_tree(Path.cwd())
        return cls(root) if root else cls(Path.cwd(), scanned=False)

    def files(self) -> list[str]:
        return list_files(self.root) if self._scanned else []

    def relative(self, path: str | PathLike[str]) -> str:
        return self._speller.spell(super().relative(path))

    def exists(self, path: str) -> bool:
        return (inside := self._inside(path)) is not None and os.path.exists(inside)

    def is_folder(self, path: str) -> bool:
        return (inside := self._inside(path)) is not None and os.path.isdir(inside)

    def read_bytes(self, path: str) -> bytes | None:
        inside = self._inside(path)
        status = _status(inside) if inside else None
        return _read(inside, status) if inside and status else None

    def read_each(
        self, listed: Iterable[str], on_link: Callable[[str, str], object] | None = None
    ) -> Iterator[tuple[str, Stamp | None, bytes | None]]:
        """Yield many files' stamps and contents, in fewer system calls than reading each takes."""

        @cache
        def is_plain(folder: str) -> bool:
            above = folder.rpartition("/")[0]
            return not folder or (is_plain(above) and not _is_link(_status(self._prefix + folder)))

        for path in listed:
            status = _status(place := self._prefix + path)
            if status and not _is_link(status) and is_plain(path.rpartition("/")[0]):
                yield path, _stamp(status), _read(place, status)
            else:
                yield from super().read_each([path], on_link)

    def why_unread(self, path: str) -> str:
        inside = self._inside(path)
        if inside and os.path.isfile(inside) and os.path.getsize(inside) > MAX_FILE_BYTES:
            return TOO_LARGE
        return "a link" if _is_link(_status(self._prefix + path)) else "unreadable"

    def unfollowed_links(self, listed: Iterable[str]) -> list[str]:
        links = (path for path in listed if _is_link(_status(self._prefix + path)))
        return [path for path in links if not os.path.isfile(self._prefix + path)]

    def link_target(self, path: str) -> str | None:
        inside = self._inside(path) if _is_link(_status(self._prefix + path)) else None
        return self.relative(inside) if inside else None

    def why_hidden(self, path: str) -> str:
        inside = self._inside(path)
        return self._hidden.why(self.relative(inside)) if inside else ""

    def cache(self, name: str) -> Cache:
        return Cache(self.root, name)

    def stamp(self, path: str) -> Stamp | None:
        try:
            return _stamp(os.stat(self._prefix + path))
        except (OSError, ValueError):
            return None

    def _inside(self, path: str) -> str | None:
        # As on any other disk, a file that was renamed to another case is gone from its old name.
        if self._speller.ignores_case and self._is_misspelled(path):
            return None
        try:
            if self._is_direct(path):  # resolving would check every folder above the root again
                return self._prefix + path
            real = os.path.realpath(os.path.join(self._prefix, path))
        except (OSError, ValueError):
            return None
        return real if (real + os.sep).startswith(self._prefix) else None

    def _is_misspelled(self, path: str) -> bool:
        return not os.path.isabs(path) and self.relative(path) != super().relative(path)

    def _is_direct(self, path: str) -> bool:
        """Return whether a path leads straight down from the root, through no link."""
        if os.name == "nt":  # where a name can also be a drive, a device or a short form
            return False
        place = self._prefix
        for name in path.split("/"):
            if name in ("", ".", "..") or _is_link(_status(place + name)):
                return False
            place += f"{name}/"
        return True


def _status(place: str) -> os.stat_result | None:
    try:
        return os.lstat(place)
    except OSError:
        return None


def _is_link(status: os.stat_result | None) -> bool:
    """Return whether it is a symbolic link or a Windows junction."""
    if status is None:
        return False
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION_TAG


def _stamp(status: os.stat_result) -> Stamp | None:
    modified, changed = status.st_mtime_ns, status.st_ctime_ns
    if time.time_ns() - max(modified, changed) < _TIMESTAMP_STEP_NS:
        return None
    return status.st_size, modified, changed, status.st_ino


def _read(place: str, status: os.stat_result) -> bytes | None:
    if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_FILE_BYTES:
        return None
    if is_open_database(place, status):
        return None
    try:
        # The size is known, which saves half of the system calls that `open` and `read` make.
        descriptor = os.open(place, os.O_RDONLY | getattr(os, "O_BINARY", 0))
        try:
            data = os.read(descriptor, status.st_size + 1)
        finally:
            os.close(descriptor)
        return data if len(data) == status.st_size else Path(place).read_bytes()
    except OSError:
        return None
