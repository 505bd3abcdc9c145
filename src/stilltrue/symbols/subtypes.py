"""Which files may hold the subtypes of a type, told from their text without parsing."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from stilltrue import deadline
from stilltrue.symbols.catalogue import family_of
from stilltrue.symbols.index import SymbolIndex

_HEADING = re.compile(
    r"\b(?:class|interface|struct|enum|record|object|trait|protocol|extension|module) ++"
    r"(?:\w++::)*+(?P<type>\w++)(?=(?P<bases>\([^)]{0,400}+\):|[^{;]{0,400}+\{|.{0,400}))"
    r"|\b(?:impl\b|include |extend |prepend |use (?=[A-Z]))(?P<added>[^{;\n]{1,200}+)"
)
_RENAMED = re.compile(r"\b([A-Z]\w*+) (?:as (\w++)|= ([A-Z][\w.:]*+))")
_NAME = re.compile(r"\w+")

Bases = dict[str, set[str]]


class Subtypes:
    """Follows the names in types' headings upwards. It errs towards finding too many."""

    def __init__(self, index: SymbolIndex) -> None:
        self._index = index

    def files_among(self, files: Iterable[str], names: Collection[str]) -> list[str]:
        """Return those of `files` in which some type seems to derive from one of these names."""
        return [file for file in files if self._derives(file, names)]

    def _derives(self, path: str, names: Collection[str]) -> bool:
        pending = [(path, base) for bases in self._bases(path).values() for base in bases]
        seen = set(pending)
        for file, name in pending:
            if name in names:
                return True
            for home in {file, *self._index.catalogue.declaring(family_of(path), name)}:
                further = {(home, base) for base in self._bases(home).get(name, ())} - seen
                seen |= further
                pending += further
        return False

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
