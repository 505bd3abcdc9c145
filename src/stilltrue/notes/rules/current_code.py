"""Which words, classes and members the code has now."""

import re
from collections.abc import Collection
from functools import cached_property

from stilltrue.languages.reading import declared_names
from stilltrue.languages.registry import language_of
from stilltrue.notes.present import Present
from stilltrue.notes.rules.sites import CodeLocation, is_comment, own_lines, sites_in
from stilltrue.prose.patterns import WORD
from stilltrue.symbols.cache import SymbolCache
from stilltrue.symbols.dependencies import DependencySearch
from stilltrue.symbols.index import SymbolIndex

_END_COMMENT = re.compile(r"\s(?:#|//) [^\"']*$")


class CurrentCode:
    """Answers from one pass over the work tree for `words`, and parses only a few files."""

    def __init__(self, present: Present, words: Collection[str]) -> None:
        self._present = present
        self._files = present.files_with(words)
        self._declared: dict[str, set[str]] = {}
        self._only_in_comments: dict[str, bool] = {}
        self._sites: dict[str, list[CodeLocation]] = {}

    def has_word(self, word: str) -> bool:
        """Return whether any file of code holds a word, if only in a comment."""
        for path in self._files[word][:1]:
            self._present.watch(path)
        return bool(self._files[word])

    def is_only_in_comments(self, word: str) -> bool:
        """Return whether a word stands only in what look like comments."""
        if word not in self._only_in_comments:
            texts = map(self._present.read, self._files[word])
            lines = (line for text in texts for line in text.split("\n") if word in line)
            in_code = (_END_COMMENT.sub("", line) for line in lines if not is_comment(line))
            self._only_in_comments[word] = not any(word in WORD.findall(line) for line in in_code)
        return self._only_in_comments[word]

    def sites(self, name: str) -> list[CodeLocation]:
        """Return the definitions of a name, at the top of a file or as a method."""
        if name not in self._sites:
            self._sites[name] = [
                site
                for path in self._declaring(name)
                for site in sites_in(path, self._present.read(path), name)
                if not site.field
            ]
        return self._sites[name]

    def lacks_member(self, owner: str, member: str) -> bool:
        """Return whether a class is here, and nothing in it suggests that it has a member."""
        if any(f".{member}" in self._declared[path] for path in self._declaring(owner)):
            return False  # spares parsing
        return bool(self.sites(owner)) and not self._has_member(owner, member)

    def may_inherit(self, owner: str, member: str) -> bool:
        """Return whether a type that a class extends, mixes in or embeds has a member."""
        search = DependencySearch(self._index)
        with self._index.consulting() as read:
            lines = [search.lineage(it.path, it.definition.name) for it in self.sites(owner)]
        for path in read:
            self._present.watch(path)
        bases = {base.key.rpartition(".")[2] for line in lines for base in line[1:]}
        self._files |= self._present.files_with(bases - self._files.keys())
        return any(self._has_member(name, member) for name in bases)

    @cached_property
    def _index(self) -> SymbolIndex:
        return SymbolIndex(SymbolCache(self._present.checkout))

    def is_in_module(self, owner: str, member: str) -> bool:
        """Return whether a file that is named like a class defines a member, as Kotlin may."""
        return any(
            sites_in(path, self._present.read(path), member)
            for path in self._files[member]
            if path.rpartition("/")[2].partition(".")[0].endswith(owner)
        )

    def _has_member(self, owner: str, member: str) -> bool:
        for path in self._declaring(owner):
            text = self._present.read(path)
            if any(sites_in(path, text, f"{owner}.{mark}{member}") for mark in ("", "#")):
                return True
        # A macro, a constructor's parameter or an assignment in a method may make one too.
        word = re.compile(rf"\b{member}\b")
        assigned = re.compile(rf"(?:\.|->|@){member}\s*(?::[^=\n]+)?=(?!=)")
        return any(
            any(map(word.search, own_lines(definition)))
            or any(map(assigned.search, definition.lines))
            for _, definition, _ in self.sites(owner)
        )

    def _declaring(self, name: str) -> list[str]:
        """Return the files that seem to declare a name, without parsing them."""
        declaring = []
        for path in filter(language_of, self._files[name]):
            if path not in self._declared:
                text = self._present.checkout.read_text(path) or ""
                self._declared[path] = declared_names(path, text)
            if not self._declared[path].isdisjoint((name, f".{name}")):
                self._present.watch(path)
                declaring.append(path)
        return declaring
