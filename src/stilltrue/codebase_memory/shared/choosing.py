"""Choosing what `share` writes: what the folder lacks, and belongs with the code in hand."""

from collections.abc import Collection
from functools import cache, cached_property, partial
from posixpath import basename
from typing import NamedTuple

from stilltrue.checkout.commits import parse_log, read_log
from stilltrue.codebase_memory.reading import FindingReader
from stilltrue.codebase_memory.record import Record
from stilltrue.codebase_memory.shared import EXPORT, FINDINGS
from stilltrue.codebase_memory.shared.contents import corrections_in
from stilltrue.freshness import judge
from stilltrue.freshness.reading.history import was_on_branch
from stilltrue.freshness.sharing.screening import Screen
from stilltrue.freshness.stored.anchor import AnchorSet, anchors_of, set_key

PRIVATE = "it is private"
REMOVED = "a reviewer edited or deleted this text in .stilltrue/, perhaps on another branch"
_EXPORT_NAME = basename(EXPORT).partition(".")[0]


class Lack(NamedTuple):
    """What the folder does not say yet about one finding."""

    record: Record
    needs_version: bool
    sets: list[AnchorSet]


class LeftOut(NamedTuple):
    """A finding that has news for the folder, and why that is not written."""

    record: Record
    reason: str


class ShareChoice:
    """What to write and what to leave out, for all findings or for those that a person names.

    A finding that is named is written whatever its code, unless it is private or a reviewer
    removed its text.
    """

    def __init__(self, reader: FindingReader, named: Collection[str] | None) -> None:
        self._reader, self._shared = reader, reader.view.shared
        self._named = named
        self._records = {record.id: record for record in reader.view.everything()}
        self._was_on_branch = cache(partial(was_on_branch, reader.snapshot.tree.root))
        self._removed: set[str] = set()
        self.written: list[Lack] = []
        self.left_out: list[LeftOut] = []
        self._choose()

    def _choose(self) -> None:
        lacks = self._lacking()
        if texts := [lack.record for lack in lacks if lack.needs_version]:
            from stilltrue.codebase_memory.shared.edit_history import removed_by_reviewers

            self._removed = removed_by_reviewers(
                self._reader.snapshot.tree.root, self._shared, texts
            )
        self._reader.corrections.load(lack.record.id for lack in lacks)
        by_file = sorted(lacks, key=lambda lack: lack.record.file_path)  # so each is parsed once
        asked = (lack.record for lack in by_file if self._is_asked(lack.record))
        reasons = {record.id: self._why_not(record) for record in asked}
        chosen = {id for id, reason in reasons.items() if not reason}
        # A correction brings what it replaced, which links it to the findings that others have.
        chosen |= {
            earlier.id
            for id in chosen
            for earlier in self._earlier(self._records[id])
            if not self._is_withheld(earlier)
        }
        # A finding that is written brings what ended it, or it would come back for others.
        chosen |= {lack.record.id for lack in lacks if self._ends_one_of(lack.record, chosen)}
        for record, needs_version, sets in lacks:
            if record.id not in chosen:
                if record.id in reasons:
                    self.left_out.append(LeftOut(record, reasons[record.id]))
                continue
            belonging = self._belonging(record, sets)
            if needs_version or belonging:
                self.written.append(Lack(self._as_shared(record, chosen), needs_version, belonging))
            elif record.anchors[-1] in sets:
                reason = "it was confirmed on code that is not in this checkout"
                self.left_out.append(LeftOut(record, reason))

    def _is_withheld(self, record: Record) -> bool:
        return record.private or record.id in self._removed

    def _is_asked(self, record: Record) -> bool:
        """Tell whether a record is to be considered. What has ended is only if others have it."""
        if record.is_withdrawn and (record.content or record.is_retirement):
            named = self._named
            is_named = named is None or record.replaces in named or record.id in named
            return is_named and record.id in self._shared.records
        if self._named is not None and record.id not in self._named:
            return False
        if not record.is_forgotten:
            is_history = self._named is None and record.id not in self._shared.records
            return not (is_history and self._has_ended(record))
        ended = () if record.private else self._earlier(record)
        return any(self._is_known_to_others(each) for each in (record, *ended))

    def _has_ended(self, record: Record) -> bool:
        """Tell whether neither a finding nor any that is linked to it applies here.

        One that is listed as its twin has not ended: its anchors are what keeps the twin fresh.
        """
        corrections = self._reader.corrections
        family = corrections.family(record.id) & self._records.keys()
        return all(self._records[id].is_forgotten or corrections.replaced_by(id) for id in family)

    def _ends_one_of(self, record: Record, ids: set[str]) -> bool:
        if not record.is_forgotten or record.private or self._reader.is_kept_by_team(record):
            return False
        ended = self._earlier(record)
        return any(each.id in ids for each in ended) and not self._reader.applying(ended)

    def _why_not(self, record: Record) -> str:
        """Say why a finding is left out, or return "" if it belongs here."""
        if record.private and not record.is_forgotten:
            return PRIVATE
        if self._reader.is_kept_by_team(record):
            return "you forgot it on other code. To erase it for the team, forget it here too"
        if record.id in self._removed:
            return REMOVED
        if record.id in self._shared.records or self._named is not None:
            return ""
        if record.forgotten_when in ("suspect", "stale") and self._is_known_to_others(record):
            # Without the team's copy, nothing tells whether its code stands here.
            return "it was outdated where you forgot it, and this checkout does not have it"
        if record.is_forgotten:
            ended = [] if self._is_known_to_others(record) else self._earlier(record)
            standing = self._reader.applying(ended)
            return f"{standing[0].id} still holds in this checkout" if standing else ""
        if other := self._reader.corrections.replaced_by(record.id):
            if self._reader.corrections.is_for_other_code(record):
                return f"it corrects {other} for code that is not in this checkout"
            return f"it is replaced by {other}"
        verdict = self._reader.verdict(record)
        if verdict.status == "stale":
            return f"its code is not in this checkout: {verdict.reason}"
        if verdict.status == "suspect" and not any(map(self._is_of_this_branch, record.anchors)):
            return f"it was stored on code that this branch does not have: {verdict.reason}"
        return ""

    def _belonging(self, record: Record, sets: list[AnchorSet]) -> list[AnchorSet]:
        """Keep the sets that describe this branch's code, or that are checked out already."""
        if self._named is not None and record.id in self._named:
            return sets
        checked_out = self._shared.records.get(record.id)
        known = {set_key(each) for each in checked_out.anchors} if checked_out else set()
        kept = [each for each in sets if set_key(each) in known or self._is_of_this_branch(each)]
        return kept if kept or known else sets  # no finding goes without anchors

    def _is_of_this_branch(self, stored: AnchorSet) -> bool:
        """Tell whether a set's code is in the work tree, or in the commits that led to it."""
        snapshot = self._reader.snapshot
        if judge(snapshot, [stored]).status in ("fresh", "unverified"):
            return True
        digests = [pair for anchor in anchors_of(stored) for pair in anchor.digests.items()]
        return bool(digests) and all(
            digest == snapshot.digest(path) or self._was_on_branch(path, digest)
            for path, digest in digests
        )

    def _as_shared(self, record: Record, chosen: set[str]) -> Record:
        """Mend a record's links, so that a finding which is not written hides no other."""
        later = record.replaced_by
        if later in self._records and later not in chosen and later not in self._shared.records:
            record = record._replace(replaced_by=None)
        statuses, waiting = dict(record.replaced_statuses), [*record.replaced_statuses]
        for id in waiting:  # it replaces what its withheld predecessors did
            if id in self._records and self._is_withheld(self._records[id]):
                further = self._records[id].replaced_statuses
                waiting += further.keys() - statuses.keys()
                statuses = {**further, **statuses}
        return record._replace(replaced_statuses=statuses)

    def _earlier(self, record: Record) -> list[Record]:
        """List what a record replaced, and what those did, with or without a text."""
        found = [record]
        for later in found:
            ids = {each.earlier for each in later.corrections} - {each.id for each in found}
            found += (self._records[id] for id in sorted(ids) if id in self._records)
        return found[1:]

    def _is_known_to_others(self, record: Record) -> bool:
        """Tell whether a teammate may have a finding: it is checked out, or was ever committed."""
        if record.id in self._shared.records or record.id in self._committed_names:
            return True
        # An export's name does not tell which findings it held.
        return not record.private and _EXPORT_NAME in self._committed_names

    @cached_property
    def _committed_names(self) -> set[str]:
        """The names, up to the first dot, of the shared files in any commit."""
        output = read_log(self._reader.snapshot.tree.root, "--all", paths=(FINDINGS, EXPORT))
        paths = (path for commit in parse_log(output.text) for path in commit.changes)
        return {basename(path).partition(".")[0] for path in paths}

    def _lacking(self) -> list[Lack]:
        records, present = list(self._records.values()), self._shared.in_folder
        # A correction is told by its later side where it can be, so the earlier one's files stay.
        told = corrections_in(present.values())
        told |= corrections_in(record._replace(replaced_by=None) for record in records)
        lacks, screen = [], Screen(self._reader.snapshot)
        for record in records:
            there = present.get(record.id)
            sets = screen.lacking(record.anchors, there.anchors if there else [])
            needs_version = not there or _version(there) != _version(record)
            needs_version |= bool(record.corrections - told)
            needs_version |= record.is_forgotten and bool(self._shared.files.get(record.id))
            if needs_version or sets:
                lacks.append(Lack(record, needs_version, sets))
        return lacks


def _version(record: Record) -> tuple[object, ...]:
    replaced = record._replace(replaced_by=None).corrections
    settlings = {at: "undone" in each for at, each in record.settlings.items()}
    return record.is_forgotten, record.finding_type, record.metadata, replaced, settlings
