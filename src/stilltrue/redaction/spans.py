"""Where secrets are in a text, and the text without them."""

from collections.abc import Iterable, Iterator

MARK = "[REDACTED]"

Span = tuple[int, int]
"""Where a secret starts and ends in a text."""


def replace_spans(text: str, spans: Iterable[Span]) -> str:
    """Put one mark in place of each span, or of several that overlap."""
    return MARK.join(text[start:end] for start, end in _between(spans, len(text)))


def replace_spans_in_lines(text: str, spans: Iterable[Span]) -> list[str]:
    """Like `replace_spans`, in lines. Empty ones make up for those that a secret took."""
    lines, row, done = [""] * (text.count("\n") + 1), 0, 0
    open_row = 0
    for number, (start, end) in enumerate(_between(spans, len(text))):
        row += text.count("\n", done, start)
        first, *others = text[start:end].split("\n")
        lines[open_row] += MARK + first if number else first
        if others:
            lines[row + 1 : row + 1 + len(others)] = others
            open_row = row = row + len(others)
        done = end
    return lines


def _between(spans: Iterable[Span], length: int) -> Iterator[Span]:
    """Yield the stretches before, between and after the spans."""
    done = 0
    for start, end in sorted(spans):
        if start >= done:
            yield done, start
        done = max(done, end)
    yield done, length
