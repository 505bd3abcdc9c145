"""What became of an anchored key, beyond a change of its own value."""

from collections.abc import Callable

from stilltrue.freshness.keys.formats import INDIRECT
from stilltrue.freshness.keys.outline import Key, KeyOutline
from stilltrue.freshness.reading.history import definition_then
from stilltrue.freshness.reading.named_keys import new_mention
from stilltrue.freshness.reading.source import diff_against
from stilltrue.freshness.relocating import moves
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.freshness.stored.anchor import Anchor, Verdict, place


def compare_key(
    snapshot: Snapshot, anchor: Anchor, compare_code: Callable[[Snapshot, Anchor], Verdict]
) -> Verdict:
    """Judge a key as `compare_code` would a constant, and look for keys that have been added."""
    path, symbol = anchor.path, anchor.symbol
    outline = snapshot.keys(path)
    if outline and outline.has_errors:
        return Verdict("stale", f"{path} can no longer be parsed", [place(path, symbol)])
    key = outline and outline.find(symbol)
    if outline and not key:  # the same key in another file is another setting, not a move
        diff = diff_against(snapshot, anchor, path, None)
        return Verdict("stale", f"{symbol} is gone from {path}", [place(path, symbol)], diff)
    own = with_own_fingerprint(snapshot, anchor)
    if key and own.has_file_fingerprint:
        reason = f"{path} changed, and git has no earlier version to compare {symbol} with"
        verdict = Verdict("suspect", reason, [place(path, symbol, key.extent)])
    else:
        verdict = compare_code(snapshot, own)
        is_still_there = key and not (isinstance(key, Key) and INDIRECT in key.scalars)
        if is_still_there and anchor.is_loosely_named and verdict.status == "stale":
            verdict = verdict._replace(status="suspect")
    path = verdict.places[0]["path"]
    outline = snapshot.keys(path)
    if verdict.status != "stale" and outline and (added := new_mention(outline, anchor, path)):
        return verdict._replace(status=added[0], reason=added[1])
    return verdict


def with_own_fingerprint(snapshot: Snapshot, anchor: Anchor) -> Anchor:
    """Replace the file's fingerprint by the key's, if the anchored version can still be found."""
    if not anchor.has_file_fingerprint:
        return anchor
    file = anchor._replace(symbol="", kind="file", has_file_fingerprint=False)
    here = snapshot.counterpart(file, anchor.path)
    versions = [here] if here else [each.definition for each in moves.find(snapshot, file)]
    same = (each for each in versions if each.fingerprint == anchor.fingerprint)
    then = next(same, None) or definition_then(snapshot, file)
    key = then and KeyOutline(anchor.path, "\n".join([*then.lines, ""])).find(anchor.symbol)
    if not key:
        return anchor
    return anchor._replace(fingerprint=key.fingerprint, has_file_fingerprint=False)
