"""Today's code as numbered, redacted lines, with what has been added and removed."""

import re
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Literal, NamedTuple

from stilltrue.freshness.snapshot import Snapshot
from stilltrue.languages.outline import Definition
from stilltrue.prose.patterns import WORD
from stilltrue.symbols.redacted import redacted_lines

_STARTS_LIKE_A_COMMENT = re.compile(r"//|/\*|[#*][\s:/]")
_MAX_LINES_ALIGNED = 5000
_MAX_LINE_CHARACTERS = 2000


class EvidenceLine(NamedTuple):
    path: str
    number: int
    """Of a removed line, that of the line which now follows it."""
    change: Literal["kept", "added", "removed"]
    text: str
    """Without its indentation."""
    is_comment: bool = False


def lines_of(
    snapshot: Snapshot, path: str, now: Definition | None, then: str | None
) -> list[EvidenceLine]:
    """List a definition's lines in order. If its earlier source is None, none is marked."""
    spans = now.spans if now else []
    numbers = sorted({row for first, last in spans for row in range(first, last + 1)})
    current = _current(snapshot, path, now, numbers) if now else []
    if then is None:
        return current
    earlier = [text for text in map(_tidy, then.split("\n")) if text]
    before, after = list(map(_bare, earlier)), [_bare(line.text) for line in current]
    lines: list[EvidenceLine] = []
    for tag, old_start, old_end, start, end in _alignment(before, after):
        if tag == "equal":
            lines += current[start:end]
            continue
        if start < len(current):
            number = current[start].number
        else:
            number = current[-1].number + 1 if current else 0
        for text in earlier[old_start:old_end]:
            is_comment = bool(_STARTS_LIKE_A_COMMENT.match(text))
            lines.append(EvidenceLine(path, number, "removed", text, is_comment))
        lines += (line._replace(change="added") for line in current[start:end])
    return lines


def lines_around(snapshot: Snapshot, path: str, definition: Definition) -> list[EvidenceLine]:
    """List the lines that open the blocks around a definition, such as an `if` on the version."""
    outline, first = definition.outline, definition.extent[0]
    owner = outline.definitions.get(definition.owner)
    top = owner.extent[0] if owner and owner.extent[0] < first else 0
    depth, numbers = _indentation(outline.lines[first - 1]), []
    for number in range(first - 1, top, -1):
        line = outline.lines[number - 1]
        if line.rstrip().endswith(("{", ":")) and _indentation(line) < depth:
            depth = _indentation(line)
            numbers.append(number)
    return _current(snapshot, path, outline.whole, sorted(numbers)) if numbers else []


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def _current(
    snapshot: Snapshot, path: str, definition: Definition, numbers: list[int]
) -> list[EvidenceLine]:
    every = definition.outline.lines
    numbers = [number for number in numbers if number <= len(every)]
    redacted = redacted_lines(definition.outline, numbers)
    # Comments and docstrings give no tokens, so their words follow each other nowhere in these.
    word_pairs = set(pairwise(WORD.findall(" ".join(definition.tokens))))
    lines = []
    for number, text in zip(numbers, map(_tidy, redacted), strict=True):
        pairs = list(pairwise(WORD.findall(text)))
        is_prose = len(pairs) > 1 and word_pairs.isdisjoint(pairs[:2]) and "REDACTED" not in text
        if text:
            is_comment = is_prose or bool(_STARTS_LIKE_A_COMMENT.match(text))
            lines.append(EvidenceLine(path, number, "kept", text, is_comment))
    return lines


def _alignment(before: list[str], after: list[str]) -> list[tuple[str, int, int, int, int]]:
    is_huge = max(len(before), len(after)) > _MAX_LINES_ALIGNED
    return list(SequenceMatcher(None, before, after, autojunk=is_huge).get_opcodes())


def _tidy(text: str) -> str:
    return text.strip()[:_MAX_LINE_CHARACTERS]


def _bare(text: str) -> str:
    """Drop what a formatter may change within a line."""
    return "".join(text.split()).replace("'", '"').rstrip(",;")
