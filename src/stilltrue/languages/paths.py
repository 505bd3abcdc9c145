"""Finds the files that a path in an import means, as in `#include` and `require`."""

import re
from abc import abstractmethod
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import Generic, TypeVar

from stilltrue.languages.imports import BaseResolver, EdgeKind, Project, folder_of, joined, upwards

_T = TypeVar("_T")
_LEADING_DOTS = re.compile(r"^(?:\.{0,2}/)++")
_WILDCARD = re.compile(r"(?:\*\*/|\*|\{[^{}]*+\})++")


class Nearest(Generic[_T]):
    """Things at paths, of which a file takes those that share the most folders with it."""

    def __init__(self, placed: Iterable[tuple[str, _T]]) -> None:
        self._under: dict[str, list[_T]] = {}
        for path, thing in placed:
            for folder in upwards(folder_of(path)):
                self._under.setdefault(folder, []).append(thing)

    def to(self, file: str) -> list[_T]:
        """Return the things under the nearest folder around a file that has any."""
        return next(filter(None, map(self._under.get, upwards(folder_of(file)))), [])


class PathResolver(BaseResolver):
    """Looks for a path in the folders that the project's compiler or interpreter searches.

    Which of them one run uses, and in what order, is unknown, so all that a file can see count.
    """

    usual_folders: frozenset[str]
    """The names of folders that are searched by custom, such as `lib`."""
    settings: re.Pattern[str]
    """Matches the names of the files that may name more."""

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._places = cache(self._places_of)
        self._ending_like = cache(self._files_ending_like)

    @abstractmethod
    def folders_named_in(self, text: str) -> Iterable[str]:
        """Return the search folders in a file of settings, as it spells them."""

    def beside(self, importer: str, written: str) -> list[str]:
        """Return the file at a path that starts from the importer's folder, if there is one."""
        path = joined(folder_of(importer), written)
        return [path] if path in self.project.files else []

    def searched(self, importer: str, written: str) -> tuple[list[str], EdgeKind]:
        """Return the files that a search may find, and `implicit` if no known folder has any."""
        by_owner, known, others = self._places(written)
        around = upwards(folder_of(importer)) if by_owner else ()
        if found := [file for f in around for file in by_owner.get(f, ())] or known.to(importer):
            return list(dict.fromkeys(found)), "import"
        return others.to(importer), "implicit"

    def _places_of(self, written: str) -> tuple[dict[str, list[str]], Nearest[str], Nearest[str]]:
        """Return the files that end with a path: by who searches there, those again, and all."""
        ending = "/" + _LEADING_DOTS.sub("", joined("", written))
        files = [
            f for f in self._by_name.get(ending.rpartition("/")[2], ()) if f"/{f}".endswith(ending)
        ]
        by_owner: dict[str, list[str]] = defaultdict(list)
        for file in files:
            folder = f"/{file}"[1 : -len(ending)]
            is_usual = not folder or folder.rpartition("/")[2] in self.usual_folders
            for owner in {*self._owners.get(folder, ()), *[folder_of(folder)] * is_usual}:
                by_owner[owner].append(file)
        known = Nearest((file, file) for found in by_owner.values() for file in found)
        return by_owner, known, Nearest((file, file) for file in files)

    def under(self, folder: str) -> list[str]:
        """Return the files in a folder, at any depth."""
        if not folder:
            return self._files
        first, last = (bisect_left(self._files, folder + after) for after in "/0")  # 0 follows /
        return self._files[first:last]

    def matching(self, importer: str, glob: str, *, is_relative: bool) -> list[str]:
        """Return the files that a glob may mean. Any wildcard may stand for folders too."""
        glob = joined(folder_of(importer), glob) if is_relative else _LEADING_DOTS.sub("", glob)
        parts = _WILDCARD.split(glob)
        if is_relative:
            return [file for file in self.under(folder_of(parts[0])) if _fits(file, parts)]
        return self._ending_like((f"/{parts[0]}", *parts[1:])).to(importer)

    def _files_ending_like(self, parts: tuple[str, ...]) -> Nearest[str]:
        return Nearest((file, file) for file in self._files if _fits(f"/{file}", parts))

    @cached_property
    def _files(self) -> list[str]:
        return sorted(self.project.files)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        files = defaultdict(list)
        for file in self._files:
            files[file.rpartition("/")[2]].append(file)
        return files

    @cached_property
    def _owners(self) -> dict[str, set[str]]:
        """Each search folder that settings name, with the folders of those settings."""
        owners = defaultdict(set)
        for name in filter(self.settings.fullmatch, self._by_name):
            for file in self._by_name[name]:
                home = folder_of(file)
                for written in self.folders_named_in(self.project.read(file) or ""):
                    # A variable at its start may stand for this folder or for any above it.
                    for start in upwards(home) if written.startswith("/") else [home]:
                        owners[joined(start, written.lstrip("/"))].add(home)
        return owners


def _fits(text: str, parts: Sequence[str]) -> bool:
    """Return whether a text has these parts in order, and ends with the last."""
    end = 0
    for part in parts:
        if (start := text.find(part, end)) < 0:
            return False
        end = start + len(part)
    return text.endswith(parts[-1])
