"""Short keys by which a file can be matched to the findings about it, even after a move."""

from collections.abc import Collection, Iterable

from stilltrue.checkout import Tree
from stilltrue.freshness.stored.anchor import Anchor, AnchorSet, anchors_of
from stilltrue.freshness.stored.withheld import PLACEHOLDERS
from stilltrue.languages.reading import declared_names
from stilltrue.symbols.digests import digest_of

PATH_KEY = "/"
"""Starts the key that stands for a path itself."""

_FEWEST_FILES_CACHED, _MOST_FILES_CACHED = 10, 500


def distinctive_names(anchor: Anchor) -> list[str]:
    """Pick the top-level names most likely to go wherever the code goes, and nowhere else."""
    symbols = [anchor.symbol] if anchor.symbol else anchor.members
    names = {symbol.partition(".")[0] for symbol in symbols}
    return sorted(names, key=lambda name: (name.startswith("__"), -len(name), name))[:3]


def keys_of_finding(file_path: str, sets: Iterable[AnchorSet]) -> set[tuple[str, str]]:
    """Return the keys under which a finding is indexed, each with the file it was seen in.

    A key is a path after `PATH_KEY`, a digest after `#`, or a top-level name.
    """
    found = {(PATH_KEY + file_path, file_path)}
    for anchor in (anchor for each in sets for anchor in anchors_of(each)):
        keys = [PATH_KEY + anchor.path, *distinctive_names(anchor)]
        if (digest := anchor.digests.get(anchor.path)) and digest not in PLACEHOLDERS:
            keys.append(f"#{digest}")
        found.update((key, anchor.path) for key in keys)
    return found


def keys_of_file(tree: Tree, path: str) -> set[str]:
    """Return the keys under which the findings about a file's code may be indexed."""
    if (text := tree.read_text(path)) is None:
        return {PATH_KEY + path}
    names = (name for name in declared_names(path, text) if not name.startswith("."))
    return {PATH_KEY + path, f"#{digest_of(text)}", *names}


def keys_of_files(tree: Tree, paths: Collection[str]) -> dict[str, set[str]]:
    """Return `keys_of_file` for each path. A common name, such as `main`, leads to many files."""
    if len(paths) < _FEWEST_FILES_CACHED:
        return {path: keys_of_file(tree, path) for path in paths}
    cache = tree.cache("lookup-keys-1")
    known, news = cache.load() or {}, {}
    for path in paths:
        stamp = tree.stamp(path)
        if stamp is None or path not in known or known[path][0] != stamp:
            known.pop(path, None)
            news[path] = stamp, keys_of_file(tree, path)
    known |= news
    if any(stamp for stamp, _ in news.values()):
        cache.save(dict(list(known.items())[-max(_MOST_FILES_CACHED, len(paths)) :]))
    return {path: known[path][1] for path in paths}
