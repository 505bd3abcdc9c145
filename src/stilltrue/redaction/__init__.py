"""Secrets are replaced before text is stored or shown.

A secret is told by its shape or by the name beside it, never by entropy alone, which would take
hashes, UUIDs and long names too. Every pattern runs in linear time.

The patterns are compiled on first use, since most hooks import this package and redact nothing.
"""

from collections.abc import Callable, Iterable
from itertools import pairwise
from pathlib import Path
from typing import Any

from stilltrue.redaction.spans import MARK, Span, replace_spans, replace_spans_in_lines

__all__ = [
    "MARK",
    "has_secret_name",
    "is_secret",
    "redact",
    "redact_json",
    "redact_lines",
    "redact_new",
]


def redact(text: str) -> str:
    """Return any text with a mark in place of each secret."""
    return replace_spans(text, _find(text))


def redact_lines(lines: list[str], known: Iterable[Span] = ()) -> list[str]:
    """Redact lines as one text, in which `known` are secrets too. Each line keeps its place."""
    text = "\n".join(lines)
    return replace_spans_in_lines(text, [*known, *_find(text)]) if lines else []


def has_secret_name(text: str) -> bool:
    """Tell whether a text holds a word such as `password`, by which a secret may be named."""
    from stilltrue.redaction import named

    return named.has_name(text)


def is_secret(name: str, value: str, *, is_literal: bool) -> bool:
    """Judge the value that a name is given. One that is not literal may be code or prose."""
    from stilltrue.redaction import named

    return named.is_secret(name, value, is_literal=is_literal)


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


def _find(text: str) -> list[Span]:
    if not text:
        return []
    from stilltrue.redaction import named, shapes

    return [*shapes.find(text), *named.find(text)]
