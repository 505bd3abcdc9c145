"""Recording the code that a finding is about, as it is now."""

from collections.abc import Sequence

from stilltrue.errors import InvalidInputError
from stilltrue.freshness import moves
from stilltrue.freshness.anchor import Anchor, AnchorSet, Place, anchor_set
from stilltrue.freshness.mentions import mentions
from stilltrue.freshness.schemes import scheme_for
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.freshness.source import is_long, source_of
from stilltrue.freshness.targets import Target, choose
from stilltrue.freshness.uses import uses_of
from stilltrue.freshness.wide import member_hashes, named_lines


def anchor(snapshot: Snapshot, text: str, file_path: str, symbols: Sequence[str] = ()) -> AnchorSet:
    """Anchor to `symbols`, else to what `text` names, else to the whole of `file_path`."""
    said = mentions(text)
    targets, spelled = choose(snapshot, said, file_path, symbols)
    return anchor_set(
        _capture(snapshot, target, said.identifiers, spelled.get(target.path, ""))
        for target in targets
    )


def anchor_again(snapshot: Snapshot, text: str, file_path: str, places: list[Place]) -> AnchorSet:
    """Anchor to what is left of `places`. If none is left in `file_path`, to the whole of it."""
    for path in (place["path"] for place in places):
        if why := snapshot.why_hidden(path):
            raise InvalidInputError(f"{path} {why}. Check it out to confirm a finding about it.")
    said = mentions(text)
    _, spelled = choose(snapshot, said._replace(names=[]), file_path, ())
    targets = [
        Target(place["path"], place["symbol"]) for place in places if _is_there(snapshot, place)
    ]
    if file_path and all(target.path != file_path for target in targets):
        targets.insert(0, Target(file_path))
    return anchor_set(
        _capture(snapshot, target, said.identifiers, spelled.get(target.path, ""))
        for target in dict.fromkeys(targets)
    )


def _is_there(snapshot: Snapshot, place: Place) -> bool:
    if place["symbol"]:
        return snapshot.definition(place["path"], place["symbol"]) is not None
    return snapshot.checkout.exists(place["path"])


def _capture(snapshot: Snapshot, target: Target, identifiers: list[str], spelled: str) -> Anchor:
    path, symbol = target
    scheme = scheme_for(path)
    spelled = spelled and snapshot.checkout.relative(spelled)
    if snapshot.checkout.is_folder(path):
        return Anchor(path, "folder", spelled=spelled, scheme=scheme)
    with snapshot.consulting() as digests:
        if (definition := snapshot.definition(path, symbol)) is None:
            return Anchor(path, "unreadable", scheme=scheme)
        uses = uses_of(snapshot, path, definition)
    captured = Anchor(
        path,
        definition.kind,
        symbol,
        definition.fingerprint,
        lines=definition.extent,
        source=source_of(snapshot, path, definition, identifiers if is_long(definition) else None),
        is_excerpt=is_long(definition),
        bases=definition.owner_bases,
        uses=uses,
        digests=digests,
        spelled=spelled,
        scheme=scheme,
    )
    if captured.is_wide:
        named = named_lines(definition, identifiers)
        captured = captured._replace(named=named, members=member_hashes(definition))
    return moves.with_lookalikes(snapshot, captured, definition)
