"""The commits in which a finding's text was written, through renames and later edits."""

import json
from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from stilltrue.checkout import decode, provenance
from stilltrue.checkout.commits import FileChange, LogEntry
from stilltrue.checkout.index import changes_since
from stilltrue.checkout.objects import Objects
from stilltrue.codebase_memory.record import Record
from stilltrue.codebase_memory.shared import EXPORT, FINDINGS, finding_file
from stilltrue.codebase_memory.shared.commits import ATTRIBUTES, shared_commits
from stilltrue.codebase_memory.shared.contents import SharedVersion
from stilltrue.codebase_memory.shared.entries import id_in_name
from stilltrue.errors import StilltrueError
from stilltrue.redaction import redact

_PATHS = (FINDINGS, EXPORT)
_MIN_SHARE_KEPT = 0.5
"""An edit that keeps less of a text than this writes a new one."""

_Texts = dict[str, str]
"""For each text, the file that it says it is about."""


class Writing(NamedTuple):
    """The time when a text, or an earlier wording of it, was written."""

    made: LogEntry | None
    """None if it is not committed yet."""
    file_path: str


class TextHistory:
    """The history of the shared files, as far as it bears on some entries."""

    def __init__(
        self, root: Path, entries: Iterable[SharedVersion], present: Iterable[Record]
    ) -> None:
        self._root = root
        self._present = {(each.content.strip(), each.file_path) for each in present}
        self._paths = {entry.path for entry in entries}
        self._added: dict[str, dict[LogEntry, str]] = defaultdict(dict)
        self._removed: dict[LogEntry, _Texts] = {}
        self._unread_paths: set[str] = set()
        self._parsed: dict[str, _Texts] = {}
        log = shared_commits(root)
        if log is None:
            self._unread_paths |= self._paths
        with closing(Objects(root)) as objects:
            sides = {made: self._sides(objects, made.changes) for made in log or ()}
        for made, (before, after) in sides.items():
            self._removed[made] = {text: before[text] for text in before.keys() - after.keys()}
            for text in after.keys() - before.keys():
                self._added[text][made] = after[text]

    def writings(self, entry: SharedVersion) -> list[Writing]:
        """List the writings of an entry's text, oldest first; none if this clone cannot tell."""
        if entry.path in self._unread_paths:
            return []
        text: str | None = entry.record.content.strip()
        found: dict[str, Writing] = {}
        while text is not None and text not in found:
            if commits := self._commits_adding(text, entry.record.file_path):
                made = provenance.first_made(self._root, list(commits))
                found[text], removed = Writing(made, commits[made]), self._removed[made]
            else:
                found[text], removed = Writing(None, entry.record.file_path), self._removed_since
            text = _earlier_wording(text, removed)
        return list(reversed(found.values()))

    def _commits_adding(self, text: str, file_path: str) -> dict[LogEntry, str]:
        """The same text on another file is another finding, unless it is on that file no more."""
        added = self._added.get(text, {}).items()
        return {
            made: path
            for made, path in added
            if path == file_path or (text, path) not in self._present
        }

    @cached_property
    def _removed_since(self) -> _Texts:
        changes = changes_since(self._root, "HEAD", _PATHS) or {}
        with closing(Objects(self._root)) as objects:
            before, _ = self._sides(
                objects, {path: it._replace(after="") for path, it in changes.items()}
            )
        return {text: path for text, path in before.items() if (text, path) not in self._present}

    def _sides(self, objects: Objects, changes: dict[str, FileChange]) -> tuple[_Texts, _Texts]:
        before: _Texts = {}
        after: _Texts = {}
        for path, change in changes.items():
            if path in self._paths or not (id_in_name(path) or path == ATTRIBUTES):
                before |= self._texts(objects, path, change.before)
                after |= self._texts(objects, path, change.after)
        return before, after

    def _texts(self, objects: Objects, path: str, blob: str) -> _Texts:
        if blob and blob not in self._parsed:
            try:
                data = objects.read(blob, any_size=True) or b""
            except StilltrueError:  # a partial clone has not downloaded it
                self._unread_paths.add(path)
                return {}
            self._parsed[blob] = _texts_in(path, decode(data))
        return self._parsed.get(blob, {})


def _texts_in(path: str, contents: str) -> _Texts:
    texts = {}
    for part in contents.split("\n") if path == EXPORT else [contents]:
        # A version that could not be read was no finding.
        with suppress(StilltrueError, ValueError, RecursionError):
            fields: Any = json.loads(part) if path == EXPORT else finding_file.fields_of(part)
            if isinstance(fields, dict) and not fields.get("anchors"):
                text, file_path = fields.get("content"), fields.get("file_path")
                if isinstance(text, str):
                    texts[redact(text).strip()] = file_path if isinstance(file_path, str) else ""
    return texts


def _earlier_wording(text: str, removed: Iterable[str]) -> str | None:
    """Find the text that this one is an edit of, among those that went when it came."""
    pieces = _pieces(text)
    shares = {}
    for other in sorted(removed):
        if theirs := _pieces(other):
            shares[other] = len(pieces & theirs) / max(min(len(pieces), len(theirs)), 1)
    best = max(shares, key=shares.__getitem__, default=None)
    return best if best is not None and shares[best] >= _MIN_SHARE_KEPT else None


def _pieces(text: str) -> set[str]:
    plain = " ".join(text.casefold().split())
    return {plain[start : start + 3] for start in range(len(plain) - 2)}
