"""Writing into the shared folder what was chosen for it."""

from collections.abc import Iterable
from pathlib import Path
from posixpath import basename

from stilltrue.checkout.git import run_git
from stilltrue.codebase_memory.disk import clear_drafts, inside, write_whole
from stilltrue.codebase_memory.reading import Reader
from stilltrue.codebase_memory.shared import ANCHORS, EXPORT, FINDINGS, FOLDER
from stilltrue.codebase_memory.shared.choosing import Choice, Lack
from stilltrue.codebase_memory.shared.edits import name_hash
from stilltrue.codebase_memory.shared.exposure import (
    replace_exposing,
    warn_of_withheld,
    write_anchors,
)
from stilltrue.errors import warn
from stilltrue.freshness.screening import Screen

_ATTRIBUTES = f"{FOLDER}/.gitattributes"
_COLLAPSED_IN_REVIEW = f"{basename(ANCHORS)}/** linguist-generated=true\n"


class Sharing:
    """What `share` would do in a checkout. Nothing is written until `write` is called."""

    def __init__(self, reader: Reader, ids: Iterable[str] | None) -> None:
        self._reader = reader
        self._root = reader.snapshot.tree.root
        self._screen = Screen(reader.snapshot)
        named = None if ids is None else {self._whole_id(id) for id in ids}
        choice = Choice(reader, named)
        self._lacks = choice.written
        self.written = [lack.record for lack in choice.written]
        """The findings that are new to the folder or have changed, tombstones too."""
        self.left_out = choice.left_out

    @property
    def ids(self) -> list[str]:
        return [record.id for record in self.written]

    def write(self) -> list[str]:
        """Write what the folder lacks, and return the ids of the findings that this concerned."""
        for folder in (FOLDER, FINDINGS, ANCHORS):
            clear_drafts(inside(self._root, folder))
        if self._lacks and not (attributes := inside(self._root, _ATTRIBUTES)).exists():
            write_whole(attributes, [_COLLAPSED_IN_REVIEW])
        for lack in self._lacks:
            self._write(lack)
        warn_of_withheld(self._screen)
        replaced = replace_exposing(self._root, self._screen)
        if any(each.is_forgotten for each in self.written) and (self._root / EXPORT).exists():
            warn(f"{EXPORT} may still hold a forgotten text. Run `stilltrue export`, or remove it.")
        return list(dict.fromkeys([*self.ids, *replaced]))

    def warn_if_ignored(self) -> bool:
        """Warn, and return True, if git would pass over files that are or will be in the folder."""
        if not self._lacks and not self._reader.view.shared.in_folder:
            return False
        samples = (f"{FINDINGS}/0.000000.md", f"{ANCHORS}/0.000000.json")
        if not (ignored := (run_git(self._root, "check-ignore", *samples) or "").split()):
            return False
        rule = (run_git(self._root, "check-ignore", "-v", ignored[0]) or "").partition("\t")[0]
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


def _add(root: Path, stem: str, text: str, suffix: str) -> None:
    name = f"{stem}.{name_hash(text)}.{suffix}"
    write_whole(inside(root, name), [text])
