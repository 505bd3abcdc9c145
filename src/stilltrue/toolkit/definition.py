"""Turning a function into a tool."""

import inspect
import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, overload

from stilltrue.errors import InvalidInputError
from stilltrue.toolkit.docstrings import read_docstring
from stilltrue.toolkit.from_schema import SchemaCall
from stilltrue.toolkit.from_signature import SignatureCall
from stilltrue.toolkit.tool import Tool

_PORTABLE_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,63}")  # what every provider accepts


@overload
def define_tool(
    fn: Callable[..., Any],
    *,
    name: str | None = None,
    description: str | None = None,
    input_schema: Mapping[str, Any] | None = None,
) -> Tool: ...


@overload
def define_tool(
    *,
    name: str | None = None,
    description: str | None = None,
    input_schema: Mapping[str, Any] | None = None,
) -> Callable[[Callable[..., Any]], Tool]: ...


def define_tool(
    fn: Callable[..., Any] | None = None,
    *,
    name: str | None = None,
    description: str | None = None,
    input_schema: Mapping[str, Any] | None = None,
) -> Tool | Callable[[Callable[..., Any]], Tool]:
    """Make a tool of a function, sync or async. Also a decorator, with or without arguments.

    Args:
        name: Default: the function's.
        description: Default: the function's docstring, less what it says of each parameter.
        input_schema: A JSON Schema for the arguments, which then reach the function as they
            came. Default: derived from the annotations and the docstring.

    Raises:
        InvalidInputError: A provider would refuse the name, no schema describes a parameter, or
            the function is a method without its object.
    """
    if fn is None:
        return partial(define_tool, name=name, description=description, input_schema=input_schema)
    if not callable(fn):
        raise InvalidInputError(f"define_tool takes a function, not {type(fn).__name__}.")

    declared = _declaration(fn)
    name = getattr(declared, "__name__", "") if name is None else name
    if not _PORTABLE_NAME.fullmatch(name):
        raise InvalidInputError(
            f"{name!r} cannot name a tool. Pass name= with 1 to 64 ASCII letters, digits, "
            "_ or -, starting with a letter or _."
        )
    if _is_unbound_method(fn, declared):
        raise InvalidInputError(
            f"{declared.__qualname__} is a method, and a model cannot supply its object. "
            f"Make the object first, then call define_tool(that_object.{declared.__name__})."
        )
    # An explicit schema is sent as it is, so the notes on parameters stay in the description.
    parameters = inspect.signature(declared).parameters if input_schema is None else ()
    summary, parameter_notes = read_docstring(inspect.getdoc(declared) or "", parameters)

    call = (
        SignatureCall(fn, declared, parameter_notes)
        if input_schema is None
        else SchemaCall(fn, input_schema)
    )
    description = (summary or name) if description is None else description
    return Tool(name, description, call.schema(), call, inspect.iscoroutinefunction(fn))


def _is_unbound_method(fn: Callable[..., Any], declared: Callable[..., Any]) -> bool:
    if not inspect.isfunction(declared):
        return False
    owner = declared.__qualname__.rpartition(".")[0]
    first = next(iter(inspect.signature(fn).parameters.values()), None)
    is_in_class = bool(owner) and not owner.endswith("<locals>")
    return is_in_class and bool(first and first.name in ("self", "cls"))


def _declaration(fn: Callable[..., Any]) -> Callable[..., Any]:
    """What holds the name and the docstring: a partial has neither."""
    return _declaration(fn.func) if isinstance(fn, partial) else fn
