"""Which files declare a name, or have given contents. Cached, and never by parsing."""

from collections import defaultdict
from collections.abc import Iterable
from posixpath import splitext
from zlib import crc32

from stilltrue.checkout import Stamp, Tree
from stilltrue.freshness.snapshot import digest_of
from stilltrue.languages import language_of
from stilltrue.languages.outline import declared_names

_Entry = tuple[Stamp | None, str, str]
"""A file's stamp, its digest, and the names it declares with spaces between."""


class _Family:
    def __init__(self, entries: dict[str, _Entry]) -> None:
        self.entries = entries
        self.by_digest: dict[str, list[str]] = defaultdict(list)
        self.by_name: dict[str, list[str]] = defaultdict(list)
        for path, (_, digest, names) in entries.items():
            self.by_digest[digest].append(path)
            for declared in names.split():
                self.by_name[declared].append(path)


class Listing:
    """What one list of files has been sorted into. It serves for as long as the list holds."""

    def __init__(self, files: list[str]) -> None:
        self.files = files
        self.by_family: dict[str, list[str]] = defaultdict(list)
        self.by_stem: dict[str, list[str]] = defaultdict(list)
        self.last_seen: dict[str, _Family] = {}
        for path in files:
            self.by_family[family_of(path)].append(path)
            self.by_stem[_stem(path)].append(path)


def family_of(path: str) -> str:
    """Code moves only among files of one language; other text, among those of one suffix."""
    language = language_of(path)
    return language.name if language else splitext(path)[1].lower()


class Catalogue:
    def __init__(self, checkout: Tree, listing: Listing) -> None:
        self._checkout = checkout
        self._listing = listing
        self._families: dict[str, _Family] = {}

    def declaring(self, family: str, symbol: str) -> set[str]:
        """The files that seem to define a top-level name, or a member of one."""
        return set(self._family(family).by_name.get(symbol.partition(".")[0], ()))

    def with_method(self, family: str, name: str) -> set[str]:
        return set(self._family(family).by_name.get(f".{name}", ()))

    def with_digest(self, family: str, digest: str) -> set[str]:
        return set(self._family(family).by_digest.get(digest, ()))

    def with_stem_of(self, path: str) -> list[str]:
        """The files of the same name, whatever their folder and suffix."""
        return self._listing.by_stem.get(_stem(path), [])

    def _family(self, name: str) -> _Family:
        if name not in self._families:
            self._families[name] = self._listing.last_seen[name] = self._up_to_date(name)
        return self._families[name]

    def _up_to_date(self, family: str) -> _Family:
        cache = self._checkout.cache(f"names-2-{crc32(ascii(family).encode()):08x}")
        last = self._listing.last_seen.get(family)
        known = last.entries if last else cache.load() or {}
        entries = dict(self._current(self._listing.by_family.get(family, []), known))
        if entries == known:
            return last or _Family(entries)
        cache.save(entries)
        return _Family(entries)

    def _current(self, paths: list[str], known: dict[str, _Entry]) -> Iterable[tuple[str, _Entry]]:
        for path in paths:
            stamp, entry = self._checkout.stamp(path), known.get(path)
            if stamp is None or entry is None or entry[0] != stamp:
                text = self._checkout.read_text(path)
                entry = stamp, digest_of(text), " ".join(sorted(declared_names(path, text or "")))
            yield path, entry


def _stem(path: str) -> str:
    return splitext(path.rpartition("/")[2])[0]
