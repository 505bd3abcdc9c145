"""Finding the commit at which a reference was written.

Blame cannot tell: rewrapping a paragraph or moving it to another file resets it. So this walks
back through the file's versions to where the reference first appeared.
"""

import os
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from stilltrue.checkout import decode
from stilltrue.checkout.history import Ancestry
from stilltrue.notes.discovery import is_instruction_file
from stilltrue.notes.present import MARKDOWN_ENDINGS, Present

_CONTEXT = 24
"""How many characters beside a reference must match for its text to count as moved."""


class Origin(NamedTuple):
    """A commit at which a reference stood in some file."""

    commit: str
    file: str
    is_first_commit: bool = False
    """Whether history starts here, so that it may have been written earlier."""


class _Versions:
    """The commits before `tip` that changed some files, and each file's blob at each of them."""

    def __init__(self, history: Ancestry, tip: str, files: Sequence[str]) -> None:
        commits = history.log(files, "--parents", "--topo-order", "-m", tip)
        self.newest = commits[0].id if commits else ""
        self.parents = {commit.id: commit.parents for commit in commits}
        self.blobs: dict[str, dict[str, str | None]] = {}
        for commit in reversed(commits):
            inherited = self.blobs.get(commit.parents[0], {}) if commit.parents else {}
            self.blobs[commit.id] = inherited | {
                p: it.after or None for p, it in commit.changes.items()
            }

    def blob(self, commit: str, file: str) -> str | None:
        return self.blobs.get(commit, {}).get(file)


class Origins:
    """Dates the references of some files."""

    def __init__(
        self, present: Present, history: Ancestry, files: Sequence[str], base: str | None
    ) -> None:
        self._present = present
        self._history = history
        self._files = [file for file in files if not os.path.isabs(file)]
        self._base = base
        self._versions: dict[tuple[str, str], _Versions] = {}
        self._texts: dict[str | None, str] = {None: ""}
        self._neighbours: dict[str | None, dict[str, str]] = {}
        self._uncommitted: dict[str, str] = {}
        self._saved_at: dict[str, str] = {}
        self._folders_begun: dict[Path, str] = {}

    def of(self, file: str, written: str) -> Iterator[Origin]:
        """Yield where a reference first appeared in a file, then in each that its text came from.

        With a `base`, a reference that the file had there counts as written there.
        """
        history, tip = self._history, self._history.head
        assert tip
        if os.path.isabs(file):
            # A host saves its memory again with each addition, so a statement may be older.
            commits = [self._head_when_saved(file), self._head_when_begun(Path(file).parent)]
            yield from (Origin(self._base or each, file) for each in dict.fromkeys(commits) if each)
            return
        if self._base and self._was_at_base(file, written):
            yield Origin(self._base, file)
            return
        commit: str | None = None
        versions = self._versions_before(tip, file, self._files)
        is_committed = _holds(self._text(versions.blob(versions.newest, file)), written)
        while True:
            if is_committed:
                commit = self._first_with(versions, file, written)
                parents, text = history.parents(commit), self._text(versions.blob(commit, file))
                yield Origin(commit, file, is_first_commit=not parents)
            else:
                parents, text = [tip], self._uncommitted_text(file)
                is_tracked = file in history.entries(tip)
                yield Origin(tip if is_tracked else self._base or self._head_when_saved(file), file)
            source = parents and self._source(parents[0], commit, text, written)
            if not source:
                return
            file, is_committed = source, True
            versions = self._versions_before(parents[0], file, list(self._neighbours[commit]))

    def _was_at_base(self, file: str, written: str) -> bool:
        assert self._base
        entry = self._history.entries(self._base).get(file)
        return entry is not None and _holds(self._text(entry.id), written)

    def _versions_before(self, tip: str, file: str, others: Sequence[str]) -> _Versions:
        if (tip, file) not in self._versions:
            files = sorted({file, *others})  # one pass over history serves them all
            versions = _Versions(self._history, tip, files)
            self._versions.update({(tip, each): versions for each in files})
        return self._versions[tip, file]

    def _first_with(self, versions: _Versions, file: str, written: str) -> str:
        commit = versions.newest
        while True:
            blob = versions.blob(commit, file)
            for parent in versions.parents.get(commit, ()):
                earlier = versions.blob(parent, file)
                if earlier == blob or _holds(self._text(earlier), written):
                    commit = parent
                    break
            else:
                return commit

    def _source(self, parent: str, commit: str | None, text: str, written: str) -> str | None:
        """Return the file that had the same words around the reference just before a commit.

        With no commit, the text is uncommitted.
        """
        match = _pattern(written).search(text)
        if match is None:
            return None
        before = text[max(match.start() - _CONTEXT, 0) : match.end()]
        after = text[match.start() : match.end() + _CONTEXT]
        passages = [passage for passage in (before, after) if len(passage) > len(written)]
        if commit not in self._neighbours:
            entries = self._history.entries(commit or parent)
            self._neighbours[commit] = {
                path: entry.id
                for path, entry in self._history.entries(parent).items()
                if is_instruction_file(path)
                or (path.endswith(MARKDOWN_ENDINGS) and entries.get(path) != entry)
            }
        for path, blob in self._neighbours[commit].items():
            earlier = self._text(blob)
            if any(passage in earlier for passage in passages) and _holds(earlier, written):
                return path
        return None

    def _head_when_saved(self, file: str) -> str:
        """Return the newest commit that is older than a file that git does not track."""
        if file not in self._saved_at:
            saved = int(os.path.getmtime(self._history.root / file))
            self._saved_at[file] = self._history.head_at(saved) or self._history.head or ""
        return self._saved_at[file]

    def _head_when_begun(self, folder: Path) -> str:
        """Return the newest commit that is older than all the Markdown in a folder, or ""."""
        if folder not in self._folders_begun:
            saved = [int(file.lstat().st_mtime) for file in folder.glob("*.md")]
            self._folders_begun[folder] = self._history.head_at(min(saved)) if saved else ""
        return self._folders_begun[folder]

    def _text(self, blob: str | None) -> str:
        if blob not in self._texts:
            assert blob
            self._texts[blob] = _unwrapped(decode(self._history.read_blob(blob) or b""))
        return self._texts[blob]

    def _uncommitted_text(self, file: str) -> str:
        if file not in self._uncommitted:
            self._uncommitted[file] = _unwrapped(self._present.read(file))
        return self._uncommitted[file]


def _unwrapped(text: str) -> str:
    """Return text without what a formatter changes: white space, and escapes."""
    return " ".join(unquote(text).replace("\\_", "_").split())


def _holds(text: str, written: str) -> bool:
    return written in text and bool(_pattern(written).search(text))


@lru_cache(maxsize=64)
def _pattern(written: str) -> re.Pattern[str]:
    """Match a reference where it is not a part of a longer name or path."""
    literal = re.escape(written)
    after = "" if written.endswith("/") else r"(?![^\W_]|_\w)"
    return re.compile(rf"{literal}(?<![^\W_]{literal})(?<!\w[/_]{literal}){after}")
