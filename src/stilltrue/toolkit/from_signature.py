"""Calling a function whose arguments its own signature describes."""

import inspect
import json
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from inspect import Parameter
from typing import Any

from pydantic import BaseModel, ConfigDict, PydanticUserError, ValidationError, create_model

from stilltrue.errors import InvalidInputError
from stilltrue.toolkit.arguments import with_text_parsed
from stilltrue.toolkit.parameters import OfferedParameter
from stilltrue.toolkit.plain_schema import plain_schema
from stilltrue.toolkit.problems import invalid_arguments

_VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


class SignatureCall:
    def __init__(
        self, fn: Callable[..., Any], declared: Callable[..., Any], notes: Mapping[str, str]
    ) -> None:
        parameters = inspect.signature(fn).parameters.values()
        # What a partial has bound is the programmer's choice, and not the model's to override.
        bound = set(fn.keywords if isinstance(fn, partial) else ())
        offered = [p for p in parameters if p.kind not in _VARIADIC and p.name not in bound]
        takes_any = any(p.kind is Parameter.VAR_KEYWORD for p in parameters) and not bound

        self._fn = fn
        try:
            # Fields go by position, since a parameter may be named `json`, `_id` or `model_config`.
            self._offered = {
                f"argument {i}": OfferedParameter(each, declared, notes.get(each.name, ""))
                for i, each in enumerate(offered)
            }
            _check_names([name for each in self._offered.values() for name in each.names])
            self._model: type[BaseModel] = create_model(
                "Arguments",
                __config__=ConfigDict(
                    extra="allow" if takes_any else "forbid", allow_inf_nan=False
                ),
                **{key: each.field for key, each in self._offered.items()},
            )
            self._schema = plain_schema(self._model)
        except (NameError, PydanticUserError) as error:
            reason = str(error).splitlines()[0].split(". ")[0]
            raise InvalidInputError(
                f"Cannot describe the parameters of {declared!r} to a model: {reason}. "
                "Use types that JSON can carry and the function's module can name, "
                "or pass input_schema=."
            ) from error

    def schema(self) -> dict[str, Any]:
        for each in self._offered.values():
            if each.description and each.names[0] in self._schema["properties"]:
                self._schema["properties"][each.names[0]]["description"] = each.description
        return self._schema

    def __call__(self, arguments: dict[str, Any]) -> Any:
        valid = self._validated(arguments)
        positional, named = [], dict(valid.model_extra or {})
        for key, each in self._offered.items():
            if each.parameter.kind is Parameter.POSITIONAL_ONLY:
                positional.append(getattr(valid, key))
            else:
                named[each.parameter.name] = getattr(valid, key)
        return self._fn(*positional, **named)

    def _validated(self, arguments: dict[str, Any]) -> BaseModel:
        """Validate, and try again for as long as something that was refused can be mended."""
        optional = {
            n for each in self._offered.values() if not each.is_required for n in each.names
        }
        while True:
            try:
                return self._as_python_or_json(arguments)
            except ValidationError as error:
                problems = [(problem["loc"], problem["msg"]) for problem in error.errors()]
            places = [place for place, _ in problems if place]
            # Models often send null for an optional argument that they mean to leave out.
            refused = optional & {place[0] for place in places}
            mended = {k: v for k, v in arguments.items() if v is not None or k not in refused}
            mended = with_text_parsed(mended, places)
            if mended == arguments:
                raise invalid_arguments(problems, self._schema["properties"])
            arguments = mended

    def _as_python_or_json(self, arguments: dict[str, Any]) -> BaseModel:
        """Programs may pass objects, but a strict model takes text for a date only from JSON."""
        try:
            return self._model.model_validate(arguments)
        except ValidationError as error:
            try:
                text = json.dumps(arguments, ensure_ascii=False).encode()
            except (TypeError, ValueError):
                raise error from None
        return self._model.model_validate_json(text)


def _check_names(names: list[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise InvalidInputError(f"Two parameters go by the name {name}. Change an alias.")
