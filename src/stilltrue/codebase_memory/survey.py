"""Questions that a hook asks of the whole memory, answered without judging every finding."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from stilltrue import deadline
from stilltrue.checkout.paths import folders_above
from stilltrue.codebase_memory.finding import Finding
from stilltrue.codebase_memory.reading import FindingReader
from stilltrue.codebase_memory.record import Record, newest_first
from stilltrue.freshness import Code, Snapshot
from stilltrue.freshness.stored.lookup_keys import PATH_KEY

if TYPE_CHECKING:
    from stilltrue.checkout.baseline import BeforeChanges


class Survey:
    """One call's view of a memory."""

    def __init__(self, reader: FindingReader) -> None:
        self._reader = reader
        self._view = reader.view

    def count(self) -> int:
        """Count the findings, taking a finding, its corrections and its twins as one."""
        view, ids = self._view, self._view.store.active_ids()
        if shared := view.shared.records:
            sql = "SELECT id FROM findings WHERE codebase = ? AND state = 'forgotten'"
            forgotten = {id for (id,) in view.store.execute(sql, view.store.codebase)}
            forgotten.update(id for id, record in shared.items() if record.is_forgotten)
            ids = ids.union(shared) - forgotten
        sql = "SELECT earlier FROM corrections WHERE codebase = ?"
        replaced = {id for (id,) in view.store.execute(sql, view.store.codebase)}
        replaced.update(c.earlier for each in view.shared.corrections_by_id.values() for c in each)
        sql = """SELECT id FROM findings WHERE codebase = ? AND content_hash IN (
            SELECT content_hash FROM findings WHERE codebase = ? AND state != 'forgotten'
            GROUP BY content_hash HAVING count(*) > 1)"""
        repeated = {id for (id,) in view.store.execute(sql, *[view.store.codebase] * 2)}
        twins, may_have_twins = self._reader.twins, ids & repeated.union(shared)
        replaced.update(earlier for earlier, _ in twins.corrections(may_have_twins))
        ids -= replaced
        spare = [id for id in ids & may_have_twins if ids.intersection(twins.listed_before(id))]
        return len(ids) - len(spare)

    def notes(self) -> Iterator[Finding]:
        """Yield the findings on no file, each judged only when it is asked for.

        Those that name code come last, since they also come up when that code is read.
        """
        ids = {id for id, _, _ in self._view.matching_keys([PATH_KEY])}
        records = newest_first(self._view.get(ids).values())
        records.sort(key=lambda record: any(each["anchors"] for each in record.anchors))
        for record in records:
            yield from self._reader.findings(self._reader.applying([record]))

    def has_stored_since(self, moment: float) -> bool:
        """Return whether a finding was added to this codebase after a time."""
        store = self._view.store
        sql = "SELECT 1 FROM findings WHERE codebase = ? AND created_at >= ? LIMIT 1"
        return bool(store.execute(sql, store.codebase, _timestamp(moment)))

    def still_stale(self, ids: set[str]) -> list[Finding]:
        """Return those of these findings that are stale, and neither replaced nor forgotten."""
        records = self._reader.applying(newest_first(self._view.get(ids).values()))
        return [each for each in self._reader.findings(records) if each["status"] == "stale"]

    def made_stale(self, before: "BeforeChanges") -> list[Finding]:
        """Find the findings that some changes have made stale.

        One that was anchored while the changes were being made was fresh then, and so counts.
        Files that there is no time for are noted as unreached.
        """
        now, began = self._reader, _timestamp(before.baseline.time)
        then = FindingReader(self._view, Snapshot(Code(before)))
        found: list[Finding] = []
        seen: set[str] = set()
        for done, path in enumerate(paths := before.changed):
            try:
                deadline.check()
                ids = self._ids_around(path, now, then) - seen
                seen |= ids
                records = self._view.get(ids)
                for finding in self.still_stale(ids):
                    record = records[finding["id"]]
                    if _anchored_at(record) >= began or then.verdict(record).status != "stale":
                        found.append(finding)
            except deadline.OutOfTime:
                left = f"{len(paths) - done:,} of {len(paths):,} changed files"
                deadline.note_unreached(f"check the findings on {left} (`stilltrue check` does)")
                break
        return found

    def with_evidence(self, findings: list[Finding]) -> list[Finding]:
        """Fill in the evidence of findings that this survey has returned."""
        return self._reader.with_evidence(findings)

    def _ids_around(self, path: str, *readers: FindingReader) -> set[str]:
        """Find the findings on a file's code, as any of the readers sees it, or on its folders."""
        folders = [PATH_KEY + folder for folder in folders_above(path)]
        ids = {id for id, _, _ in self._view.matching_keys(folders)}
        return ids.union(*(reader.candidates(path, None) or () for reader in readers))


def _anchored_at(record: Record) -> str:
    return max((each["at"] for each in record.anchors), default="")


def _timestamp(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="microseconds")
