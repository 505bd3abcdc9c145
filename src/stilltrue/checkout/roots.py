"""Finding the top of a project from a folder inside it, or inside another of its worktrees."""

import os
from collections.abc import Collection
from pathlib import Path

from stilltrue.checkout.git import work_tree
from stilltrue.checkout.git_folder import common_folder

_LONGEST_PATH = 4096


def project_root(folder: Path, markers: Collection[str]) -> Path | None:
    """Return the git work tree around `folder`, or else the nearest folder with a marker file."""
    if top := work_tree(folder):
        return top
    home = Path(os.path.expanduser("~"))  # `Path.home` raises for a user who has none
    for candidate in (folder, *folder.parents):
        if candidate != home and any((candidate / name).is_file() for name in markers):
            return candidate
    return None


class Worktrees:
    """The checkouts of one project: its own folder, and that folder in each other git worktree."""

    def __init__(self, root: Path) -> None:
        # Worked out now, because the worktree that a server starts in may be removed under it.
        top = work_tree(root)
        self._root = root
        self._repository = common_folder(top) if top else None
        self._subfolder = root.relative_to(top or root)

    def root_for(self, path: str | Path) -> Path | None:
        """Return the project's root in the worktree that holds `path`, or None if none does.

        A submodule counts as a part of the worktree around it.
        """
        if len(str(path)) > _LONGEST_PATH:
            return None
        try:
            place = Path(os.path.realpath(path))
        except (OSError, ValueError):
            return None
        if self._repository is None:
            return self._root if place.is_relative_to(self._root) else None
        for folder in (place, *place.parents):
            if _is_same_folder(common_folder(folder), self._repository):
                root = folder / self._subfolder
                return root if root.is_dir() else None
        return None


def _is_same_folder(one: Path | None, other: Path) -> bool:
    """Compare on the disk, which may ignore the case of their names."""
    try:
        return one is not None and one.samefile(other)
    except OSError:
        return False
