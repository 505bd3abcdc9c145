"""Which files declare a name, or have given contents. Cached, and never by parsing."""

from collections import defaultdict
from collections.abc import Iterable
from posixpath import splitext
from typing import NamedTuple
from zlib import crc32

from stilltrue import deadline
from stilltrue.checkout import Stamp, Tree
from stilltrue.checkout.cache import Cache
from stilltrue.languages.reading import declared_names
from stilltrue.languages.registry import language_of
from stilltrue.symbols.digests import digest_of


class _CataloguedFile(NamedTuple):
    stamp: Stamp | None
    digest: str
    names: str
    """The names that the file declares, with spaces between."""


class _Family:
    def __init__(self, entries: dict[str, _CataloguedFile]) -> None:
        self.entries = entries
        self.by_digest: dict[str, list[str]] = defaultdict(list)
        self.by_name: dict[str, list[str]] = defaultdict(list)
        for path, entry in entries.items():
            self.by_digest[entry.digest].append(path)
            for declared in entry.names.split():
                self.by_name[declared].append(path)


class GroupedFiles:
    """A list of files, grouped by family and by name. It is kept until the list changes."""

    def __init__(self, files: list[str]) -> None:
        self.files = files
        self.by_family: dict[str, list[str]] = defaultdict(list)
        self.by_stem: dict[str, list[str]] = defaultdict(list)
        self.last_seen: dict[str, _Family] = {}
        for path in files:
            self.by_family[family_of(path)].append(path)
            self.by_stem[_stem(path)].append(path)


def family_of(path: str) -> str:
    """Name the files that this one's code can move among: its language family, or its suffix."""
    language = language_of(path)
    return language.family if language else splitext(path)[1].lower()


class Catalogue:
    """Finds the few files that are worth parsing for a name."""

    def __init__(self, tree: Tree, listing: GroupedFiles) -> None:
        self._tree = tree
        self._listing = listing
        self._families: dict[str, _Family] = {}

    def declaring(self, family: str, symbol: str) -> set[str]:
        """Return the files that seem to define a top-level name, or a member of one."""
        return set(self._family(family).by_name.get(symbol.partition(".")[0], ()))

    def with_method(self, family: str, name: str) -> set[str]:
        """Return the files that seem to define a method of this name, in any class."""
        return set(self._family(family).by_name.get(f".{name}", ()))

    def with_digest(self, family: str, digest: str) -> set[str]:
        return set(self._family(family).by_digest.get(digest, ()))

    def with_stem_of(self, path: str) -> list[str]:
        """Return the files of the same name, whatever their folder and suffix."""
        return self._listing.by_stem.get(_stem(path), [])

    def _family(self, name: str) -> _Family:
        if name not in self._families:
            self._families[name] = self._listing.last_seen[name] = self._up_to_date(name)
        return self._families[name]

    def _up_to_date(self, family: str) -> _Family:
        cache = self._tree.cache(f"names-3-{crc32(ascii(family).encode()):08x}")
        last = self._listing.last_seen.get(family)
        known = last.entries if last else _loaded(cache)
        entries: dict[str, _CataloguedFile] = {}
        try:
            entries.update(self._current(self._listing.by_family.get(family, []), known))
        except deadline.OutOfTime:
            _save(cache, known | entries)
            raise
        if entries == known:
            return last or _Family(entries)
        _save(cache, entries)
        return _Family(entries)

    def _current(
        self, paths: list[str], known: dict[str, _CataloguedFile]
    ) -> Iterable[tuple[str, _CataloguedFile]]:
        for path in paths:
            stamp, entry = self._tree.stamp(path), known.get(path)
            if stamp is None or entry is None or entry.stamp != stamp:
                deadline.check()
                text = self._tree.read_text(path)
                names = " ".join(sorted(declared_names(path, text or "")))
                entry = _CataloguedFile(stamp, digest_of(text), names)
            yield path, entry


def _loaded(cache: Cache) -> dict[str, _CataloguedFile]:
    return {path: _CataloguedFile(*fields) for path, fields in (cache.load() or {}).items()}


def _save(cache: Cache, entries: dict[str, _CataloguedFile]) -> None:
    cache.save({path: tuple(entry) for path, entry in entries.items()})


def _stem(path: str) -> str:
    return splitext(path.rpartition("/")[2])[0]
