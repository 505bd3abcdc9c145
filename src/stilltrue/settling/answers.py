"""Finding a reader's answers in whatever it printed. Nothing here believes them yet."""

import json
import re
from typing import Any

Answer = dict[str, Any]
"""A JSON object with an `id` that is text, and a `verdict`. Any other value may be of any type."""

_OBJECT_START = re.compile(r'\{\s*"')


def answers_in(text: str) -> list[Answer]:
    """Find the answers in JSON Lines, in an array or among prose."""
    decoder, found, end = json.JSONDecoder(strict=False), [], 0
    for start in _OBJECT_START.finditer(text):
        if start.start() < end:
            continue
        try:
            value, after = decoder.raw_decode(text, start.start())
        except ValueError:
            continue
        except RecursionError:
            break
        if isinstance(value.get("id"), str) and "verdict" in value:
            found.append(value)
            end = after
    return found


def by_finding(answers: list[Answer]) -> dict[str, list[Answer]]:
    grouped: dict[str, list[Answer]] = {}
    for answer in answers:
        grouped.setdefault(answer["id"], []).append(answer)
    return grouped
