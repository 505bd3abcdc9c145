"""Findings that say the same about the same file, as when two people each stored one.

Twins keep their own ids and files, and are read as one finding: one of them is listed, each has
the anchors of all, and what corrects or retires one does the same to the others.
"""

from collections import defaultdict
from collections.abc import Collection
from itertools import permutations

from stilltrue.codebase_memory.record import Correction, Record
from stilltrue.codebase_memory.view import View
from stilltrue.freshness.stored.anchor import AnchorSet, Status, merged


class Twins(View):
    """One call's view of the records, in which a correction of a finding is one of its twins too.

    These links are worked out on every read, so its records are not for saving or sharing.
    """

    def __init__(self, view: View) -> None:
        super().__init__(view.store, view.shared)
        self._twins: dict[str, list[Record]] = {}
        self._edited_as: dict[str, set[str]] = {}
        """By id, the findings that had the same text until a reviewer edited theirs."""
        self._statuses: dict[str, dict[str, Status]] = defaultdict(dict)
        """By the id of a correction, what it lacks in `replaced_statuses` for those twins."""

    def of(self, record: Record) -> list[Record]:
        """List a finding's twins, without itself."""
        self._load([record.id])
        return self._twins[record.id]

    def anchors(self, record: Record) -> list[AnchorSet]:
        """Give a finding's anchors with its twins', so that confirming one confirms all."""
        others = [t.anchors for t in self.of(record) if t.id not in self.shared.written_by_hand]
        return merged(record.anchors, *others) if others else record.anchors

    def listed_before(self, id: str) -> list[str]:
        """List the twins that stand for a finding where they apply. Every clone picks the same."""
        self._load([id])
        if not self._twins[id]:
            return []
        own = self._order(super().get([id])[id])
        return [twin.id for twin in self._twins[id] if self._order(twin) < own]

    def corrections(self, ids: Collection[str]) -> set[Correction]:
        self._load(ids)
        found = super().corrections({*ids, *(t.id for id in ids for t in self._twins[id])})
        self._load({earlier for earlier, _ in found})
        spreading = [each for each in found if self._twins[each.earlier]]
        records = super().get({later for _, later in spreading})
        for earlier, later in sorted(spreading):
            status = records[later].replaced_statuses.get(earlier) if later in records else None
            twins = {twin.id for twin in self._twins[earlier]}
            for id in () if later in twins else twins:
                found.add(Correction(id, later))
                if status:
                    self._statuses[later][id] = status
        for id in ids:
            for edited in self._edited_as[id]:
                found.add(Correction(id, edited))
                self._statuses[edited][id] = "fresh"  # the text was wrong, whatever the code
        return found

    def get(self, ids: Collection[str]) -> dict[str, Record]:
        records = super().get(ids)
        for id in records.keys() & self._statuses.keys():
            statuses = self._statuses[id] | records[id].replaced_statuses
            records[id] = records[id]._replace(replaced_statuses=statuses)
        return records

    def _order(self, record: Record) -> tuple[bool, bool, str, str]:
        id, shared = record.id, self.shared
        return id not in shared.records, id in shared.written_by_hand, record.created_at, id

    def _load(self, ids: Collection[str]) -> None:
        """Find the twins of many findings at once. Only those with a repeated text are fetched."""
        if not (new := {id for id in ids if id not in self._edited_as}):
            return
        for id in new:
            self._twins.setdefault(id, [])
            self._edited_as[id] = set()
        texts = {id: (path, text) for id, path, text in self.store.searched_texts(new)}
        for id in new & self.shared.records.keys():
            texts[id] = self.shared.records[id].file_path, self.shared.records[id].content
        holders = defaultdict(set)
        for id, text in self.store.ids_with_content({text for _, text in texts.values() if text}):
            holders[text].add(id)
        repeated: set[str] = set()
        for id, (path, text) in texts.items():
            same = holders[text].union(self.shared.ids_by_content.get(text, ()))
            if text and len(same) > 1:
                repeated |= same
            edits = self.shared.edits_by_path.get(path, ())
            self._edited_as[id] = {e.id for e in edits if e.id != id and e.replaced(text)}
        if repeated:
            self._pair(super().get(repeated).values())

    def _pair(self, records: Collection[Record]) -> None:
        """Link the twins. A text that was stored again after its correction is a new claim."""
        links = super().corrections([record.id for record in records])
        corrections = super().get({later for _, later in links})
        corrected_at, groups = defaultdict(list), defaultdict(list)
        for earlier, later in links:
            if later in corrections:
                corrected_at[earlier].append(corrections[later].created_at)
        for record in records:
            self._twins[record.id] = []
            if not record.is_forgotten:
                groups[record.file_path, record.content].append(record)
        for group in groups.values():
            for pair in permutations(group, 2):
                older, newer = sorted(pair, key=lambda record: record.created_at)
                times = corrected_at[older.id]
                if not any(older.created_at < at <= newer.created_at for at in times):
                    self._twins[pair[0].id].append(pair[1])
