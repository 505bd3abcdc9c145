"""Contradictions in which the text gives a value that the code has replaced."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stilltrue.freshness.claims.edit import CodeEdit
from stilltrue.freshness.claims.lexing import Token, number_value, stems_in, words_in
from stilltrue.freshness.claims.statement import FindingText
from stilltrue.languages.registry import language_of

_LONGEST_SHOWN = 60
_UNITS = {
    r"s\b|sec": (1000,),
    r"min": (60, 60_000),
    r"h\b|hour": (3600, 3_600_000),
    r"days?\b": (86_400,),
    r"ki?b\b": (1000, 1024),
    r"mi?b\b": (1000**2, 1024**2),
}
_SWITCH_WORDS = {"true": "true|on|enabled", "false": "false|off|disabled"}
_VERSION = re.compile(r"\d+(?:\.\d+)*")


class _Replacement(NamedTuple):
    """One literal that took the place of another."""

    old: Token
    new: Token
    label: str
    """The nearest word before it, which is often the name of what it is the value of."""


def replaced_value(statement: FindingText, edit: CodeEdit) -> str:
    """Find a number, string or switch of the text that another has taken the place of."""
    for replacement in _replacements(edit):
        old, new, label = replacement
        said = _as_said(statement, replacement)
        if not said or _as_said(statement, replacement._replace(old=new, new=old)):
            continue
        is_labelled = bool(label) and stems_in(label) <= statement.stems
        is_unique = all(token.value != old.value for token in edit.reached)
        if is_labelled or (is_unique and old.value not in ("0", "1")):
            if edit.is_secret or len(new.text) > _LONGEST_SHOWN:
                return f"it says {said}, and {edit.subject} now has another value"
            return f"it says {said}, and {edit.subject} now has {new.text}"
    return ""


def vanished_value(statement: FindingText, edit: CodeEdit) -> str:
    """Find a number or a quoted string of the text that the code held, and no longer reaches."""
    said = {value: written for value, written in statement.numbers.items() if len(value) > 1}
    said |= {each: f'"{each}"' for each in statement.quoted if len(each) > 2}
    held = {token.value for token in edit.then if token.kind in ("number", "string")}
    for value in (value for value in said if value in held):
        # A number may have been given a name, such as `StatusNotFound`, or been worked out.
        if value in statement.numbers and _may_be_respelled(edit, value):
            continue
        if not any(value.lower() in token.value.lower() for token in edit.reached):
            return f"it says {said[value]}, which {edit.subject} no longer has"
    return ""


def _may_be_respelled(edit: CodeEdit, value: str) -> bool:
    """Return whether the words before a number remain, with something else after them."""
    now = {token.text for token in edit.now}
    deleted = {at for hunk in edit.hunks if not hunk.now for at in hunk.then}
    places = (at for at, token in enumerate(edit.then) if token.value == value)
    return any(_label(edit.then, at) in now for at in places if at not in deleted)


def _as_said(statement: FindingText, replacement: _Replacement) -> str:
    """Return the old value as the text gives it, or "" if it does not."""
    old, new, label = replacement
    if _is_switch(old):
        words = _SWITCH_WORDS[old.text.lower()]
        link = r"(?:\W{1,4}(?:is|are|defaults?|to|set|by))*\W{1,4}"
        pattern = rf"(?<!\w){re.escape(label)}{link}(?:{words})\b(?!\s+(?:a|an|the|each)\b)"
        match = re.search(pattern, statement.asserted, re.IGNORECASE) if label else None
        states_default = re.search(
            r"default|\b(?:is|sets?|forces?|passes|uses)\b", statement.asserted
        )
        return old.text if match and states_default else ""
    if old.kind == "number":
        said = statement.numbers.get(old.value) or _with_unit(statement, old.value)
        if said or old.value.count(".") < 2:
            return said
    versions_then, versions_now = (_VERSION.findall(token.value) for token in (old, new))
    for version in versions_then:
        # "Node 18" is true of "18.2.0" and of "18.4.1".
        for value, written in statement.numbers.items():
            if _starts(version, value) and not any(_starts(it, value) for it in versions_now):
                return written
    return old.text if old.value in statement.quoted or _is_bare_value(statement, old.value) else ""


def _is_bare_value(statement: FindingText, value: str) -> bool:
    """Return whether the text has it unquoted: "defaults to lax", but not "returns a token"."""
    prose = statement.asserted
    if value.isalpha() and value.islower():
        prose = re.sub(rf"\b(?i:an?|the|each|every|its|their) {value}\b", "", prose)
    return len(value) > 2 and bool(re.search(rf"(?<![\w./-]){re.escape(value)}(?![\w/-])", prose))


def _starts(version: str, value: str) -> bool:
    return f"{version}.".startswith(f"{value}.") or number_value(version) == value


def _with_unit(statement: FindingText, value: str) -> str:
    """Return "10 seconds" for 10000, if the text says so."""
    for unit, factors in _UNITS.items():
        for match in re.finditer(rf"\b(\d{{1,9}}) ?(?:{unit})\w*", statement.asserted, re.I):
            if value in (str(int(match[1]) * factor) for factor in factors):
                return match[0]
    return ""


def _replacements(edit: CodeEdit) -> Iterator[_Replacement]:
    # Configuration needs no quotes around a string.
    literals = {"number", "string"} if language_of(edit.path) else {"number", "string", "word"}
    for hunk in edit.hunks:
        if len(hunk.then) != 1 or len(hunk.now) != 1:
            continue
        old, new = edit.then[hunk.then.start], edit.now[hunk.now.start]
        label = _label(edit.then, hunk.then.start)
        are_values = {old.kind, new.kind} <= literals or (_is_switch(old) and _is_switch(new))
        differ = old.value.lower() != new.value.lower()  # case is often no matter, as in a header
        if are_values and differ and label == _label(edit.now, hunk.now.start):
            yield _Replacement(old, new, label)


def _is_switch(token: Token) -> bool:
    return token.text.lower() in _SWITCH_WORDS


def _label(tokens: list[Token], index: int) -> str:
    """Return the name that a value is given to: `wait` in `wait: int = 120`."""
    before = [each for each in tokens[max(index - 8, 0) : index] if each.line == tokens[index].line]
    if [token.text for token in before[-3::2]] == [":", "="]:
        del before[-3:]
    names = [token.value for token in before if token.kind != "number" and words_in(token.text)]
    return names[-1] if names else ""
