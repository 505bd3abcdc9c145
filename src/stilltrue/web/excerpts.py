"""Anchored code and its diffs, cut into pieces of plain text that a template can colour."""

import re
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from pygments.lexers import find_lexer_class_for_filename  # type: ignore[import-untyped]
from pygments.lexers.special import TextLexer  # type: ignore[import-untyped]
from pygments.token import Token  # type: ignore[import-untyped]

from stilltrue.checkout import Checkout
from stilltrue.freshness import Place
from stilltrue.languages.outline import Outline
from stilltrue.languages.reading import outline_of
from stilltrue.symbols.redacted import redacted_lines

MAX_LINES = 200
_MAX_LINE_CHARACTERS = 500
_LEAST_LIKENESS = 0.5

_STYLES = {
    "comment": (Token.Comment,),
    "keyword": (Token.Keyword, Token.Operator.Word),
    "literal": (Token.Literal,),
    "name": (Token.Name.Function, Token.Name.Class, Token.Name.Decorator, Token.Name.Tag),
}
_DIFF_HEADING = re.compile(r"^--- .* \(then\)\n\+\+\+ (.*) \(now\)\n@@.*\n", re.MULTILINE)
_CHANGES = {"-": "removed", "+": "added", "@": "gap"}
_WORD = re.compile(r"\w+|\s+|.")


class Piece(NamedTuple):
    text: str
    style: str = ""


class Excerpt(NamedTuple):
    place: Place
    lines: list[list[Piece]]
    """Empty for a folder, and for code that is gone or is not text."""
    left_out: int = 0


class DiffLine(NamedTuple):
    change: str
    pieces: list[Piece]


def excerpt(checkout: Checkout, place: Place) -> Excerpt:
    text = checkout.read_text(place["path"])
    if not text or (place["symbol"] and not place["line"]):
        return Excerpt(place, [])
    outline = outline_of(place["path"], text)
    last = place["end_line"] or len(outline.lines)
    lines = redacted_lines(outline, range(place["line"] or 1, last + 1))
    shown = "\n".join(map(_shortened, lines[:MAX_LINES]))
    return Excerpt(place, _highlighted(place["path"], shown), max(len(lines) - MAX_LINES, 0))


def one_line_of(path: str, outline: Outline, number: int) -> list[Piece]:
    """Return a line of a file, without its indentation."""
    return highlighted_line(path, "".join(redacted_lines(outline, [number])).strip())


def highlighted_line(path: str, line: str) -> list[Piece]:
    return _highlighted(path, _shortened(line))[0]


def _shortened(line: str) -> str:
    rest = len(line) - _MAX_LINE_CHARACTERS
    return f"{line[:_MAX_LINE_CHARACTERS]} … {rest:,} more characters" if rest > 0 else line


def _highlighted(path: str, source: str) -> list[list[Piece]]:
    lexer = (find_lexer_class_for_filename(path) or TextLexer)(stripnl=False)
    lines: list[list[Piece]] = [[]]
    for token, text in lexer.get_tokens(f"{source}\n"):
        style = next(
            (name for name, kinds in _STYLES.items() if any(token in k for k in kinds)), ""
        )
        first, *others = text.split("\n")
        lines[-1].append(Piece(first, style))
        lines += ([Piece(other, style)] for other in others)
    return lines[:-1]


def diffs(unified: str) -> list[tuple[str, list[DiffLine]]]:
    """A finding's diff as one for each anchor, with the path where that code is now."""
    _, *parts = _DIFF_HEADING.split(unified)
    return [(path, _diff_lines(body)) for path, body in zip(parts[::2], parts[1::2], strict=True)]


def _diff_lines(body: str) -> list[DiffLine]:
    lines: list[DiffLine] = []
    removed: range = range(0)
    for sign, run in groupby(body.removesuffix("\n").split("\n"), key=lambda line: line[:1]):
        start, change = len(lines), _CHANGES.get(sign, "same")
        lines += (DiffLine(change, [] if sign == "@" else [Piece(line[1:])]) for line in run)
        if sign == "+":
            for then, now in zip(removed, range(start, len(lines)), strict=False):
                _mark_words(lines[then].pieces, lines[now].pieces)
        removed = range(start, len(lines)) if sign == "-" else range(0)
    return lines


def _mark_words(then: list[Piece], now: list[Piece]) -> None:
    """Single out what differs between two lines of one piece each, if most of them is the same."""
    if max(len(then[0].text), len(now[0].text)) > _MAX_LINE_CHARACTERS:
        return
    before, after = _WORD.findall(then[0].text), _WORD.findall(now[0].text)
    matcher = SequenceMatcher(None, before, after, autojunk=False)
    if matcher.ratio() < _LEAST_LIKENESS:
        return
    then.clear()
    now.clear()
    for operation, start, end, new_start, new_end in matcher.get_opcodes():
        style = "" if operation == "equal" else "changed"
        then.append(Piece("".join(before[start:end]), style))
        now.append(Piece("".join(after[new_start:new_end]), style))
