"""A configuration file as an outline, in which each key is a constant with a dotted name."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from stilltrue.freshness.keys import formats
from stilltrue.freshness.stored.schemes import key_format
from stilltrue.languages.outline import END, Chain, Definition, Outline, Piece
from stilltrue.languages.plain import PlainOutline

MAX_CHARACTERS = 500_000
"""A longer file is generated, and is compared as text."""

_READERS = {
    "json": formats.read_json,
    "yaml": formats.read_yaml,
    "toml": formats.read_toml,
    "go.mod": formats.read_go_mod,
}
_LISTS_REQUIREMENTS = re.compile("dependenc|^requires$")
_REQUIREMENT = re.compile(r"([A-Za-z0-9][\w.-]*)\s*(?:$|[\[<>=!~;@(])")


class Key(Definition):
    """One key. Those of one name in the items of a list count together, as overloads do."""

    def __init__(self, outline: Outline, path: Chain) -> None:
        super().__init__(outline, ".".join(path), "constant")
        self.path = path
        self.owner, self.short_name = ".".join(path[:-1]), path[-1]
        self.settings: list[tuple[Chain, Any]] = []
        """Each of its values, after the labels of the list items that lead to it."""
        self.scalars: list[str] = []
        """The values directly in it or in its list, as text."""

    @property
    def tokens(self) -> list[str]:
        # With the colon, another key of the same value cannot pass for this one renamed.
        tokens = [f"{self.name}:"]
        for labels, value in self.settings:
            tokens += (*labels, *_tokens(value), END)
        return tokens


class KeyOutline(PlainOutline):
    """The keys of a file, without its layout, order or comments. If it is invalid, it has none."""

    def read(self, path: str, text: str) -> None:
        self.keys: dict[str, Key] = {}
        try:
            if len(text) > MAX_CHARACTERS:
                raise ValueError("too long")
            document = _READERS[key_format(path)](text)
            self._lines_of = document.lines
            values = self._add((), (), document.values)
            tokens = list(_tokens(values))
        except (ValueError, RecursionError):
            self.keys.clear()
            self.has_errors = True
            tokens = [text]
        self.definitions.update(self.keys)
        # The whole file gets no members, since the hash of a short value could be guessed.
        self.whole.outline = PlainOutline(path, text)
        self.whole.tokens = tokens

    def tokens(self, pieces: Sequence[Piece]) -> list[str]:
        return []

    def _add(self, path: Chain, labels: Chain, value: Any) -> Any:
        """Define the keys in a value, and return it with its requirements as keys too."""
        if requirements := _requirements(path, value):
            self._locate_requirements(path, requirements)
            value = requirements
        if isinstance(value, dict):
            return {name: self._define((*path, name), labels, it) for name, it in value.items()}
        if isinstance(value, list):
            return [self._add(path, (*labels, _label(it, n)), it) for n, it in enumerate(value)]
        if path:
            self.keys[".".join(path)].scalars.append(str(value))
        return value

    def _define(self, path: Chain, labels: Chain, value: Any) -> Any:
        key = self.keys.setdefault(".".join(path), Key(self, path))
        value = self._add(path, labels, value)
        key.settings.append((labels, value))
        if not key.spans:
            # A table that is only implied, as `tool` is by `[tool.ruff]`, is where its keys are.
            spans = self._lines_of.get(path, []) + [
                span
                for name in (value if isinstance(value, dict) else ())
                for span in self.keys[".".join((*path, name))].spans
            ]
            key.spans = _joined(spans) or [(1, 1)]
        return value

    def _locate_requirements(self, path: Chain, requirements: dict[str, list[str]]) -> None:
        spans = self._lines_of.get(path, [])
        rows = [row for first, last in spans for row in range(first, last + 1)]
        for name, written in requirements.items():
            own = [(row, row) for row in rows if any(it in self.lines[row - 1] for it in written)]
            self._lines_of[*path, name] = own or spans


def _requirements(path: Chain, value: Any) -> dict[str, list[str]]:
    """Return a list such as `["httpx>=0.27"]` by the name of each package; else nothing."""
    if not isinstance(value, list) or not any(map(_LISTS_REQUIREMENTS.search, path[-2:])):
        return {}
    by_name: dict[str, list[str]] = {}
    for item in value:
        match = _REQUIREMENT.match(item) if isinstance(item, str) else None
        if not match or match[1] == path[-1]:
            return {}
        by_name.setdefault(match[1], []).append(item)
    return by_name


def _label(item: Any, position: int) -> str:
    """Tell an item of a list from the others, by its name if it has one."""
    return str(item.get("name", position) if isinstance(item, dict) else position)


def _tokens(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield "{"
        for name in sorted(value):
            yield from (name, *_tokens(value[name]), END)
        yield "}"
    elif isinstance(value, list):
        yield "["
        for item in value:
            yield from _tokens(item)
        yield "]"
    elif isinstance(value, tuple):
        yield from value
    else:
        yield f'"{value}"' if isinstance(value, str) else str(value)


def _joined(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Sort spans of lines, and make one of those that overlap."""
    joined: list[tuple[int, int]] = []
    for first, last in sorted(spans):
        if joined and first <= joined[-1][1]:
            first, earlier_last = joined.pop()
            last = max(last, earlier_last)
        joined.append((first, last))
    return joined
