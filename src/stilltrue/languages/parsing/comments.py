"""Hides comments and strings from the scanners that read the whole of a file."""

import re

_DELIMITER = re.compile(r"/\*|\*/")


def end_of_nested_comment(source: str, start: int) -> int:
    """Return where the `/*` at `start` is closed, in a language whose comments nest."""
    depth = 0
    for delimiter in _DELIMITER.finditer(source, start):
        depth += 1 if delimiter[0] == "/*" else -1
        if depth == 0:
            return delimiter.end()
    return len(source)


def blank(text: str) -> str:
    """Return a space for each character of `text`, so that what follows keeps its offset."""
    return " " * len(text)
