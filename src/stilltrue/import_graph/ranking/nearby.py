"""The files that are worth parsing to rank tests. In a large repository they are few of many."""

import math
from collections import Counter
from collections.abc import Sequence

from stilltrue.import_graph.file_graph import EVERY_EDGE, FileGraph
from stilltrue.import_graph.ranking.blocks import Block
from stilltrue.import_graph.ranking.words import words_of_path

# Each limit holds once for the tests, and once for the other files.
_MAX_FILES_SEARCHED = 2_000
_MAX_CHARACTERS_PARSED = 500_000

_DISTANCE = 2.0
_FAR = 8
_SPELLS_NAME = 8.0
_SPELLS_OWNER = 2.0


def nearby_files(graph: FileGraph, targets: Sequence[Block], tests: set[str]) -> dict[str, str]:
    """Return the text of the tests and the other files that most likely lead to the targets."""
    closeness = _closeness(graph, {target.path for target in targets}, tests)
    closest_first = sorted(closeness, key=lambda path: (-closeness[path], path))
    names = {target.short_name for target in targets} - {""}
    owners = {target.owner.rpartition(".")[2] for target in targets} - {""}
    chosen = {}
    for wants_tests in (True, False):
        paths = [path for path in closest_first if (path in tests) == wants_tests]
        texts = {path: graph.project.read(path) or "" for path in paths[:_MAX_FILES_SEARCHED]}
        promise = {
            path: closeness[path]
            + _SPELLS_NAME * any(name in text for name in names)
            + _SPELLS_OWNER * any(owner in text for owner in owners)
            for path, text in texts.items()
        }
        room = _MAX_CHARACTERS_PARSED
        for path in sorted(texts, key=promise.__getitem__, reverse=True):
            if room > 0:
                chosen[path] = texts[path]
                room -= len(texts[path])
    return chosen


def _closeness(graph: FileGraph, changed: set[str], tests: set[str]) -> dict[str, float]:
    """Score files by how few imports away they are, and by the rare words in their paths."""
    distances = dict.fromkeys(tests, _FAR)
    # A base class calls the methods that override its own, though it does not import them.
    distances |= {file: 2 for path in changed for file in graph.dependencies(path)}
    for extra, rings in ((0, graph.rings(changed)), (1, graph.rings(changed, EVERY_EDGE))):
        for distance, ring in enumerate(rings, extra):
            distances |= {path: min(distance, distances.get(path, _FAR)) for path in ring}
    wanted = frozenset().union(*map(words_of_path, changed))
    shared = {path: words_of_path(path) & wanted for path in distances.keys() & graph.scans}
    counts = Counter(word for words in shared.values() for word in words)
    rarity = {word: math.log(len(graph.scans) / count) for word, count in counts.items()}
    return {
        path: math.fsum(rarity[word] for word in words) - _DISTANCE * math.log1p(distances[path])
        for path, words in shared.items()
    }
