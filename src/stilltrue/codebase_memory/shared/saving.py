"""Writing into the shared folder what was chosen for it."""

from collections.abc import Iterable
from posixpath import basename, dirname

from stilltrue.checkout.git import ignoring_rule
from stilltrue.codebase_memory.disk import clear_drafts, inside, write_whole
from stilltrue.codebase_memory.reading import FindingReader
from stilltrue.codebase_memory.record import Record
from stilltrue.codebase_memory.shared import ANCHORS, EXPORT, FINDINGS, FOLDER
from stilltrue.codebase_memory.shared.choosing import Lack, ShareChoice
from stilltrue.codebase_memory.shared.commits import ATTRIBUTES
from stilltrue.codebase_memory.shared.edits import name_hash, unwrapped
from stilltrue.codebase_memory.shared.entries import id_in_name, parse_finding
from stilltrue.codebase_memory.shared.exposure import (
    exposing_ids,
    replace_exposing,
    warn_of_withheld,
    write_anchors,
)
from stilltrue.codebase_memory.shared.finding_file import text_of
from stilltrue.codebase_memory.writing import redacted_again
from stilltrue.errors import warn
from stilltrue.freshness.sharing.screening import Screen

_COLLAPSED_IN_REVIEW = f"{basename(ANCHORS)}/** linguist-generated=true\n"


class Sharing:
    """What `share` would do in a checkout. Nothing is written until `write` is called."""

    def __init__(self, reader: FindingReader, ids: Iterable[str] | None) -> None:
        self._reader = reader
        self._root = reader.snapshot.tree.root
        self._screen = Screen(reader.snapshot)
        named = None if ids is None else {self._whole_id(id) for id in ids}
        choice = ShareChoice(reader, named)
        self._lacks = choice.written
        self._unedited = _copies_that_lack_an_edit(reader)
        mended = {*exposing_ids(self._root, self._screen)}
        mended |= {record.id for record in self._unedited.values()}
        records = {lack.record.id: lack.record for lack in choice.written}
        records |= reader.view.get(sorted(mended - records.keys()))
        for edited in self._unedited.values():  # so that no report repeats the removed text
            records[edited.id] = records[edited.id]._replace(content=edited.content)
        self.written = list(records.values())
        """The findings that are new to the folder or have changed, tombstones too."""
        self.left_out = choice.left_out

    @property
    def ids(self) -> list[str]:
        return [record.id for record in self.written]

    def write(self) -> list[str]:
        """Write what the folder lacks, and return the ids of the findings that this concerned."""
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
        reader, root, record = self._reader, self._root, lack.record
        for each in lack.sets:  # first, so that an interruption leaves no finding without them
            write_anchors(root, record.id, each, self._screen)
        if lack.needs_version:
            text = text_of(redacted_again(record))
            write_whole(inside(root, f"{FINDINGS}/{record.id}.{name_hash(text)}.md"), [text])
        for path in reader.view.shared.files.get(record.id, ()) if record.is_forgotten else ():
            write_whole(inside(root, path), [])


def _copies_that_lack_an_edit(reader: FindingReader) -> dict[str, Record]:
    """Find the files that still hold a text which a reviewer changed in another file.

    A merge brings them in, as a finding's other versions or as its twins. Each is given with what
    it should say.
    """
    shared, found = reader.view.shared, {}
    edited = {entry.record.id for entry in shared.edited}
    for id, record in shared.in_folder.items():
        edits = () if id in edited else shared.edits_by_path.get(record.file_path, ())
        source = min((edit.id for edit in edits if edit.replaced(record.content)), default=id)
        content = shared.in_folder[source].content if source in edited else ""
        for path in shared.files[id] if content else ():
            is_generated = dirname(path) == FINDINGS and id_in_name(path)
            if is_generated and (text := reader.snapshot.tree.read_text(path)):
                version, _, _ = parse_finding(path, text)
                if unwrapped(version.content) != unwrapped(content):
                    found[path] = version._replace(content=content)
    return found
