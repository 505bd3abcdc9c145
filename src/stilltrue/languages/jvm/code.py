"""A Java or Kotlin file without its comments and strings."""

import re
from functools import lru_cache
from typing import NamedTuple

from stilltrue.languages.parsing.comments import blank, end_of_nested_comment

_CHARACTER = r"'(?:[^'\\\n]|\\[^\n]\w{0,4}+)'"
_JAVA_HIDDEN = re.compile(
    r'//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?|"""(?:[^"\\]++|\\.|"(?!""))*+(?:""")?'
    rf'|"(?:[^"\\\n]++|\\.)*+"?|{_CHARACTER}',
    re.DOTALL,
)
_KOTLIN_HIDDEN = re.compile(rf'//[^\n]*+|/\*|"""|"|{_CHARACTER}|`[^`\n]*+`|[{{}}]')
_KOTLIN_STRING_PART = {
    '"': re.compile(r'\\.|\$\{|\$(?P<name>\w++)|(?P<end>"|\n|\Z)'),
    '"""': re.compile(r'\$\{|\$(?P<name>\w++)|(?P<end>"{3,}+|\Z)'),
}
_CLASS_IN_STRING = re.compile(r'"((?:[a-z_]\w*+\.)++[A-Z]\w*+)["#$]')
_BRACKET = re.compile(r"[{}()]")


class JvmCode(NamedTuple):
    text: str
    """The source with spaces in place of comments and strings, so offsets still hold."""
    quoted_classes: dict[int, str]
    """The strings that look like a class's full name, by their offsets."""


def is_kotlin(path: str) -> bool:
    return not path.endswith(".java")


@lru_cache(maxsize=1)  # each file is asked for its scan, its declarations and its tests
def code_of(path: str, source: str) -> JvmCode:
    return _kotlin_code(source) if is_kotlin(path) else _java_code(source)


@lru_cache(maxsize=1)
def top_level(text: str) -> str:
    """The code that is outside all braces and parentheses, with the outermost of those."""
    pieces, depth, start = [], 0, 0
    for bracket in _BRACKET.finditer(text):
        if bracket[0] in "{(":
            if depth == 0:
                pieces.append(text[start : bracket.end()])
            depth += 1
        elif depth:
            depth -= 1
            start = bracket.start()
    return "".join(pieces) + ("" if depth else text[start:])


def _java_code(source: str) -> JvmCode:
    quoted_classes = {}

    def hide(hidden: re.Match[str]) -> str:
        if quoted := _CLASS_IN_STRING.match(hidden[0]):
            quoted_classes[hidden.start()] = quoted[1]
        return blank(hidden[0])

    return JvmCode(_JAVA_HIDDEN.sub(hide, source), quoted_classes)


def _kotlin_code(source: str) -> JvmCode:
    """What a string holds in `${...}` and `$name` is code, and may hold strings of its own."""
    pieces, quoted_classes = [], {}
    braces: list[str] = []  # for each that is open, the quote of the string it interrupts, or ""
    quote, at = "", 0
    while token := (_KOTLIN_STRING_PART[quote] if quote else _KOTLIN_HIDDEN).search(source, at):
        text, end = token[0], token.end()
        if quote:
            pieces.append((token["name"] or "").rjust(end - at))
            if text == "${":
                braces.append(quote)
            if text == "${" or token["end"] is not None:
                quote = ""
            at = end
            continue
        shown = ""
        if text == "/*":
            end = end_of_nested_comment(source, token.start())
        elif text in _KOTLIN_STRING_PART:
            quote = text
            if quoted := _CLASS_IN_STRING.match(source, token.start()):
                quoted_classes[token.start()] = quoted[1]
        elif text == "{":
            braces.append("")
            shown = text
        elif text == "}":
            quote = braces.pop() if braces else ""
            shown = "" if quote else text
        elif text.startswith("`"):
            shown = re.sub(r"\W", "_", text[1:-1])
        pieces += source[at : token.start()], shown.ljust(end - token.start())
        at = end
    return JvmCode("".join(pieces) + source[at:], quoted_classes)
