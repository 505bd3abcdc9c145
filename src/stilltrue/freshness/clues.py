"""Short keys by which a file can be matched to the findings about it, even after a move."""

from collections.abc import Iterable

from stilltrue.checkout import Tree
from stilltrue.freshness.anchor import Anchor, AnchorSet, anchors_of
from stilltrue.freshness.snapshot import digest_of
from stilltrue.languages.outline import declared_names

HERE = "/"
"""Starts the clue that stands for a path itself."""


def telling_names(anchor: Anchor) -> list[str]:
    """The top-level names most likely to go wherever the code goes, and nowhere else."""
    names = {
        name.partition(".")[0] for name in ([anchor.symbol] if anchor.symbol else anchor.members)
    }
    return sorted(names, key=lambda name: (name.startswith("__"), -len(name), name))[:3]


def clues_of_finding(file_path: str, sets: Iterable[AnchorSet]) -> set[tuple[str, str]]:
    """Each with the path where it was seen."""
    clues = {(HERE + file_path, file_path)}
    for anchor in (anchor for each in sets for anchor in anchors_of(each)):
        digest = anchor.digests.get(anchor.path)
        keys = [HERE + anchor.path, *telling_names(anchor), *([f"#{digest}"] if digest else [])]
        clues.update((key, anchor.path) for key in keys)
    return clues


def clues_of_file(checkout: Tree, path: str) -> set[str]:
    if (text := checkout.read_text(path)) is None:
        return {HERE + path}
    names = (name for name in declared_names(path, text) if not name.startswith("."))
    return {HERE + path, f"#{digest_of(text)}", *names}
