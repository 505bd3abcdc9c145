"""What one checkout's shared files say, and the ways to look it up."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from stilltrue.codebase_memory.record import Correction, Record
from stilltrue.codebase_memory.shared.edits import HandEdit
from stilltrue.codebase_memory.stores.base import shared_key
from stilltrue.freshness.stored.anchor import AnchorSet


class SharedVersion(NamedTuple):
    """One version of a finding, and where it is written."""

    path: str
    line: int
    """0 for a file that holds one finding."""
    record: Record
    fields: dict[str, Any] | None
    """As they were written, if it came without anchors."""
    edit: HandEdit | None = None

    @property
    def place(self) -> str:
        return f"{self.path}: line {self.line}" if self.line else self.path


class Shared:
    """It is not changed once it has been read, so threads and calls may share it."""

    def __init__(self) -> None:
        self.records: dict[str, Record] = {}
        """By id, with every version and the export joined."""
        self.in_folder: dict[str, Record] = {}
        """The same without the export, and without anchors that are not in a file."""
        self.files: dict[str, list[str]] = {}
        """By id, the files of each finding in the folder that hold its text or its anchors."""
        self.written_by_hand: set[str] = set()
        """The ids of the findings that came without anchors, and were given some."""
        self.repeats: dict[str, Record] = {}
        """Those of them that only repeat a finding in the database, and so are left out."""
        self.keys: dict[str, list[tuple[str, str]]] = defaultdict(list)
        """By id, each key with its path. They are worked out when a file is parsed, and cached."""
        self.edited: list[SharedVersion] = []
        """The entries that `share` wrote and a reviewer has edited."""
        self.named_by_edit: dict[str, list[AnchorSet]] = {}
        """By id, the anchors on the code that an edited text names."""
        self.unanchored_edits: set[str] = set()
        """The ids of the edited findings that lack those, for want of git's history or of time."""
        self.edited_elsewhere: dict[str, str] = {}
        """By id, the edited texts of the database's findings whose files are not checked out."""
        self.problems: list[str] = []

    @cached_property
    def edits_by_path(self) -> dict[str, list[HandEdit]]:
        """The edits, by the file that their finding is about."""
        found = defaultdict(list)
        for entry in self.edited:
            if entry.edit:
                found[entry.record.file_path].append(entry.edit)
        return found

    @cached_property
    def ids_by_content(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for record in self.records.values():
            found[record.content].append(record.id)
        return found

    @cached_property
    def corrections_by_id(self) -> dict[str, list[Correction]]:
        found = defaultdict(list)
        for correction in corrections_in(self.records.values()):
            for id in correction:
                found[id].append(correction)
        return found

    @cached_property
    def active_by_search_key(self) -> dict[str, Record]:
        active = (record for record in self.records.values() if not record.is_forgotten)
        return {shared_key(record): record for record in active}

    @cached_property
    def rows_by_key(self) -> dict[str, list[tuple[str, str, str]]]:
        """Rows as `Store.matching_keys` gives them."""
        found = defaultdict(list)
        for record in self.records.values():
            for key, path in () if record.is_forgotten else self.keys.get(record.id, ()):
                found[key].append((record.id, key, path))
        return found


def corrections_in(records: Iterable[Record]) -> set[Correction]:
    return {correction for record in records for correction in record.corrections}
