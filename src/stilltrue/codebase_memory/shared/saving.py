"""Writing into the shared folder what was chosen for it."""

from collections.abc import Iterable
from pathlib import Path
from posixpath import basename, dirname

from stilltrue.checkout.git import ignoring_rule
from stilltrue.codebase_memory.disk import clear_drafts, inside, write_whole
from stilltrue.codebase_memory.reading import FindingReader
from stilltrue.codebase_memory.record import Record
from stilltrue.codebase_memory.shared import ANCHORS, EXPORT, FINDINGS, FOLDER
from stilltrue.codebase_memory.shared.choosing import Choice, Lack
from stilltrue.codebase_memory.shared.commits import ATTRIBUTES
from stilltrue.codebase_memory.shared.edits import name_hash, unwrapped
from stilltrue.codebase_memory.shared.exposure import (
    exposing_ids,
    replace_exposing,
    warn_of_withheld,
    write_anchors,
)
from stilltrue.errors import warn
from stilltrue.freshness.screening import Screen

_COLLAPSED_IN_REVIEW = f"{basename(ANCHORS)}/** linguist-generated=true\n"


class Sharing:
    """What `share` would do in a checkout. Nothing is written until `write` is called."""

    def __init__(self, reader: FindingReader, ids: Iterable[str] | None) -> None:
        self._reader = reader
        self._root = reader.snapshot.tree.root
        self._screen = Screen(reader.snapshot)
        named = None if ids is None else {self._whole_id(id) for id in ids}
        choice = Choice(reader, named)
        self._lacks = choice.written
        self._unedited = _copies_that_lack_an_edit(reader)
        mended = {*exposing_ids(self._root, self._screen)}
        mended |= {record.id for record in self._unedited.values()}
        records = {lack.record.id: lack.record for lack in choice.written}
        records |= reader.view.get(sorted(mended - records.keys()))
        self.written = list(records.values())
        """The findings that are new to the folder or have changed, tombstones too."""
        self.left_out = choice.left_out

    @property
    def ids(self) -> list[str]:
        return [record.id for record in self.written]

    def write(self) -> list[str]:
        """Write what the folder lacks, and return the ids of the findings that this concerned."""
        from stilltrue.codebase_memory.shared.finding_file import text_of

        for folder in (FOLDER, FINDINGS, ANCHORS):
            clear_drafts(inside(self._root, folder))
        if self._lacks and not (attributes := inside(self._root, ATTRIBUTES)).exists():
            write_whole(attributes, [_COLLAPSED_IN_REVIEW])
        for path, record in self._unedited.items():
            write_whole(inside(self._root, path), [text_of(record)])
        for lack in self._lacks:
            self._write(lack)
        warn_of_withheld(self._screen)
        replace_exposing(self._root, self._screen)
        erases = any(each.is_forgotten and not each.is_retirement for each in self.written)
        if erases and (self._root / EXPORT).exists():
            warn(f"{EXPORT} may still hold a forgotten text. Run `stilltrue export`, or remove it.")
        return self.ids

    def warn_if_ignored(self) -> bool:
        """Warn, and return True, if git would pass over files that are or will be in the folder."""
        if not self._lacks and not self._reader.view.shared.in_folder:
            return False
        samples = (f"{FINDINGS}/0.000000.md", f"{ANCHORS}/0.000000.json")
        if not (rule := next(filter(None, (ignoring_rule(self._root, it) for it in samples)), "")):
            return False
        warn(
            f"git ignores the files in {FOLDER}/, so they will not reach your team. "
            f"Change this rule: {rule}"
        )
        return True

    def _whole_id(self, id: str) -> str:
        """A forgotten finding may be named too, by its whole id, to share its tombstone."""
        is_whole = isinstance(id, str) and self._reader.view.get([id])
        return id if is_whole else self._reader.record(id).id

    def _write(self, lack: Lack) -> None:
        from stilltrue.codebase_memory.shared.finding_file import text_of
        from stilltrue.codebase_memory.writing import redacted_again

        reader, root, record = self._reader, self._root, lack.record
        for each in lack.sets:  # first, so that an interruption leaves no finding without them
            write_anchors(root, record.id, each, self._screen)
        if lack.needs_version:
            _add(root, f"{FINDINGS}/{record.id}", text_of(redacted_again(record)), "md")
        for path in reader.view.shared.files.get(record.id, ()) if record.is_forgotten else ():
            write_whole(inside(root, path), [])


def _copies_that_lack_an_edit(reader: FindingReader) -> dict[str, Record]:
    """Find the files that still hold a text which a reviewer changed in another of its files.

    A merge brings them in. Each is given with what it should say.
    """
    shared, found = reader.view.shared, {}
    for id in {entry.record.id for entry in shared.edited}:
        from stilltrue.codebase_memory.shared.entries import parse_finding

        content = shared.in_folder[id].content
        for path in shared.files[id] if content else ():
            if dirname(path) == FINDINGS and (text := reader.snapshot.tree.read_text(path)):
                record, _, _ = parse_finding(path, text)
                if unwrapped(record.content) != unwrapped(content):
                    found[path] = record._replace(content=content)
    return found


def _add(root: Path, stem: str, text: str, suffix: str) -> None:
    name = f"{stem}.{name_hash(text)}.{suffix}"
    write_whole(inside(root, name), [text])
