"""What callers may pass. Each check refuses before anything is changed."""

import json
import math
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

from stilltrue.errors import InvalidInputError, warn

MAX_TEXT_CHARACTERS = 8_000
MAX_NAME_CHARACTERS = 1_000
MAX_TYPE_CHARACTERS = 64
MAX_METADATA_CHARACTERS = 16_000
MAX_EXPORTED_METADATA_CHARACTERS = 1_000_000  # format 1 joined two copies past the limit
MAX_METADATA_DEPTH = 8
MAX_SYMBOLS = 100
MAX_TOP_K = 1_000
MAX_LINE_CHARACTERS = 8_000_000

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def check_text(name: str, value: object, limit: int = MAX_TEXT_CHARACTERS) -> str:
    if not isinstance(value, str):
        raise InvalidInputError(f"{name} must be text, not {type(value).__name__}.")
    if len(value) > limit:
        raise InvalidInputError(
            f"{name} has {len(value):,} characters and the limit is {limit:,}. Shorten it."
        )
    if not value.strip():
        raise InvalidInputError(f"{name} is empty.")
    _check_characters(name, value)
    return value


def check_flag(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise InvalidInputError(f"{name} must be true or false.")
    return value


def check_path(value: object) -> str:
    """The path as text; "" for none."""
    path = os.fspath(value) if isinstance(value, os.PathLike) else value
    return "" if path in ("", None) else check_text("file_path", path, MAX_NAME_CHARACTERS)


def check_symbols(value: object) -> list[str]:
    if value is None:
        return []
    names = [value] if isinstance(value, str) or not isinstance(value, Iterable) else list(value)
    if len(names) > MAX_SYMBOLS:
        raise InvalidInputError(f"Give at most {MAX_SYMBOLS} symbols, not {len(names):,}.")
    return [check_text("A symbol", name, MAX_NAME_CHARACTERS) for name in names]


def check_top_k(value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, int) or not 1 <= value <= MAX_TOP_K:
        raise InvalidInputError(f"top_k must be from 1 to {MAX_TOP_K:,}, not {value!r}.")


def check_threshold(value: object) -> None:
    if not isinstance(value, int | float) or not 0 <= value <= 1:
        raise InvalidInputError(f"score_threshold must be from 0 to 1, not {value!r}.")


def check_metadata(value: object, limit: int = MAX_METADATA_CHARACTERS) -> dict[str, Any]:
    """A copy, which JSON will give back exactly."""
    if value is None:
        return {}
    if not isinstance(value, dict):
        raise InvalidInputError(f"metadata must be a JSON object, not {type(value).__name__}.")
    # Level by level with a budget, so that a huge or circular value is refused at once.
    level: list[object] = [value]
    room = limit
    for _ in range(MAX_METADATA_DEPTH + 1):
        room -= sum(len(each) for each in level if isinstance(each, str | dict | list | tuple))
        if room < 0:
            raise _too_much_metadata()
        last, level = level, [inner for each in level for inner in _json_children(each)]
    if any(isinstance(each, dict | list | tuple) for each in last):
        raise InvalidInputError(f"metadata may be nested {MAX_METADATA_DEPTH} deep at most.")
    if len(text := json.dumps(value, ensure_ascii=False)) > limit:
        raise _too_much_metadata()
    copy: dict[str, Any] = json.loads(text)
    return copy


def metadata_that_fits(id: str, newer: dict[str, Any], older: dict[str, Any]) -> dict[str, Any]:
    """Join two copies' metadata. Past the limit, keys that only the older copy has are left out."""
    joined = {**older, **newer}
    spare = sorted(older.keys() - newer.keys(), key=lambda key: (_size(older[key]), key))
    while spare and _size(joined) > MAX_METADATA_CHARACTERS:
        key = spare.pop()
        del joined[key]
        warn(f"Two copies of finding {id} have too much metadata together, so {key} is left out.")
    return joined


def _size(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False))


def _json_children(value: object) -> Iterable[object]:
    if isinstance(value, dict):
        if not all(isinstance(key, str) for key in value):
            raise InvalidInputError("metadata is not JSON: its keys must be text.")
        return [*value, *value.values()]
    if isinstance(value, list | tuple):
        return value
    if isinstance(value, str):
        _check_characters("metadata", value)
    elif isinstance(value, int) and value.bit_length() > 4096:
        raise _too_much_metadata()
    elif isinstance(value, float) and not math.isfinite(value):
        raise InvalidInputError(f"metadata is not JSON: it holds {value}.")
    elif value is not None and not isinstance(value, int | float):
        raise InvalidInputError(f"metadata is not JSON: it holds a {type(value).__name__}.")
    return ()


def check_keys(value: object, allowed: Iterable[str]) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise InvalidInputError(f"A finding must be an object, not {type(value).__name__}.")
    if unknown := sorted(map(str, value.keys() - allowed)):
        raise InvalidInputError(f"{unknown[0][:80]} is not one of: {', '.join(allowed)}.")
    if "content" not in value and not value.get("forgotten"):
        raise InvalidInputError("content is missing.")
    return value


def _check_characters(name: str, text: str) -> None:
    if found := _UNSTORABLE.search(text):
        raise InvalidInputError(f"{name} holds {found[0]!a}, which is not text. Use UTF-8.")


def _too_much_metadata() -> InvalidInputError:
    return InvalidInputError(f"metadata is over {MAX_METADATA_CHARACTERS:,} characters of JSON.")
