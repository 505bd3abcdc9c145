"""Recording the code that a finding is about, as it is now."""

import re
from collections.abc import Sequence

from stilltrue.checkout.hidden import IGNORED
from stilltrue.errors import CodeGoneError, InvalidInputError
from stilltrue.freshness.anchoring.mentions import Mentions, mentions
from stilltrue.freshness.anchoring.targets import Target, choose
from stilltrue.freshness.reading import named_keys
from stilltrue.freshness.reading.containers import member_hashes, named_lines
from stilltrue.freshness.reading.folders import is_left_over
from stilltrue.freshness.reading.siblings import with_siblings
from stilltrue.freshness.reading.source import is_long, may_hold_secrets, source_of
from stilltrue.freshness.reading.surroundings import hashes_around, with_lookup_hash
from stilltrue.freshness.reading.uses import uses_of
from stilltrue.freshness.relocating import moves
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.freshness.stored.anchor import (
    RESOLVER_VERSION,
    Anchor,
    AnchorSet,
    Place,
    anchor_set,
    anchors_of,
)
from stilltrue.freshness.stored.schemes import KEYS, PATH, TEXT, key_format, scheme_for
from stilltrue.languages.parsing.garbage import collecting_once
from stilltrue.symbols.catalogue import family_of
from stilltrue.symbols.spelling import Spelling

_TELLS_OF_A_REMOVAL = re.compile(
    r"(?i)\b(?:(?:remov|delet|replac|renam|inlin|dropp)(?:ed|es)|gone|instead|former(?:ly)?|old"
    r"|used to|no longer|became|is now|was|no)\b"
)


def anchor(snapshot: Snapshot, text: str, file_path: str, symbols: Sequence[str] = ()) -> AnchorSet:
    """Anchor to `symbols`, else to what `text` names, else to the whole of `file_path`."""
    said = mentions(text, Spelling.around(snapshot, file_path))
    targets, spelled = choose(snapshot, said, file_path, symbols)
    return _capture_all(snapshot, targets, said, spelled)


def anchor_again(
    snapshot: Snapshot, text: str, file_path: str, places: list[Place], sets: Sequence[AnchorSet]
) -> AnchorSet:
    """Anchor to what is left of `places`. With none in `file_path`, to the whole of that file.

    A file that `sets` could only treat as text is narrowed to the definitions that `text` names.
    """
    if is_left_over(snapshot, file_path):
        raise InvalidInputError(f"{file_path} is gone but for ignored files. Forget the finding.")
    for path in (place["path"] for place in places):
        why = snapshot.why_hidden(path)
        if why and (why != IGNORED or path == file_path):
            raise InvalidInputError(f"{path} {why}. Check it out to confirm a finding about it.")
    said = mentions(text, Spelling.around(snapshot, file_path))
    named, spelled = choose(snapshot, said, file_path, ())
    targets = [_target_at(place, named) for place in places if _is_there(snapshot, place)]
    if _has_gained_a_language(sets):
        narrowed = {target.path for target in named if target.symbol}
        targets = named + [each for each in targets if each.symbol or each.path not in narrowed]
    else:  # keys that it names and that are new since
        anchored = {target.path for target in targets}
        targets += [each for each in named if each.scheme == KEYS and each.path in anchored]
    if file_path and all(target.path != file_path for target in targets):
        targets.insert(0, Target(file_path))
    return _capture_all(snapshot, list(dict.fromkeys(targets)), said, spelled)


def anchor_correction(
    snapshot: Snapshot, text: str, file_path: str, earlier_text: str, places: list[Place]
) -> AnchorSet:
    """Anchor to what `text` names, and to the `places` of the finding that it corrects.

    A definition that only the earlier text named is let go, unless that would leave the whole file.
    """
    spelling = Spelling.around(snapshot, file_path)
    said = mentions(text, spelling)
    named, spelled = choose(snapshot, said, file_path, ())
    named_earlier, _ = choose(snapshot, mentions(earlier_text, spelling), file_path, ())
    there = (place for place in places if place["symbol"] and _is_there(snapshot, place))
    kept = [_target_at(place, named_earlier) for place in there]
    is_narrow = any(each.symbol and file_path in ("", each.path) for each in named)
    if is_narrow:
        kept = [each for each in kept if each not in named_earlier]
    else:
        kept = [each for each in kept if each not in named_earlier or file_path in ("", each.path)]
    narrowed = {each.path for each in kept}
    targets = kept + [each for each in named if each.symbol or each.path not in narrowed]
    targets.sort(key=lambda each: each.path != file_path)
    return _capture_all(snapshot, list(dict.fromkeys(targets)), said, spelled)


def fingerprints_at(snapshot: Snapshot, place: Place) -> list[object]:
    """Return the hashes that anchoring to a place would record, of its code and what that uses."""
    path = place["path"]
    definition = snapshot.definition(path, place["symbol"])
    if definition is None:
        return [snapshot.tree.exists(path)]
    if key_format(path):
        return [definition.fingerprint]
    return [
        definition.fingerprint,
        definition.owner_bases,
        uses_of(snapshot, path, definition),
        hashes_around(path, definition),
    ]


def gone_definitions(snapshot: Snapshot, places: list[Place]) -> list[Place]:
    """Return the places whose definition or key is deleted, and not merely left unchecked out."""
    named = (each for each in places if each["symbol"] and not snapshot.why_hidden(each["path"]))
    return [each for each in named if not _is_there(snapshot, each)]


def refuse_deleted_names(snapshot: Snapshot, text: str, places: list[Place]) -> None:
    """Raise if a correction still speaks of one of the `places` that has been deleted.

    It would rest on whatever else is in the file, and so be fresh.
    """
    for place in gone_definitions(snapshot, places):
        path, name = place["path"], place["symbol"].rpartition(".")[2]
        said = mentions(text, Spelling.around(snapshot, path))
        if name not in said.identifiers or _TELLS_OF_A_REMOVAL.search(text):
            continue
        outline, family = snapshot.outline(path), family_of(path)
        if key_format(path) or (outline and name in outline.whole.tokens):
            continue
        catalogue = snapshot.catalogue
        if not (catalogue.declaring(family, name) or catalogue.with_method(family, name)):
            raise CodeGoneError(
                f"The correction names {place['symbol']}, which is gone from {path}.",
                "Describe today's code, say that it was removed, or retire the finding.",
            )


def _target_at(place: Place, named: list[Target]) -> Target:
    """Return the target for a place, under the scheme that a new finding would get there."""
    path, symbol = place["path"], place["symbol"]
    same = (each for each in named if (each.path, each.symbol) == (path, symbol))
    return next(same, Target(path, symbol, KEYS if symbol and key_format(path) else ""))


def _has_gained_a_language(sets: Sequence[AnchorSet]) -> bool:
    """Return whether the latest set compares as text a file that can now be parsed."""
    latest = anchors_of(sets[-1]) if sets else []
    as_text = (each.path for each in latest if each.scheme == TEXT)
    return any(scheme_for(path) != TEXT or key_format(path) for path in as_text)


def _is_there(snapshot: Snapshot, place: Place) -> bool:
    if place["symbol"]:
        return snapshot.definition(place["path"], place["symbol"]) is not None
    return snapshot.tree.exists(place["path"]) and not is_left_over(snapshot, place["path"])


@collecting_once()
def _capture_all(
    snapshot: Snapshot, targets: list[Target], said: Mentions, spelled: dict[str, str]
) -> AnchorSet:
    anchors: list[Anchor] = []
    for target in targets:
        captured = _capture(snapshot, target, said.identifiers, spelled.get(target.path, ""))
        if captured.scheme == KEYS:
            is_first = all(each.path != target.path for each in anchors)
            captured = _completed_key(snapshot, captured, said.text, is_first)
        anchors.append(captured)
    anchors = with_siblings(snapshot, said.text, anchors)
    return anchor_set(with_lookup_hash(snapshot, each) for each in anchors)


def _completed_key(snapshot: Snapshot, anchor: Anchor, text: str, is_first: bool) -> Anchor:
    """Keep a secret value from being guessed, and note once for each file which keys it lacks."""
    if (outline := snapshot.keys(anchor.path)) is None:
        return anchor
    key = outline.keys.get(anchor.symbol)
    if key and named_keys.is_loosely_named(text, key):
        anchor = anchor._replace(is_loosely_named=True)
    if key and may_hold_secrets(anchor.path) and not named_keys.states_value(text, key):
        anchor = anchor._replace(fingerprint=outline.whole.fingerprint, has_file_fingerprint=True)
    if not is_first:
        return anchor
    words = named_keys.word_places(outline, named_keys.watched_words(text))
    denied = sorted(word for word in set(named_keys.denied_words(text)) if words.get(word) == "")
    return anchor._replace(words=words, denied=denied)


def _capture(snapshot: Snapshot, target: Target, identifiers: list[str], spelled: str) -> Anchor:
    path, symbol = target.path, target.symbol
    scheme = target.scheme or scheme_for(path)
    spelled = spelled and snapshot.tree.relative(spelled)
    if snapshot.tree.is_folder(path):
        return Anchor(path, "folder", spelled=spelled, scheme=scheme)
    if scheme == PATH:
        return Anchor(path, "path", spelled=spelled, scheme=scheme)
    with snapshot.consulting() as digests:
        outline = snapshot.keys(path) if scheme == KEYS else snapshot.outline(path)
        if (definition := outline.find(symbol) if outline else None) is None:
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
        resolver=0 if scheme in (TEXT, KEYS) else RESOLVER_VERSION,
        surroundings=hashes_around(path, definition),
        digests=digests,
        spelled=spelled,
        scheme=scheme,
    )
    if captured.is_container and scheme != KEYS:
        named = named_lines(definition, identifiers)
        captured = captured._replace(named=named, members=member_hashes(definition))
    return moves.with_lookalikes(snapshot, captured, definition)
