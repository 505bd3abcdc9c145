"""Reads a tool's settings as nested values, whether they are JSON, YAML, TOML or a script."""

from collections.abc import Collection, Iterator
from typing import Any

from stilltrue.checkout.jsonc import parse_json
from stilltrue.languages.typescript.testing import is_script

Setting = tuple[tuple[str, ...], Any]
"""A value, after the keys that lead to it."""

_MAX_DEPTH = 40


def parse_settings(path: str, text: str) -> Any:
    """Return dicts, lists and strings. What cannot be understood is left out."""
    if is_script(path):
        return _script(path, text)
    if path.endswith(".toml"):
        import tomllib

        try:
            return tomllib.loads(text)
        except (ValueError, RecursionError):
            return {}
    if (values := parse_json(text)) is not None:
        return values
    if text.lstrip().startswith(("{", "/")):  # JSON5, as in a .babelrc, is a JavaScript expression
        return _script(path, f"({text}\n)")
    return _yaml(text)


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
    last_keys = {*names, *(name.partition(".")[2] for name in names)}
    return [
        value
        for keys, value in settings
        if keys and keys[-1] in last_keys and isinstance(value, str)
        if keys[-1] in names or ".".join(keys[-2:]) in names
    ]


def _script(path: str, text: str) -> list[Any]:
    from stilltrue.languages.typescript.script_values import script_values

    return script_values(path, text)


def _yaml(text: str) -> Any:
    import yaml

    try:
        return yaml.load(text, yaml.BaseLoader)  # every scalar is a string, and no tag is acted on
    except (yaml.YAMLError, RecursionError):
        return {}
