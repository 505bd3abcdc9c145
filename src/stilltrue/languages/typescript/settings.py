"""Reads a tool's settings as nested values, whether they are JSON, YAML, TOML or a script."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from stilltrue.checkout.jsonc import parse_json
from stilltrue.languages.typescript.testing import is_script

Setting = tuple[tuple[str, ...], Any]
"""A value, after the keys that lead to it."""

_YAML_LINE = re.compile(r"^([ \t-]*+)(?:['\"]?([\w-]++)['\"]?:(?=\s|$))?(.*)", re.MULTILINE)
_YAML_ITEM = re.compile(r"""'([^']*+)'|"([^"]*+)"|#.*|((?:[^\s,\[\]{]++|\{[^{}]*+\})++)""")
_MAX_DEPTH = 40


def parse_settings(path: str, text: str) -> Any:
    """Return dicts, lists and strings. What cannot be understood is left out."""
    if is_script(path):
        from stilltrue.languages.typescript.script_values import script_values

        return script_values(text)
    if path.endswith(".toml"):
        import tomllib

        try:
            return tomllib.loads(text)
        except (ValueError, RecursionError):
            return {}
    return parse_json(text) or _yaml_lists(text)


def walk(value: Any) -> Iterator[Setting]:
    """Yield a value and all that it holds. An item of a list has the keys of its list."""
    pending: list[Setting] = [((), value)]
    seen: set[tuple[int, tuple[str, ...]]] = set()  # a script's constant may be used many times
    while pending:
        keys, value = pending.pop()
        if (mark := (id(value), keys[-2:])) in seen or len(keys) > _MAX_DEPTH:
            continue
        seen.add(mark)
        yield keys, value
        if isinstance(value, dict):
            pending += [((*keys, k) if k else keys, v) for k, v in reversed(value.items())]
        elif isinstance(value, list):
            pending += [(keys, item) for item in reversed(value)]


def texts_at(settings: list[Setting], names: Collection[str]) -> list[str]:
    """Return the strings whose last key, or last two joined by a dot, are among `names`."""
    return [
        value
        for keys, value in settings
        if keys and isinstance(value, str) and (keys[-1] in names or ".".join(keys[-2:]) in names)
    ]


def _yaml_lists(text: str) -> dict[str, list[str]]:
    """Return the words under each key, however deep. Workers cannot import a YAML library."""
    lists: dict[str, list[str]] = {}
    key = ""
    for _, new_key, rest in _YAML_LINE.findall(text):
        key = new_key or key
        lists.setdefault(key, []).extend(filter(None, map("".join, _YAML_ITEM.findall(rest))))
    return lists
