"""Reaching a file that an answer rests on, and telling later whether it has changed."""

import os
import zlib

from stilltrue.checkout import Checkout


def holder_of(checkout: Checkout, path: str) -> tuple[Checkout, str]:
    """Return the folder to read a file from, and its name there. A full path is elsewhere."""
    if not os.path.isabs(path):
        return checkout, path
    folder, name = os.path.split(path)
    return Checkout(folder, scanned=False), name


def state_of(checkout: Checkout, path: str) -> object:
    """Return a file's stamp, or its checksum if it is so new that an edit may keep the stamp."""
    folder, name = holder_of(checkout, path)
    return folder.stamp(name) or _checksum(folder, name)


def is_in_state(checkout: Checkout, path: str, state: object) -> bool:
    """Return whether a file is as it was when `state_of` gave this state."""
    folder, name = holder_of(checkout, path)
    return state == (_checksum(folder, name) if isinstance(state, int) else folder.stamp(name))


def _checksum(checkout: Checkout, path: str) -> int:
    if checkout.is_folder(path):
        names = sorted(each.name for each in (checkout.root / path).glob("*"))
        return zlib.crc32(os.fsencode("/".join(names)))
    return zlib.crc32(checkout.read_bytes(path) or b"")
