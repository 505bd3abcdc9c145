"""Which findings this branch has outdated, as opposed to those that were outdated before it."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import NamedTuple

from stilltrue.checkout.branch import changed_files, commit_time, commits_since, fork_point
from stilltrue.checkout.paths import PathSet
from stilltrue.checkout.revision import Revision
from stilltrue.codebase_memory.finding import Finding
from stilltrue.codebase_memory.reading import FindingReader
from stilltrue.codebase_memory.record import Record
from stilltrue.freshness import Anchor, Code, Snapshot, judge
from stilltrue.freshness.reading.history import definition_then
from stilltrue.freshness.stored.anchor import anchors_of

_COMMIT_TIME_STEP = timedelta(seconds=1)


class _Outdated(NamedTuple):
    """A finding that is stale or suspect now, and the paths that its verdict depends on."""

    record: Record
    finding: Finding
    paths: set[str]


def outdated_since(reader: FindingReader, ref: str) -> list[Finding]:
    """Return the findings that this branch has made stale or suspect since it left `ref`."""
    now = reader.snapshot
    base = fork_point(now.tree.root, ref)
    records = reader.active()
    outdated = [
        _Outdated(record, finding, reader.files_behind(record, finding))
        for record, finding in zip(records, reader.findings(records), strict=True)
        if finding["status"] in ("stale", "suspect")
    ]
    if not outdated:
        return []
    ids = _worse_than_at(base, outdated, now)
    ids |= _fresh_after(base, [each for each in outdated if each.record.id not in ids], now)
    return [each.finding for each in outdated if each.record.id in ids]


def _worse_than_at(base: str, outdated: list[_Outdated], now: Snapshot) -> set[str]:
    """Return the ids of the findings that the difference between `base` and now has outdated."""
    root = now.tree.root
    changed, forked_at = PathSet(changed_files(root, base)), commit_time(root, base)
    ids = set()
    with _snapshot_at(base, now) as then:
        for record, finding, paths in outdated:
            status = judge(then, record.anchors).status
            if status == "fresh" or (status, finding["status"]) == ("suspect", "stale"):
                is_worse = True
            elif not changed.overlaps(paths):
                is_worse = False
            elif status == "unverified" or any(map(then.tree.why_hidden, paths)):
                is_worse = True  # nothing shows that it was outdated before this change
            else:
                is_worse = _is_draft_edited(record, forked_at, then, now)
            if is_worse:
                ids.add(record.id)
    return ids


def _fresh_after(base: str, outdated: list[_Outdated], now: Snapshot) -> set[str]:
    """Return the ids of the findings that were fresh at one of this branch's own commits."""
    ids: set[str] = set()
    for commit, paths in commits_since(now.tree.root, base).items():
        changed = PathSet(paths)
        touched = [
            each.record
            for each in outdated
            if each.record.id not in ids and changed.overlaps(each.paths)
        ]
        if touched:
            with _snapshot_at(commit, now) as then:
                ids |= {r.id for r in touched if judge(then, r.anchors).status == "fresh"}
    return ids


def _is_draft_edited(
    record: Record, forked_at: datetime | None, then: Snapshot, now: Snapshot
) -> bool:
    """Return whether it was anchored to this branch's work, which changed before it was committed.

    No commit shows such a finding fresh. The signs are that it was anchored after the fork, to
    code that this branch has changed, in a form that git has never held.
    """
    if forked_at is None:
        return False
    earliest = (forked_at + _COMMIT_TIME_STEP).isoformat(timespec="microseconds")
    return any(
        _fingerprint(then, anchor) != _fingerprint(now, anchor) and not definition_then(now, anchor)
        for anchor_set in record.anchors
        if anchor_set["at"] >= earliest
        for anchor in anchors_of(anchor_set)
    )


def _fingerprint(snapshot: Snapshot, anchor: Anchor) -> str | None:
    definition = snapshot.counterpart(anchor, anchor.path)
    return definition.fingerprint if definition else None


@contextmanager
def _snapshot_at(commit: str, now: Snapshot) -> Iterator[Snapshot]:
    with Revision(now.tree.root, commit) as revision:
        yield Snapshot(Code(revision))
