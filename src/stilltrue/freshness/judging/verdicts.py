"""Whether anchored code is as it was. While its files are unchanged, nothing is parsed."""

from collections.abc import Sequence
from json import dumps

from stilltrue.freshness.judging.earlier_uses import with_todays_uses
from stilltrue.freshness.reading.surroundings import LOOKUP, lookup_hash
from stilltrue.freshness.snapshot import KnownVerdict, Snapshot
from stilltrue.freshness.stored.anchor import (
    READABLE_VERSIONS,
    Anchor,
    AnchorSet,
    Unusable,
    Verdict,
    place,
    read_anchors,
)
from stilltrue.freshness.stored.schemes import TEXT
from stilltrue.freshness.stored.statuses import BEST_FIRST, WORST_FIRST
from stilltrue.symbols.digests import digest_of

_TOO_NEW = "its fingerprint version is unknown here: upgrade stilltrue, or confirm it"
_MAX_REASONS = 3
_MAX_REMEMBERED = 50_000


def judge(snapshot: Snapshot, sets: Sequence[AnchorSet]) -> Verdict:
    """Return the best verdict among a finding's anchor sets, which may be of different branches."""
    verdicts: list[Verdict] = []
    later: list[Verdict] = []
    doubt: Verdict | None = None  # of a set that cannot be judged here, and so may be fresh
    for stored in reversed(sets):
        if stored["version"] not in READABLE_VERSIONS:
            doubt = doubt or Verdict("unverified", _TOO_NEW, [])
        if not (anchors := read_anchors(stored)):
            continue
        anchors = [
            with_todays_uses(snapshot, each, stored["at"]) if isinstance(each, Anchor) else each
            for each in anchors
        ]
        own = [_judge_anchor(snapshot, anchor) for anchor in anchors]
        covering = [each for it, each in zip(anchors, own, strict=True) if _covers(it, each)]
        verdict = _worst(own + [each for each in later if _is_uncovered(covering, each)])
        parts = zip(anchors, own, strict=True)
        verdict = verdict._replace(parts=tuple((a, v) for a, v in parts if isinstance(a, Anchor)))
        if not verdicts and verdict.status == "unverified" and _could_be_fresh(anchors):
            doubt = doubt or verdict
        verdicts.append(verdict)
        later += own
        if verdict.status == "fresh":
            break
    best = min(verdicts, key=lambda verdict: BEST_FIRST.index(verdict.status), default=None)
    if doubt and (best is None or best.status in ("stale", "unverified")):
        return doubt._replace(places=doubt.places or (best.places if best else []))
    return best or Verdict("unverified", "it names no file or definition to check", [])


def _could_be_fresh(anchors: list[Anchor | Unusable]) -> bool:
    """Return whether another release or checkout could find all of these anchors fresh."""
    return not any(isinstance(each, Anchor) and each.kind == "unreadable" for each in anchors)


def _covers(anchor: Anchor | Unusable, verdict: Verdict) -> bool:
    """Return whether an anchor's verdict covers the definitions in it. Changed text does not."""
    return isinstance(anchor, Unusable) or anchor.scheme != TEXT or verdict.status == "fresh"


def _is_uncovered(earlier: list[Verdict], later: Verdict) -> bool:
    """Return whether a later set flags a definition that an earlier set does not cover."""
    if not later.places:
        return False
    (about,) = later.places
    path, symbol, is_here = about["path"], about["symbol"], about["line"]
    covering = (each["symbol"] for v in earlier for each in v.places if each["path"] == path)
    is_covered = any(not name or f"{symbol}.".startswith(f"{name}.") for name in covering)
    return later.status != "fresh" and bool(is_here) and not is_covered


def _worst(verdicts: list[Verdict]) -> Verdict:
    status = min((verdict.status for verdict in verdicts), key=WORST_FIRST.index)
    worst = [verdict for verdict in verdicts if verdict.status == status]
    reasons = list(dict.fromkeys(verdict.reason for verdict in worst if verdict.reason))
    if len(reasons) > _MAX_REASONS:
        reasons[_MAX_REASONS:] = [f"and {len(reasons) - _MAX_REASONS} more"]
    places = [each.copy() for verdict in verdicts for each in verdict.places]
    diff = "\n".join(verdict.diff for verdict in worst if verdict.diff)
    return Verdict(status, "; ".join(reasons), places, diff)


def _judge_anchor(snapshot: Snapshot, anchor: Anchor | Unusable) -> Verdict:
    if isinstance(anchor, Unusable):
        places = [place(anchor.path, anchor.symbol)] if anchor.path else []
        return Verdict("unverified", anchor.reason, places)
    lookup = lookup_hash(snapshot, anchor) if anchor.surroundings else ""
    if snapshot.matches(anchor.digests) and lookup == anchor.surroundings.get(LOOKUP, ""):
        return Verdict("fresh", "", [place(anchor.path, anchor.symbol, anchor.lines)])
    remembered, key = snapshot.code.verdicts, digest_of(dumps(anchor) + lookup)
    if (known := remembered.get(key)) and snapshot.matches(known.digests):
        return known.verdict
    from stilltrue.freshness.judging.changes import (  # this is what loads the parsers
        compare,
        is_settled,
    )

    with snapshot.consulting() as digests:
        verdict = compare(snapshot, anchor)
        can_be_kept = is_settled(snapshot, anchor, verdict)
    if can_be_kept and all(digests.values()):
        if len(remembered) >= _MAX_REMEMBERED:
            remembered.clear()
        remembered[key] = KnownVerdict(digests, verdict)
    return verdict
