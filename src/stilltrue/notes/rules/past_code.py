"""Where names were defined at earlier commits, and which commit took a definition away."""

import os
from collections.abc import Callable, Collection
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from stilltrue.checkout.branch import changed_files
from stilltrue.checkout.commits import LogEntry, when
from stilltrue.checkout.history import Ancestry
from stilltrue.languages.reading import declared_names
from stilltrue.languages.registry import language_of
from stilltrue.notes.discovery import is_sample
from stilltrue.notes.present import Present, words_among
from stilltrue.notes.rules.sites import CodeLocation, parsed, sites_in

_MOST_MOVES = 8
_RENAME_SIMILARITY = 0.8
_CERTAIN_SIMILARITY = 0.95
_FEWEST_TOKENS_TO_COMPARE = 12
_MOST_TOKENS_TO_COMPARE = 1000


class Removal(NamedTuple):
    """What happened to a definition that is gone."""

    words: str
    """They follow its name in a sentence, as in "was removed in 3f2a91c"."""
    commit: LogEntry | None = None
    new_name: str = ""
    """Its new name, if one definition alone took its place, with all but the same code."""


class PastCode:
    """Finds earlier definitions in the files that held some words. Each version is read once."""

    def __init__(self, present: Present, history: Ancestry, words: Collection[str]) -> None:
        self._present = present
        self._history = history
        self._wanted = {word.encode() for word in words}
        self._words_by_blob: dict[str, list[str]] = {}
        self._files_by_word: dict[str, dict[str, list[str]]] = {}
        self._fates: dict[tuple[str, str], Removal] = {}

    def sites(self, commit: str, name: str, word: str) -> list[CodeLocation]:
        """Return the definitions of a dotted name, in the files with `word` that have changed."""
        return [
            site
            for path in self._changed_files_by_word(commit).get(word, ())
            for site in sites_in(path, self._history.read(commit, path), name)
        ]

    def declared_sites(self, commit: str, name: str, word: str) -> list[CodeLocation]:
        """Do as `sites` does for a common word, parsing only the files that seem to declare it."""
        wanted = word, f".{word}", f".{name.rpartition('.')[2]}"
        found = []
        for path in self._changed_files_by_word(commit).get(word, ()):
            text = self._history.read(commit, path)
            if not declared_names(path, text).isdisjoint(wanted):
                found += sites_in(path, text, name)
        return found

    def fate(self, site: CodeLocation, since: str, word: str) -> Removal:
        """Return what happened to a definition after a commit."""
        if (site.path, site.name) not in self._fates:
            self._fates[site.path, site.name] = self._follow(site, since, word)
        return self._fates[site.path, site.name]

    def last_commit_with(
        self, path: str, word: str, since: str, is_in: Callable[[str], bool]
    ) -> LogEntry | None:
        """Return the latest commit that changed a word's count in a file for which `is_in` held."""
        search = os.fsdecode(f"-S{word}".encode())  # files hold UTF-8, whatever the locale
        for commit in self._history.changes([path], search, f"{since}..HEAD"):
            if any(is_in(self._history.read(parent, path)) for parent in commit.parents):
                return commit
        return None

    def _follow(self, site: CodeLocation, since: str, word: str) -> Removal:
        history = self._history
        assert history.head
        if at_head := self.sites(history.head, site.name, word):
            return _described(at_head[0], self._present.read(at_head[0].path), None)
        for _ in range(_MOST_MOVES):
            commit = self._removal(site, since)
            if commit is None:
                break
            if moved := self._moved_by(commit, site):
                site, since = moved, commit.id
                continue
            before = sites_in(site.path, history.read(commit.parents[0], site.path), site.name)
            new_path = history.renames(commit.id).get(site.path, site.path)
            return _described((before or [site])[0], history.read(commit.id, new_path), commit)
        return Removal(f"was removed after {since:.7}")

    def _removal(self, site: CodeLocation, since: str) -> LogEntry | None:
        word = site.name.rpartition(".")[2]
        return self.last_commit_with(
            site.path, word, since, lambda text: bool(sites_in(site.path, text, site.name))
        )

    def _moved_by(self, commit: LogEntry, site: CodeLocation) -> CodeLocation | None:
        """Return the definition in another file that a commit changed, if it is in one."""
        history = self._history
        before = history.entries(commit.parents[0])
        for path, entry in history.entries(commit.id).items():
            if before.get(path) != entry and language_of(path) and path != site.path:
                for moved in sites_in(path, history.read(commit.id, path), site.name):
                    return moved
        return None

    def _changed_files_by_word(self, commit: str) -> dict[str, list[str]]:
        if commit not in self._files_by_word:
            found: dict[str, list[str]] = {}
            for path, entry in self._history.entries(commit).items():
                if entry.id in self._unchanged_blobs or not language_of(path) or is_sample(path):
                    continue
                if entry.id not in self._words_by_blob:
                    data = self._history.read_blob(entry.id)
                    self._words_by_blob[entry.id] = words_among(data, self._wanted)
                for word in self._words_by_blob[entry.id]:
                    found.setdefault(word, []).append(path)
            self._files_by_word[commit] = found
        return self._files_by_word[commit]

    @cached_property
    def _unchanged_blobs(self) -> set[str]:
        """The blobs that the work tree still has, so that nothing in them can be gone."""
        assert self._history.head
        edited = set(changed_files(self._history.root))
        entries = self._history.entries(self._history.head)
        return {
            entry.id for path, entry in entries.items() if path not in edited and language_of(path)
        }


def _described(old: CodeLocation, text_after: str, commit: LogEntry | None) -> Removal:
    """Say that a definition was renamed if one much like it took its place, or else removed."""
    definition = old.definition
    tokens = definition.tokens[:_MOST_TOKENS_TO_COMPARE]
    likeness, copies = {}, []
    if not old.field and len(tokens) >= _FEWEST_TOKENS_TO_COMPARE:
        for symbol, new in parsed(old.path, text_after).definitions.items():
            if symbol not in definition.outline.definitions and new.owner == definition.owner:
                matcher = SequenceMatcher(None, tokens, new.tokens[:_MOST_TOKENS_TO_COMPARE], False)
                if matcher.quick_ratio() >= _RENAME_SIMILARITY:
                    likeness[new.short_name] = matcher.ratio()
                    matcher.set_seq1(
                        [new.short_name if t == definition.short_name else t for t in tokens]
                    )
                    if matcher.ratio() >= _CERTAIN_SIMILARITY:
                        copies.append(new.short_name)
    best = max(likeness, key=likeness.__getitem__, default=None)
    if best and likeness[best] >= _RENAME_SIMILARITY:
        return Removal(
            f"was renamed to `{best}` {when(commit)}", commit, best if copies == [best] else ""
        )
    return Removal(f"was removed {when(commit)}", commit)
