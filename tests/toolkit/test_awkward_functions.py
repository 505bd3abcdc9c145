"""A function that is accepted works, and one that cannot work is refused when it is defined."""

import asyncio
import datetime
import enum
import itertools
import json
import math
import sys
from typing import Annotated

import pytest
from jsonschema import validate
from pydantic import AliasPath, BaseModel, ConfigDict, Field
from typing_extensions import Doc

from stilltrue import ToolResult, define_tool
from stilltrue.errors import InvalidInputError


class Level(enum.Enum):
    LOW = "low"


class Ticket(BaseModel):
    model_config = ConfigDict(strict=True)
    level: Level
    due: datetime.date
    tags: tuple[str, ...] = ()
    limit: float = math.inf


TICKET = {"level": "low", "due": "2026-01-02"}


def steps():
    yield from ("one", 2)


async def async_steps():
    for step in steps():
        yield step


def leave():
    sys.exit("bad flag")


async def async_leave():
    leave()


def fail_midway():
    yield 1
    raise OSError("full")


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (steps, ToolResult('["one",2]')),
        (async_steps, ToolResult('["one",2]')),
        (fail_midway, ToolResult("OSError: full", True)),
        (lambda: itertools.count(), ToolResult("The tool yielded more than 100,000 items.", True)),
        (leave, ToolResult("SystemExit: bad flag", True)),
        (async_leave, ToolResult("SystemExit: bad flag", True)),
        (lambda: b"text", ToolResult('"text"')),
        (lambda: {"icon": memoryview(b"\x89PNG")}, ToolResult('{"icon":"iVBORw=="}')),
    ],
)
def test_results(function, expected):
    tool = define_tool(function, name="tool")
    assert tool.execute_sync() == asyncio.run(tool.execute()) == expected


def test_a_method_needs_its_object():
    class Counter:
        def add(self, amount: int):
            return amount

    with pytest.raises(InvalidInputError, match=r"define_tool\(that_object.add\)"):
        define_tool(Counter.add)
    assert define_tool(Counter().add).execute_sync({"amount": 1}).output == "1"


@pytest.mark.parametrize(
    "tickets",
    [
        [TICKET],
        json.dumps([TICKET]),
        [json.dumps(TICKET | {"tags": '["a"]'})],
        [Ticket(level=Level.LOW, due=datetime.date(2026, 1, 2))],
    ],
)
def test_strict_models_and_objects_sent_as_text(tickets):
    def due(tickets: list[Ticket] | None = None, note: str = "", count: int = 1):
        return f"{tickets[0].due.day} {note} {count}"

    result = define_tool(due).execute_sync({"tickets": tickets, "note": "[1]", "count": None})
    assert result.output == "2 [1] 1"


def test_text_for_an_explicit_schemas_object_is_parsed():
    schema = {"type": "object", "properties": {"pet": {"type": "object"}}}
    tool = define_tool(lambda pet: pet["name"], name="adopt", input_schema=schema)
    assert tool.execute_sync({"pet": '{"name": "Rex"}'}).output == "Rex"
    assert tool.execute_sync({"pet": "{name"}).is_error


@pytest.mark.parametrize("number", ["NaN", "-Infinity", "1e999", '"nan"'])
def test_numbers_that_json_lacks_are_refused(number):
    def pay(amounts: list[float]):
        return "paid"

    result = define_tool(pay).execute_sync(f'{{"amounts": [{number}]}}')
    assert result.is_error
    assert "finite" in result.output


def test_a_schema_is_json_and_every_array_has_items():
    def plan(
        ticket: Ticket,
        point: tuple[int, int],
        pair: tuple[str, Annotated[float, Field(le=math.inf)]],
        limit: float = math.inf,
    ):
        return limit

    tool = define_tool(plan)
    schema = json.loads(json.dumps(tool.input_schema, allow_nan=False))
    assert schema["properties"]["point"]["items"] == {"type": "integer"}
    assert schema["properties"]["pair"]["items"]["anyOf"] == [
        {"type": "string"},
        {"type": "number"},
    ]
    arguments = {"ticket": TICKET, "point": [1, 2], "pair": ["a", 1.5]}
    validate(arguments, schema)
    assert tool.execute_sync(arguments).output == '"Infinity"'


def test_descriptions_and_aliases_in_annotations():
    def send(
        sender: Annotated[str, Field(alias="from", description="Who.")],
        times: Annotated[int, "How often."] | None = None,
        loud: Annotated[bool, Doc("Shout.")] = False,
        size: int = Field(3, alias="max-size", ge=1),
    ):
        """Send.

        Args:
            sender: An address.
        """
        return [sender, size]

    tool = define_tool(send)
    described = {k: v.get("description") for k, v in tool.input_schema["properties"].items()}
    assert described == {
        "from": "Who. An address.",
        "times": "How often.",
        "loud": "Shout.",
        "max-size": None,
    }
    assert tool.execute_sync({"from": "a", "max-size": 5}).output == '["a",5]'
    assert tool.execute_sync({"sender": "a", "max-size": None}).output == '["a",3]'
    assert "max-size" in tool.execute_sync({"from": "a", "max-size": 0}).output


@pytest.mark.parametrize("alias", ["other", AliasPath("deep", 0)])
def test_an_alias_that_no_schema_can_hold_is_refused(alias):
    def pick(one: Annotated[int, Field(validation_alias=alias)], other: int): ...

    with pytest.raises(InvalidInputError, match="alias"):
        define_tool(pick)
