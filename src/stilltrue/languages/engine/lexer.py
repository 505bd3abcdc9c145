"""The words of code in a language that is written like C, found without a grammar.

Macros defeat grammars, and what a grammar makes of code that it rejects depends on the layout.
These words depend on neither.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stilltrue.languages.outline import END
from stilltrue.languages.parsing.syntax import literal

_LEXEME = re.compile(
    rb"""
      (?P<comment>//[^\n]*+ | /\*.*?(?:\*/|\Z) | \\(?:\n|\Z))
    | (?P<directive>^[ \t]*+\#[ \t]*+[a-z]++(?:[ \t]*+<[^>\n]*+>)?)
    | (?P<newline>\n)
    | (?P<verbatim>
          (?:u8|[uUL])?R"(?P<tag>[^\s()"]{0,16})\(.*?(?:\)(?P=tag)"|\Z)
        | [bc]?r(?P<hashes>\#*+)".*?(?:"(?P=hashes)|\Z)
        | (?P<quotes>"{3,}+).*?(?:(?<!\\)(?P=quotes)|\Z)
        | (?:\$@|@\$?)"(?:[^"]|"")*+"?
        | \$"(?!"")[^\n]*+  # the code in its holes may hold quotes, so the whole line counts
        | '(?:\\.[^'\n]{0,9}|[^'\\\n][\x80-\xbf]*+)'
      )
    | (?P<string>"(?:[^"\\]|\\.)*+"?)
    | (?P<number>\.?\d(?:[eEpP][+-]|'\w|\w|\.(?!\.))*+)
    | (?P<name>[\w$\x80-\xff]++)
    | (?P<operator>::|->|\+\+|--|&&|\|\||<<=?|\#\#|\.\.\.|[-+*/%&|^<=!]=|\S)
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_STRING_PREFIXES = ("L", "u", "U", "u8")
_FUNCTION_MACRO = re.compile(rb"[ \t]*+\w++\(")


class Lexeme(NamedTuple):
    kind: str
    """The name of its group in the pattern. Only a directive is followed by a `newline`."""
    text: str
    start: int
    end: int


def lexemes(source: bytes) -> Iterator[Lexeme]:
    """Yield the words of `source`, without its comments."""
    in_directive = False
    for match in _LEXEME.finditer(source):
        kind = match.lastgroup or ""
        if kind == "comment" or (kind == "newline" and not in_directive):
            continue
        text = match[0].decode(errors="replace")
        if kind == "directive" and in_directive:  # `#name` on a continued line of a macro
            yield Lexeme("operator", "#", match.start(), match.end())
            kind, text = "name", text.strip("# \t")
        elif kind == "directive":
            in_directive, text = True, "".join(text.split())
            if text == "#define" and _FUNCTION_MACRO.match(source, match.end()):
                text = "#define()"  # `F(x)` takes an argument, and `F (x)` does not
        elif kind == "newline":
            in_directive = False
        yield Lexeme(kind, text, match.start(), match.end())


def lexed_tokens(source: bytes) -> Iterator[str]:
    """Yield the tokens of `source`, with `END` after each statement, brace and directive."""
    found = list(lexemes(source))
    depth = 0
    for index, (kind, text, _, _) in enumerate(found):
        if text == "," and index + 1 < len(found) and found[index + 1].text == "}":
            continue
        if text in _STRING_PREFIXES and _continues_string(found, index):
            continue
        if kind == "directive" or text == "}":
            yield END
        yield literal(text[1:].removesuffix('"')) if kind == "string" else text
        depth += (text == "(") - (text == ")")
        if text == "{" or (text in (";", "}") and depth <= 0):
            yield END


def _continues_string(found: list[Lexeme], index: int) -> bool:
    """Return whether the word at `index` is like the second `L` in `L"a" L"b"`."""
    around = found[max(index - 2, 0) : index + 2]
    kinds = [lexeme.kind for lexeme in around]
    return kinds == ["name", "string"] * 2 and around[0].text == around[2].text
