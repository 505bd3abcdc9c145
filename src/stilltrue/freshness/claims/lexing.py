"""A rough reading of any language's source as words, numbers, strings and signs.

Kept source is often a fragment, such as a few lines of a class, which no grammar would accept.
"""

import re
from contextlib import suppress
from typing import NamedTuple

from stilltrue.search.terms import count_terms

_TOKEN = re.compile(
    r"""(?P<comment>\"\"\".*?\"\"\"|'''.*?'''|/\*(?=[\s*]).*?\*/|(?<!\S)(?://|\#(?=\s))[^\n]*+)
    | (?P<string>"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')
    | (?P<number>(?:v(?=\d++\.\d))?\d\w*+(?:\.\d\w*+)*+)
    | (?P<word>\w++)
    | (?P<sign>\S)""",
    re.VERBOSE | re.DOTALL,
)
_INTERPOLATION = re.compile(r"[#$]\{([^{}]*)\}")
_NUMBER = re.compile(r"(0x[\da-f]+|0o[0-7]+|0b[01]+|\d+(?:\.\d+)*(?:e\d+)?)(?:[a-z]+\d*)?")


class Token(NamedTuple):
    kind: str
    """`word`, `number`, `string` or `sign`."""
    text: str
    line: int

    @property
    def value(self) -> str:
        """What it stands for, however it is spelled: `"a"` and `'a'` have one value."""
        if self.kind == "string":
            return self.text[1:-1]
        return number_value(self.text) if self.kind == "number" else self.text


def lex(source: str) -> list[Token]:
    """Split source into tokens, without its comments."""
    tokens, line, counted_to = [], 0, 0
    for match in _TOKEN.finditer(source):
        line += source.count("\n", counted_to, match.start())
        counted_to = match.start()
        if match.lastgroup and match.lastgroup != "comment":
            tokens.append(Token(match.lastgroup, match[0], line))
        if match.lastgroup == "string":
            interpolated = " ".join(_INTERPOLATION.findall(match[0]))
            tokens += (
                Token("word", word, line) for word in re.findall(r"[^\W\d]\w*", interpolated)
            )
    return tokens


def number_value(written: str) -> str:
    """Spell a number in one way: `1_000`, `1000.0`, `1000L` and `0x3e8` all give `1000`."""
    match = _NUMBER.fullmatch(written.lower().replace("_", "").removeprefix("v"))
    digits = match[1] if match else written
    with suppress(ValueError, OverflowError):
        if re.fullmatch(r"0[0-7]{3}", digits):  # a file mode
            return str(int(digits, 8))
        if digits[:2] in ("0x", "0o", "0b"):
            return str(int(digits, 0))
        if re.fullmatch(r"\d+\.0+|[\d.]+e\d\d?", digits):
            return str(int(float(digits)))
        if digits.isdecimal():
            return str(int(digits))
    return digits


def words_in(text: str) -> set[str]:
    """Return the identifiers in any text. The underscores that make one private do not count."""
    return {word.lstrip("_") for word in re.findall(r"\w+", text)}


def stems_in(text: str) -> set[str]:
    """Return the stems of a text's words, and of the parts of its identifiers."""
    return set(count_terms(text))
