"""JSON with comments and trailing commas, as editors and compilers take their settings."""

import json
import re
from contextlib import suppress
from typing import Any

# Each also matches to the end of a text that leaves it open, so that a search takes linear time.
COMMENT = r"//[^\r\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
STRING = r'"(?:[^"\\]++|\\.)*+"?'
STRING_OR_COMMENT = re.compile(rf"({STRING})|{COMMENT}")
_STRING_OR_LAST_COMMA = re.compile(rf"({STRING})|(?<=[^\s\[{{,])\s*+,(?=\s*+[\]}}])")


def plain_json(text: str) -> str:
    """Turn comments and trailing commas to spaces, so that an error still names the right place.

    A text with nothing else in it gives `{}`.
    """
    plain = _STRING_OR_LAST_COMMA.sub(_blanked, STRING_OR_COMMENT.sub(_blanked, text))
    return plain.rstrip() or "{}"


def parse_json(text: str) -> Any:
    """Return the value, or None if the text is not JSON. An empty file is an empty object."""
    with suppress(ValueError, RecursionError):
        return json.loads(text)  # most are plain JSON, and this is far quicker
    with suppress(ValueError, RecursionError):
        return json.loads(plain_json(text))
    return None


def _blanked(match: re.Match[str]) -> str:
    text = match[0]
    is_unclosed = text.startswith("/*") and not text.endswith("*/", 2)  # left for `json` to refuse
    return text if match[1] or is_unclosed else re.sub(r"[^\n]", " ", text)
