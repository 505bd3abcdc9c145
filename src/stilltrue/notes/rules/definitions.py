"""Where names were defined at earlier commits, and which commit took a definition away."""

from collections.abc import Callable, Collection, Iterator
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from typing import NamedTuple

from stilltrue.checkout.branch import changed_files
from stilltrue.languages import language_of
from stilltrue.languages.outline import Definition, Outline
from stilltrue.languages.reading import outline_of
from stilltrue.notes.discovery import is_sample
from stilltrue.notes.history import Commit, History, when
from stilltrue.notes.present import Present, words_among

_MOST_MOVES = 8
_RENAME_SIMILARITY = 0.8
_FEWEST_TOKENS_TO_COMPARE = 12


class Site(NamedTuple):
    """A definition, and the file that has it."""

    path: str
    definition: Definition


@lru_cache(maxsize=64)
def parsed(path: str, text: str) -> Outline:
    """Return a file's outline, parsing each version once."""
    return outline_of(path, text)


def sites_in(path: str, text: str, name: str) -> Iterator[Site]:
    """Yield a file's definitions whose dotted name is `name`, or ends in it."""
    for symbol, definition in parsed(path, text).definitions.items():
        if f".{symbol}".endswith(f".{name}"):
            yield Site(path, definition)


class PastDefinitions:
    """Finds the earlier definitions of some words. Each version of a file is read once."""

    def __init__(self, present: Present, history: History, words: Collection[str]) -> None:
        self._present = present
        self._history = history
        self._wanted = {word.encode() for word in words}
        self._words_by_blob: dict[str, list[str]] = {}
        self._files_by_word: dict[str, dict[str, list[str]]] = {}

    def sites(self, commit: str, name: str, word: str) -> list[Site]:
        """Return the definitions of a dotted name in the files with `word` that have changed."""
        return [
            site
            for path in self._changed_files_by_word(commit).get(word, ())
            for site in sites_in(path, self._history.read(commit, path), name)
        ]

    def fate(self, site: Site, since: str, word: str) -> str:
        """Say what happened to a definition, following it from file to file: "was removed in"."""
        history, head = self._history, self._history.head
        assert head
        name = site.definition.name
        if at_head := self.sites(head, name, word):
            return _described(at_head[0], None, self._present.read)
        for _ in range(_MOST_MOVES):
            commit = self._last_commit_with(site, since)
            if commit is None:
                return f"was removed after {since:.7}"
            moved = self._moved_by(commit, site)
            if moved is None:
                break
            site, since = moved, commit.id
        assert commit
        old = next(sites_in(site.path, history.read(commit.parents[0], site.path), name), site)
        new_path = history.renames(commit.id).get(site.path, site.path)
        return _described(old, commit, lambda _: history.read(commit.id, new_path))

    def _last_commit_with(self, site: Site, since: str) -> Commit | None:
        """Return the latest commit before which the file had the definition."""
        history, name = self._history, site.definition.name
        last_part = name.rpartition(".")[2]
        for commit in history.log([site.path], f"-S{last_part}", "-m", f"{since}..HEAD"):
            before = history.read(commit.parents[0], site.path) if commit.parents else ""
            if last_part in before and any(sites_in(site.path, before, name)):
                return commit
        return None

    def _moved_by(self, commit: Commit, site: Site) -> Site | None:
        history, name = self._history, site.definition.name
        before = history.entries(commit.parents[0])
        for path, entry in history.entries(commit.id).items():
            if before.get(path) != entry and language_of(path) and path != site.path:
                text = history.read(commit.id, path)
                if all(part in text for part in name.split(".")):
                    for moved in sites_in(path, text, name):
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
        return {entry.id for path, entry in entries.items() if path not in edited}


def _described(old: Site, commit: Commit | None, read_after: Callable[[str], str]) -> str:
    """Say that a definition was renamed if one much like it took its place, or else removed."""
    definition = old.definition
    for symbol, new in parsed(old.path, read_after(old.path)).definitions.items():
        is_new = symbol not in definition.outline.definitions and new.owner == definition.owner
        if is_new and len(definition.tokens) >= _FEWEST_TOKENS_TO_COMPARE:
            matcher = SequenceMatcher(None, definition.tokens[:1000], new.tokens[:1000], False)
            if matcher.quick_ratio() >= _RENAME_SIMILARITY <= matcher.ratio():
                return f"was renamed to `{symbol}` {when(commit)}"
    return f"was removed {when(commit)}"
