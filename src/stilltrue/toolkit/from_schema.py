"""Calling a function whose arguments an explicit JSON Schema describes."""

import json
from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Any

from stilltrue.errors import InvalidInputError
from stilltrue.toolkit.arguments import with_text_parsed
from stilltrue.toolkit.problems import invalid_arguments


class SchemaCall:
    def __init__(self, fn: Callable[..., Any], schema: Mapping[str, Any]) -> None:
        # Slow to import, and most tools have no explicit schema.
        from jsonschema import Draft202012Validator, SchemaError
        from jsonschema.validators import validator_for
        from referencing import Registry

        self._fn = fn
        try:
            self._schema: dict[str, Any] = json.loads(json.dumps(dict(schema), allow_nan=False))
            dialect = validator_for(self._schema, default=Draft202012Validator)
            dialect.check_schema(self._schema)
        except (TypeError, ValueError, SchemaError) as error:
            problem = getattr(error, "message", error)
            raise InvalidInputError(f"input_schema is not a JSON Schema: {problem}") from error
        if self._schema.get("type") != "object":
            raise InvalidInputError('input_schema must have "type": "object" at its top.')
        # The default registry would fetch any URL in a $ref.
        self._validator = dialect(self._schema, registry=Registry())

    def schema(self) -> dict[str, Any]:
        return deepcopy(self._schema)

    def __call__(self, arguments: dict[str, Any]) -> Any:
        errors = list(self._validator.iter_errors(arguments))
        if errors:
            arguments = with_text_parsed(arguments, (list(e.absolute_path) for e in errors))
            errors = list(self._validator.iter_errors(arguments))
        if errors:
            problems = [(error.absolute_path, error.message) for error in errors]
            raise invalid_arguments(problems, self._schema.get("properties", ()))
        return self._fn(**arguments)
