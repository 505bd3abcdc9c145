"""JSON with comments and trailing commas, as editors and compilers take their settings."""

import json
import re
from typing import Any

_COMMENT = r"//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
_STRING = r'("(?:[^"\\]++|\\.)*+"?)'
_COMMENTS = re.compile(rf"{_STRING}|{_COMMENT}")
_TRAILING_COMMAS = re.compile(rf"{_STRING}|,(?=\s*+[\]}}])")


def parse_json(text: str) -> Any:
    """Return the value, or None if the text is not JSON. An empty file is an empty object."""
    try:
        return json.loads(_TRAILING_COMMAS.sub(r"\1", _COMMENTS.sub(r"\1", text)).strip() or "{}")
    except (ValueError, RecursionError):
        return None
