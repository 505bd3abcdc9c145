"""Reads the literals of a configuration script as values, without running it.

An expression stands for every literal in it, so both arms of a condition count. Constants are
filled in, and the pieces of a path are joined, with `__dirname` and the like as `.`.
"""

import re
from typing import Any

from stilltrue.languages.typescript.literals import COMMENT, REGEX, STRING, starts_operand

_TOKEN = re.compile(
    rf"(?:\s++|{COMMENT})*+({STRING}|`(?:[^`\\]++|\\[\s\S])*+`?|[\w$]++(?:\.[\w$]++)*+|[=!]==?|=>|.|)"
)
_ESCAPE = re.compile(r"\\(.)")
_INTERPOLATION = re.compile(r"\$\{\s*+([^{}]*+)\}")
_EXPORTS = re.compile(r"^(?:module\.)?exports\b\.?")
_STATEMENT_WORDS = frozenset({"const", "let", "var", "export", "import", "return"})
_OWN_FOLDER = frozenset({"__dirname", "import.meta.dirname", "process.cwd"})
_CLOSERS = ("}", "]", ")", "")
_JOINS_PATHS = re.compile(r"(?:.*\.)?(?:join|resolve)")
_MAX_DEPTH = 60
_MAX_TEXT = 1000


class Regex(str):
    """The source of a regular expression."""


def script_values(source: str) -> list[Any]:
    """Return the values of a script's statements. `a.b = c` gives `{"a": {"b": c}}`."""
    reader, values = _ValueReader(_tokens(source)), []
    while reader.next:
        values.append(reader.entries(0))
    return values


def _tokens(source: str) -> list[str]:
    tokens: list[str] = []
    at = 0
    while (token := _TOKEN.match(source, at)) and token[1]:
        text, at = token[1], token.end()
        if (
            text == "/"
            and starts_operand(source, at - 1)
            and (regex := REGEX.match(source, at - 1))
        ):
            text, at = Regex(regex[0][1:-1]), regex.end()
        tokens.append(text)
    return tokens


class _ValueReader:
    def __init__(self, tokens: list[str]) -> None:
        self._remaining = ["", "", *reversed(tokens)]
        self._constants: dict[str, Any] = {}

    @property
    def next(self) -> str:
        return self._remaining[-1]

    def entries(self, depth: int, *, in_braces: bool = False) -> list[Any]:
        """Read up to the closing bracket. A property or an assignment is a dict of one key."""
        entries: list[Any] = []
        while self.next not in _CLOSERS:
            if self.next in (",", ";") or self.next in _STATEMENT_WORDS:
                self._take()
            elif self._remaining[-2] in (":", "="):
                entries.append(self._named(depth))
            elif in_braces and self.next in self._constants and self._remaining[-2] in (",", "}"):
                name = self._take()
                entries.append({name: self._constants[name]})
            else:
                entries.append(self._expression(depth))
        self._take()
        return entries

    def _take(self) -> str:
        return self._remaining.pop() if self.next else ""

    def _named(self, depth: int) -> Any:
        name, sign = self._take(), self._take()
        if name[0] in "'\"":
            return {self._text(name): self._expression(depth)}
        if sign == ":" and self._remaining[-2] == "=":  # `const name: Type = value`
            _, sign = self._take(), self._take()
        value = self._expression(depth)
        if sign == "=":
            self._constants[name] = value
        for key in reversed(_EXPORTS.sub("", name).split(".")):
            value = {key: value}
        return value

    def _expression(self, depth: int) -> Any:
        values: list[Any] = []
        previous = ""
        while not self._ends_expression(previous):
            token = self._take()
            value = self._operand(token, previous, depth)
            if previous == "+" and values and type(values[-1]) is type(value) is str:
                values[-1] = (values[-1] + value)[:_MAX_TEXT]
            elif value is not None:
                values.append(value)
            previous = token
        return values[0] if len(values) == 1 else values

    def _ends_expression(self, previous: str) -> bool:
        token = self.next
        if token in _CLOSERS or token in (",", ";") or token in _STATEMENT_WORDS:
            return True
        return bool(previous) and self._remaining[-2] == "="  # a statement without a semicolon

    def _operand(self, token: str, previous: str, depth: int) -> Any:
        if isinstance(token, Regex):
            return token
        if token[0] in "'\"`":
            return self._text(token)
        if token == "true":
            return True
        if token in _OWN_FOLDER:
            return "."
        if token not in ("{", "[", "(") or depth > _MAX_DEPTH:
            return None if self.next == "(" else self._constants.get(token)
        entries = self.entries(depth + 1, in_braces=token == "{")
        if token == "{":
            return _merged(entries)
        if token == "[":
            return entries
        return _result(previous, [entry for entry in entries if entry != []])

    def _text(self, literal: str) -> str:
        def filled(interpolation: re.Match[str]) -> str:
            value = self._constants.get(interpolation[1].strip())
            return value if isinstance(value, str) else "*" if interpolation.start() else "."

        text = _ESCAPE.sub(r"\1", literal[1:-1][:_MAX_TEXT])
        return _INTERPOLATION.sub(filled, text)[:_MAX_TEXT] if literal[0] == "`" else text


def _merged(entries: list[Any]) -> dict[str, Any]:
    """Make one object of entries. Those without a key are listed under ""."""
    merged: dict[str, list[Any]] = {}
    for entry in entries:
        for key, value in entry.items() if isinstance(entry, dict) else [("", entry)]:
            merged.setdefault(key, []).append(value)
    return {key: values[0] if len(values) == 1 else values for key, values in merged.items()}


def _result(function: str, arguments: list[Any]) -> Any:
    """Guess what a call gives. Most hand back what they are given, as `defineConfig` does."""
    if arguments and all(type(argument) is str for argument in arguments):
        if _JOINS_PATHS.fullmatch(function):
            return "/".join(arguments)[:_MAX_TEXT]
        if function == "RegExp":
            return Regex(arguments[0])
        if function.endswith("alias.set") and len(arguments) == 2:
            return {"alias": {arguments[0]: arguments[1]}}
    return arguments[0] if len(arguments) == 1 else arguments or None
