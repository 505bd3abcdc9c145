"""Secrets are replaced before text reaches the disk.

A secret is told by its shape or by the name beside it, never by entropy alone, which would take
hashes, UUIDs and long names too. Every pattern runs in linear time.
"""

from collections.abc import Callable, Iterable
from itertools import pairwise
from pathlib import Path
from typing import Any

from stilltrue.redaction import named, scanner, shapes
from stilltrue.redaction.values import MARK, Span

__all__ = ["MARK", "redact", "redact_json", "redact_new"]


def redact(text: str) -> str:
    return _replace(text, [*shapes.find(text), *named.find(text)])


def redact_new(text: str, caches: Path) -> str:
    """Redact a new finding's text, with the scanner too if it is installed.

    What is read from files and from code does without, so that it is the same on every machine.
    The scanner keeps its compiled rules in the folder `caches`.
    """
    text = redact(text)
    return _replace(text, scanner.find(text, caches))


def redact_json(value: Any, redact_text: Callable[[str], str] = redact, name: str = "") -> Any:
    """Redact every string, and whatever a key or a neighbour names as a secret."""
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


def _replace(text: str, spans: Iterable[Span]) -> str:
    """Put one mark in place of each span, or of several that overlap."""
    pieces, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += [text[done:start], MARK]
        done = max(done, end)
    return "".join([*pieces, text[done:]])
