"""One spelling for each string, whatever its quotes and the indentation of the code around it."""

import re

from stilltrue.languages.parsing.syntax import Item, literal

_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_OPEN_ESCAPE = re.compile(r"\\(?:x[\da-fA-F]*|[0-7]{1,2})$")
_HOLE = "\udc00"
"""Stands for an interpolation. Decoded text never holds a lone surrogate."""


def unquoted(parts: list[Item], escaped_quotes: str = "\"'") -> list[Item]:
    """Return the tokens of a string, given as text and interpolations in turn.

    Escapes other than those of quotes stay as written, so no two values get the same tokens.
    """
    text = _joined(parts)
    if text.startswith('"""'):
        return without_margin(parts)
    if len(text) > 1 and text[0] == text[-1] == '"':
        text = _ESCAPE.sub(lambda m: m[1] if m[1] in escaped_quotes else m[0], text[1:-1])
        return _split(text, parts)
    return verbatim(parts)


def verbatim(parts: list[Item]) -> list[Item]:
    """Return the tokens of a string exactly as written, marked so as to differ from a plain one."""
    return ["`", *_split(_joined(parts), parts), "`"]


def single_quoted(text: str) -> str:
    """Return the token of a Ruby or PHP string in single quotes, as if it had double ones."""
    value = re.sub(r"\\([\\'])", r"\1", text[1:-1])
    return literal(value.replace("\\", "\\\\"))


def without_margin(parts: list[Item], *, last_line_counts: bool = True) -> list[Item]:
    """Return the tokens of a multi-line string whose common indentation is no part of its value."""
    first, *lines = _joined(parts).split("\n")
    measured = lines if last_line_counts else lines[:-1]
    margin = min(
        (len(line) - len(line.lstrip(" \t")) for line in measured if line.strip()), default=0
    )
    lines = [line[margin:] for line in lines[:-1]] + [line.lstrip() for line in lines[-1:]]
    return ["`", *_split("\n".join((first, *lines)), parts), "`"]


def join_split_strings(tokens: list[str], joiner: str) -> list[str]:
    """Return `tokens` with `"ab"` in place of `"a" + "b"`."""
    joined: list[str] = []
    step = 2 if joiner else 1
    index = 0
    while index < len(tokens):
        run = [tokens[index]]
        while _continues(tokens, index, step, joiner):
            index += step
            run.append(tokens[index][1:])
        joined.append("".join(run))
        index += 1
    return joined


def _continues(tokens: list[str], index: int, step: int, joiner: str) -> bool:
    following = index + step
    if tokens[index][:1] != '"' or following >= len(tokens) or tokens[following][:1] != '"':
        return False
    if joiner and tokens[index + 1] != joiner:
        return False
    if joiner and tokens[following + 1 : following + 2] in (["."], ["["], ["::"], ["?"]):
        return False  # in `"a" + "b".trim()`, only "b" is trimmed
    return not _OPEN_ESCAPE.search(tokens[index])  # "\x4" "1" is not "\x41"


def _joined(parts: list[Item]) -> str:
    return "".join(part if isinstance(part, str) else _HOLE for part in parts)


def _split(text: str, parts: list[Item]) -> list[Item]:
    holes = [part for part in parts if not isinstance(part, str)]
    first, *rest = text.split(_HOLE)
    items: list[Item] = [literal(first)]
    for hole, after in zip(holes, rest, strict=True):
        items += ("${", hole, "}", literal(after))
    return items
