"""The order of a whole list of test files. It reads none of them, so it costs next to nothing."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import lru_cache

from stilltrue.languages.imports import folder_of

_TEST_AFFIX = re.compile(r"^(?:test|spec)[_-]|[_-](?:(?:unit)?tests?|spec)$|Tests?$")
_WORD = re.compile(r"[A-Z]?[a-z]++|[A-Z]++(?![a-z])")
_IN_ANY_PATH = frozenset({"app", "lib", "main", "source", "src"})
_OWN_NAME = 1.25
"""How much more a word of a file's name says than a word of its folders."""


def nearest_first(changed: Collection[str], rings: Iterable[set[str]]) -> list[str]:
    """Order tests that are grouped by their distance from the changed files.

    A test that is named after a changed file counts as nearest, since it often imports that file
    only through a package's index. Within a distance, rare words in common with a change go first.
    """
    stems = {_stem(path) for path in changed}
    # `test_shop_cart.rb` is named after `shop/cart.rb` too.
    stems.update(f"{path.split('/')[-2]}_{_stem(path)}" for path in changed if "/" in path)
    names = stems.union(*(path.split("/")[:-1] for path in changed))
    distances: dict[str, int] = {}
    for distance, ring in enumerate(rings):
        distances |= dict.fromkeys(ring - distances.keys(), distance)
    subjects = {test: _TEST_AFFIX.sub("", _stem(test)) for test in distances}
    likeness = {
        test: len(names.intersection([*test.split("/"), subject, *subject.split("_")]))
        for test, subject in subjects.items()
    }
    namesakes = {test for test, subject in subjects.items() if subject in stems}
    best = max((likeness[test] for test in namesakes), default=0)
    for test in namesakes:
        if likeness[test] == best:  # the others test a file of that name in another folder
            distances[test] = min(distances[test], 1)
    shared = _shared_words(changed, distances)
    return sorted(distances, key=lambda t: (distances[t], t not in namesakes, -shared[t], t))


def _shared_words(changed: Collection[str], tests: Collection[str]) -> dict[str, float]:
    """Score the words that each test's path has in common with the change, by their rarity."""
    weights = {word: _OWN_NAME for path in changed for word in _words(_stem(path))}
    weights |= {word: 1.0 for path in changed for word in _words(folder_of(path))}
    shared = {
        test: (_words(folder_of(test)) | _words(_stem(test))) & weights.keys() for test in tests
    }
    counts = Counter(word for words in shared.values() for word in words)
    values = {word: weights[word] * math.log(len(tests) / count) for word, count in counts.items()}
    return {test: math.fsum(map(values.__getitem__, words)) for test, words in shared.items()}


@lru_cache(maxsize=4096)
def _words(text: str) -> frozenset[str]:
    return frozenset(word.lower().removesuffix("s") for word in _WORD.findall(text)) - _IN_ANY_PATH


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]
