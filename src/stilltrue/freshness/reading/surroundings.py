"""Hashes of what bears on anchored code, though its fingerprint does not cover it."""

from collections.abc import Iterator
from posixpath import dirname

from stilltrue.freshness.snapshot import Snapshot
from stilltrue.freshness.stored.anchor import GUESSED, Anchor
from stilltrue.languages.outline import Definition, fingerprint
from stilltrue.languages.reading import conditions_of, declared_names
from stilltrue.languages.registry import language_of
from stilltrue.languages.spec import Language

CONDITIONS = "if"
"""The key for the conditions under which a definition exists."""
DETAILS = "details"
"""The key for differences that its language's tokens lose."""
LOOKUP = "lookup"
"""The key for the files that could make its names lead elsewhere, by changing or by appearing."""

_HASH_LENGTH = 8


def with_lookup_hash(snapshot: Snapshot, anchor: Anchor) -> Anchor:
    """Complete the surroundings of a new anchor, if it is on source code."""
    if not anchor.fingerprint or not language_of(anchor.path):
        return anchor
    hashes = {**anchor.surroundings, LOOKUP: lookup_hash(snapshot, anchor)}
    return anchor._replace(surroundings=hashes)


def hashes_around(path: str, definition: Definition) -> dict[str, str]:
    """Hash a definition's conditions and details, leaving out what it has none of."""
    details = definition.outline.semantics.details(definition)
    parts = {CONDITIONS: conditions_of(path, definition), DETAILS: details}
    return {key: fingerprint(tokens)[:_HASH_LENGTH] for key, tokens in parts.items() if tokens}


def lookup_hash(snapshot: Snapshot, anchor: Anchor) -> str:
    """Hash the files that decide where an anchor's names lead. Nothing is parsed."""
    if language_of(anchor.path) is None:
        return ""
    digests = [f"{path} {snapshot.digest(path)}" for path in lookup_files(snapshot, anchor)]
    return fingerprint(digests)[:_HASH_LENGTH]


def lookup_files(snapshot: Snapshot, anchor: Anchor) -> list[str]:
    """List the files that `lookup_hash` covers."""
    language = language_of(anchor.path)
    if language is None:
        return []
    paths: set[str] = set()
    if language.deciding_files:
        imports = {(it.via, it.path) for it in anchor.uses.values() if it.via not in ("", GUESSED)}
        for module, file in imports:
            paths.update(language.deciding_files(anchor.path, module, file))
    is_about_members = anchor.siblings or anchor.kind == "class"
    if is_about_members and language.shares_folder and not language.open_types:
        # Any file of the package may add a method.
        paths.update(snapshot.source_files_in(dirname(anchor.path), language))
    elif is_about_members and language.open_types and anchor.symbol:
        paths.update(snapshot.catalogue.declaring(language.family, anchor.symbol))
    if language.shares_folder or language.open_types:
        paths.update(_adding_to_types(snapshot, anchor, language))
    return [path for path in sorted(paths) if snapshot.has_file(path)]


def _adding_to_types(snapshot: Snapshot, anchor: Anchor, language: Language) -> Iterator[str]:
    """Yield the files beside an anchor's that add to its type, or may hide a member it uses."""
    used = (it.symbol for it in anchor.uses.values() if it.path and not it.is_guessed)
    # Hiding is usual only in Go and C#. In Rust most files have a `new`, and hooks would be slow.
    members = {f".{it.rpartition('.')[2]}" for it in used if "." in it and language.shares_folder}
    sought = members | ({anchor.symbol.partition(".")[0]} if "." in anchor.symbol else set())
    for folder in {dirname(path) for path in anchor.digests} if sought else ():
        for path in set(snapshot.source_files_in(folder, language)) - anchor.digests.keys():
            if not any(name.lstrip(".") in _text(snapshot, path) for name in sought):
                continue
            names = _declared(snapshot, path)
            # It can only hide a member of a type that the anchor's own files have a part of.
            shared = (it for file in anchor.digests for it in names & _declared(snapshot, file))
            if names & sought and any(not name.startswith(".") for name in shared):
                yield path


def _text(snapshot: Snapshot, path: str) -> str:
    return snapshot.once(("text", path), lambda: snapshot.tree.read_text(path) or "")


def _declared(snapshot: Snapshot, path: str) -> set[str]:
    return snapshot.once(("names", path), lambda: declared_names(path, _text(snapshot, path)))
