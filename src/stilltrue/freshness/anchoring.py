"""Recording the code that a finding is about, as it is now."""

from collections.abc import Sequence

from stilltrue.errors import InvalidInputError
from stilltrue.freshness import moves
from stilltrue.freshness.anchor import Anchor, AnchorSet, Place, anchor_set, anchors_of
from stilltrue.freshness.containers import member_hashes, named_lines
from stilltrue.freshness.folders import is_left_over
from stilltrue.freshness.mentions import mentions
from stilltrue.freshness.schemes import TEXT, scheme_for
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.freshness.source import is_long, source_of
from stilltrue.freshness.targets import Target, choose
from stilltrue.freshness.uses import uses_of
from stilltrue.symbols.spelling import Spelling


def anchor(snapshot: Snapshot, text: str, file_path: str, symbols: Sequence[str] = ()) -> AnchorSet:
    """Anchor to `symbols`, else to what `text` names, else to the whole of `file_path`."""
    said = mentions(text, Spelling.around(snapshot, file_path))
    targets, spelled = choose(snapshot, said, file_path, symbols)
    return anchor_set(
        _capture(snapshot, target, said.identifiers, spelled.get(target.path, ""))
        for target in targets
    )


def anchor_again(
    snapshot: Snapshot, text: str, file_path: str, places: list[Place], sets: Sequence[AnchorSet]
) -> AnchorSet:
    """Anchor to what is left of `places`. If none is left in `file_path`, to the whole of it.

    A file that `sets` could only treat as text is narrowed to the definitions that `text` names.
    """
    if is_left_over(snapshot, file_path):
        raise InvalidInputError(f"{file_path} is gone but for ignored files. Forget the finding.")
    for path in (place["path"] for place in places):
        if why := snapshot.why_hidden(path):
            raise InvalidInputError(f"{path} {why}. Check it out to confirm a finding about it.")
    said = mentions(text, Spelling.around(snapshot, file_path))
    _, spelled = choose(snapshot, said._replace(names=[]), file_path, ())
    targets = [
        Target(place["path"], place["symbol"]) for place in places if _is_there(snapshot, place)
    ]
    if _has_gained_a_language(sets):
        named, _ = choose(snapshot, said, file_path, ())
        narrowed = {target.path for target in named if target.symbol}
        targets = named + [each for each in targets if each.symbol or each.path not in narrowed]
    if file_path and all(target.path != file_path for target in targets):
        targets.insert(0, Target(file_path))
    return anchor_set(
        _capture(snapshot, target, said.identifiers, spelled.get(target.path, ""))
        for target in dict.fromkeys(targets)
    )


def _has_gained_a_language(sets: Sequence[AnchorSet]) -> bool:
    """Return whether the latest set compares as text a file that can now be parsed."""
    latest = anchors_of(sets[-1]) if sets else []
    return any(each.scheme == TEXT and scheme_for(each.path) != TEXT for each in latest)


def _is_there(snapshot: Snapshot, place: Place) -> bool:
    if place["symbol"]:
        return snapshot.definition(place["path"], place["symbol"]) is not None
    return snapshot.tree.exists(place["path"]) and not is_left_over(snapshot, place["path"])


def _capture(snapshot: Snapshot, target: Target, identifiers: list[str], spelled: str) -> Anchor:
    path, symbol = target
    scheme = scheme_for(path)
    spelled = spelled and snapshot.tree.relative(spelled)
    if snapshot.tree.is_folder(path):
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
    if captured.is_container:
        named = named_lines(definition, identifiers)
        captured = captured._replace(named=named, members=member_hashes(definition))
    return moves.with_lookalikes(snapshot, captured, definition)
