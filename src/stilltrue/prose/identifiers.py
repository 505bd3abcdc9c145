"""Telling an identifier from an ordinary word, and splitting it into words."""

import re

_BETWEEN_WORDS = re.compile(r"[_$]+|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ONLY_CODE = re.compile(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[^\W_]_+[^\W_]")
_PERHAPS_CODE = re.compile(r"[_$]|[A-Z]{2}|[A-Za-z]\d|\w\w\.\w\w")


def split_identifier(name: str) -> list[str]:
    """Return the words of an identifier: `parse`, `HTTP` and `Reply` for `parseHTTPReply`."""
    return [word for word in _BETWEEN_WORDS.split(name) if word]


def looks_like_code(word: str, *, loosely: bool = False) -> bool:
    """Return whether a word is spelled as only code is: `snake_case` or `camelCase`.

    With `loosely`, so are `TTL`, `sha256`, `_cache` and `os.path`, whose shapes prose has too.
    """
    return bool(_ONLY_CODE.search(word) or (loosely and _PERHAPS_CODE.search(word)))
