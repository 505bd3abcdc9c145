"""The tokens of code that a grammar rejects, in a language that the C lexer would misread."""

import re

from tree_sitter import Node

from stilltrue.languages.outline import END

_CONTINUED_AFTER = ("(", "[", ",", "&&", "||", END)
_CONTINUED_BY = frozenset({")", "]", "}", ".", "&&", "||"})


def rejected_tokens(text: str, lexeme: re.Pattern[str]) -> list[str]:
    """Return what `lexeme` matches, less comments and the line breaks inside a statement."""
    tokens: list[str] = []
    for match in lexeme.finditer(text):
        token = match[0]
        if match.lastgroup == "comment":
            continue
        if token == END and (not tokens or tokens[-1].endswith(_CONTINUED_AFTER)):
            continue
        if token in _CONTINUED_BY and tokens[-1:] == [END]:
            tokens.pop()
        tokens += (token, END) if token in (";", "{") else (token,)
    return tokens


def has_skipped_code(root: Node) -> bool:
    """Return whether the parser gave up on some code, and did not just supply a missing token."""
    stack = [root]
    while stack:
        node = stack.pop()
        if node.is_error:
            return True
        stack += (child for child in node.children if child.has_error)
    return False
