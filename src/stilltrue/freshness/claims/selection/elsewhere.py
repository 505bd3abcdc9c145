"""Code in other files that a finding's logic may have moved to."""

import math
import re
from collections.abc import Iterator
from posixpath import splitext

from stilltrue.checkout.git import files_with_words
from stilltrue.freshness.claims.selection.lines import CodeLine
from stilltrue.freshness.claims.selection.passages import Passage, passages_in
from stilltrue.freshness.claims.selection.terms import Terms
from stilltrue.freshness.reading.source import may_be_quoted
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.prose import looks_like_code
from stilltrue.prose.patterns import WORD
from stilltrue.symbols.catalogue import family_of

_MAX_LINES_FOLLOWED = 6
_MAX_FILES_FOR_A_WORD = 12
"""A word that more files have points to none of them."""
_MAX_FILES_DECLARING = 2
_PARTS_OF_EACH_FILE = 3
_TEST = re.compile(r"(?:\b|_)(?:tests?|specs?)(?:\b|_)|Tests?\.")
_IN_A_TEST = 0.1


def passages_elsewhere(
    snapshot: Snapshot, terms: Terms, known: list[Passage], files: int
) -> list[Passage]:
    """List code from that many files which have what the known code lost, or what it now uses."""
    lines = [line for passage in known for line in passage.lines if line.role != "comment"]
    own_paths = {line.path for passage in known if passage.weight == 1 for line in passage.lines}
    if not lines:
        return []
    family = family_of(lines[0].path)
    leads = [*_lost(snapshot, terms, lines), *_newly_used(snapshot, terms, lines, family)]
    scores = dict.fromkeys(sorted({path for paths in leads for path in paths} - own_paths), 0.0)
    for paths in leads:
        for path in scores.keys() & paths:
            scores[path] += (_IN_A_TEST if _TEST.search(path) else 1) / len(paths)
    likeliest = sorted(scores, key=scores.__getitem__, reverse=True)
    return [
        passage
        for path in [it for it in likeliest if may_be_quoted(snapshot, it)][:files]
        for passage in passages_in(snapshot, terms, path, known, _PARTS_OF_EACH_FILE)
    ]


def _lost(snapshot: Snapshot, terms: Terms, lines: list[CodeLine]) -> Iterator[set[str]]:
    """Yield, for each name of the text or of its removed lines that is gone, the files with it."""
    today = {word for it in lines if it.change != "removed" for word in WORD.findall(it.text)}
    removed = {it for it in _words_of_best(terms, lines, "removed") if looks_like_code(it)}
    if lost := sorted((terms.names | removed) - today):
        family, listed = family_of(lines[0].path), set(snapshot.files)
        suffixes = {splitext(line.path)[1] for line in lines} - {""}
        for paths in files_with_words(snapshot.tree.root, lost, sorted(suffixes)).values():
            if len(paths) <= _MAX_FILES_FOR_A_WORD:
                yield {path for path in paths & listed if family_of(path) == family}


def _newly_used(
    snapshot: Snapshot, terms: Terms, lines: list[CodeLine], family: str
) -> Iterator[set[str]]:
    """Yield, for each new name on the added lines that bear on the text, the files declaring it."""
    earlier = {word for it in lines if it.change != "added" for word in WORD.findall(it.text)}
    for name in sorted(_words_of_best(terms, lines, "added") - earlier):
        catalogue = snapshot.catalogue
        paths = catalogue.declaring(family, name) | catalogue.with_method(family, name)
        if len(paths) <= _MAX_FILES_DECLARING:
            yield paths


def _words_of_best(terms: Terms, lines: list[CodeLine], change: str) -> set[str]:
    """Return the words of the added or removed lines that share most with the text."""
    shared = {
        line: math.fsum(terms.worth[term] for term in terms.in_line(line.text))
        for line in lines
        if line.change == change and line.role != "import"
    }
    best = sorted(filter(shared.get, shared), key=shared.__getitem__, reverse=True)
    return {word for line in best[:_MAX_LINES_FOLLOWED] for word in WORD.findall(line.text)}
