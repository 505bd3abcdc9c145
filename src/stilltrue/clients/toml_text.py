"""Changing the values in a TOML text, one statement at a time, and leaving the rest as it is."""

import re
import tomllib
from collections.abc import Iterator, MutableMapping
from contextlib import suppress
from typing import Any, NamedTuple

import tomlkit

Keys = tuple[str, ...]

_KEY = re.compile(r"""(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^="'])+""")
_LINE = re.compile(r"[^\n]*\n")


class _TomlStatement(NamedTuple):
    """A table's header, a key with its value, or a line that holds neither."""

    text: str
    table: Keys
    key: Keys = ()
    is_header: bool = False

    @property
    def path(self) -> Keys:
        return self.table + self.key


def parse(text: str) -> dict[str, Any]:
    return tomllib.loads(text, parse_float=str)  # so that `nan` equals itself


def edit(text: str, wanted: dict[str, Any], newline: str) -> str:
    """Return `text` changed to hold `wanted`. New tables go at the end, below every comment."""
    lacks_final_newline = bool(text) and not text.endswith("\n")
    old = parse(text)
    statements = _updated(_statements(text + newline if lacks_final_newline else text), old, wanted)
    for table, key, value in _additions(old, wanted, (), statements):
        place = None if isinstance(value, dict) else _last_statement_of(table, statements)
        if place is None:
            added = tomlkit.dumps(_nested((*table, key), value))
            added = f"\n{added}" if statements else added
            statements += _statements(added.replace("\n", newline))
        else:
            header = statements[place].table
            keys = (*table[len(header) :], key)
            line = f"{tomlkit.key(keys).as_string()} = {tomlkit.item(value).as_string()}{newline}"
            statements.insert(place + 1, _TomlStatement(line, header, keys))
    text = "".join(statement.text for statement in statements)
    return text.removesuffix("\n").removesuffix("\r") if lacks_final_newline else text


def _statements(text: str) -> Iterator[_TomlStatement]:
    """Split a valid text. A statement ends with the first line at which it parses."""
    table: Keys = ()
    pending = ""
    for line in _LINE.findall(text):
        pending += line
        with suppress(tomllib.TOMLDecodeError):
            if not parse(pending):
                yield _TomlStatement(pending, table)
            elif pending.lstrip().startswith("["):
                table = _keys_of(pending)
                yield _TomlStatement(pending, table, is_header=True)
            else:
                yield _TomlStatement(pending, table, _keys_of(f"{_KEY.findall(pending)[0]} = 0"))
            pending = ""


def _updated(
    statements: Iterator[_TomlStatement], old: dict[str, Any], new: dict[str, Any]
) -> list[_TomlStatement]:
    """Drop the statements whose values have gone, and change those whose values differ."""
    kept: list[_TomlStatement] = []
    is_top_dropped = False
    for statement in statements:
        before, after = _at(old, statement.path), _at(new, statement.path)
        if not (statement.is_header or statement.key):
            if statement.text.strip() or kept or not is_top_dropped:
                kept.append(statement)
        elif before == after or (statement.is_header and after is not None):
            kept.append(statement)
        elif after is not None:
            document = tomlkit.parse(statement.text)
            _bring_in_line(document, _nested(statement.key, before), _nested(statement.key, after))
            kept.append(statement._replace(text=document.as_string()))
        else:
            if statement.is_header and kept and not kept[-1].text.strip():
                kept.pop()
            is_top_dropped = not kept
    return kept


def _bring_in_line(
    document: MutableMapping[str, Any], old: dict[str, Any], new: dict[str, Any]
) -> None:
    for key in old.keys() - new.keys():
        del document[key]
    for key, value in new.items():
        if isinstance(value, dict) and isinstance(old.get(key), dict):
            _bring_in_line(document[key], old[key], value)
        elif value != old.get(key):
            document[key] = _inline(value)


def _additions(
    old: dict[str, Any], new: dict[str, Any], table: Keys, statements: list[_TomlStatement]
) -> Iterator[tuple[Keys, str, Any]]:
    """Yield each new key with its table and value, unless it is part of an inline table."""
    if any(statement.key and statement.path == table for statement in statements):
        return
    for key, value in new.items():
        if key not in old:
            yield table, key, value
        elif isinstance(value, dict) and value != old[key]:
            yield from _additions(old[key], value, (*table, key), statements)


def _last_statement_of(table: Keys, statements: list[_TomlStatement]) -> int | None:
    """Find where a table can be given another key. There may be only headers of its subtables."""
    places = [
        place
        for place, each in enumerate(statements)
        if (each.key or each.is_header)
        and each.path[: len(table)] == table
        and len(each.table) <= len(table)
    ]
    return max(places, default=None)


def _keys_of(statement: str) -> Keys:
    keys: list[str] = []
    value: Any = parse(statement)
    while isinstance(value, dict) and value:
        ((key, value),) = value.items()
        keys.append(key)
    return tuple(keys)


def _at(value: Any, keys: Keys) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _nested(keys: Keys, value: Any) -> dict[str, Any]:
    return {keys[0]: _nested(keys[1:], value) if keys[1:] else value}


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update({key: _inline(each) for key, each in value.items()})
    return table
