"""What one conversation has been told, kept between the processes that its hooks run in."""

import os
import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from stilltrue.checkout.folders import cache_folder

_KEPT_SECONDS = 14 * 24 * 3600


class Ledger:
    """A file for each key, since hooks run in parallel. Without it, an agent is told twice."""

    def __init__(self, root: Path, conversation: str) -> None:
        self._folder = cache_folder(root) / "conversations" / _file_name(conversation)

    def exists(self) -> bool:
        return os.path.isdir(self._folder)

    def get(self, key: str) -> str | None:
        try:
            return (self._folder / _file_name(key)).read_text("utf-8")
        except OSError:
            return None

    def put(self, key: str, value: str) -> None:
        with suppress(OSError):
            self._place_for(key).write_text(value, "utf-8")

    def claim(self, key: str) -> bool:
        """True for the first caller with this key, even among several at once."""
        with suppress(OSError):
            place = self._place_for(key)
            try:
                place.touch(exist_ok=False)
            except FileExistsError:
                return False
        return True

    def clear(self) -> None:
        _remove(self._folder)

    def drop_old_conversations(self) -> None:
        with suppress(OSError):
            for folder in self._folder.parent.iterdir():
                if time.time() - folder.stat().st_mtime > _KEPT_SECONDS:
                    _remove(folder)

    def _place_for(self, key: str) -> Path:
        self._folder.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._folder.mkdir(parents=True, exist_ok=True)
        return self._folder / _file_name(key)


def _file_name(key: str) -> str:
    return sha256(key.encode("utf-8", "surrogatepass")).hexdigest()[:32]


def _remove(folder: Path) -> None:
    import shutil  # slow to import, and rarely needed

    shutil.rmtree(folder, ignore_errors=True)
