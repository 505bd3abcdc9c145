"""What a change did to the findings. `guard`, the hooks and `outdated_since` all ask it here.

A finding that was already flagged is anchored again, in memory, to the code just before the
change. So it goes on guarding that code however often the code has changed since it was stored.
"""

import json
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache, cached_property
from typing import NamedTuple

from stilltrue.checkout.branch import changed_files, commit_time, commits_since, fork_point
from stilltrue.checkout.earlier import EarlierTree
from stilltrue.checkout.links import Links
from stilltrue.checkout.paths import PathSet
from stilltrue.checkout.revision import Revision
from stilltrue.codebase_memory.finding import Finding
from stilltrue.codebase_memory.reading import FindingReader
from stilltrue.codebase_memory.record import Record
from stilltrue.codebase_memory.shared import EXPORT, FINDINGS
from stilltrue.errors import InvalidInputError, collect_warnings
from stilltrue.freshness import Anchor, Code, Place, Snapshot, Verdict, judge
from stilltrue.freshness.stored.anchor import anchors_of

_COMMIT_TIME_STEP = timedelta(seconds=1)
_UNTOUCHED = Verdict("fresh", "", [])


class Effect(NamedTuple):
    """What one change did to one finding that is not fresh after it."""

    finding: Finding
    verdict: Verdict
    """On this change alone. It is `fresh` if the change only added the finding."""
    contradiction: str
    """How the code disagrees with the finding, if that is this change's doing."""
    is_added: bool
    """Whether the change shared the finding, or edited its shared text."""


class Effects:
    """Compares findings in the checkout with the same findings in the tree before a change."""

    def __init__(self, reader: FindingReader, before: Snapshot, paths: Iterable[str]) -> None:
        self.now, self.then = reader.snapshot, before
        self._reader = reader
        self._paths = set(paths)
        self._changed = PathSet(self._paths)
        self._links = Links(self.now.tree)

    def on(self, record: Record) -> Effect | None:
        """Return the effect on a finding, or None if the change left it alone or it is fresh."""
        current = self._reader.verdict(record)
        if current.status == "fresh":
            return None
        earlier = cache(lambda: self._verdict_in(self.then, record))
        is_news = self._was_as_anchored(current) or earlier().status == "fresh"
        verdict = current if is_news else self._anew(record, earlier(), current)
        is_touched, is_added = verdict.status in ("stale", "suspect"), record.id in self.added
        if not (is_touched or is_added):
            return None
        finding = self._reader.finding(record)
        found = finding["contradiction"] or self._contradiction(self.now, record, verdict)
        if found and not is_added and self._contradiction(self.then, record, earlier()):
            found = ""
        return Effect(finding, verdict, found, is_added) if is_touched or found else None

    def is_worse(self, record: Record, finding: Finding, forked_at: datetime | None) -> bool:
        """Return whether a finding that is stale or suspect now was in better standing before."""
        earlier = self._verdict_in(self.then, record)
        if earlier.status == "fresh" or (earlier.status, finding["status"]) == ("suspect", "stale"):
            return True
        if finding["contradiction"] and (effect := self.on(record)) and effect.contradiction:
            return True
        paths = self._reader.files_behind(record, finding)
        if not self._changed.overlaps(paths):
            return False
        if earlier.status == "unverified" or any(map(self.then.tree.why_hidden, paths)):
            return True  # nothing shows that it was outdated before this change
        return forked_at is not None and self._is_draft_edited(record, forked_at)

    @cached_property
    def added(self) -> set[str]:
        """The ids of the shared findings whose text the tree before did not have."""
        shared, before, now = self._reader.view.shared, self.then.tree, self.now.tree
        is_whole = not isinstance(before, EarlierTree)  # which has all but the changed paths
        ids = {
            id
            for id, paths in shared.files.items()
            for path in paths
            if path.startswith(FINDINGS) and (is_whole or path in self._paths)
            if not before.exists(path)
        }
        edited = (each for each in shared.edited if each.path != EXPORT)
        ids |= {e.record.id for e in edited if before.read_text(e.path) != now.read_text(e.path)}
        if exported := shared.records.keys() - shared.in_folder.keys():
            lines = set((now.read_text(EXPORT) or "").split("\n"))
            old_lines = set((before.read_text(EXPORT) or "").split("\n"))
            texts = _contents(lines - old_lines) - _contents(old_lines - lines)
            ids |= {id for id in exported if shared.records[id].content in texts}
        return ids

    def _was_as_anchored(self, current: Verdict) -> bool:
        """Return whether the change is what made it stale, which spares judging the code before."""
        return (
            current.status == "stale"
            and all(
                _fingerprint(self.then, anchor) == anchor.fingerprint
                and (own.status == "fresh" or _fingerprint(self.now, anchor) != anchor.fingerprint)
                for anchor, own in current.parts
            )
            and any(anchor.path in self._paths for anchor, _ in current.parts)
        )

    def _anew(self, record: Record, earlier: Verdict, current: Verdict) -> Verdict:
        """Judge today's code as if the finding had been confirmed just before the change."""
        places = [*earlier.places, *current.places]
        uses = (path for anchor, _ in earlier.parts for path in anchor.digests)
        paths = [*(place["path"] for place in places), *uses]
        if not self._changed.overlaps([*paths, *map(self._links.real_path, paths)]):
            return _UNTOUCHED
        from stilltrue.freshness.anchoring.capture import anchor_again, fingerprints_at

        there = [place for place in earlier.places if _is_in(self.then, place)]
        if not there:  # its code is new in this change, or was gone before it
            return current if any(_is_in(self.now, each) for each in current.places) else _UNTOUCHED
        if all(_lines(self.then, it) == _lines(self.now, it) for it in there) and all(
            fingerprints_at(self.then, it) == fingerprints_at(self.now, it) for it in there
        ):
            return _UNTOUCHED
        with collect_warnings(), suppress(InvalidInputError):  # for someone who confirms it
            again = anchor_again(self.then, record.content, there[0]["path"], there, record.anchors)
            return judge(self.now, [again])
        return current

    def _verdict_in(self, snapshot: Snapshot, record: Record) -> Verdict:
        return judge(snapshot, self._reader.twins.anchors(record))

    def _contradiction(self, snapshot: Snapshot, record: Record, verdict: Verdict) -> str:
        from stilltrue.freshness.claims.contradiction import contradiction

        is_flagged = verdict.status in ("stale", "suspect")
        return contradiction(snapshot, record.content, verdict) if is_flagged else ""

    def _is_draft_edited(self, record: Record, forked_at: datetime) -> bool:
        """Return whether it was anchored to a branch's work, which changed before its commit.

        No commit shows such a finding fresh. The signs are that it was anchored after the fork, to
        code that the branch has changed, in a form that git has never held.
        """
        from stilltrue.freshness.reading.history import definition_then

        earliest = (forked_at + _COMMIT_TIME_STEP).isoformat(timespec="microseconds")
        return any(
            _fingerprint(self.then, anchor) != _fingerprint(self.now, anchor)
            and not definition_then(self.now, anchor)
            for anchor_set in record.anchors
            if anchor_set["at"] >= earliest
            for anchor in anchors_of(anchor_set)
        )


def outdated_since(reader: FindingReader, ref: str) -> list[Finding]:
    """Return the findings that this branch has left in worse standing since it left `ref`."""
    root, records = reader.snapshot.tree.root, reader.active()
    base = fork_point(root, ref)
    judged = zip(records, reader.findings(records), strict=True)
    flagged = [(record, it) for record, it in judged if it["status"] in ("stale", "suspect")]
    if not flagged:
        return []
    forked_at = commit_time(root, base)
    with Revision(root, base) as before:
        effects = Effects(reader, Snapshot(Code(before)), changed_files(root, base))
        ids = {record.id for record, it in flagged if effects.is_worse(record, it, forked_at)}
    rest = [(record, reader.files_behind(record, it)) for record, it in flagged]
    for commit, paths in commits_since(root, base).items():  # it may have been fresh at one
        changed = PathSet(paths)
        if touched := [it for it, files in rest if it.id not in ids and changed.overlaps(files)]:
            with Revision(root, commit) as revision:
                then = Snapshot(Code(revision))
                ids |= {it.id for it in touched if judge(then, it.anchors).status == "fresh"}
    return [finding for record, finding in flagged if record.id in ids]


def _is_in(snapshot: Snapshot, place: Place) -> bool:
    if place["symbol"]:
        return snapshot.definition(place["path"], place["symbol"]) is not None
    return snapshot.tree.exists(place["path"])


def _lines(snapshot: Snapshot, place: Place) -> list[str] | None:
    definition = snapshot.definition(place["path"], place["symbol"])
    return definition.lines if definition else None


def _fingerprint(snapshot: Snapshot, anchor: Anchor) -> str | None:
    definition = snapshot.counterpart(anchor, anchor.path)
    return definition.fingerprint if definition else None


def _contents(lines: Iterable[str]) -> set[str]:
    """Return the texts in some lines of an export. Reading the memory has reported bad lines."""
    texts = set()
    for line in lines:
        with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
            texts.add(json.loads(line)["content"].strip())
    return texts
