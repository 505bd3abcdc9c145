"""A model's arguments as they come, and the slips in them that have only one meaning."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from stilltrue.errors import InvalidInputError

Arguments = Mapping[str, Any] | str | None
"""A model's arguments as providers deliver them: an object, its JSON text, or nothing."""
Place = Sequence[str | int]


def as_object(arguments: Arguments) -> dict[str, Any]:
    """Return the arguments by name, or raise `InvalidInputError`."""
    if isinstance(arguments, str):
        try:
            arguments = json.loads(arguments) if arguments.strip() else None
        except ValueError as error:
            raise InvalidInputError(f"The arguments are not valid JSON: {error}") from error
    if arguments is not None and not isinstance(arguments, Mapping):
        raise InvalidInputError(f"The arguments must be an object, not {type(arguments).__name__}.")
    for name, value in (arguments or {}).items():
        if not is_finite(value):  # NaN would pass any bound
            raise InvalidInputError(f"{name} must hold only finite numbers, as JSON does.")
    return dict(arguments or {})


def is_finite(value: Any) -> bool:
    """Return whether a value is free of NaN and infinity, at any depth."""
    if isinstance(value, dict | list | tuple):
        return all(map(is_finite, value.values() if isinstance(value, dict) else value))
    return not isinstance(value, float) or math.isfinite(value)


def with_text_parsed(arguments: dict[str, Any], places: Iterable[Place]) -> dict[str, Any]:
    """Parse the objects and arrays that were sent as JSON text, where text was refused."""
    for place in places:
        arguments = _parsed_at(arguments, place)
    return arguments


def _parsed_at(value: Any, place: Place) -> Any:
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(ValueError):
            parsed = json.loads(value)
            return parsed if is_finite(parsed) else value
    if not place:
        return value
    step, rest = place[0], place[1:]
    if isinstance(value, dict) and step in value:
        return value | {step: _parsed_at(value[step], rest)}
    if isinstance(value, list) and isinstance(step, int) and step < len(value):
        return [*value[:step], _parsed_at(value[step], rest), *value[step + 1 :]]
    return _parsed_at(value, rest)  # the step names a member of a union
