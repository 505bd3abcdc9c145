"""The literal values among a definition's tokens, each with the place that it holds."""

import re
from contextlib import suppress
from typing import Literal, NamedTuple

from stilltrue.freshness.keys.outline import Key
from stilltrue.languages.outline import END, ENTRY, Definition

_NUMBER = re.compile(r"(0x[\da-f]+|0o[0-7]+|0b[01]+|\d+(?:\.\d+)*(?:e\d+)?)(?:[a-z]+\d*)?")
_STARTS_A_NUMBER = re.compile(r"\d|v\d+\.\d")
_NAME = re.compile(r"[@:#$]?[^\W\d]")
_MAX_TOKENS_BACK = 8


class Slot(NamedTuple):
    """Where a value stands: for the 3 in `get(retries=3)`, after `retries` and `=`, before `)`."""

    label: str
    between: tuple[str, ...]
    after: str


class WrittenValue(NamedTuple):
    """A number, string or switch that the code spells out."""

    kind: Literal["number", "string", "switch"]
    value: str
    token: str
    slot: Slot


def values_in(definition: Definition) -> list[WrittenValue]:
    """List the values in a definition. Its language's tokens leave out comments and layout."""
    tokens, found = definition.tokens, []
    for at, token in enumerate(tokens):
        if token.startswith('"'):  # which is how every language's tokens mark a string
            text = token[1:].removesuffix('"') if isinstance(definition, Key) else token[1:]
            found.append(WrittenValue("string", text, f'"{text}"', _slot(tokens, at)))
        elif _STARTS_A_NUMBER.match(token):
            found.append(WrittenValue("number", number_value(token), token, _slot(tokens, at)))
        elif token.lower() in ("true", "false"):
            found.append(WrittenValue("switch", token.lower(), token, _slot(tokens, at)))
    return found


def _slot(tokens: list[str], at: int) -> Slot:
    after = tokens[at + 1] if at + 1 < len(tokens) else END
    # One more argument or entry after a value does not change what it stands for.
    after = "" if after in (",", ")", "]", "}", ";", END) else after
    start = at - 3 if at > 3 and tokens[at - 3 : at : 2] == [":", "="] else at  # skip a type
    for back in range(start - 1, max(start - _MAX_TOKENS_BACK, -1), -1):
        token = tokens[back]
        if token in (END, ENTRY):
            break
        if _NAME.match(token) or (token.startswith('"') and tokens[back + 1] in (":", "=>")):
            return Slot(token.strip('"@:#$=').rpartition(".")[2], (*tokens[back + 1 : at],), after)
    return Slot("", (*tokens[max(at - 2, 0) : at],), after)


def number_value(written: str) -> str:
    """Spell a number in one way: `1_000`, `1000.0`, `1000L` and `0x3e8` all give `1000`."""
    match = _NUMBER.fullmatch(written.lower().replace("_", "").removeprefix("v"))
    digits = match[1] if match else written
    with suppress(ValueError, OverflowError):
        if re.fullmatch(r"0[0-7]{3}", digits):  # a file mode
            return str(int(digits, 8))
        if digits[:2] in ("0x", "0o", "0b"):
            return str(int(digits, 0))
        if re.fullmatch(r"\d+\.0+|[\d.]+e\d\d?", digits):
            return str(int(float(digits)))
        if digits.isdecimal():
            return str(int(digits))
    return digits
