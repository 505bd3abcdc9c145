"""Follows JavaScript's comments, strings, templates and regular expressions, in linear time."""

import re

COMMENT = r"//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
STRING = r"""'(?:[^'\\\n]++|\\[\s\S])*+'|"(?:[^"\\\n]++|\\[\s\S])*+\""""

# A quote that its line does not close is text in JSX, as in <p>Don't</p>, and matches nothing.
_TOKEN = re.compile(rf"{COMMENT}|{STRING}|\\.|[`/{{}}]")
# What can be passed in one step: plain code, with whole strings and comments.
_WHOLE = rf"{STRING}|//[^\n]*+\n|/\*(?:[^*]++|\*(?!/))*+\*/"
_PLAIN = re.compile(rf"(?:[^'\"`/\\]++|{_WHOLE}|(?<=<)/(?![/*]))*+")
_PLAIN_IN_TEMPLATE = re.compile(r"[^'\"`/\\{}]*+")
TEMPLATE_TEXT = re.compile(r"(?:[^`\\$]++|\\[\s\S]|\$(?!\{))*+(\$\{|`|)")
REGEX = re.compile(r"/(?:[^/\\\[\n]++|\\.|\[(?:[^\]\\\n]++|\\.)*+\]?)*+/?")
_BEFORE_REGEX = re.compile(
    r"(?:[(,=:\[&|?{;*%~^]|=>|(?<!\+)\+|(?<!-)-|(?<![\w)\]])!|\}\s*\n|^"
    r"|\b(?:return|typeof|case|do|else|in|of|void|yield|await|throw|default))\s*\Z"
)
_LOOK_BACK = 80


def starts_operand(source: str, at: int) -> bool:
    """Whether a value is due here, so that `/` opens a regular expression and `<` an element."""
    return bool(_BEFORE_REGEX.search(source[max(0, at - _LOOK_BACK) : at].rstrip(" \t")))


class Lexer:
    """Moves forward through one file."""

    def __init__(self, source: str) -> None:
        self._source = source
        self.at = 0
        self._braces: list[int] = []  # for each `${` that is open, the braces open inside it

    def is_code(self, place: int) -> bool:
        """Whether `place`, which may not lie behind, is outside every literal and comment."""
        source = self._source
        while self.at <= place:
            plain = (_PLAIN_IN_TEMPLATE if self._braces else _PLAIN).match(source, self.at, place)
            self.at = plain.end() if plain else self.at
            if self.at == place:
                return True
            token = _TOKEN.match(source, self.at)
            self.at = self._past(token) if token else self.at + 1
        return False

    def _past(self, token: re.Match[str]) -> int:
        text, source, braces = token[0], self._source, self._braces
        if text == "/":
            if starts_operand(source, token.start()):
                return (REGEX.match(source, token.start()) or token).end()
        elif text == "`" or (text == "}" and not braces[-1]):
            if text == "}":
                braces.pop()
            rest = TEMPLATE_TEXT.match(source, token.end()) or token
            if rest[1] == "${":
                braces.append(0)
            return rest.end()
        elif text in ("{", "}"):
            braces[-1] += 1 if text == "{" else -1
        return token.end()
