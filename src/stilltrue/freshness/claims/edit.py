"""The definitions behind a finding that have changed, each parsed as it was and as it is."""

from collections.abc import Iterator
from typing import NamedTuple

from stilltrue.freshness.claims.callees import callees
from stilltrue.freshness.claims.comparison import Comparison
from stilltrue.freshness.judging.inert_changes import parsed_again
from stilltrue.freshness.judging.keys import with_own_fingerprint
from stilltrue.freshness.reading.history import definition_then
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.freshness.stored.schemes import KEYS, TEXT
from stilltrue.languages.outline import Definition


class CodeEdit(NamedTuple):
    path: str
    then: Definition | None
    """None if neither the anchor nor git has the earlier code."""
    now: Definition

    @property
    def subject(self) -> str:
        """What a sentence calls it."""
        return f"`{self.now.name}`" if self.now.name else self.path


def edits(
    snapshot: Snapshot, compared: list[Comparison], *, with_constants: bool
) -> Iterator[CodeEdit]:
    """Yield the anchored code that has changed, and if asked the changed constants that it uses."""
    for each in compared:
        anchor, now = each.anchor, each.now
        # In plain text, a comment cannot be told from a value.
        if not now or now.outline.has_errors or anchor.scheme == TEXT:
            continue
        if anchor.scheme == KEYS:
            if each.verdict.status == "stale":
                own = with_own_fingerprint(snapshot, anchor)
                yield CodeEdit(each.path, definition_then(snapshot, own), now)
        elif each.verdict.status != "fresh":
            if each.verdict.status == "stale":
                yield CodeEdit(each.path, parsed_again(snapshot, anchor, each.path, now, ()), now)
            for used in callees(snapshot, each) if with_constants else ():
                if used.changed_from and used.is_constant and (constant := used.now):
                    then = definition_then(snapshot, used.changed_from)
                    yield CodeEdit(used.path, then, constant)
