"""Finding code that is no longer where it was anchored. This never guesses between matches."""

from collections.abc import Iterable
from posixpath import basename, dirname, splitext
from typing import NamedTuple

from stilltrue.checkout.paths import shared_start
from stilltrue.freshness.reading.containers import member_hashes
from stilltrue.freshness.reading.source import resembles
from stilltrue.freshness.reading.surroundings import CONDITIONS
from stilltrue.freshness.relocating.moved_files import moved_to
from stilltrue.freshness.relocating.renames import RenameIndex, identical_siblings
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.freshness.stored.anchor import Anchor
from stilltrue.freshness.stored.lookup_keys import distinctive_names
from stilltrue.freshness.stored.schemes import TEXT
from stilltrue.languages.outline import Definition, fingerprint
from stilltrue.languages.registry import language_of
from stilltrue.symbols.catalogue import family_of
from stilltrue.symbols.dependencies import DependencySearch
from stilltrue.symbols.digests import digest_of
from stilltrue.symbols.open_types import other_parts

_MAX_LOOKALIKES = 30


class Located(NamedTuple):
    path: str
    definition: Definition


def with_lookalikes(snapshot: Snapshot, anchor: Anchor, definition: Definition) -> Anchor:
    """Note the code that could later be mistaken for this code, moved or renamed."""
    if len(_resembling(snapshot, anchor)) > _MAX_LOOKALIKES:
        anchor = anchor._replace(is_common=True)
    return anchor._replace(
        lookalikes=sorted(_resembling(snapshot, anchor)),
        identical_siblings=identical_siblings(anchor, definition),
    )


def find(snapshot: Snapshot, anchor: Anchor) -> list[Located]:
    """Return where the code is now: one place, or none, or several that cannot be told apart."""
    if beside := _in_other_part(snapshot, anchor):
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
        forwarded = DependencySearch(snapshot).definition_meant(anchor.path, anchor.symbol)
        if followed := [each for each in defined if forwarded and each.path == forwarded[0]]:
            return followed
    if same := [each for each in defined if is_unchanged(anchor, each)]:
        return _narrowed(anchor, same, vanished)
    homes = [anchor.path]
    if not snapshot.digest(anchor.path):
        homes = _relocations(anchor.path, new)
        path = moved_to(snapshot.tree, [anchor.path]).get(anchor.path)
        if path and path not in anchor.lookalikes:
            if definition := snapshot.counterpart(anchor, path):
                return [Located(path, definition)]
            homes = [path]
    renamed = [
        Located(path, definition)
        for path in homes
        if anchor.symbol and (outline := snapshot.outline(path))
        for definition in snapshot.remembering(RenameIndex)(outline).renames_of(anchor)
        if definition.name not in anchor.identical_siblings
    ]
    if renamed:
        return renamed
    if namesakes := [each for path in homes for each in _renamed_with_file(snapshot, anchor, path)]:
        return namesakes
    similar = [each for each in defined if _is_edited_copy(snapshot, anchor, each)]
    return _narrowed(anchor, similar, vanished) or _under_qualifier(snapshot, anchor)


def is_unchanged(anchor: Anchor, found: Located) -> bool:
    """Return whether the code is as it was, allowing for the export that a move may need."""
    path, definition = found
    language = language_of(path)
    exports = language.export_keywords if language and path != anchor.path else ()
    if definition.tokens and definition.tokens[0] in exports:
        return anchor.fingerprint in (definition.fingerprint, fingerprint(definition.tokens[1:]))
    return definition.fingerprint == anchor.fingerprint


def _in_other_part(snapshot: Snapshot, anchor: Anchor) -> list[Located]:
    """Find a method that moved to another file of its package, or of its type.

    That file may have had other methods of its type, and so be among the anchor's lookalikes.
    """
    owner, _, name = anchor.symbol.rpartition(".")
    language = language_of(anchor.path)
    if not owner or not language or not (language.shares_folder or language.open_types):
        return []
    parts = other_parts(snapshot, anchor.path, owner.partition(".")[0])
    paths = snapshot.catalogue.with_method(family_of(anchor.path), name)
    return [
        Located(path, definition)
        for path in sorted(paths)
        if (path in parts or (language.shares_folder and dirname(path) == dirname(anchor.path)))
        and (definition := snapshot.definition(path, anchor.symbol))
        and definition.fingerprint == anchor.fingerprint
    ]


def _under_qualifier(snapshot: Snapshot, anchor: Anchor) -> list[Located]:
    """Find a nested type that is now written `class Outer::Inner`, and so is named `Inner`."""
    outer, _, inner = anchor.symbol.partition(".")
    paths = snapshot.catalogue.declaring(family_of(anchor.path), inner) if inner else set()
    candidates = [
        Located(path, definition)
        for path in sorted(paths)[:_MAX_LOOKALIKES]
        if (definition := snapshot.definition(path, inner))
        and outer in definition.outline.namespaces - definition.outline.definitions.keys()
    ]
    return [
        it for it in candidates if is_unchanged(anchor, it) or _is_edited_copy(snapshot, anchor, it)
    ]


def _renamed_with_file(snapshot: Snapshot, anchor: Anchor, path: str) -> list[Located]:
    """Find edited code that was named after its file, and took the file's new name."""
    old, new = (splitext(basename(each))[0] for each in (anchor.path, path))
    symbol = ".".join(new if part == old else part for part in anchor.symbol.split("."))
    definition = snapshot.definition(path, symbol) if symbol != anchor.symbol else None
    if not definition or definition.kind != anchor.kind or symbol in anchor.identical_siblings:
        return []
    found = Located(path, definition)
    return [found] if _is_edited_copy(snapshot, anchor, found) else []


def _resembling(snapshot: Snapshot, anchor: Anchor) -> set[str]:
    """Return the other files that might hold this code, both when anchoring and judging."""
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
        for name in distinctive_names(anchor):
            paths |= catalogue.declaring(family, name)
            if CONDITIONS in anchor.surroundings:  # indented under an `if`, it looks like a method
                paths |= catalogue.with_method(family, name)
    return paths - {anchor.path}


def _suffix(path: str) -> str:
    return splitext(path)[1].lower()


def _relocations(path: str, candidates: Iterable[str]) -> list[str]:
    """Return the candidates that are `path` with folders added in front, or removed."""
    return [each for each in candidates if each.endswith(f"/{path}") or path.endswith(f"/{each}")]


def _narrowed(anchor: Anchor, matches: list[Located], vanished: list[str]) -> list[Located]:
    """Leave out the matches that more likely came from one of the `vanished` lookalikes."""
    if not vanished:
        return matches
    # Lookalikes have moved too. Each match is taken to come from the path most like its own.
    return [
        match
        for match in matches
        if _likeness(match.path, anchor.path) > max(_likeness(match.path, p) for p in vanished)
    ]


def _likeness(one: str, other: str) -> tuple[int, int]:
    """Count the parts that two paths share at their ends, and at their starts."""
    parts = one.split("/"), other.split("/")
    ending = len(shared_start(each[::-1] for each in parts))
    return ending, ending and len(shared_start(parts))


def _is_edited_copy(snapshot: Snapshot, anchor: Anchor, found: Located) -> bool:
    if _relocations(anchor.path, [found.path]) and not snapshot.digest(anchor.path):
        return True
    if not anchor.is_container:
        return resembles(snapshot, anchor, found.definition)
    then, now = set(anchor.members), set(member_hashes(found.definition))
    return len(then & now) > len(then | now) / 2
