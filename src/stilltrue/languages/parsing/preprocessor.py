"""The `#if` directives around a definition, read from lines since they often defeat a grammar."""

import re
from collections.abc import Sequence
from itertools import islice

_DIRECTIVE = re.compile(r"\s*#\s*(if|el|endif)")
_COMMENT = re.compile(r"//.*|/\*.*?(?:\*/|$)")
_TOKEN = re.compile(r"\w+|[^\s\\]")


def directives_around(lines: Sequence[str], line: int) -> list[str]:
    """Return the tokens of the directives that lead to a line, apart from an include guard."""
    blocks: list[list[str]] = []
    for row, text in enumerate(islice(lines, line - 1)):
        directive = _DIRECTIVE.match(text) if "#" in text else None
        if not directive:
            continue
        if directive[1] == "if":
            blocks.append([] if _is_include_guard(lines, row) else _tokens(lines, row))
        elif blocks and directive[1] == "el":
            blocks[-1] += _tokens(lines, row)
        elif blocks:
            blocks.pop()
    return [token for block in blocks for token in block]


def _tokens(lines: Sequence[str], row: int) -> list[str]:
    tokens = []
    for text in islice(lines, row, None):
        tokens += _TOKEN.findall(_COMMENT.sub("", text))
        if not text.endswith("\\"):
            break
    return tokens


def _is_include_guard(lines: Sequence[str], row: int) -> bool:
    _, keyword, *name = _tokens(lines, row)
    following = (_tokens(lines, each) for each in range(row + 1, len(lines)))
    return keyword == "ifndef" and next(filter(None, following), []) == ["#", "define", *name]
