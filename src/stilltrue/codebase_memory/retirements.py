"""Telling a retirement that was made on another branch from one whose code has changed since.

A retirement in the shared folder travels with its code. One that is only in a database is there on
every branch, so its metadata notes the code that it was made on. That is never written to a file.
"""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from stilltrue.checkout.commits import parse_log, read_log
from stilltrue.checkout.file_history import refs_stamp, repository_of, versions
from stilltrue.checkout.objects import objects_around
from stilltrue.codebase_memory.record import Record
from stilltrue.freshness import Snapshot
from stilltrue.freshness.reading.history import MAX_COMMITS
from stilltrue.freshness.stored.anchor import Place
from stilltrue.symbols.digests import digest_of


def code_in_hand(snapshot: Snapshot, places: Iterable[Place]) -> dict[str, Any]:
    """Give the metadata for a retirement of a finding that is anchored in these places."""
    code = [
        [path, symbol, _fingerprint(snapshot, path, symbol), snapshot.digest(path)]
        for path, symbol in ((each["path"], each["symbol"]) for each in places)
    ]
    return {"code": code}


def is_of_another_branch(snapshot: Snapshot, retirement: Record) -> bool:
    """Tell whether this checkout never had the change for which a finding was retired."""
    for path, symbol, then, digest in retirement.metadata.get("code", ()):
        is_same = snapshot.digest(path) == digest or _fingerprint(snapshot, path, symbol) == then
        if not is_same and (not then or digest in _digests_elsewhere(snapshot, path)):
            return True
    return False


def _fingerprint(snapshot: Snapshot, path: str, symbol: str) -> str:
    """Give the hash of a definition or a file, or "" if it is gone."""
    if not symbol:
        return snapshot.digest(path)
    definition = snapshot.definition(path, symbol)
    return definition.fingerprint if definition else ""


def _digests_elsewhere(snapshot: Snapshot, path: str) -> list[str]:
    """List the digests of a file's latest versions that only other branches have had."""
    if (repository := repository_of(snapshot.tree.root, path)) is None:
        return []
    top, in_git = repository
    cache, state = snapshot.tree.cache("other-branches-1"), refs_stamp(top)
    saved = cache.load()
    known: dict[str, list[str]] = saved[1] if saved and saved[0] == state else {}
    if path not in known:
        # The reflog recalls a branch that has been deleted.
        others = read_log(top, "--all", "--reflog", "--not", "HEAD", paths=[in_git]).text
        changes = (commit.changes.get(in_git) for commit in islice(parse_log(others), MAX_COMMITS))
        blobs = {change.after for change in changes if change and change.after}
        blobs -= set(versions(top, in_git, MAX_COMMITS, on_any_branch=False))
        with objects_around(top) as objects:
            known[path] = [digest_of(objects.text(blob)) for blob in blobs]
        cache.save((state, known))
    return known[path]
