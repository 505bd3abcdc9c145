"""pydantic's JSON Schema without what costs tokens or confuses models: titles and references."""

from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

from stilltrue.toolkit.arguments import is_finite

# Where schemas nest. Anything else is data, and a default value may well have a key "title".
_ONE = ("items", "additionalProperties", "propertyNames", "contains", "not", "contentSchema")
_MANY = ("anyOf", "oneOf", "allOf", "prefixItems")
_NAMED = ("properties", "patternProperties")
_LEFT_OUT = ("title", "discriminator")  # a discriminator's mapping points into $defs


class _Generator(GenerateJsonSchema):
    ignored_warning_kinds = {"skipped-choice", "non-serializable-default"}  # noqa: RUF012


def plain_schema(model: type[BaseModel]) -> dict[str, Any]:
    """Definitions are written out where they are used. Only recursive ones stay in `$defs`."""
    root = model.model_json_schema(schema_generator=_Generator)
    definitions = root.pop("$defs", {})
    recursive: list[str] = []

    def tidy(schema: Any, inside: tuple[str, ...]) -> Any:
        if not isinstance(schema, dict):
            return schema
        name = schema.get("$ref", "").removeprefix("#/$defs/")
        if name in definitions and name not in inside:
            beside = {key: value for key, value in schema.items() if key != "$ref"}
            return tidy(definitions[name] | beside, (*inside, name))
        if name in definitions and name not in recursive:
            recursive.append(name)
        kept = {k: tidy_keyword(k, v, inside) for k, v in schema.items() if k not in _LEFT_OUT}
        return _portable(kept)

    def tidy_keyword(keyword: str, value: Any, inside: tuple[str, ...]) -> Any:
        if keyword in _MANY:
            return [tidy(each, inside) for each in value]
        if keyword in _NAMED:
            return {name: tidy(each, inside) for name, each in value.items()}
        return tidy(value, inside) if keyword in _ONE else value

    plain: dict[str, Any] = {"type": "object"} | tidy(root, ())
    for name in recursive:  # tidying one may add another to the list
        plain.setdefault("$defs", {})[name] = tidy(definitions[name], (name,))
    return plain


def _portable(schema: dict[str, Any]) -> dict[str, Any]:
    """Leave out the numbers that JSON lacks, and give a tuple the `items` that OpenAI requires."""
    if isinstance(schema.get("enum"), list):
        schema["enum"] = list(filter(is_finite, schema["enum"]))
    if schema.get("type") == "array" and "items" not in schema:
        members = schema.get("prefixItems", [{}])
        distinct = [each for n, each in enumerate(members) if each not in members[:n]]
        schema["items"] = distinct[0] if len(distinct) == 1 else {"anyOf": distinct}
    return {keyword: value for keyword, value in schema.items() if is_finite(value)}
