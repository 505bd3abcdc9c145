"""Detects that a class or file only gained code, which seldom makes a finding false."""

import re
from collections import Counter
from collections.abc import Iterable
from difflib import SequenceMatcher

from stilltrue.freshness.judging.inert_changes import parsed_again
from stilltrue.freshness.reading.containers import IDENTIFIER, Line, lines_holding
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.freshness.stored.anchor import Anchor
from stilltrue.languages.outline import Definition
from stilltrue.languages.registry import language_of

_MANY_LINES = 10
"""A name that is on this many lines already is not changed by being used once more."""
_NAMED_ENTRY = re.compile(r", \w+ ?[=:] .+|\w+ ?[=:] .+ ,")
_MAX_LINE_TOKENS = 2_000


def has_only_grown(snapshot: Snapshot, anchor: Anchor, path: str, now: Definition) -> bool:
    """Return whether the named lines only gained unrelated parameters, or a common name a use."""
    if not anchor.is_container or not language_of(path):
        return False
    then = parsed_again(snapshot, anchor, path, now, ())
    if then is None:
        return False
    before, after = lines_holding(then, anchor.named), lines_holding(now, anchor.named)
    names = set(IDENTIFIER.findall(" ".join(anchor.named)))
    return before != after and all(_grew(before[name], after[name], names) for name in before)


def _grew(before: list[Line], after: list[Line], names: set[str]) -> bool:
    if len(before) == len(after):
        pairs = zip(before, after, strict=True)
        return all(old == new or _gained_entries(old, new, names) for old, new in pairs)
    return len(before) >= _MANY_LINES and Counter(before) <= Counter(after)


def _gained_entries(old: Line, new: Line, names: set[str]) -> bool:
    """Return whether a call or a signature that the finding does not name got new named entries."""
    if "(" not in new or len(new) > _MAX_LINE_TOKENS or _holds(new[: new.index("(")], names):
        return False
    for operation, _, _, start, end in SequenceMatcher(None, old, new, False).get_opcodes():
        added = new[start:end]
        is_entry = operation == "insert" and _NAMED_ENTRY.fullmatch(" ".join(added))
        if operation != "equal" and (not is_entry or _holds(added, names)):
            return False
    return True


def _holds(tokens: Iterable[str], names: set[str]) -> bool:
    return not names.isdisjoint(IDENTIFIER.findall(" ".join(tokens)))
