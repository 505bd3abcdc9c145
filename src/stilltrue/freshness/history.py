"""Anchored code as it was, found again in git's history of its file.

The search is by contents and not by commit, so it survives a squash or a rebase.
"""

import os
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from stilltrue.checkout.git import run_git, work_tree
from stilltrue.checkout.objects import Objects
from stilltrue.checkout.tree import decode
from stilltrue.errors import StilltrueError
from stilltrue.freshness.anchor import Anchor
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.freshness.withheld import PLACEHOLDERS
from stilltrue.languages.outline import Definition
from stilltrue.symbols.digests import digest_of

MAX_COMMITS = 50
"""How many of the latest commits that changed a file are parsed in the search."""
_MAX_COMMITS_HASHED = 500
"""How many are searched for the very text that was anchored, which takes no parsing."""


def repository_of(root: Path, path: str) -> tuple[Path, str] | None:
    """Return the top of the repository or submodule that holds a file, and its path in there."""
    file = Path(os.path.realpath(root / path))
    top = work_tree(file.parent) if file.is_relative_to(root) else None
    return (top, file.relative_to(top).as_posix()) if top else None


def definition_then(snapshot: Snapshot, anchor: Anchor) -> Definition | None:
    """The anchored code, parsed in a committed version of its file; None if git has none."""
    repository = repository_of(snapshot.tree.root, anchor.path)
    if repository is None or anchor.fingerprint in PLACEHOLDERS:
        return None
    top, path = repository
    with closing(Objects(top)) as objects:
        return _search(snapshot, anchor, objects, path)


def digests_on_branch(root: Path, path: str) -> set[str]:
    """Return the digests of a file's latest versions in the commits that led to this checkout."""
    if (repository := repository_of(root, path)) is None:
        return set()
    top, path = repository
    with closing(Objects(top)) as objects:
        return {
            digest_of(blob_text(objects, blob)) for blob in _blobs(top, path, MAX_COMMITS, "HEAD")
        }


def committed_texts(objects: Objects, path: str) -> Iterator[str]:
    """Yield a file's versions on any branch, newest first."""
    for blob in _blobs(objects.folder, path, _MAX_COMMITS_HASHED):
        if (text := blob_text(objects, blob)) is not None:
            yield text


def _search(snapshot: Snapshot, anchor: Anchor, objects: Objects, path: str) -> Definition | None:
    cache = snapshot.tree.cache(f"history-2-{digest_of(ascii(anchor.path))}")
    # For each piece of code, its blob or else the state of the refs when the search failed.
    searches: dict[str, tuple[str, str]] = cache.load() or {}
    key = f"{anchor.symbol} {anchor.fingerprint}"
    blob, refs_then = searches.get(key, ("", ""))
    if blob and (found := _anchored_code(snapshot, anchor, objects, blob)):
        return found
    refs = digest_of(ascii(run_git(objects.folder, "show-ref", "--head")))
    if refs == refs_then:
        return None
    for blob in _likeliest_first(anchor, objects, path):
        if found := _anchored_code(snapshot, anchor, objects, blob):
            cache.save({**searches, key: (blob, "")})
            return found
    cache.save({**searches, key: ("", refs)})
    return None


def _likeliest_first(anchor: Anchor, objects: Objects, path: str) -> Iterator[str]:
    """Yield the version that the anchor was made on, if it was committed, then the latest ones."""
    if (digest := anchor.digests.get(anchor.path)) and digest not in PLACEHOLDERS:
        for blob in _blobs(objects.folder, path, _MAX_COMMITS_HASHED):
            if digest_of(blob_text(objects, blob)) == digest:
                yield blob
    yield from _blobs(objects.folder, path, MAX_COMMITS)


def _blobs(top: Path, path: str, commits: int, *starts: str) -> Iterator[str]:
    """The ids of a file's versions, newest first, by default on any branch."""
    # Not `--all`: a stash, or another tool's checkpoint, may hold files that git was never given.
    starts = starts or ("--branches", "--remotes", "--tags", "HEAD")
    options = (*starts, "--full-history", "--root", "-m", "--raw", "--no-abbrev", "--no-renames")
    limits = (f"--max-count={commits}", "--format=", "--no-show-signature", "--no-follow")
    log = run_git(top, "--literal-pathspecs", "log", *options, *limits, "--", path, offline=True)
    seen = set()
    for line in (log or "").split("\n"):
        if not line.startswith(":"):
            continue
        _, _, before, after, *_ = line.split()
        for blob in (after, before):
            if blob.strip("0") and blob not in seen:  # zeros stand for no file
                seen.add(blob)
                yield blob


def _anchored_code(
    snapshot: Snapshot, anchor: Anchor, objects: Objects, blob: str
) -> Definition | None:
    if (text := blob_text(objects, blob)) is None:
        return None
    definition = snapshot.counterpart_in(anchor, anchor.path, text)
    is_same_file = digest_of(text) == anchor.digests.get(anchor.path)
    if definition and (is_same_file or definition.fingerprint == anchor.fingerprint):
        return definition
    return None


def blob_text(objects: Objects, blob: str) -> str | None:
    """Return a blob as text, or None if it cannot be read."""
    try:
        contents = objects.read(blob)
    except StilltrueError:  # a partial clone has not downloaded it
        return None
    return None if contents is None else decode(contents)
