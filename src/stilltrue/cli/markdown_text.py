"""Other people's words as Markdown that shows them and does nothing else."""

import re
from itertools import groupby

from stilltrue.checkout.text import one_line

_SPAN_OR_WORD = re.compile(r"`([^`]+)`|([^\s`]+|\s+|`)")
# GitHub makes links, mentions, emoji and formulas of these even when they are escaped.
_ACTIVE = re.compile(r"[@$]|#\d|://|www\.|\bgh-\d|:[\w+-]+:|(?:mailto|xmpp):", re.IGNORECASE)
_MARKUP = re.compile(r"[\\`*_\[\]<>&~|#]")


def code(text: str) -> str:
    """Return a code span that nothing in `text` can end."""
    text = one_line(text)
    fence = "`" * (_longest_backticks(text) + 1)
    padding = " " if not text or text[0] in "` " or text[-1] in "` " else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def prose(text: str) -> str:
    """Return text for the middle of a line. Its own code spans are the only markup that is kept."""
    pieces = [
        (bool(span or _ACTIVE.search(word)), span or word)
        for span, word in _SPAN_OR_WORD.findall(one_line(text))
    ]
    parts = []
    for is_code, run in groupby(pieces, key=lambda piece: piece[0]):  # two spans must not touch
        joined = "".join(words for _, words in run)
        parts.append(code(joined) if is_code else _MARKUP.sub(r"\\\g<0>", joined))
    return "".join(parts)


def code_block(lines: list[str], language: str) -> str:
    """Return a fenced block that none of the lines can end."""
    body = "\n".join(map(one_line, lines))
    fence = "`" * max(_longest_backticks(body) + 1, 3)
    return f"{fence}{language}\n{body}\n{fence}"


def _longest_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
