"""Hides the text of JSX elements, in which quotes, backticks and `/*` open nothing."""

import re

from stilltrue.languages.typescript.literals import (
    COMMENT,
    REGEX,
    STRING,
    TEMPLATE_TEXT,
    starts_operand,
)

_OPENS_ELEMENT = r"<(?=>|[A-Za-z_$][\w$.:-]*+(?!\s*+,|\s++extends\s))"
_IN_CODE = re.compile(rf"{COMMENT}|{STRING}|\\.|[`/{{}}]|{_OPENS_ELEMENT}")
_IN_TAG = re.compile(rf"""{COMMENT}|"[^"]*+"?|'[^']*+'?|/>|[<>{{]""")
_TEXT = re.compile(r"[^<{]*+(</[^>]*+>?|.?)")
_CODE, _INTERPOLATION, _TAG, _TYPE_ARGUMENTS, _CHILDREN = range(5)


def without_element_text(source: str) -> str:
    """Return the source with spaces for the text between tags, so that offsets stay."""
    pieces, kept, at = [], 0, 0
    inside = [_CODE]
    while at < len(source):
        if inside[-1] == _CHILDREN and (text := _TEXT.match(source, at)):
            pieces += [source[kept:at], " " * (text.start(1) - at)]
            kept, at = text.start(1), text.end()
            if text[1] in ("<", "{"):
                inside.append(_TAG if text[1] == "<" else _CODE)
            else:
                inside.pop()
        elif inside[-1] in (_TAG, _TYPE_ARGUMENTS):
            at = _step_in_tag(source, at, inside)
        else:
            at = _step_in_code(source, at, inside)
    return "".join(pieces) + source[kept:]


def _step_in_tag(source: str, at: int, inside: list[int]) -> int:
    if not (token := _IN_TAG.search(source, at)):
        return len(source)
    if token[0] in ("{", "<"):
        inside.append(_CODE if token[0] == "{" else _TYPE_ARGUMENTS)
    elif token[0] in (">", "/>") and inside.pop() == _TAG and token[0] == ">":
        inside.append(_CHILDREN)
    return token.end()


def _step_in_code(source: str, at: int, inside: list[int]) -> int:
    if not (token := _IN_CODE.search(source, at)):
        return len(source)
    text = token[0]
    if text == "{":
        inside.append(_CODE)
    elif text == "`" or (text == "}" and len(inside) > 1 and inside.pop() == _INTERPOLATION):
        rest = TEMPLATE_TEXT.match(source, token.end()) or token
        if rest[1] == "${":
            inside.append(_INTERPOLATION)
        return rest.end()
    elif text in ("<", "/") and starts_operand(source, token.start()):
        if text == "/":
            return (REGEX.match(source, token.start()) or token).end()
        inside.append(_TAG)
    return token.end()
