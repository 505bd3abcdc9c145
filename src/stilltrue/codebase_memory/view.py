"""The records as one checkout sees them: the database's, joined with those in its shared files."""

from collections.abc import Collection, Iterable
from functools import cached_property

from stilltrue.codebase_memory.record import Correction, Record, newest_first, reconciled
from stilltrue.codebase_memory.shared.contents import Shared
from stilltrue.codebase_memory.shared.edits import with_named_code
from stilltrue.codebase_memory.stores import Store
from stilltrue.codebase_memory.stores.base import Row, id_of


class View:
    """Reads like a store. Nothing that the shared files say is ever written to the database."""

    def __init__(self, store: Store, shared: Shared) -> None:
        self.store = store
        self.shared = shared

    def get(self, ids: Collection[str]) -> dict[str, Record]:
        """Fetch those that exist, tombstones too."""
        if not ids:
            return {}
        own = self.store.get(ids)
        joined = (self._joined(own.get(id), id) for id in ids)
        return {record.id: record for record in joined if record}

    def starting_with(self, prefix: str) -> list[Record]:
        shared = (id for id in self.shared.records if id.startswith(prefix))
        return self._with_shared(self.store.starting_with(prefix), shared)

    def with_content(self, content: str) -> list[Record]:
        edited = (id for id, text in self.shared.edited_elsewhere.items() if text == content)
        shared = [*self.shared.ids_by_content.get(content, ()), *edited]
        found = self._with_shared(self.store.with_content(content), shared)
        return [record for record in found if record.content == content]

    def everything(self) -> list[Record]:
        return self._with_shared(self.store.everything(), self.shared.records)

    def is_empty(self) -> bool:
        return not self.shared.records and self.store.is_empty()

    def ids_of_type(self, finding_type: str) -> set[str]:
        shared = (r.id for r in self.shared.records.values() if r.finding_type == finding_type)
        ids = self.store.active_ids(finding_type).union(shared)
        in_doubt = self.get(ids & self.shared.records.keys()).values()
        right = {record.id for record in in_doubt if record.finding_type == finding_type}
        return (ids - self.shared.records.keys()) | right

    def corrections(self, ids: Collection[str]) -> set[Correction]:
        shared = (each for id in ids for each in self.shared.corrections_by_id.get(id, ()))
        return self.store.corrections(ids).union(shared)

    def matching_keys(self, keys: Collection[str]) -> list[Row]:
        shared = (row for key in keys for row in self.shared.rows_by_key.get(key, ()))
        return [*self.store.matching_keys(keys), *shared]

    def paths(self) -> set[str]:
        shared = (path for rows in self.shared.rows_by_key.values() for _, _, path in rows)
        return self.store.paths().union(shared)

    @cached_property
    def shared_texts(self) -> dict[str, str]:
        """The texts to search that the database does not hold, by their keys in the index."""
        active = self.shared.active_by_search_key
        own = self.store.searched_texts([record.id for record in active.values()])
        return {
            key: record.searched_text
            for key, record in active.items()
            if (record.id, record.file_path, record.content) not in own
            and (record.id, "", "") not in own  # forgotten here
        }

    def keys_of(self, ids: Collection[str]) -> set[str]:
        """Give every key under which the search may find these findings."""
        return {*ids, *(key for key in self.shared_texts if id_of(key) in ids)}

    def own_copy(self, record: Record) -> Record:
        """Give the record to save a change on, with no more of the shared files than it needs."""
        own = self.store.get([record.id]).get(record.id) or record._replace(replaced_by=None)
        return own._replace(
            content=record.content,
            revised_at=own.last_revised,
            settlings=record.settlings,
            anchors=record.standing(own.anchors),
        )

    def _with_shared(self, own: Iterable[Record], shared: Iterable[str]) -> list[Record]:
        by_id = {record.id: record for record in own}
        others = self.get([id for id in shared if id not in by_id]).values()
        joined = (self._joined(record, id) for id, record in by_id.items())
        return newest_first([*filter(None, joined), *others])

    def _joined(self, own: Record | None, id: str) -> Record | None:
        theirs = self.shared.records.get(id)
        if own and not own.is_forgotten and id in self.shared.edited_elsewhere:
            return own._replace(content=self.shared.edited_elsewhere[id])
        if own is None or theirs is None:
            return own or theirs
        if id in self.shared.written_by_hand and own.anchors:  # those are the better evidence
            theirs = theirs._replace(anchors=[])
        if id in self.shared.files and not own.is_forgotten:
            own = _as_edited(own, theirs)
        if id in self.shared.named_by_edit and not own.is_forgotten:
            own = own._replace(anchors=with_named_code(own.anchors, self.shared.named_by_edit[id]))
        return reconciled(own, theirs)


def _as_edited(own: Record, in_file: Record) -> Record:
    """Take in a reviewer's edits to a finding's file, which leave its times as they were."""
    own = own._replace(content=in_file.content)
    if own.last_revised != in_file.last_revised:
        return own
    metadata = {**own.metadata, **in_file.metadata}
    return own._replace(finding_type=in_file.finding_type, metadata=metadata)
