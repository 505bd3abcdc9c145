"""Secrets are replaced before text is stored or shown.

A secret is told by its shape or by the name beside it, never by entropy alone, which would take
hashes, UUIDs and long names too. Every pattern runs in linear time.

The patterns are compiled on first use, since most hooks import this package and redact nothing.
"""

from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

from stilltrue.redaction.spans import MARK, replace_spans

__all__ = ["MARK", "redact", "redact_json", "redact_new"]


def redact(text: str) -> str:
    """Return any text with a mark in place of each secret."""
    if not text:
        return text
    from stilltrue.redaction import named, shapes

    return replace_spans(text, [*shapes.find(text), *named.find(text)])


def redact_new(text: str, caches: Path) -> str:
    """Redact a new finding's text, with the scanner too if it is installed.

    What is read from files and from code does without, so that it is the same on every machine.
    The scanner keeps its compiled rules in the folder `caches`.
    """
    from stilltrue.redaction import scanner

    text = redact(text)
    return replace_spans(text, scanner.find(text, caches))


def redact_json(value: Any, redact_text: Callable[[str], str] = redact, name: str = "") -> Any:
    """Redact every string, and whatever a key or a neighbour names as a secret."""
    from stilltrue.redaction import named

    if isinstance(value, dict):
        return {
            redact_text(key): redact_json(inner, redact_text, named.name_of_key(value, key, name))
            for key, inner in value.items()
        }
    if isinstance(value, list):
        return [
            redact_json(item, redact_text, named.name_of_item(value, before, name))
            for before, item in pairwise([None, *value])
        ]
    if name and type(value) in (str, int) and named.is_secret(name, str(value), is_literal=True):
        return MARK
    return redact_text(value) if isinstance(value, str) else value
