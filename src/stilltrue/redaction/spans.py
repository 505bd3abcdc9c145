"""Where secrets are in a text, and the text without them."""

from collections.abc import Iterable

MARK = "[REDACTED]"

Span = tuple[int, int]
"""Where a secret starts and ends in a text."""


def replace_spans(text: str, spans: Iterable[Span]) -> str:
    """Put one mark in place of each span, or of several that overlap."""
    pieces, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += [text[done:start], MARK]
        done = max(done, end)
    return "".join([*pieces, text[done:]])
