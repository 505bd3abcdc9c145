"""What reviewers did to the texts in the shared folder, as git recalls it on any branch."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from stilltrue.checkout import decode
from stilltrue.checkout.objects import Objects
from stilltrue.codebase_memory.record import Record
from stilltrue.codebase_memory.shared.commits import ATTRIBUTES, shared_commits
from stilltrue.codebase_memory.shared.contents import Shared, SharedVersion
from stilltrue.codebase_memory.shared.edits import HandEdit, name_hash, unwrapped
from stilltrue.codebase_memory.shared.entries import hash_in_name, id_in_name, parse_finding
from stilltrue.errors import StilltrueError, collect_warnings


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
    return {
        each.id
        for each in records
        if history.is_removed(each, each.id in shared.in_folder)
        or each.id in shared.edited_elsewhere
    }


def _changes(root: Path) -> Iterator[tuple[str, _Version | None, _Version]]:
    """Yield each finding's id with its file before and after a commit, oldest first.

    A file that is new has no version before, and is read only if it is not as `share` wrote it.
    """
    deleted: set[str] = set()
    with closing(Objects(root)) as objects:
        for commit in reversed(shared_commits(root) or []):
            changes = commit.changes
            added = {id_in_name(path) for path, change in changes.items() if not change.before}
            is_folder_removed = ATTRIBUTES in changes and not changes[ATTRIBUTES].after
            for path, (old, new, *_) in changes.items():
                if not (id := id_in_name(path)):
                    continue
                is_new = not old and id not in deleted
                after = _read(objects, new, path, only_if_edited=is_new)
                if not old:
                    yield id, None, after
                elif after.text or not (id in added or is_folder_removed):
                    # `share` empties a file when it adds a tombstone, which speaks for itself.
                    deleted.update(() if after.text else [id])
                    yield id, _read(objects, old, path), after


def _read(objects: Objects, blob: str, path: str, *, only_if_edited: bool = False) -> _Version:
    try:
        text = decode(objects.read(blob) or b"") if blob else ""
        if only_if_edited and name_hash(text) == hash_in_name(path):
            return _NOTHING
        with collect_warnings():  # they were given while it was checked out
            record, _, edit = parse_finding(path, text)
    except StilltrueError:  # it is no finding, or a partial clone lacks it
        return _NOTHING
    return _Version(record.file_path, unwrapped(record.content), edit)
