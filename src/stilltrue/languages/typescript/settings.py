"""Reads a tool's settings as nested values, whether they are JSON, YAML, TOML or a script."""

from collections.abc import Collection, Iterator
from typing import Any

from stilltrue.checkout.jsonc import parse_json
from stilltrue.languages.imports import Project
from stilltrue.languages.settings import read_settings_text, read_toml, read_yaml
from stilltrue.languages.typescript.testing import is_script

Setting = tuple[tuple[str, ...], Any]
"""A value, after the keys that lead to it."""

_MAX_DEPTH = 40


def parse_settings(project: Project, path: str) -> Any:
    """Return dicts, lists and strings. What cannot be understood is left out."""
    if path.endswith(".toml"):
        return read_toml(project, path)
    text = read_settings_text(project, path)
    if is_script(path):
        return _script(project, path, text, "a syntax error")
    if (values := parse_json(text)) is not None:
        return values
    if path.endswith((".json", ".jsonc")) or text.lstrip().startswith(("{", "/")):
        # JSON5, as in a .babelrc, is a JavaScript expression.
        return _script(project, path, f"({text}\n)", "not valid JSON")
    return read_yaml(project, path) if path.endswith((".yml", ".yaml", "rc")) else {}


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


def _script(project: Project, path: str, text: str, fault: str) -> list[Any]:
    from stilltrue.languages.typescript import salvage
    from stilltrue.languages.typescript.script_values import script_values

    program = salvage.parse(salvage.grammar_of(path), text.encode())
    if program.has_error:
        project.note_fault(path, fault)
    return script_values(program)
