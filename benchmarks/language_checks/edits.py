"""Edits that change what a function means. They are chosen to leave its syntax whole."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from language_checks.functions import IN_STRING, Function

_OPERATORS = {
    "==": "!=",
    "!=": "==",
    "===": "!=",
    "&&": "||",
    "||": "&&",
    "+=": "-=",
    "-=": "+=",
    "+": "-",
    "-": "+",
    "<=": "<",
    ">=": "==",
}
_CALL_STATEMENT = re.compile(r" *(?!return|super|this\()[\w$@][\w$.:>-]*\(.*\);? *")
_ATTRIBUTE = re.compile(r"\s*(#\[\w.*\]|\[[A-Z].*\]|@\w[\w.:]*(\(.*\))?)\s*")


class Edit(NamedTuple):
    start: int
    end: int
    replacement: str

    def applied_to(self, text: str) -> str:
        return text[: self.start] + self.replacement + text[self.end :]


def _matches(function: Function, pattern: str) -> Iterator[re.Match[str]]:
    if function.body:
        yield from re.compile(pattern).finditer(
            function.file.code, function.body.start, function.body.stop
        )


def operators(function: Function) -> Iterator[Edit]:
    for match in _matches(function, r"(?<= )[-+=!<>&|]+(?= )"):
        # In Rust, `+` also joins bounds and `||` also opens a closure.
        is_ambiguous = function.file.path.endswith(".rs") and match[0] in ("+", "||")
        if match[0] in _OPERATORS and not is_ambiguous:
            yield Edit(*match.span(), _OPERATORS[match[0]])


def literals(function: Function) -> Iterator[Edit]:
    for match in _matches(function, r"(?<![\w.$])(0|[1-9]\d*)(?![\w.])"):
        yield Edit(*match.span(), str(int(match[0]) + 1))
    for match in _matches(function, r"(?<![\w.$])(true|false)\b"):
        yield Edit(*match.span(), "false" if match[0] == "true" else "true")


def strings(function: Function) -> Iterator[Edit]:
    """A letter or a space is added. White space inside a string is part of its meaning."""
    for match in _matches(function, f"{IN_STRING}{{5,}}"):
        literal = function.file.text[match.start() : match.end()]
        if opening := re.match(r"""["'][A-Za-z ]{2}""", literal):
            offset = match.start() + opening.end()
            yield from (Edit(offset, offset, "x"), Edit(offset, offset, " "))


def names(function: Function) -> Iterator[Edit]:
    """Another function is called."""
    for match in _matches(function, r"(?:(?<=\.)|(?<=->)|(?<== ))[A-Za-z]\w{3,}(?=\()"):
        if match[0] not in ("function", "sizeof", "typeof", "when", "switch", "array", "defined"):
            yield Edit(match.end(), match.end(), "2")


def removals(function: Function) -> Iterator[Edit]:
    for line in _call_statements(function):
        yield Edit(line.start, line.stop, "")


def swaps(function: Function) -> Iterator[Edit]:
    text = function.file.text
    for first, second in pairwise(_call_statements(function)):
        one, other = text[first.start : first.stop], text[second.start : second.stop]
        end_alike = one.rstrip()[-1] == other.rstrip()[-1]  # a Rust block's value has no `;`
        if first.stop == second.start and end_alike and one.split() != other.split():
            yield Edit(first.start, second.stop, other + one)


def attributes(function: Function) -> Iterator[Edit]:
    """An attribute or annotation on a line above the function is removed."""
    starts = function.file.line_starts
    for index in reversed(range(function.line - 1)):
        if not _ATTRIBUTE.fullmatch(function.file.text, starts[index], starts[index + 1]):
            break
        yield Edit(starts[index], starts[index + 1], "")


def _call_statements(function: Function) -> Iterator[range]:
    """The lines that are one whole call, and no part of a longer statement."""
    code = function.file.code
    for match in _matches(function, r"(?<=\n).*\n"):
        line = match[0].expandtabs().rstrip()
        if not _CALL_STATEMENT.fullmatch(line):
            continue
        before, after = code[: match.start()].rstrip(), code[match.end() :].lstrip()
        is_balanced = all(line.count(left) == line.count(right) for left, right in ("()", "{}"))
        if line.endswith(";"):
            stands_alone = before.endswith((";", "{", "}"))
        elif function.file.path.endswith(".rb"):
            stands_alone = bool(re.search(r"[\w)\]\0]$", before[-1:])) and after[:1] not in ".&"
        else:
            follows_call = _CALL_STATEMENT.fullmatch(before.rpartition("\n")[2].expandtabs())
            stands_alone = bool(follows_call or before.endswith("{")) and after[:1] not in ".?&|{"
        if is_balanced and stands_alone:
            yield range(*match.span())


KINDS: tuple[Callable[[Function], Iterator[Edit]], ...] = (
    operators,
    literals,
    strings,
    names,
    removals,
    swaps,
    attributes,
)
