"""Anchored code as it was, found again in git's history of its file.

The search is by contents and not by commit, so it survives a squash or a rebase.
"""

from collections.abc import Iterator
from pathlib import Path

from stilltrue.checkout.clone import is_partial
from stilltrue.checkout.file_history import refs_stamp, repository_of, versions
from stilltrue.checkout.objects import Objects, objects_around
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.freshness.stored.anchor import Anchor
from stilltrue.freshness.stored.withheld import PLACEHOLDERS
from stilltrue.languages.outline import Definition
from stilltrue.symbols.digests import digest_of

MAX_COMMITS = 50
"""How many of the latest commits that changed a file are parsed in the search."""
_MAX_COMMITS_HASHED = 500
"""How many are searched for the very text that was anchored, which takes no parsing."""


def definition_then(snapshot: Snapshot, anchor: Anchor) -> Definition | None:
    """Return the anchored code, parsed in a committed version of its file; None if git has none."""
    repository = repository_of(snapshot.tree.root, anchor.path)
    if repository is None or anchor.fingerprint in PLACEHOLDERS:
        return None
    top, path = repository
    with objects_around(top) as objects:
        return _search(snapshot, anchor, objects, path)


def version_key(anchor: Anchor) -> tuple[str, ...]:
    """Return a key that is equal for anchors for which `definition_then` finds the same code."""
    digest = anchor.digests.get(anchor.path, "")
    return anchor.path, anchor.scheme, anchor.symbol, anchor.fingerprint, digest


def was_on_branch(root: Path, path: str, digest: str) -> bool:
    """Return whether a file lately had a digest, in the commits that led to this checkout."""
    if (repository := repository_of(root, path)) is None:
        return False
    top, path = repository
    with objects_around(top) as objects:
        blobs = versions(top, path, MAX_COMMITS, on_any_branch=False)
        # To list them all would take git through the whole history of a file that seldom changes.
        return any(digest_of(objects.text(blob)) == digest for blob in blobs)


def committed_texts(objects: Objects, path: str) -> Iterator[str]:
    """Yield a file's versions on any branch, newest first."""
    for blob in versions(objects.folder, path, _MAX_COMMITS_HASHED):
        if (text := objects.text(blob)) is not None:
            yield text


def _search(snapshot: Snapshot, anchor: Anchor, objects: Objects, path: str) -> Definition | None:
    cache = snapshot.tree.cache(f"history-2-{digest_of(ascii(anchor.path))}")
    # For each piece of code, its blob or else the state of the refs when the search failed.
    searches: dict[str, tuple[str, str]] = cache.load() or {}
    key = f"{anchor.symbol} {anchor.fingerprint}"
    blob, refs_then = searches.get(key, ("", ""))
    if blob and (found := _anchored_code(snapshot, anchor, objects, blob)):
        return found
    top = objects.folder
    refs = snapshot.once(("refs", top), lambda: digest_of(ascii(refs_stamp(top))))
    if refs == refs_then:
        return None
    for blob in _likeliest_first(snapshot, anchor, objects, path):
        if found := _anchored_code(snapshot, anchor, objects, blob):
            cache.save({**searches, key: (blob, "")})
            return found
    if not is_partial(objects.folder):  # which may download it with no change to its refs
        cache.save({**searches, key: ("", refs)})
    return None


def _likeliest_first(
    snapshot: Snapshot, anchor: Anchor, objects: Objects, path: str
) -> Iterator[str]:
    """Yield the version that the anchor was made on, if it was committed, then the latest ones."""
    if (digest := anchor.digests.get(anchor.path)) and digest not in PLACEHOLDERS:
        blobs = versions(objects.folder, path, _MAX_COMMITS_HASHED)
        same = (blob for blob in blobs if digest_of(objects.text(blob)) == digest)
        if blob := snapshot.once(("blob", anchor.path, digest), lambda: next(same, "")):
            yield blob
    yield from versions(objects.folder, path, MAX_COMMITS)


def _anchored_code(
    snapshot: Snapshot, anchor: Anchor, objects: Objects, blob: str
) -> Definition | None:
    if (text := objects.text(blob)) is None:
        return None
    definition = snapshot.counterpart_in(anchor, anchor.path, text)
    is_same_file = digest_of(text) == anchor.digests.get(anchor.path)
    if definition and (is_same_file or definition.fingerprint == anchor.fingerprint):
        return definition
    return None
