"""Which files may hold the subtypes of a type, told from their text without parsing."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from stilltrue import deadline
from stilltrue.symbols.index import SymbolIndex

_HEADING = re.compile(
    r"\b(?:class|interface|struct|enum|record|object|trait|protocol|extension|module) ++"
    r"(?:\w++::)*+(?P<type>\w++)(?=(?P<bases>\([^)]{0,400}+\):|[^{;]{0,400}+\{|.{0,400}))"
    r"|\b(?:impl\b|include |extend |prepend |use (?=[A-Z]))(?P<added>[^{;\n]{1,200}+)"
)
_RENAMED = re.compile(r"\b([A-Z]\w*+) (?:as (\w++)|= ([A-Z][\w.:]*+))")
_NAME = re.compile(r"\w+")

Bases = dict[str, set[str]]


class _Name(NamedTuple):
    file: str
    """Where it is written, or "" for whichever file declares it."""
    word: str


class Subtypes:
    """Follows the names in types' headings upwards. It errs towards finding too many."""

    def __init__(self, index: SymbolIndex, family: str) -> None:
        self._index, self._family = index, family

    def files_among(self, files: Iterable[str], names: Collection[str]) -> list[str]:
        """Return those of `files` in which some type seems to derive from one of these names.

        Hundreds of files may have the same bases, so each is followed once, for them all.
        """
        starts = {
            file: {_Name(file, base) for bases in self._bases(file).values() for base in bases}
            for file in files
        }
        below: dict[_Name, list[_Name]] = {it: [] for each in starts.values() for it in each}
        pending = list(below)
        for each in pending:
            for base in () if each.word in names else self._above(each):
                if base not in below:
                    pending.append(base)
                below.setdefault(base, []).append(each)
        derived = [each for each in pending if each.word in names]
        for each in derived:
            derived += below.pop(each, ())
        found = set(derived)
        return [file for file, bases in starts.items() if not found.isdisjoint(bases)]

    def _above(self, name: _Name) -> Iterator[_Name]:
        if name.file:
            yield _Name("", name.word)
        declaring = self._index.catalogue.declaring
        for home in [name.file] if name.file else declaring(self._family, name.word):
            yield from (_Name(home, base) for base in self._bases(home).get(name.word, ()))

    def _bases(self, path: str) -> Bases:
        deadline.check()
        return self._index.scanned(path, _bases_named)


def _bases_named(text: str) -> Bases:
    """Return the words that follow each type's name in its heading, or that are mixed into it."""
    bases: Bases = defaultdict(set)
    owner = ""
    for match in _HEADING.finditer(text):
        owner = match["type"] or owner
        bases[owner].update(_NAME.findall(match["bases"] or match["added"] or ""))
    used = set().union(*bases.values())
    for first, alias, original in _RENAMED.findall(text):
        if (name := alias or first) in used:
            bases[name].update(_NAME.findall(original or first))
    return dict(bases)
