"""Anchoring a written finding to the code that its author saw.

That is the code of the commit that first had its text. Where a rebase or a later edit leaves
several versions of a definition that the author may have meant, the oldest is taken.
"""

from collections.abc import Sequence
from contextlib import ExitStack
from copy import copy
from datetime import UTC, datetime
from typing import NamedTuple

from stilltrue import deadline
from stilltrue.checkout.clone import lacks_parents
from stilltrue.checkout.provenance import possible_bases
from stilltrue.checkout.revision import Revision
from stilltrue.codebase_memory.reading import FindingReader
from stilltrue.codebase_memory.record import Record
from stilltrue.codebase_memory.shared.contents import Shared, SharedVersion
from stilltrue.codebase_memory.shared.entries import id_in_name
from stilltrue.codebase_memory.shared.text_history import TextHistory, Writing
from stilltrue.codebase_memory.stores import Store
from stilltrue.codebase_memory.view import View
from stilltrue.codebase_memory.writing import completed
from stilltrue.errors import InvalidInputError, collect_warnings
from stilltrue.freshness import Code, Snapshot
from stilltrue.freshness.reading.surroundings import LOOKUP
from stilltrue.freshness.stored.anchor import Anchor, anchor_set, anchors_of

_Anchors = dict[tuple[str, str], Anchor]
"""By path and symbol."""


class Described(NamedTuple):
    """What storing an entry would have come to."""

    record: Record
    warnings: list[str]
    lacks_history: bool
    """Whether this clone lacks the code that it was written about. It then has no anchors."""


class DescribedCode(ExitStack):
    """Anchors some entries, reading git's history once for them all. Use it in a `with` block."""

    def __init__(
        self, entries: Sequence[SharedVersion], shared: Shared, code: Code, store: Store
    ) -> None:
        super().__init__()
        self._now, self._root = code, code.tree.root
        self._view = View(store, copy(shared))
        self._history = TextHistory(self._root, entries, shared.records.values())
        self._past: tuple[Revision, Code] | None = None
        self._snapshot: Snapshot | None = None

    def in_best_order(self, entries: Sequence[SharedVersion]) -> list[SharedVersion]:
        """Put first those on files that a hook is asked about. Keep each commit's together."""

        def place(entry: SharedVersion) -> tuple[bool, int, str]:
            made = next((each.made for each in self._history.writings(entry)[-1:]), None)
            is_needed = entry.record.file_path in deadline.needed_paths()
            return not is_needed, -made.committed if made else 0, made.id if made else ""

        return sorted(entries, key=place)

    def anchor(self, entry: SharedVersion) -> Described:
        """Complete one of the entries, or raise `InvalidInputError` as `store` would."""
        writings = self._history.writings(entry)
        if id_in_name(entry.path):  # the anchors that `share` wrote speak for its first wording
            writings = writings[-1:]
        first, last = (writings[0], writings[-1]) if writings else (Writing(None, ""),) * 2
        fields = entry.fields or {}
        with collect_warnings() as problems:
            record = self._completed(last.made.id if last.made else None, last, entry)
        if record.replaces and not record.replaced_statuses:
            problems.append(f"it replaces {record.replaces}, but there is no such finding here.")
        if first.made and "created_at" not in fields:
            time = datetime.fromtimestamp(first.made.authored, UTC)
            record = record._replace(created_at=time.isoformat(timespec="microseconds"))
        if not writings or self._is_cut_off(first):
            return Described(record._replace(anchors=[]), problems, bool(record.anchors))
        anchors = self._as_first_made(last, entry, _by_place(record))
        if first.made and first != last:
            then = self._anchors_at(first.made.id, first, entry)
            anchors = _oldest(self._as_first_made(first, entry, then), anchors)
        if anchors != _by_place(record):
            record = record._replace(anchors=[anchor_set(anchors.values())])
        return Described(record, problems, lacks_history=False)

    def _is_cut_off(self, writing: Writing) -> bool:
        made = writing.made
        return made is not None and not made.parent and lacks_parents(self._root, made.id)

    def _as_first_made(self, writing: Writing, entry: SharedVersion, anchors: _Anchors) -> _Anchors:
        """Take out of a commit's anchors what a rebase, a squash or an amend may have put there."""
        if writing.made is None:
            return anchors
        bases = possible_bases(self._root, writing.made)
        versions = [self._anchors_at(commit, writing, entry) for commit in bases.commits]
        earlier: _Anchors = {}
        for version in versions:
            earlier = _oldest(earlier, version)
        if bases.keeps_its_change:  # so only a change beneath it can be news to its author
            onto = versions[-1] if versions else {}
            earlier = {at: it for at, it in earlier.items() if not _is_same(it, onto.get(at))}
        return _oldest(earlier, anchors)

    def _anchors_at(self, commit: str, writing: Writing, entry: SharedVersion) -> _Anchors:
        try:
            with collect_warnings():
                return _by_place(self._completed(commit, writing, entry))
        except InvalidInputError:  # a symbol that it lists was not there yet
            return {}

    def _completed(self, commit: str | None, writing: Writing, entry: SharedVersion) -> Record:
        deadline.check()
        snapshot, record = self._snapshot_at(commit), entry.record
        exists = snapshot.tree.exists
        if writing.file_path and not exists(record.file_path) and exists(writing.file_path):
            record = record._replace(file_path=writing.file_path)  # the code has moved since
        return completed(FindingReader(self._view, snapshot), record, entry.fields or {})

    def _snapshot_at(self, commit: str | None) -> Snapshot:
        """One revision moves from commit to commit, so that each blob is parsed only once."""
        if commit is None:
            return Snapshot(self._now)
        if self._past is None:
            revision = self.enter_context(Revision(self._root, commit))
            self._past = revision, Code(revision)
        revision, code = self._past
        if self._snapshot is None or revision.commit != commit:
            revision.switch(commit)
            self._snapshot = Snapshot(code)
        return self._snapshot


def _by_place(record: Record) -> _Anchors:
    return {(it.path, it.symbol): it for each in record.anchors for it in anchors_of(each)}


def _oldest(earlier: _Anchors, later: _Anchors) -> _Anchors:
    """Join two versions' anchors. One that only stood in for code yet to come makes way for it."""
    narrowed = {path for path, symbol in later if symbol}
    kept = {
        at: anchor
        for at, anchor in earlier.items()
        if anchor.kind != "unreadable" and (anchor.symbol or anchor.path not in narrowed)
    }
    return later | kept


def _is_same(one: Anchor, other: Anchor | None) -> bool:
    return other is not None and _hashes(one) == _hashes(other)


def _hashes(anchor: Anchor) -> tuple[object, ...]:
    around = {**anchor.surroundings, LOOKUP: ""}  # which any edit to an imported file changes
    return (
        anchor.fingerprint,
        anchor.bases,
        anchor.uses,
        anchor.indirect_uses,
        anchor.siblings,
        around,
    )
