"""Derived data kept between processes. Losing it costs time and nothing else."""

import marshal
import os
import sys
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any


class Cache:
    """One value of plain built-in types, for one checkout. Put a version in `name`."""

    def __init__(self, root: Path, name: str) -> None:
        # Not at the top: the graph's workers import this module, and have no use for platformdirs.
        from stilltrue.checkout.folders import cache_folder

        # marshal is the quickest to load, but its format belongs to one Python version.
        self._file = cache_folder(root) / f"{name}.{sys.implementation.cache_tag}"

    def load(self) -> Any:
        """Return the saved value, or None if there is none or it is damaged."""
        try:
            data = memoryview(self._file.read_bytes())
            return marshal.loads(data[4:]) if data[:4] == _checksum(data[4:]) else None
        except (OSError, EOFError, ValueError):
            return None

    def save(self, value: Any) -> None:
        """Replace the value in one step. A cache that cannot be written is done without."""
        payload = marshal.dumps(value)
        draft = self._file.with_name(f"{self._file.name}.{os.urandom(4).hex()}")
        try:
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft.write_bytes(_checksum(payload) + payload)
            draft.replace(self._file)
        except OSError:
            with suppress(OSError):
                draft.unlink()


def _checksum(payload: bytes | memoryview) -> bytes:
    return zlib.crc32(payload).to_bytes(4)
