"""The one way out for source: whatever is kept or shown of a file is taken from here.

Besides what `redact` finds in any text, the syntax tree tells which strings are assigned to a
secret's name. Every line keeps its number.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate

from stilltrue.languages.outline import Definition, Outline
from stilltrue.languages.reading import outline_of
from stilltrue.redaction import has_secret_name, is_secret, redact_lines
from stilltrue.redaction.spans import Span

_QUOTE = re.compile("[\"'`]|<<[<~A-Z-]")
_CONTENT = re.compile(
    r"""(?:(?:<<<.*)?\n|[\w@$#]*(?:"{3,}|'{3}|["'`]))\s*+"""
    r"""(?P<value>(?s:.*[^\s"'`]))(?:\s*+["'`]++#*+\w{0,2}|\n\s*+\w++)"""
    r"\s*+(?://.*)?\Z"  # the value of a macro runs on through a comment
)


def redacted_lines(outline: Outline, numbers: Iterable[int]) -> list[str]:
    """Return the lines with these numbers, counted from 1, without their secrets."""
    rows = [number - 1 for number in numbers if 0 < number <= len(outline.lines)]
    lines = [outline.lines[row] for row in rows]
    hidden = _assigned_secrets(outline, sorted(set(rows)))
    starts = accumulate((len(line) + 1 for line in lines), initial=0)
    spans = [
        (offset + start, offset + end)
        for row, offset in zip(rows, starts, strict=False)
        for start, end in hidden.get(row, ())
    ]
    return redact_lines(lines, spans)


def redacted_source(definition: Definition) -> str:
    """Return a definition's code without its secrets."""
    numbers = (number for first, last in definition.spans for number in range(first, last + 1))
    return "\n".join(redacted_lines(definition.outline, numbers))


def redacted_text(path: str, text: str) -> str:
    """Return a file's text, or a stored part of it, without its secrets."""
    lines = text.split("\n")
    if not _QUOTE.search(text) or not has_secret_name(text):  # parsing would find nothing more
        return "\n".join(redact_lines(lines))
    outline = outline_of(path, text)
    return redacted_source(outline.whole) + text[len(text.rstrip()) :]


def _assigned_secrets(outline: Outline, rows: list[int]) -> dict[int, list[Span]]:
    """Return, for each row, the columns of the strings that are assigned to a secret's name."""
    quoted = [row for row in rows if _QUOTE.search(outline.lines[row])]
    if outline.syntax_tree is None or not quoted:
        return {}
    from stilltrue.languages.parsing.assignments import assigned_strings
    from stilltrue.languages.parsing.syntax import text_of

    hidden: dict[int, list[Span]] = {}
    for node, name, is_direct in assigned_strings(outline.syntax_tree, quoted):
        content = _CONTENT.match(text_of(node)) if has_secret_name(name) else None
        if content and is_secret(name, content["value"], is_literal=is_direct):
            row, byte = node.start_point
            line = outline.lines[row]
            column = byte if line.isascii() else len(line.encode()[:byte].decode(errors="ignore"))
            for offset, span in _by_line(content, column):
                hidden.setdefault(row + offset, []).append(span)
    return hidden


def _by_line(content: re.Match[str], column: int) -> Iterator[tuple[int, Span]]:
    """Cut the content of a string that starts at `column` into one span for each line."""
    before = content.string[: content.start("value")].split("\n")
    start = len(before[-1]) + (column if len(before) == 1 else 0)
    for offset, line in enumerate(content["value"].split("\n"), len(before) - 1):
        if line:
            yield offset, (start, start + len(line))
        start = 0
