"""Files that are missing without being gone: git has not put them on disk, or ignores them."""

from pathlib import Path
from typing import NamedTuple

from stilltrue.checkout.git import git_paths, is_ignored, run_git, work_tree
from stilltrue.checkout.paths import folders_above
from stilltrue.checkout.submodules import SUBMODULE_MODE

IGNORED = "is ignored by git, and is not in this checkout"

_SKIPPED_TAG = "S"


class _GitIndex(NamedTuple):
    """What one state of a repository's index leaves off the disk."""

    stamp: tuple[int, int, int] | None
    skipped: set[str]
    """The files outside the sparse checkout, and the folders above them."""
    submodules: dict[str, bool]
    """Whether each is outside the sparse checkout."""


class HiddenFiles:
    """Explains missing paths. It asks git again only when a repository's index has changed."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._index_files: dict[Path, Path] = {}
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
        if top not in self._index_files:
            answer = run_git(top, "rev-parse", "--git-path", "index") or ".git/index"
            self._index_files[top] = top / answer.removesuffix("\n")
        try:
            status = self._index_files[top].stat()
            stamp = status.st_size, status.st_mtime_ns, status.st_ino
        except OSError:
            stamp = None
        known = self._indexes.get(top)
        if known is None or known.stamp != stamp:
            known = self._indexes[top] = _read_index(top, stamp)
        return known


def _read_index(top: Path, stamp: tuple[int, int, int] | None) -> _GitIndex:
    index = _GitIndex(stamp, set(), {})
    for entry in git_paths(top, "ls-files", "-t", "--stage") or ():
        tag, mode, rest = entry.split(" ", 2)
        path = rest.partition("\t")[2]
        if mode == SUBMODULE_MODE:
            index.submodules[path] = tag == _SKIPPED_TAG
        if tag == _SKIPPED_TAG:
            index.skipped.update((path, *folders_above(path)))
    return index
