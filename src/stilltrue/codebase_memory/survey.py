"""Questions that a hook asks of the whole memory, answered without judging every finding."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING

from stilltrue.checkout.paths import folders_above
from stilltrue.codebase_memory.finding import Finding
from stilltrue.codebase_memory.reading import FindingReader
from stilltrue.codebase_memory.record import Record, newest_first
from stilltrue.freshness.stored.lookup_keys import PATH_KEY

if TYPE_CHECKING:
    from stilltrue.codebase_memory.effects import Effects
    from stilltrue.freshness import Snapshot

_MOST_PATHS_LOOKED_UP = 20  # each takes a pass over the anchors
_ANCHORED_SYMBOL = re.compile(r'"symbol": ?"([^"]+)"')
_WORD = re.compile(r"\w+")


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
        ids -= replaced - self._with_retirement_undone()
        spare = [id for id in ids & may_have_twins if ids.intersection(twins.listed_before(id))]
        return len(ids) - len(spare)

    def _with_retirement_undone(self) -> set[str]:
        """Find the findings that apply again, although a retirement names them."""
        view = self._view
        sql = "SELECT id FROM findings WHERE codebase = ? AND is_retirement = 1"
        ids = {id for (id,) in view.store.execute(sql, view.store.codebase)}
        ids.update(id for id, record in view.shared.records.items() if record.is_retirement)
        earlier = {it.replaces for it in view.get(ids).values() if it.is_withdrawn and it.replaces}
        return {id for id in earlier if not self._reader.corrections.replaced_by(id)}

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

    def anchored_at(self, ids: Collection[str]) -> dict[str, str]:
        """Return when each of these findings was last stored or confirmed."""
        return {
            id: max((each["at"] for each in record.anchors), default="")
            for id, record in self._view.get(ids).items()
        }

    def effects(self, before: "Snapshot", paths: Collection[str]) -> "Effects":
        """Return what tells how a change to these paths bears on a finding."""
        from stilltrue.codebase_memory.effects import Effects

        return Effects(self._reader, before, paths)

    def around(self, paths: Collection[str], also: Iterable[str] = ()) -> list[Record]:
        """List the findings that may rest on these files, and those with the ids in `also`.

        They come file by file, and those on the files themselves first.
        """
        if len(paths) > _MOST_PATHS_LOOKED_UP:
            records = self._reader.active()
        else:
            ids = set(also).union(*map(self._ids_around, paths))
            records = self._reader.applying(newest_first(self._view.get(ids).values()))
        own = set(paths)
        return sorted(records, key=lambda each: (each.file_path not in own, each.file_path))

    @cached_property
    def ids_by_name(self) -> dict[str, set[str]]:
        """The ids of the findings that are anchored to a name, such as `Cart` or `total`."""
        found: dict[str, set[str]] = {}
        for id, text in self._anchor_texts:
            for symbol in _ANCHORED_SYMBOL.findall(text):
                for name in _WORD.findall(_unescaped(symbol))[-2:]:
                    found.setdefault(name, set()).add(id)
        return found

    def findings(self, ids: Collection[str]) -> list[Finding]:
        """Judge those of these findings that are neither replaced nor forgotten, newest first."""
        records = self._reader.applying(newest_first(self._view.get(ids).values()))
        return self._reader.findings(records)

    def with_evidence(self, findings: list[Finding]) -> list[Finding]:
        """Fill in the evidence of findings that this survey has returned."""
        return self._reader.with_evidence(findings)

    def _ids_around(self, path: str) -> set[str]:
        """Find the findings on a file's code, on its folders, or on code that uses it."""
        folders = [PATH_KEY + folder for folder in folders_above(path)]
        ids = {id for id, _, _ in self._view.matching_keys(folders)}
        for spelled in {json.dumps(path), json.dumps(path, ensure_ascii=False)}:
            ids.update(id for id, text in self._anchor_texts if spelled in text)
        return ids.union(self._reader.candidates(path, None) or ())

    @cached_property
    def _anchor_texts(self) -> list[tuple[str, str]]:
        """Each finding's anchors as JSON, which is far quicker to search than to parse."""
        store, shared = self._view.store, self._view.shared.records
        sql = "SELECT id, anchors FROM findings WHERE codebase = ? AND state != 'forgotten'"
        own = [(id, text) for id, text in store.execute(sql, store.codebase)]
        return own + [(id, json.dumps(record.anchors)) for id, record in shared.items()]


def _unescaped(text: str) -> str:
    return re.sub(r"\\u([0-9a-f]{4})", lambda code: chr(int(code[1], 16)), text)


def _timestamp(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="microseconds")
