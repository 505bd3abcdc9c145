"""What is remembered of a tree between calls. It holds one version of each file."""

import gc
from collections import OrderedDict
from collections.abc import Callable, Sequence
from threading import Lock
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from stilltrue import deadline
from stilltrue.checkout import Stamp, Tree
from stilltrue.languages.outline import Outline
from stilltrue.languages.reading import outline_of
from stilltrue.symbols.catalogue import GroupedFiles
from stilltrue.symbols.digests import digest_of

if TYPE_CHECKING:
    from stilltrue.languages.imports import Declaration
    from stilltrue.symbols.answers import Answered

# An outline with its syntax tree takes about 50 bytes for each character of source.
_MAX_PARSED_CHARACTERS = 2_500_000
_MAX_DROPPED_CHARACTERS = 400_000
_MIN_OUTLINES = 4
"""This many are kept whatever their size, or a huge file and its imports would evict each other."""
_Found = TypeVar("_Found")


class _Hashed(NamedTuple):
    stamp: Stamp | None
    digest: str


class _Parsed(NamedTuple):
    digest: str
    characters: int
    outline: Outline


class _Scanned(NamedTuple):
    digest: str
    declarations: "Sequence[Declaration]"


class OutlineCache:
    """The digests and outlines of some files. Threads may share it."""

    def __init__(
        self,
        read: Callable[[str], str | None],
        stamp: Callable[[str], Stamp | None],
        parse: Callable[[str, str], Outline],
    ) -> None:
        self.read = read
        self.stamp = stamp
        self._parse = parse
        self._hashed: dict[str, _Hashed] = {}
        self._parsed: OrderedDict[str, _Parsed] = OrderedDict()  # least recently used first
        self._answered: dict[str, tuple[str, Answered]] = {}
        self._parsed_characters = 0
        self._dropped_characters = 0
        self._lock = Lock()

    def digest(self, path: str) -> str:
        """Return the digest of a file as it is now. It is read only if its stamp has changed."""
        stamp = self.stamp(path)
        known = self._hashed.get(path)
        if stamp is None or known is None or known.stamp != stamp:
            known = self._hashed[path] = _Hashed(stamp, digest_of(self.read(path)))
        return known.digest

    def answered(self, path: str, digest: str) -> "Answered":
        """Return the answers that are kept for a file while it has this digest."""
        known = self._answered.get(path)
        if known is None or known[0] != digest:
            known = self._answered[path] = digest, {}
        return known[1]

    def outline(self, path: str, digest: str) -> Outline | None:
        """Return a file's outline, parsing it unless the one that is kept has this digest."""
        with self._lock:
            known = self._parsed.get(path)
            if known and known.digest == digest:
                self._parsed.move_to_end(path)
                return known.outline
            del known
            self._forget(path)
        deadline.check()
        self._free_dropped()
        text = self.read(path)
        if (current := digest_of(text)) != digest:  # answers from it are not that version's
            self._answered.pop(path, None)
        if text is None:
            return None
        parsed = _Parsed(current, len(text), self._parse(path, text))
        with self._lock:
            self._keep(path, parsed)
        return parsed.outline

    def _keep(self, path: str, parsed: _Parsed) -> None:
        self._forget(path)
        self._parsed[path] = parsed
        self._parsed_characters += parsed.characters
        while (
            self._parsed_characters > _MAX_PARSED_CHARACTERS and len(self._parsed) > _MIN_OUTLINES
        ):
            self._forget(next(iter(self._parsed)))

    def _forget(self, path: str) -> None:
        if parsed := self._parsed.pop(path, None):
            self._parsed_characters -= parsed.characters
            self._dropped_characters += parsed.characters

    def _free_dropped(self) -> None:
        # An outline and its definitions refer to each other, so only the collector frees them.
        # Left to itself it runs too seldom, since it cannot see how large a syntax tree is.
        # Waiting for a share of what is kept makes the collections cost little beside parsing.
        if self._dropped_characters > max(_MAX_DROPPED_CHARACTERS, self._parsed_characters / 2):
            self._dropped_characters = 0
            gc.collect()


class SymbolCache(OutlineCache):
    """The digests, outlines and declarations of a tree's files, and the list of them."""

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree.read_text, tree.stamp, outline_of)
        self.tree = tree
        self._scanned: dict[str, _Scanned] = {}
        self._searched: dict[tuple[str, object], tuple[str, Any]] = {}
        self._listing: GroupedFiles | None = None

    def scanned(self, path: str, digest: str, scan: Callable[[str], _Found]) -> _Found:
        """Return what `scan` finds in a file's text. It is kept while the file has this digest."""
        known = self._searched.get((path, scan))
        if known is None or known[0] != digest:
            text = self.read(path)
            known = self._searched[path, scan] = digest_of(text), scan(text or "")
        found: _Found = known[1]
        return found

    def declarations(self, path: str) -> "Sequence[Declaration] | None":
        """Return what a file declares, or None if its language has no declarations.

        One import in Rust or Java is resolved by those of many files, so they are kept.
        """
        from stilltrue.languages.support import support_of

        support = support_of(path)
        if support is None or support.declarations is None:
            return None
        known = self._scanned.get(path)
        if known is None or known.digest != self.digest(path):
            text = self.read(path)
            known = _Scanned(digest_of(text), support.declarations(path, text or ""))
            self._scanned[path] = known
        return known.declarations

    def listing(self, files: list[str]) -> GroupedFiles:
        """Return `files` sorted into groups, which is done again only when the list changes."""
        listing = self._listing
        if listing is None or listing.files != files:
            listing = self._listing = GroupedFiles(files)
        return listing
