"""The tokens of code that a grammar rejects, in a language that the C lexer would misread."""

import re

from stilltrue.languages.outline import END

_CONTINUED_AFTER = frozenset({"(", "[", "{", ",", ".", "=", "&&", "||", ";", END})
_CONTINUED_BY = frozenset({")", "]", "}", ".", "&&", "||"})


def rejected_tokens(text: str, lexeme: re.Pattern[str]) -> list[str]:
    """Return what `lexeme` matches, less comments and the line breaks inside a statement."""
    tokens: list[str] = []
    for match in lexeme.finditer(text):
        token = match[0]
        if match.lastgroup == "comment":
            continue
        if token == END and (not tokens or tokens[-1] in _CONTINUED_AFTER):
            continue
        if token in _CONTINUED_BY and tokens[-1:] == [END]:
            tokens.pop()
        tokens += (token, END) if token in (";", "{") else (token,)
    return tokens
