"""Each piece of a finding's code, as it was then and as it is now."""

from typing import NamedTuple

from stilltrue.freshness.reading.source import source_then
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.freshness.stored.anchor import Anchor, Verdict
from stilltrue.languages.outline import Definition


class Comparison(NamedTuple):
    anchor: Anchor
    verdict: Verdict
    """The verdict on this anchor alone."""
    then: str
    """The anchored source, redacted; "" if it was not kept and git does not have it."""
    path: str
    """Where the code is now."""
    now: Definition | None
    """None if it is gone. Its lines are not redacted, and its file may hold secrets."""


def comparisons(snapshot: Snapshot, verdict: Verdict) -> list[Comparison]:
    """Compare each anchor that a finding's verdict rests on, the unchanged ones included."""
    return [_compare(snapshot, anchor, own) for anchor, own in verdict.parts]


def _compare(snapshot: Snapshot, anchor: Anchor, verdict: Verdict) -> Comparison:
    if anchor.kind in ("folder", "unreadable") or not verdict.places:
        return Comparison(anchor, verdict, "", anchor.path, None)
    path, symbol = verdict.places[0]["path"], verdict.places[0]["symbol"]
    now = snapshot.counterpart(anchor._replace(symbol=symbol), path)
    # Git is not asked for code that is as it was.
    is_same = now is not None and now.fingerprint == anchor.fingerprint
    then = anchor.source if is_same else source_then(snapshot, anchor)
    return Comparison(anchor, verdict, then, path, now)
