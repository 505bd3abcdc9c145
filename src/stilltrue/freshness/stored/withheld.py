"""The placeholders that a shared anchor has in place of hashes that must not reach git."""

from typing import Any

WITHHELD = "withheld"
"""Its code is kept out of git, so only its author can tell whether that has changed."""
OUTDATED = "outdated"
"""Its code had changed again before git was given it, so it matches no code."""
PLACEHOLDERS = (WITHHELD, OUTDATED)

IDENTIFYING_KEYS: tuple[str, ...] = ("path", "kind", "symbol", "scheme")


def is_copy_of(copy: Any, original: Any) -> bool:
    """Return whether anchors, or parts of them, are the same but for the copy's placeholders."""
    if isinstance(copy, list) and isinstance(original, list):
        return len(copy) == len(original) and all(map(is_copy_of, copy, original))
    if isinstance(copy, dict) and isinstance(original, dict):
        if "scheme" in copy and copy.get("fingerprint") in PLACEHOLDERS:
            return all(copy.get(key) == original.get(key) for key in IDENTIFYING_KEYS)
        keys = (copy.keys() | original.keys()) - {"source"}
        return all(is_copy_of(copy.get(key), original.get(key)) for key in keys)
    return copy in PLACEHOLDERS or copy == original


def has_placeholder(value: Any) -> bool:
    """Return whether anchors, or parts of them, lack any of their hashes."""
    if isinstance(value, dict):
        return any(map(has_placeholder, value.values()))
    return any(map(has_placeholder, value)) if isinstance(value, list) else value in PLACEHOLDERS
