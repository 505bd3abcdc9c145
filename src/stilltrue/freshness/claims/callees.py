"""Lists the definitions that anchored code uses, and those that its verdict names."""

import re
from typing import NamedTuple

from stilltrue.freshness.claims.comparison import Comparison
from stilltrue.freshness.reading.siblings import new_siblings
from stilltrue.freshness.reading.uses import uses_now
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.freshness.stored.anchor import Anchor, RecordedUse
from stilltrue.freshness.stored.schemes import TEXT, scheme_for
from stilltrue.languages.outline import Definition
from stilltrue.languages.registry import language_of

_MAX_GUESSES = 3
"""A reason names no more, and each that has changed costs a search of its file's history."""


class Callee(NamedTuple):
    """Something that anchored code uses. Its file is parsed only if `now` is asked for."""

    snapshot: Snapshot
    path: str
    symbol: str
    changed_from: Anchor | None = None
    """If it has changed or is gone, what finds its earlier code in git."""
    is_newly_used: bool = False

    @property
    def now(self) -> Definition | None:
        """Its code today, or None if it is gone."""
        return self.snapshot.definition(self.path, self.symbol)

    @property
    def is_constant(self) -> bool:
        return self.snapshot.kind(self.path, self.symbol) == "constant"


def callees(snapshot: Snapshot, comparison: Comparison) -> list[Callee]:
    """List what one piece of anchored code uses in the repository, or used until it was removed."""
    anchor = comparison.anchor
    if comparison.now is None or language_of(comparison.path) is None or anchor.scheme == TEXT:
        return []
    then = {use.location: use for use in anchor.recorded_uses.values()}
    uses = uses_now(snapshot, anchor, comparison.path, comparison.now)
    now = {use.location: use for use in uses.values()}
    gained = {symbol: (path, symbol) for path, symbol in sorted(now.keys() - then.keys())}
    for path, symbol in sorted(then.keys() - now.keys()):
        if symbol in gained:  # it has moved to another file
            then[gained[symbol]] = then.pop((path, symbol))
    found: dict[tuple[str, str], Callee] = {}
    guesses = 0
    for location in sorted({*then, *now}):
        old, new = then.get(location), now.get(location)
        if new and new.is_guessed and (old is None or old.fingerprint == new.fingerprint):
            continue
        if old and old.is_guessed:
            guesses += 1
            if guesses > _MAX_GUESSES or (not new and comparison.verdict.status == "stale"):
                continue
        if new and new.fingerprint:
            callee = Callee(snapshot, *new.location)
            if old is None or not old.fingerprint:
                found.setdefault(new.location, callee._replace(is_newly_used=True))
            elif old.fingerprint == new.fingerprint:
                found[new.location] = callee
            else:
                found[new.location] = callee._replace(changed_from=_as_anchor(anchor, old))
        elif old and old.fingerprint and not snapshot.kind(*old.location):
            found[old.location] = Callee(snapshot, *old.location, _as_anchor(anchor, old))
    return list(found.values())


def named_in_reason(snapshot: Snapshot, comparison: Comparison) -> list[Definition]:
    """List the other definitions in its file that a verdict names, such as one that was added."""
    now = comparison.now
    outline = now.outline if now else snapshot.outline(comparison.path)
    if outline is None or comparison.verdict.status == "fresh":
        return []
    names = set(re.findall(r"[\w-]+(?:\.[\w-]+)*", comparison.verdict.reason))
    names.update(new_siblings(snapshot, comparison.anchor, comparison.path))
    used = {use.symbol for use in comparison.anchor.uses.values()}
    return [
        each
        for each in outline.definitions.values()
        if (each.name in names or each.short_name in names) and each.name not in used
        if not (now and (now.holds(each.name) or each.holds(now.name)))
    ]


def _as_anchor(user: Anchor, use: RecordedUse) -> Anchor:
    scheme = scheme_for(use.path)
    return Anchor(
        use.path, "function", use.symbol, use.fingerprint, digests=user.digests, scheme=scheme
    )
