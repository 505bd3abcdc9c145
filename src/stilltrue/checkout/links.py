"""The several paths that links give to one file."""

from collections.abc import Collection, Iterable
from posixpath import basename, join, normpath, split

from stilltrue.checkout.tree import Tree


class Links:
    """Follows the links inside a tree. It keeps its answers, and so sees no later change."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._real_paths = {"": "", "/": "/"}

    def real_path(self, path: str) -> str:
        """Return the path that leads to the same place through no link."""
        if path not in self._real_paths:
            folder, name = split(path)
            place = normpath(join(self.real_path(folder), name)) if name else path
            self._real_paths[path] = self._tree.link_target(place) or place
        return self._real_paths[path]

    def same_file(self, path: str, others: Iterable[str]) -> set[str]:
        """Return a path, and those of `others` that lead to its file through linked folders."""
        real = self.real_path(path)
        names = basename(path), basename(real)
        namesakes = (other for other in others if basename(other) in names and other != path)
        return {path, *(other for other in namesakes if self.real_path(other) == real)}

    def through_folders(self, files: Collection[str]) -> dict[str, str]:
        """Map each path that a linked folder among `files` gives to a file, to that file."""
        linked: dict[str, str] = {}
        for link in files:
            if "." in basename(link)[1:]:  # to ask the disk about every file would be slow
                continue
            if (folder := self._tree.link_target(link)) and self._tree.is_folder(folder):
                inside = (file for file in files if file.startswith(f"{folder}/"))
                linked |= {link + file.removeprefix(folder): file for file in inside}
        return linked
