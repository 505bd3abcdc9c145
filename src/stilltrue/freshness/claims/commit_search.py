"""Walking back from HEAD to the commit that gave a definition its present code."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from stilltrue.checkout.clone import MissingHistoryError, lacks_parents, warn_if_incomplete
from stilltrue.checkout.commits import LogEntry
from stilltrue.checkout.file_history import commits_changing
from stilltrue.checkout.git import refusal
from stilltrue.checkout.objects import Objects
from stilltrue.checkout.renames import renames_between
from stilltrue.freshness.claims.details import Detail, details_of
from stilltrue.freshness.relocating.renames import telling_words
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.freshness.stored.anchor import Anchor
from stilltrue.languages.outline import Definition

MAX_COMMITS = 200
"""How many of the commits that changed a file are searched."""
_MAX_PARSED_CHARACTERS = 3_000_000
_MAX_RENAMES = 5


class DatedCommit(NamedTuple):
    time: float
    description: str


UNKNOWN = DatedCommit(-1, "")
UNCOMMITTED = DatedCommit(float("inf"), "uncommitted")


class _KnownCode(NamedTuple):
    """What shows, without parsing, that a version of a file has the same function."""

    text: str
    """Its lines and three more on each side. NUL marks the ends of the file."""
    name: str
    mentions: int
    """How often the file spells the name. Any other place may define it a second time."""

    def is_in(self, file: str) -> bool:
        return self.text in f"\0\n{file.rstrip()}\n\0" and _count(self.name, file) == self.mentions


class _TooFar(Exception):
    """The search has reached a limit, or the start of the file."""


class CommitSearch:
    """One search, for the code that `anchor` names. `now` is that code today, or None if gone.

    Given some `details`, it passes over the changes that leave those as they are today.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        objects: Objects,
        anchor: Anchor,
        now: Definition | None,
        details: set[Detail],
    ) -> None:
        self._snapshot, self._objects, self._anchor = snapshot, objects, anchor
        self._top = objects.folder
        self._details = details
        self._today = self._state(now)
        self._known = _known_code(now)
        self._needed_words = telling_words(now) if now and not details else []
        self._parsed_characters = 0

    def run(self, path: str, earlier_path: str) -> DatedCommit:
        """Search from `path`, following the code to `earlier_path` and through renames."""
        try:
            return self._run(path, earlier_path)
        except MissingHistoryError:
            warn_if_incomplete(self._top)
            return UNKNOWN
        except _TooFar:
            return UNKNOWN

    def _run(self, path: str, earlier_path: str) -> DatedCommit:
        if (blob := self._objects.blob_at("HEAD", path)) is None:
            return UNCOMMITTED if refusal(self._top) is None else UNKNOWN
        if not self._is_same(blob, path):
            blob = self._blob("HEAD", path := earlier_path)
            if self._today is None or not self._is_same(blob, path):
                return UNCOMMITTED
        for _ in range(_MAX_RENAMES):
            commit = self._first_with_this_code(blob, path)
            if not commit.parents and lacks_parents(self._top, commit.id):
                raise MissingHistoryError
            moved_from = self._today is not None and self._moved_from(commit, path, earlier_path)
            if not moved_from:
                return DatedCommit(commit.committed, f"{commit.id:.7} {commit.subject}")
            blob, path = moved_from
        return UNKNOWN

    def _first_with_this_code(self, blob: str, path: str) -> LogEntry:
        """Go from each version of a file to the one it was made from, while that has this code."""
        unread = islice(commits_changing(self._top, path), MAX_COMMITS)
        passed: list[LogEntry] = []
        while commit := _take_maker(blob, path, passed, unread):
            change = commit.changes[path]
            earlier = (
                each for each in (change.before, *change.merged) if self._is_same(each, path)
            )
            if (same := next(earlier, None)) is None:
                return commit
            blob = same
        raise _TooFar if blob else MissingHistoryError

    def _moved_from(self, commit: LogEntry, path: str, earlier_path: str) -> tuple[str, str] | None:
        """Return the blob and the path that had this code, if the commit only moved it."""
        for parent in commit.parents:
            sources = [earlier_path] if earlier_path != path else []
            if not commit.changes[path].before:
                renames = renames_between(self._top, parent, commit.id)
                sources += (old for old, new in renames.items() if new == path)
            for source in sources:
                if self._is_same(blob := self._blob(parent, source), source):
                    return blob, source
        return None

    def _is_same(self, blob: str, path: str) -> bool:
        """Return whether a version of a file has today's code, or lacks it as today does."""
        if not blob:
            return self._today is None
        if (text := self._objects.text(blob)) is None:
            raise MissingHistoryError
        if self._known and self._known.is_in(text):
            return True
        self._parsed_characters += len(text)
        if self._parsed_characters > max(_MAX_PARSED_CHARACTERS, 3 * len(text)):
            raise _TooFar
        if any(word not in text for word in self._needed_words):
            return False
        definition = self._snapshot.counterpart_in(self._anchor, path, text)
        if self._state(definition) != self._today:
            return False
        self._known = _known_code(definition)
        return True

    def _state(self, definition: Definition | None) -> set[Detail] | str | None:
        if definition is None:
            return None
        return details_of(definition) & self._details if self._details else definition.fingerprint

    def _blob(self, commit: str, path: str) -> str:
        if (blob := self._objects.blob_at(commit, path)) is None:
            raise MissingHistoryError
        return blob


def _take_maker(
    blob: str, path: str, passed: list[LogEntry], unread: Iterator[LogEntry]
) -> LogEntry | None:
    """Take out the newest commit that made a version. Those of other branches go into `passed`."""
    for commit in passed:
        if commit.changes[path].after == blob:
            passed.remove(commit)
            return commit
    for commit in unread:
        if commit.changes[path].after == blob:
            return commit
        passed.append(commit)
    return None


def _known_code(definition: Definition | None) -> _KnownCode | None:
    if definition is None or definition.kind != "function":
        return None
    lines, name = ["\0", *definition.outline.lines, "\0"], definition.short_name
    starts, ends = zip(*definition.spans, strict=True)
    text = "\n".join(lines[max(min(starts) - 3, 0) : max(ends) + 4])
    return _KnownCode(text, name, _count(name, "\n".join(lines)))


def _count(name: str, text: str) -> int:
    """Count the places where a text has a name as a whole word."""
    word = re.escape(name)
    # The look behind comes second, or the search could not skip to the word.
    return len(re.findall(rf"{word}(?<!\w{word})(?!\w)", text))
