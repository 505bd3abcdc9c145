import functools
from dataclasses import dataclass
from enum import Enum
from typing import Annotated, Literal, NotRequired, TypedDict

import jsonschema
import pytest
from pydantic import BaseModel, Field

from stilltrue import StilltrueError, define_tool


class Unit(Enum):
    CELSIUS = "c"
    FAHRENHEIT = "f"


@dataclass
class Point:
    x: int
    y: int = 0


class Book(TypedDict):
    title: str
    pages: NotRequired[int]


class Shelf(TypedDict, total=False):
    books: list[Book]
    below: "Shelf | None"


class Tree(BaseModel):
    label: str
    children: list["Tree"] = []


def schema_of(annotation):
    def tool(value: annotation): ...

    return define_tool(tool).input_schema["properties"]["value"]


def test_a_function_describes_itself():
    @define_tool
    def weather(city: str, days: int = 1):
        """Forecast the weather.

        Up to a week ahead.

        Args:
            days: How many days,
                today included.

        Returns:
            A sentence.
        """

    assert weather.name == "weather"
    assert (
        weather.description
        == "Forecast the weather.\n\nUp to a week ahead.\n\nReturns:\n    A sentence."
    )
    assert weather.input_schema == {
        "type": "object",
        "properties": {
            "city": {"type": "string"},
            "days": {
                "type": "integer",
                "default": 1,
                "description": "How many days, today included.",
            },
        },
        "required": ["city"],
        "additionalProperties": False,
    }


@pytest.mark.parametrize(
    "docstring",
    ["Look.\n\n:param city: Where.", "Look.\n\nParameters\n----------\ncity : str\n    Where."],
)
def test_sphinx_and_numpy_docstrings(docstring):
    def look(city: str): ...

    look.__doc__ = docstring
    tool = define_tool(look)
    assert tool.description == "Look."
    assert tool.input_schema["properties"]["city"]["description"] == "Where."


def test_the_decorator_takes_overrides():
    @define_tool(name="now", description="The time.")
    def clock():
        """Not this."""

    assert (clock.name, clock.description) == ("now", "The time.")
    assert clock.input_schema == {"type": "object", "properties": {}, "additionalProperties": False}


@pytest.mark.parametrize(
    ("annotation", "expected"),
    [
        (float, {"type": "number"}),
        (bool, {"type": "boolean"}),
        ("list[int]", {"type": "array", "items": {"type": "integer"}}),
        (Literal["a", "b"], {"type": "string", "enum": ["a", "b"]}),
        (Unit, {"type": "string", "enum": ["c", "f"]}),
        (str | None, {"anyOf": [{"type": "string"}, {"type": "null"}]}),
        (
            Annotated[int, Field(ge=1, description="Count.")],
            {"type": "integer", "minimum": 1, "description": "Count."},
        ),
        (
            Point,
            {
                "type": "object",
                "properties": {"x": {"type": "integer"}, "y": {"type": "integer", "default": 0}},
                "required": ["x"],
                "additionalProperties": False,
            },
        ),
    ],
)
def test_types_keep_their_shape(annotation, expected):
    assert schema_of(annotation) == expected


def test_a_field_named_title_is_kept():
    book = schema_of(Book)
    assert book["properties"] == {"title": {"type": "string"}, "pages": {"type": "integer"}}
    assert book["required"] == ["title"]


@pytest.mark.parametrize(
    ("annotation", "good", "bad"),
    [
        (
            Tree,
            {"label": "a", "children": [{"label": "b", "children": [{"label": "c"}]}]},
            {"label": "a", "children": [{"label": "b", "children": [{}]}]},
        ),
        (
            Shelf,
            {"below": {"below": {"books": [{"title": "a"}]}}},
            {"below": {"below": {"books": [{}]}}},
        ),
    ],
)
def test_recursive_types(annotation, good, bad):
    @define_tool
    def tool(value: annotation): ...

    validator = jsonschema.Draft202012Validator(tool.input_schema)
    assert validator.is_valid({"value": good})
    assert not validator.is_valid({"value": bad})
    assert not tool.execute_sync({"value": good}).is_error
    assert tool.execute_sync({"value": bad}).is_error


def test_the_function_gets_real_objects():
    @define_tool
    def show(unit: Unit, points: list[Point], tree: Tree):
        return f"{unit.name} {points[0].x} {tree.label}"

    result = show.execute_sync({"unit": "c", "points": [{"x": 3}], "tree": {"label": "oak"}})
    assert result.output == "CELSIUS 3 oak"


def test_any_kind_and_name_of_parameter():
    @define_tool
    def odd(first, /, json: int, _id: int, *, model_config: int = Field(4, ge=0), **rest):
        return [first, json, _id, model_config, rest]

    assert list(odd.input_schema["properties"]) == ["first", "json", "_id", "model_config"]
    result = odd.execute_sync({"first": 1, "json": 2, "_id": 3, "more": 5})
    assert result.output == '[1,2,3,4,{"more":5}]'


def test_a_method_and_a_callable_object():
    class Counter:
        def add(self, amount: int):
            return amount + 1

        async def __call__(self, amount: int):
            return amount + 2

    assert define_tool(Counter().add).execute_sync({"amount": 1}).output == "2"
    assert define_tool(Counter(), name="count").execute_sync({"amount": 1}).output == "3"


def test_what_a_partial_binds_is_not_offered():
    def fetch(page: int, account: str):
        """Fetch a page."""
        return f"{account}/{page}"

    tool = define_tool(functools.partial(fetch, account="mine"))
    assert (tool.name, tool.description) == ("fetch", "Fetch a page.")
    assert tool.execute_sync({"page": 2}).output == "mine/2"
    assert tool.execute_sync({"page": 2, "account": "yours"}).is_error


def test_the_return_annotation_is_not_evaluated():
    def tool(count: "int") -> "OnlyForTypeCheckers": ...  # noqa: F821

    assert define_tool(tool).input_schema["properties"] == {"count": {"type": "integer"}}


@pytest.mark.parametrize("name", ["", "two words", "a.b", "9lives", "x" * 65, "é", "ok\n"])
def test_a_name_that_a_provider_would_refuse(name):
    with pytest.raises(ValueError, match="cannot name a tool"):
        define_tool(lambda: None, name=name)


@pytest.mark.parametrize("annotation", [functools.partial, "Undefined"])
def test_a_type_that_cannot_be_described(annotation):
    with pytest.raises(StilltrueError, match="pass input_schema="):
        schema_of(annotation)


def test_an_explicit_schema_is_kept_and_enforced():
    schema = {"type": "object", "properties": {"n": {"type": "integer", "maximum": 3}}}
    tool = define_tool(lambda n=0: n * 2, name="double", input_schema=schema)
    assert tool.input_schema == schema
    assert tool.input_schema is not schema
    assert tool.execute_sync({"n": 3}).output == "6"
    assert "- n: 4 is greater than the maximum of 3" in tool.execute_sync({"n": 4}).output


@pytest.mark.parametrize("schema", [{"type": "string"}, {"type": "objet"}, {"n": int}])
def test_a_bad_explicit_schema(schema):
    with pytest.raises(StilltrueError, match="input_schema"):
        define_tool(lambda: None, name="tool", input_schema=schema)
