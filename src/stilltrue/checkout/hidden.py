"""Files that are missing without being gone: git has not put them on disk, or ignores them."""

from pathlib import Path
from typing import NamedTuple

from stilltrue.checkout.git import is_ignored, work_tree
from stilltrue.checkout.git_folder import file_stamp, own_folder
from stilltrue.checkout.index import read_index
from stilltrue.checkout.paths import folders_above
from stilltrue.checkout.submodules import SUBMODULE_MODE

IGNORED = "is ignored by git, and is not in this checkout"


class _GitIndex(NamedTuple):
    """What one state of a repository's index leaves off the disk."""

    stamp: str
    skipped: set[str]
    """The files outside the sparse checkout, and the folders above them."""
    submodules: dict[str, bool]
    """Whether each is outside the sparse checkout."""


class HiddenFiles:
    """Explains missing paths. It asks git again only when a repository's index has changed."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._indexes: dict[Path, _GitIndex] = {}

    def why(self, path: str) -> str:
        """Say why a missing path, relative to the root, is not on disk; "" if it is gone."""
        place = self._root / path
        # The nearest repository decides, so any submodule that it has above `place` is empty.
        top = work_tree(place.parent)
        if top is None:
            return ""
        index = self._index(top)
        tracked = place.relative_to(top).as_posix()
        submodule = next((f for f in folders_above(tracked) if f in index.submodules), None)
        if tracked in index.skipped or (submodule and index.submodules[submodule]):
            return "is outside this sparse checkout"
        if submodule and (top / submodule).is_relative_to(self._root):
            name = (top / submodule).relative_to(self._root).as_posix()
            return f"is in the submodule {name}, which is not initialised"
        # Where an outer repository ignores the whole project, its rules say nothing of one file.
        is_left_out = is_ignored(top, tracked) and not (
            top != self._root and self._root.is_relative_to(top) and is_ignored(self._root, ".")
        )
        return IGNORED if is_left_out else ""

    def _index(self, top: Path) -> _GitIndex:
        stamp = file_stamp(own_folder(top) / "index")
        known = self._indexes.get(top)
        if known is None or known.stamp != stamp:
            known = self._indexes[top] = _read_index(top, stamp)
        return known


def _read_index(top: Path, stamp: str) -> _GitIndex:
    index = _GitIndex(stamp, set(), {})
    for path, entry in read_index(top).items():
        if entry.mode == SUBMODULE_MODE:
            index.submodules[path] = entry.is_skipped
        if entry.is_skipped:
            index.skipped.update((path, *folders_above(path)))
    return index
