"""The files that are worth parsing to rank tests. In a large repository they are few of many."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache

from stilltrue.import_graph.file_graph import EVERY_EDGE, FileGraph
from stilltrue.import_graph.ranking.blocks import words_of

_MAX_FILES_SEARCHED = 1_000
_TEST_CHARACTERS = 1_000_000
_SOURCE_CHARACTERS = 1_000_000
_SPELLS_NAME = 6.0
_SPELLS_OWNER = 2.0


def nearby_files(graph: FileGraph, changed: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """Return the text of the changed files, and of the dependents most likely to lead to them."""
    closeness = file_closeness(graph, list(changed))
    names = {symbol.rpartition(".")[2] for symbols in changed.values() for symbol in symbols} - {""}
    owners = {each.rpartition(".")[0] for symbols in changed.values() for each in symbols} - {""}
    texts = {path: graph.project.read(path) or "" for path in changed}
    tests = [path for path in closeness if path in graph.tests]
    sources = [path for path in closeness if path not in graph.tests]
    for paths, room in ((tests, _TEST_CHARACTERS), (sources, _SOURCE_CHARACTERS)):
        searched = {path: graph.project.read(path) or "" for path in paths[:_MAX_FILES_SEARCHED]}
        promise = {
            path: closeness[path]
            + _SPELLS_NAME * any(name in text for name in names)
            + _SPELLS_OWNER * any(owner in text for owner in owners)
            for path, text in searched.items()
        }
        for path in sorted(searched, key=promise.__getitem__, reverse=True):
            if room > 0:
                texts[path] = searched[path]
                room -= len(searched[path])
    return texts


def file_closeness(graph: FileGraph, changed: Sequence[str]) -> dict[str, float]:
    """Score every dependent by its distance and by the rare words in its path, closest first."""
    distances: dict[str, float] = {}
    for extra, rings in ((0, graph.rings(changed)), (1, graph.rings(changed, EVERY_EDGE))):
        for distance, ring in enumerate(rings):
            distances |= dict.fromkeys(ring - distances.keys(), distance + extra)
    wanted = frozenset().union(*map(path_words, changed))
    shared = {path: path_words(path) & wanted for path in distances if path in graph.scans}
    counts = Counter(word for words in shared.values() for word in words)
    rarity = {word: math.log(len(graph.scans) / count) for word, count in counts.items()}
    closeness = {
        path: math.fsum(map(rarity.__getitem__, words)) - 2 * math.log1p(distances[path])
        for path, words in shared.items()
    }
    return dict(sorted(closeness.items(), key=lambda item: (-item[1], item[0])))


def path_words(path: str) -> frozenset[str]:
    folder, _, name = path.rpartition("/")
    return _words_of_part(folder) | _words_of_part(name.rpartition(".")[0])


_words_of_part = lru_cache(maxsize=20_000)(words_of)
