"""What a file had before `init` that taking stilltrue out cannot tell from the file alone.

An empty table of the user's looks like one that `init` made, and an empty file like none. Only
the lines that differ are kept, since settings may hold secrets.
"""

from difflib import SequenceMatcher
from hashlib import sha256
from pathlib import Path

from stilltrue.checkout.cache import Cache

_RECORD = "before-init-1"


def remember(root: Path, name: str, original: str | None, stripped: str) -> None:
    """Note how to get `original` back from `stripped`, which is what removal would leave of it."""
    cache = Cache(root, _RECORD)
    records = cache.load() or {}
    records.pop(name, None)
    if original is not None:
        old, new = stripped.splitlines(keepends=True), original.splitlines(keepends=True)
        steps = SequenceMatcher(None, old, new).get_opcodes()
        edits = [
            (start, end, new[new_start:new_end])
            for kind, start, end, new_start, new_end in steps
            if kind != "equal"
        ]
        records[name] = (_digest(stripped), edits)
    cache.save(records)


def restored(root: Path, name: str, stripped: str) -> str | None:
    """Return the file as it was before `init`, unless it was not there or has been edited since."""
    digest, edits = (Cache(root, _RECORD).load() or {}).get(name, ("", []))
    if digest != _digest(stripped):
        return None
    lines = stripped.splitlines(keepends=True)
    for start, end, replacement in reversed(edits):
        lines[start:end] = replacement
    return "".join(lines)


def _digest(text: str) -> str:
    return sha256(text.encode("utf-8", "surrogatepass")).hexdigest()
