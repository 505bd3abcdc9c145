"""The order of a whole list of test files. It reads none of them, so it costs next to nothing."""

import re
from collections.abc import Collection, Iterable

_TEST_AFFIX = re.compile(r"^(?:test|spec)[_-]|[_-](?:(?:unit)?tests?|spec)$|Tests?$")


def nearest_first(changed: Collection[str], rings: Iterable[set[str]]) -> list[str]:
    """Order tests that are grouped by their distance from the changed files.

    A test that is named after a changed file counts as nearest, since it often imports that file
    only through a package's index. Within a distance, more names in common with a change go first.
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
    return sorted(distances, key=lambda t: (distances[t], t not in namesakes, -likeness[t], t))


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]
