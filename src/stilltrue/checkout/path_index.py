"""Finding the files and folders of one tree."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from stilltrue.checkout.paths import folders_above


class PathIndex:
    """The files and folders of one tree, found by their whole path or by its end."""

    def __init__(self, files: Iterable[str]) -> None:
        self.files = set(files)
        parents = {path.rpartition("/")[0] for path in self.files} - {""}
        self.folders = parents.union(*map(folders_above, parents))

    def __contains__(self, path: str) -> bool:
        return path in self.files or path in self.folders

    def ending_in(self, suffix: str) -> list[str]:
        """Return the files and folders whose last parts are `suffix`, sorted."""
        named = self._by_name.get(suffix.rpartition("/")[2], ())
        return sorted(path for path in named if f"/{path}".endswith(f"/{suffix}"))

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in (*self.files, *self.folders):
            by_name[path.rpartition("/")[2]].append(path)
        return by_name
