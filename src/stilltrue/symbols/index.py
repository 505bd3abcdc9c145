"""A tree's definitions as one call sees them, read no more often than they must be."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar
from weakref import ref

from stilltrue.languages.outline import Definition, Outline
from stilltrue.languages.plain import PlainOutline
from stilltrue.languages.registry import LANGUAGES, language_of
from stilltrue.languages.spec import Language
from stilltrue.symbols.cache import SymbolCache
from stilltrue.symbols.catalogue import Catalogue
from stilltrue.symbols.digests import Digests

if TYPE_CHECKING:
    from stilltrue.symbols.answers import Answered, FileAnswers
    from stilltrue.symbols.modules import Modules

_MAX_HELD_CHARACTERS = 2_000_000
"""How much source one call may keep parsed until it ends, besides what the cache keeps."""
_Found = TypeVar("_Found")


class SymbolIndex:
    """Looks up files, outlines and definitions. Make a new one to see later edits."""

    def __init__(self, cache: SymbolCache) -> None:
        self.tree = cache.tree
        self._cache = cache
        self._digests: Digests = {}
        self._consulted: Digests = {}
        self._module_files: dict[tuple[str, str], list[str]] = {}
        self._answered: dict[str, Answered] = {}
        self._first_parsed: dict[str, ref[Outline]] = {}
        self._held: dict[str, Outline] = {}
        self._held_characters = 0

    @cached_property
    def files(self) -> list[str]:
        """The tree's files, sorted. Those whose names are not text could not be stored."""
        return [path for path in self.tree.files() if path.isascii() or _is_text(path)]

    @cached_property
    def folder_names(self) -> set[str]:
        folders = {path.rpartition("/")[0] for path in self.files}
        return {name for folder in folders for name in folder.split("/")}

    @cached_property
    def languages(self) -> list[Language]:
        """The languages that the tree has files in."""
        present = {language.name for language in map(language_of, self.files) if language}
        return [language for language in LANGUAGES if language.name in present]

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.tree, self._cache.listing(self.files))

    @cached_property
    def _modules(self) -> "Modules":
        from stilltrue.symbols.modules import Modules

        return Modules(self._cache, self.files, self.catalogue.declaring)

    def module_files(self, importer: str, specifier: str) -> list[str]:
        """Return the files of the module that `importer` calls `specifier`."""
        key = importer, specifier
        if key not in self._module_files:
            self._module_files[key] = self._modules.paths_taken(importer, specifier)
        taken, linked = self._module_files[key], self._modules.linked
        # The link may come to lead elsewhere, while the file that it led to stays as it is.
        self._consulted |= {path: self.digest(path) for path in taken if path in linked}
        return [linked.get(path, path) for path in taken]

    def digest(self, path: str) -> str:
        if path not in self._digests:
            self._digests[path] = self._cache.digest(path)
        return self._digests[path]

    def consult(self, path: str) -> str:
        """Return a file's digest, and note that the answer being worked out rests on it."""
        digest = self._consulted[path] = self.digest(path)
        return digest

    def scanned(self, path: str, scan: Callable[[str], _Found]) -> _Found:
        """Return what `scan` finds in a file's text, without counting the file as consulted."""
        return self._cache.scanned(path, self.digest(path), scan)

    def answers(self, path: str) -> "FileAnswers":
        """Return what answers questions about a file. One that is missing reads as empty."""
        from stilltrue.symbols.answers import FileAnswers

        digest = self.consult(path)
        if path not in self._answered:
            self._answered[path] = self._cache.answered(path, digest)
        return FileAnswers(
            self._answered[path], lambda: self.outline(path) or PlainOutline(path, "")
        )

    def outline(self, path: str) -> Outline | None:
        """Return a file's outline, or None if the file is missing or is not text."""
        digest = self.consult(path)
        outline = self._held.get(path) or self._cache.outline(path, digest)
        if outline and self._first_parsed.setdefault(path, ref(outline))() is not outline:
            self._hold(path, outline)
        return outline

    def _hold(self, path: str, outline: Outline) -> None:
        """Keep a file that this call had to parse twice, since it will likely need it again."""
        if path not in self._held and self._held_characters < _MAX_HELD_CHARACTERS:
            self._held[path] = outline
            self._held_characters += sum(map(len, outline.lines))

    def definition(self, path: str, symbol: str) -> Definition | None:
        """Return the definition with a dotted name, or the whole file if `symbol` is ""."""
        outline = self.outline(path)
        return outline.find(symbol) if outline else None

    @contextmanager
    def consulting(self) -> Iterator[Digests]:
        """Collect the digests of the files that are outlined inside the block."""
        outer, self._consulted = self._consulted, {}
        try:
            yield self._consulted
        finally:
            self._consulted = outer


def _is_text(name: str) -> bool:
    return not any("\ud800" <= character <= "\udfff" for character in name)
