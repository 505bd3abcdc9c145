"""Contradictions in which the text gives a value that the code has replaced."""

import re
from collections import Counter
from collections.abc import Iterator

from stilltrue.freshness.claims.callees import callees
from stilltrue.freshness.claims.comparison import Comparison
from stilltrue.freshness.claims.edit import CodeEdit
from stilltrue.freshness.claims.literals import WrittenValue, number_value, values_in
from stilltrue.freshness.claims.statement import FindingText
from stilltrue.freshness.reading.source import may_hold_secrets
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.languages.outline import Definition
from stilltrue.prose import stems_in
from stilltrue.symbols.redacted import redacted_source

_LONGEST_SHOWN = 60
_UNITS = {
    r"s\b|sec": (1000,),
    r"min": (60, 60_000),
    r"h\b|hour": (3600, 3_600_000),
    r"days?\b": (86_400,),
    r"ki?b\b": (1000, 1024),
    r"mi?b\b": (1000**2, 1024**2),
}
_UNIT_FACTORS = {100, *(factor for factors in _UNITS.values() for factor in factors)}
_SWITCH_WORDS = {"true": "true|on|enabled", "false": "false|off|disabled"}
_VERSION = re.compile(r"\d+(?:\.\d+)*")
_QUALIFIERS = frozenset(stems_in("default max maximum min minimum num count ms seconds"))
_LINK = r"(?:\W{1,4}(?:is|are|defaults?|to|set|by))*\W{1,4}"


def replaced_value(
    snapshot: Snapshot, statement: FindingText, changed: list[CodeEdit], compared: list[Comparison]
) -> str:
    """Find a number, string or switch of the text that another has taken the place of."""
    for edit in changed:
        for old, new in _replacements(edit):
            label = edit.now.short_name if _is_only_value(edit.now) else old.slot.label
            said = _as_said(statement, old, new, label)
            if not said or _as_said(statement, new, old, label):
                continue
            if _may_mean_the_same(old, new, changed):
                continue
            stems = set(stems_in(label)) - _QUALIFIERS
            is_labelled = bool(stems) and stems <= statement.stems
            if not is_labelled and len(old.value) < 2:  # a digit matches by chance
                continue
            if not _remains(snapshot, old, edit, compared, is_labelled=is_labelled):
                return f"it says {said}, and {edit.subject} now has {_shown(edit, new)}"
    return ""


def _replacements(edit: CodeEdit) -> Iterator[tuple[WrittenValue, WrittenValue]]:
    """Yield each value that is the only one to have left its slot, with the only one to enter."""
    if edit.then is None:
        return
    then, now = Counter(values_in(edit.then)), Counter(values_in(edit.now))
    gone, added = then - now, now - then
    exits, entries = (Counter(each.slot for each in side) for side in (gone, added))
    entered = {each.slot: each for each in added}
    for old in gone:
        if exits[old.slot] == entries[old.slot] == 1 and entered[old.slot].kind == old.kind:
            yield old, entered[old.slot]


def _is_only_value(definition: Definition) -> bool:
    return definition.kind == "constant" and len(values_in(definition)) == 1


def _may_mean_the_same(old: WrittenValue, new: WrittenValue, changed: list[CodeEdit]) -> bool:
    """Return whether it may be the same in another spelling or unit, or counted from elsewhere."""
    before, after = old.value.lower(), new.value.lower()
    if old.kind == "string" and not _VERSION.search(before):
        return before in after or after in before
    try:
        smaller, larger = sorted(map(float, (before, after)))
    except ValueError:
        return before == after
    if larger - smaller == 1:  # as when `i < 3` becomes `i < 4`, and `i` starts at 1
        return sum(map(_count_changed_tokens, changed)) > 2
    return any(abs(smaller * factor - larger) < 1e-9 for factor in (1, *_UNIT_FACTORS))


def _count_changed_tokens(edit: CodeEdit) -> int:
    then, now = Counter(edit.then.tokens if edit.then else ()), Counter(edit.now.tokens)
    return (then - now).total() + (now - then).total()


def _remains(
    snapshot: Snapshot,
    old: WrittenValue,
    edit: CodeEdit,
    compared: list[Comparison],
    *,
    is_labelled: bool,
) -> bool:
    """Return whether the finding's code still has the value where the text could mean it."""
    own = [each.now for each in compared if each.now]
    used = [it.now for each in compared for it in callees(snapshot, each) if it.now]
    # Where the text says whose value it is, one that another name had all along is not it.
    earlier = values_in(edit.then) if edit.then and is_labelled else []
    others = {each for each in earlier if each.slot.label != old.slot.label}
    return any(
        each.value == old.value and each not in others
        for definition in (edit.now, *own, *used)
        if old.kind != "switch" or definition is edit.now
        for each in values_in(definition)
    )


def _shown(edit: CodeEdit, new: WrittenValue) -> str:
    """Return a value as it may be quoted, which a secret may not."""
    if may_hold_secrets(edit.path) or len(new.token) > _LONGEST_SHOWN:
        return "another value"
    source = redacted_source(edit.now)
    return new.token if new.value in source or "REDACTED" not in source else "another value"


def _as_said(statement: FindingText, old: WrittenValue, new: WrittenValue, label: str) -> str:
    """Return the old value as the text gives it, or "" if it does not."""
    if old.kind == "switch":
        is_said = _follows(statement, label, _SWITCH_WORDS[old.value])
        is_fact = re.search(r"default|\b(?:is|sets|forces|passes|uses)\b", statement.asserted)
        return old.token if is_said and is_fact else ""
    if old.kind == "number":
        said = statement.numbers.get(old.value) or _with_unit(statement, old.value)
        if said or old.value.count(".") < 2:
            return said
    if not re.search(r"\s[a-z]", old.value):  # a number in a message is no version
        versions_now = _VERSION.findall(new.value)
        for version in _VERSION.findall(old.value):
            # "Node 18" is true of "18.2.0" and of "18.4.1".
            for value, written in statement.numbers.items():
                if _starts(version, value) and not any(_starts(it, value) for it in versions_now):
                    return written
    # A name in backticks is more likely code than a string that happens to spell it.
    is_quoted = old.value in statement.quoted and (
        f"`{old.value}`" not in statement.text or not old.value.isidentifier()
    )
    return old.token if is_quoted or _follows(statement, label, re.escape(old.value)) else ""


def _follows(statement: FindingText, label: str, pattern: str) -> bool:
    """Return whether the text gives a value right after its name: "mode defaults to strict"."""
    whole = rf"(?<!\w){re.escape(label)}{_LINK}(?:{pattern})(?![\w-])(?!\s+(?:an?|the|each)\b)"
    return bool(label and pattern and re.search(whole, statement.asserted, re.IGNORECASE))


def _starts(version: str, value: str) -> bool:
    return f"{version}.".startswith(f"{value}.") or number_value(version) == value


def _with_unit(statement: FindingText, value: str) -> str:
    """Return "10 seconds" for 10000, if the text says so."""
    for unit, factors in _UNITS.items():
        for match in re.finditer(rf"\b(\d{{1,9}}) ?(?:{unit})\w*", statement.asserted, re.I):
            if value in (str(int(match[1]) * factor) for factor in factors):
                return match[0]
    return ""
