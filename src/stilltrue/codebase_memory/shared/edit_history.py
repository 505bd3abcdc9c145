"""What reviewers did to the texts in the shared folder, as git recalls it on any branch."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from stilltrue.checkout import decode
from stilltrue.checkout.git import run_git
from stilltrue.checkout.objects import Objects
from stilltrue.codebase_memory.record import Record
from stilltrue.codebase_memory.shared import FINDINGS, FOLDER
from stilltrue.codebase_memory.shared.contents import Shared, SharedVersion
from stilltrue.codebase_memory.shared.edits import HandEdit, name_hash, unwrapped
from stilltrue.codebase_memory.shared.entries import hash_in_name, id_in_name, parse_finding
from stilltrue.errors import StilltrueError, collect_warnings

# A merge is listed only for what differs from all its parents, and then has a blob for each.
_CHANGE = re.compile(r"^:+(?:\d{6} )+((?:[0-9a-f]{40,64} )+)[A-Z]+\t(.+)$", re.MULTILINE)
_ATTRIBUTES = f"{FOLDER}/.gitattributes"


class _Version(NamedTuple):
    """What a finding's file said in one commit."""

    file_path: str
    text: str
    """Unwrapped. It is "" if the file was absent, empty or unreadable."""
    edit: HandEdit | None = None


_NOTHING = _Version("", "")


class EditHistory:
    """The texts that reviewers gave to findings and took from them, uncommitted ones included."""

    def __init__(self, root: Path, uncommitted: Iterable[SharedVersion]) -> None:
        self._given: dict[str, list[str]] = defaultdict(list)
        """By id, oldest first. "" stands for the removal of the whole text."""
        self._taken: dict[tuple[str, str], set[str]] = defaultdict(set)
        """By file and text, the ids of the findings that lost it."""
        self._edits: dict[str, set[HandEdit]] = defaultdict(set)
        for id, before, after in _changes(root):
            self._note(id, before, after)
        for entry in uncommitted:
            if entry.edit:
                version = _Version(
                    entry.record.file_path, unwrapped(entry.edit.content), entry.edit
                )
                self._note(entry.record.id, None, version)

    def rank(self, record: Record) -> int:
        """Give a number that is higher the later a reviewer gave this text, and 0 if none did."""
        given = enumerate(self._given.get(record.id, ()), 1)
        return max((rank for rank, text in given if text == unwrapped(record.content)), default=0)

    def is_removed(self, record: Record, is_checked_out: bool) -> bool:
        """Tell whether a reviewer took a text from this finding or a twin, and has not put it back.

        If the folder still has the finding, a deleted file was only a spare copy.
        """
        text = unwrapped(record.content)
        ids = {record.id, *self._taken.get((record.file_path, text), ())}
        edits = self._edits.get(record.file_path, ())
        ids.update(edit.id for edit in edits if edit.replaced(record.content))
        latest = {self._given[id][-1] for id in ids if self._given.get(id)} - {text}
        return bool(text) and bool(latest - {""} if is_checked_out else latest)

    def _note(self, id: str, before: _Version | None, after: _Version) -> None:
        given = self._given[id]
        if after.edit:
            self._edits[after.file_path].add(after.edit)
        if before is not None:
            if before.text != after.text:
                self._taken[before.file_path, before.text].add(id)
                given.append(after.text)
        elif after.text and (given[-1:] == [""] or (after.edit and after.text not in given)):
            # A deleted file is restored, or an edit is new. A squash may repeat an older edit.
            given.append(after.text)


def removed_by_reviewers(root: Path, shared: Shared, records: Iterable[Record]) -> set[str]:
    """Find the findings whose text must not be written into the shared folder again."""
    history = EditHistory(root, shared.edited)
    return {each.id for each in records if history.is_removed(each, each.id in shared.in_folder)}


def _changes(root: Path) -> Iterator[tuple[str, _Version | None, _Version]]:
    """Yield each finding's id with its file before and after a commit, oldest first.

    A file that is new has no version before, and is read only if it is not as `share` wrote it.
    """
    # The reflog has the branches that were deleted, and an author's date outlasts a rebase.
    commits = "--all", "--reflog", "--full-history", "--author-date-order", "--reverse"
    listing = "--format=%x00", "--raw", "-c", "--root", "--no-abbrev", "--no-renames", "--relative"
    log = run_git(root, "log", *commits, *listing, "--", FINDINGS, _ATTRIBUTES, offline=True)
    deleted: set[str] = set()
    with closing(Objects(root)) as objects:
        for commit in (log or "").split("\0"):
            blobs = {path: ids.split() for ids, path in _CHANGE.findall(commit)}
            added = {id_in_name(path) for path, ids in blobs.items() if _is_absent(ids[0])}
            is_folder_removed = _is_absent(blobs.get(_ATTRIBUTES, ["1"])[-1])
            for path, (old, *_, new) in blobs.items():
                if not (id := id_in_name(path)):
                    continue
                is_new = _is_absent(old) and id not in deleted
                after = _read(objects, new, path, only_if_edited=is_new)
                if _is_absent(old):
                    yield id, None, after
                elif after.text or not (id in added or is_folder_removed):
                    # `share` empties a file when it adds a tombstone, which speaks for itself.
                    deleted.update(() if after.text else [id])
                    yield id, _read(objects, old, path), after


def _is_absent(blob: str) -> bool:
    return not blob.strip("0")


def _read(objects: Objects, blob: str, path: str, *, only_if_edited: bool = False) -> _Version:
    try:
        text = "" if _is_absent(blob) else decode(objects.read(blob) or b"")
        if only_if_edited and name_hash(text) == hash_in_name(path):
            return _NOTHING
        with collect_warnings():  # they were given while it was checked out
            record, _, edit = parse_finding(path, text)
    except StilltrueError:  # it is no finding, or a partial clone lacks it
        return _NOTHING
    return _Version(record.file_path, unwrapped(record.content), edit)
