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
        data = self.get_bytes(key)
        return None if data is None else data.decode("utf-8", "surrogatepass")

    def get_bytes(self, key: str) -> bytes | None:
        try:
            return (self._folder / _file_name(key)).read_bytes()
        except OSError:
            return None

    def put(self, key: str, value: str | bytes) -> None:
        """Set a key's value in one step, so that no other hook reads half of it."""
        data = value.encode("utf-8", "surrogatepass") if isinstance(value, str) else value
        with suppress(OSError):
            place = self._place_for(key)
            draft = place.with_suffix(f".{os.urandom(4).hex()}")
            draft.write_bytes(data)
            draft.replace(place)

    def add(self, key: str, item: str) -> None:
        """Add to the list under a key."""
        with suppress(OSError), self._place_for(key).open("ab") as file:
            file.write(f"{item}\0".encode("utf-8", "surrogatepass"))

    def items(self, key: str) -> list[str]:
        """Return all that was added under a key, in order."""
        return (self.get(key) or "").split("\0")[:-1]

    def remove(self, key: str) -> bool:
        """Take a key out. True for the one caller that did so."""
        try:
            (self._folder / _file_name(key)).unlink()
        except OSError:
            return False
        return True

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
