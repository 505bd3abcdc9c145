"""One spelling for each path on a disk that ignores case, as those of macOS and Windows do.

There `Auth/Session.py` opens `auth/session.py`. Kept as typed, it would match no other mention of
that file, and would be missing from a teammate's checkout on Linux.
"""

import os
import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from stilltrue.checkout.paths import folders_above

_SECONDS_TO_TRUST_LISTING = 2


class Speller:
    """Spells the paths under `root` as the disk does, or as `list_files` does if that differs."""

    def __init__(self, root: Path, list_files: Callable[[], list[str]]) -> None:
        self._root = root
        self._list_files = list_files
        self._folders: dict[str, tuple[int, dict[str, str]]] = {}
        self._listed: set[str] = set()
        self._listing_expires = 0.0

    @cached_property
    def ignores_case(self) -> bool:
        try:
            names = set(os.listdir(self._root))
        except OSError:
            return False
        absent = next((name.swapcase() for name in names if name.swapcase() not in names), None)
        return absent is not None and os.path.lexists(self._root / absent)

    def spell(self, path: str) -> str:
        """Correct the case of a path in normal form, as far down as it exists.

        An absolute path that leads into the root becomes a relative one.
        """
        if not self.ignores_case:
            return path
        if os.path.isabs(path):
            return self._spell_absolute(path)
        if path.partition("/")[0] == "..":
            return path
        on_disk = ""
        for name in path.split("/"):
            on_disk += self._names_in(on_disk).get(name.lower(), name) + "/"
        on_disk = on_disk.removesuffix("/")
        # Git keeps the old name after a plain rename, and may hold both `Docs/a` and `docs/b`.
        return path if on_disk == path or self._is_listed(path) else on_disk

    def _spell_absolute(self, path: str) -> str:
        top = f"{self._root.as_posix().rstrip('/')}/"
        start, below = f"{path}/"[: len(top)], path[len(top) :]
        return (self.spell(below) or ".") if start.lower() == top.lower() else path

    def _names_in(self, folder: str) -> dict[str, str]:
        """Return a folder's names by their lower case."""
        try:
            modified = os.stat(self._root / folder).st_mtime_ns
            if self._folders.get(folder, (None,))[0] != modified:
                names = os.listdir(self._root / folder)
                self._folders[folder] = modified, {name.lower(): name for name in names}
        except (OSError, ValueError):
            return {}
        return self._folders[folder][1]

    def _is_listed(self, path: str) -> bool:
        if time.monotonic() > self._listing_expires:
            self._listed = {
                each for file in self._list_files() for each in (file, *folders_above(file))
            }
            self._listing_expires = time.monotonic() + _SECONDS_TO_TRUST_LISTING
        return path in self._listed
