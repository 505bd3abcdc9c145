"""What a tool returned or raised, as text for a model."""

from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from pydantic_core import PydanticSerializationError, to_json

from stilltrue.errors import InvalidInputError, StilltrueError

MAX_ITEMS = 100_000
"""A generator that yields more is taken to be endless."""

FAILURES = (Exception, SystemExit)
"""What a tool may raise without ending the run. `argparse` and `click` exit on bad input."""


@dataclass(frozen=True)
class ToolResult:
    output: str
    is_error: bool = False


def failure(error: BaseException) -> ToolResult:
    """An exception as a model should read it. The text is never empty: providers refuse that."""
    kind, message = type(error).__name__, str(error).strip()
    if message and isinstance(error, StilltrueError):
        return ToolResult(message, is_error=True)
    return ToolResult(f"{kind}: {message}" if message else kind, is_error=True)


def success(value: Any) -> ToolResult:
    """Text stays as it is, and anything else becomes JSON, with binary data in base64."""
    if isinstance(value, ToolResult):
        return value
    if isinstance(value, str):
        return ToolResult(value)
    if isinstance(value, Iterator):
        value = _bounded(list(islice(value, MAX_ITEMS + 1)))
    try:
        text = to_json(value, inf_nan_mode="strings", fallback=_plain)
    except PydanticSerializationError:  # bytes that are not text
        text = to_json(value, inf_nan_mode="strings", fallback=_plain, bytes_mode="base64")
    return ToolResult(text.decode())


async def collected(items: AsyncIterator[Any]) -> list[Any]:
    """Return all that an async generator yields."""
    found: list[Any] = []
    async for item in items:
        found.append(item)
        _bounded(found)
    return found


def _bounded(items: list[Any]) -> list[Any]:
    if len(items) > MAX_ITEMS:
        raise InvalidInputError(f"The tool yielded more than {MAX_ITEMS:,} items.")
    return items


def _plain(value: Any) -> Any:
    return bytes(value) if isinstance(value, memoryview) else str(value)
