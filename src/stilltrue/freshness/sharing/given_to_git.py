"""Which versions of a checkout's files git has been given, or is about to be."""

from functools import cache

from stilltrue.checkout.clone import has_whole_history
from stilltrue.checkout.file_history import repository_of
from stilltrue.checkout.git import is_ignored
from stilltrue.checkout.index import read_index
from stilltrue.checkout.objects import objects_around
from stilltrue.freshness.reading.history import committed_texts
from stilltrue.freshness.reading.source import may_hold_secrets
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.symbols.digests import digest_of
from stilltrue.symbols.redacted import redacted_text


class GivenToGit:
    """One call's answers. Where git cannot answer, it was given nothing."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._root = snapshot.tree.root
        self._index = cache(read_index)
        self._repository = cache(lambda path: repository_of(self._root, path))
        self.text = cache(self._text)
        self.is_public = cache(self._is_public)
        self.is_private = cache(self._is_private)

    def is_tracked(self, path: str) -> bool:
        """Return whether git's index has a file. Without git, whether the project has it."""
        if (repository := self._repository(path)) is None:
            return path in self._snapshot.files
        top, name = repository
        return name in self._index(top)

    def has_whole_history(self) -> bool:
        """Return whether a version that git lacks here is one that no other clone has either."""
        return has_whole_history(self._root)

    def _text(self, path: str, digest: str) -> str | None:
        """Return the version of a file that has this digest, or None if it is not for git."""
        if digest == self._snapshot.digest(path) and self.is_public(path):
            return self._snapshot.tree.read_text(path)
        if self.is_tracked(path) and digest_of(staged := self._staged(path)[0]) == digest:
            return staged
        if (repository := self._repository(path)) is None:
            return None
        with objects_around(repository[0]) as objects:
            versions = committed_texts(objects, repository[1])
            return next((text for text in versions if digest_of(text) == digest), None)

    def _is_public(self, path: str) -> bool:
        """Return whether a file, as it is on disk, is in git or is code on its way there."""
        text = self._snapshot.tree.read_text(path)
        if text is None or not self.is_tracked(path):
            return False
        staged, is_watched = self._staged(path)
        if staged == text:
            return True
        if may_hold_secrets(path) or not is_watched:
            return False
        harmless = f"{staged}\n{redacted_text(path, text)}".split("\n")
        return set(text.split("\n")) <= set(harmless)

    def _is_private(self, path: str) -> bool:
        """Return whether a file is kept out of git, and not merely deleted or edited."""
        if self._snapshot.tree.exists(path):
            return not self.is_public(path)
        return is_ignored(self._root, path)

    def _staged(self, path: str) -> tuple[str | None, bool]:
        """Return a tracked file's text in the index, and whether a commit would take its edits."""
        if (repository := self._repository(path)) is None:
            return None, True
        top, name = repository
        entry = self._index(top)[name]
        with objects_around(top) as objects:
            return objects.text(entry.id), entry.is_watched
