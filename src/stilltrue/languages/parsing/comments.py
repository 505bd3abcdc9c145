"""Hides comments and strings from the scanners that read the whole of a file."""

import re

_DELIMITER = re.compile(r"/\*|\*/")


def end_of_nested_comment(source: str, start: int) -> int:
    """Where the `/*` at `start` is closed, in a language whose comments may hold comments."""
    depth = 0
    for delimiter in _DELIMITER.finditer(source, start):
        depth += 1 if delimiter[0] == "/*" else -1
        if depth == 0:
            return delimiter.end()
    return len(source)


def blank(text: str) -> str:
    """As many spaces as `text` has characters, so that what follows it keeps its offset."""
    return " " * len(text)
