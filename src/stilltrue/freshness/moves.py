"""Finding code that is no longer where it was anchored. This never guesses between matches."""

from collections.abc import Iterable, Iterator
from posixpath import dirname, splitext
from typing import NamedTuple

from stilltrue.checkout.paths import shared_start
from stilltrue.freshness.anchor import Anchor
from stilltrue.freshness.catalogue import family_of
from stilltrue.freshness.clues import telling_names
from stilltrue.freshness.resolver import Resolver
from stilltrue.freshness.schemes import TEXT
from stilltrue.freshness.snapshot import Snapshot, digest_of
from stilltrue.freshness.source import resembles
from stilltrue.freshness.wide import member_hashes
from stilltrue.languages.outline import Definition, Outline, fingerprint

_MAX_LOOKALIKES = 30


class Located(NamedTuple):
    path: str
    definition: Definition


def with_lookalikes(snapshot: Snapshot, anchor: Anchor, definition: Definition) -> Anchor:
    """Note the code that could later be mistaken for this code, moved or renamed."""
    if len(_resembling(snapshot, anchor)) > _MAX_LOOKALIKES:
        anchor = anchor._replace(is_common=True)
    twins = [each.name for each in _renamings(anchor, definition.outline, len(definition.tokens))]
    return anchor._replace(lookalikes=sorted(_resembling(snapshot, anchor)), twins=twins)


def find(snapshot: Snapshot, anchor: Anchor) -> list[Located]:
    """Where the code is now: one place, or none, or several that cannot be told apart."""
    if beside := _in_same_package(snapshot, anchor):
        return beside
    resembling = _resembling(snapshot, anchor)
    new = sorted(resembling.difference(anchor.lookalikes))
    vanished = [path for path in anchor.lookalikes if path not in resembling]
    defined = [
        Located(path, definition)
        for path in new
        if (definition := snapshot.counterpart(anchor, path))
    ]
    if anchor.symbol and defined:  # an import in its old file settles it
        forwarded = Resolver(snapshot).resolve(anchor.path, tuple(anchor.symbol.split(".")))
        if followed := [each for each in defined if forwarded and each.path == forwarded.path]:
            return followed
    if same := [each for each in defined if is_unchanged(anchor, each)]:
        return _narrowed(anchor, same, vanished)
    homes = [anchor.path] if snapshot.digest(anchor.path) else _relocations(anchor.path, new)
    renamed = [
        Located(path, definition)
        for path in homes
        if (outline := snapshot.outline(path))
        for definition in _renamings(anchor, outline)
        if definition.name not in anchor.twins
    ]
    if renamed:
        return renamed
    similar = [each for each in defined if _is_edited_copy(snapshot, anchor, each)]
    return _narrowed(anchor, similar, vanished)


def is_unchanged(anchor: Anchor, found: Located) -> bool:
    """A module's private code cannot move out of it without being exported."""
    path, definition = found
    if path != anchor.path and definition.tokens[:1] == ["export"]:
        return anchor.fingerprint in (definition.fingerprint, fingerprint(definition.tokens[1:]))
    return definition.fingerprint == anchor.fingerprint


def _in_same_package(snapshot: Snapshot, anchor: Anchor) -> list[Located]:
    """A Go method may move to a file that had others of its type, and so looked like it before."""
    owner, _, name = anchor.symbol.rpartition(".")
    paths = snapshot.catalogue.with_method(family_of(anchor.path), name) if owner else ()
    return [
        Located(path, definition)
        for path in sorted(paths)
        if dirname(path) == dirname(anchor.path)
        and (definition := snapshot.definition(path, anchor.symbol))
        and definition.outline.shares_folder
        and definition.fingerprint == anchor.fingerprint
    ]


def _resembling(snapshot: Snapshot, anchor: Anchor) -> set[str]:
    """The other files that might hold this code. The same question is asked then and now."""
    catalogue, family = snapshot.catalogue, family_of(anchor.path)
    digest = anchor.digests.get(anchor.path, "")
    namesakes = catalogue.with_stem_of(anchor.path)
    paths = set(_relocations(anchor.path, namesakes))
    if digest != digest_of(""):
        copies = catalogue.with_digest(family, digest)
        if anchor.scheme == TEXT:  # its suffix may since have joined others in a language
            copies = {path for path in copies if _suffix(path) == _suffix(anchor.path)}
        paths |= copies
        paths.update(path for path in namesakes if snapshot.digest(path) == digest)
    if not anchor.is_common:
        for name in telling_names(anchor):
            paths |= catalogue.declaring(family, name)
    return paths - {anchor.path}


def _suffix(path: str) -> str:
    return splitext(path)[1].lower()


def _relocations(path: str, candidates: Iterable[str]) -> list[str]:
    """Those that are `path` with folders put in front, as by a move into `src/`, or taken away."""
    return [each for each in candidates if each.endswith(f"/{path}") or path.endswith(f"/{each}")]


def _narrowed(anchor: Anchor, matches: list[Located], vanished: list[str]) -> list[Located]:
    if not vanished:
        return matches
    # Lookalikes have moved too. Each match is taken to come from the path most like its own.
    return [
        match
        for match in matches
        if _likeness(match.path, anchor.path) > max(_likeness(match.path, p) for p in vanished)
    ]


def _likeness(one: str, other: str) -> tuple[int, int]:
    """How many parts two paths end in alike, and how many they start with alike."""
    parts = one.split("/"), other.split("/")
    ending = len(shared_start(each[::-1] for each in parts))
    return ending, ending and len(shared_start(parts))


def _renamings(anchor: Anchor, outline: Outline, size: int | None = None) -> Iterator[Definition]:
    """The definitions that are the anchored one under another name, or in another class."""
    old_owner, _, old = anchor.symbol.rpartition(".")
    for each in outline.definitions.values() if anchor.symbol else ():
        if each.kind != anchor.kind or each.name == anchor.symbol:
            continue
        if size not in (None, len(each.tokens)) or each.short_name not in each.tokens:
            continue
        once = list(each.tokens)
        once[once.index(each.short_name)] = old
        throughout = [old if token == each.short_name else token for token in each.tokens]
        with_class = [old_owner if token == each.owner else token for token in each.tokens]
        if anchor.fingerprint in map(fingerprint, (once, throughout, with_class)):
            yield each


def _is_edited_copy(snapshot: Snapshot, anchor: Anchor, found: Located) -> bool:
    if _relocations(anchor.path, [found.path]) and not snapshot.digest(anchor.path):
        return True
    if not anchor.is_wide:
        return resembles(snapshot, anchor, found.definition)
    then, now = set(anchor.members), set(member_hashes(found.definition))
    return len(then & now) > len(then | now) / 2
