"""Anchors that came from a file, and so may hold anything."""

import json
from typing import Any

from stilltrue.errors import InvalidInputError
from stilltrue.freshness.stored.anchor import (
    SET_VERSION,
    AnchorSet,
    in_full,
    is_damaged,
    is_set,
    merged,
)
from stilltrue.symbols.redacted import redacted_text


def checked_sets(given: Any) -> list[AnchorSet]:
    """Validate, unpack and redact sets. What a later release wrote passes through unharmed."""
    try:
        # The copy can be changed, and making it refuses what a database could not hold.
        copy = json.loads(json.dumps(given, ensure_ascii=False, allow_nan=False).encode())
    except (ValueError, TypeError, RecursionError) as error:
        raise _refusal() from error
    if not isinstance(copy, list) or not all(map(is_set, copy)):
        raise _refusal()
    sets = [in_full(each) if each["version"] == SET_VERSION else each for each in copy]
    for stored in sets:
        if is_damaged(stored):
            raise _refusal()
        for fields in stored["anchors"]:
            if "\0" in f"{fields.get('path')}{fields.get('symbol')}":
                raise _refusal()
    return merged([with_redacted_sources(each) for each in sets])


def with_redacted_sources(stored: AnchorSet) -> AnchorSet:
    anchors = [
        {**each, "source": redacted_text(str(each.get("path")), each["source"])}
        if isinstance(each.get("source"), str)
        else each
        for each in stored["anchors"]
    ]
    return {**stored, "anchors": anchors}


def _refusal() -> InvalidInputError:
    return InvalidInputError(
        "its anchors are not as stilltrue wrote them. Remove that key to anchor it anew."
    )
