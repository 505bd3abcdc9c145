"""The files of a commit, read from git's objects without checking it out."""

import os
import posixpath
from collections.abc import Collection, Iterable
from os import PathLike
from typing import NamedTuple, Self

from stilltrue.checkout.cache import Cache
from stilltrue.checkout.git import run_git
from stilltrue.checkout.listing import is_shared_findings
from stilltrue.checkout.objects import Objects
from stilltrue.checkout.paths import folders_above
from stilltrue.checkout.submodules import SUBMODULE_MODE, declared_paths, is_initialised
from stilltrue.checkout.tree import TOO_LARGE, Stamp, Tree
from stilltrue.errors import InvalidInputError

_LINK_MODE = "120000"
_MAX_LINKS_FOLLOWED = 40


class _CommittedFile(NamedTuple):
    objects: Objects
    id: str
    is_link: bool


class Revision(Tree):
    """The files under `root` as they were at a commit. Use it in a `with` block, or close it.

    Submodules are read at the commits that it records. Nothing is fetched: what this clone does
    not have is missing, and `why_hidden` says so.

    Raises:
        InvalidInputError: git knows no such commit, or cannot list its files.
    """

    def __init__(self, root: str | PathLike[str], commit: str) -> None:
        super().__init__(root)
        self._repositories: list[Objects] = []
        self._objects = Objects(self.root)
        self.commit = ""
        """The commit's full id."""
        self.switch(commit)

    def switch(self, commit: str) -> None:
        """Show another commit. What was derived from a file holds while its stamp is the same."""
        id = self._objects.commit_id(commit)
        if id is None:
            raise InvalidInputError(f"git knows no commit {commit}. Check the name, or fetch it.")
        if id == self.commit:
            return
        self.close()
        self.commit, self._repositories = "", []
        self._files: dict[str, _CommittedFile] = {}
        self._folders = {"."}
        self._hidden: dict[str, str] = {}
        if not self._add_repository("", self._objects, id):
            raise InvalidInputError(f"This clone does not have the files of {commit}. Fetch them.")
        self._listed = sorted(path for path in self._files if not is_shared_findings(path))
        self.commit = id

    def files(self) -> list[str]:
        return list(self._listed)

    def exists(self, path: str) -> bool:
        target = self._follow(path)
        return target in self._files or target in self._folders

    def is_folder(self, path: str) -> bool:
        return self._follow(path) in self._folders

    def read_bytes(self, path: str) -> bytes | None:
        file = self._file(path)
        return file.objects.read(file.id) if file else None

    def stamp(self, path: str) -> Stamp | None:
        file = self._file(path)
        return file.id if file else None

    def why_unread(self, path: str) -> str:
        if self._file(path):
            return TOO_LARGE
        return "a link" if path in self._files else "unreadable"

    def why_hidden(self, path: str) -> str:
        target = self._follow(path) or path
        places = (target, *folders_above(target))
        return next((self._hidden[place] for place in places if place in self._hidden), "")

    def unfollowed_links(self, listed: Iterable[str]) -> list[str]:
        return [path for path in listed if path in self._files and not self._file(path)]

    def link_target(self, path: str) -> str | None:
        return self._follow(path) if path in self._files and self._files[path].is_link else None

    def cache(self, name: str) -> Cache:
        # All revisions share one, apart from the work tree's: a blob id means the same in each.
        return Cache(self.root, f"revision-{name}")

    def close(self) -> None:
        """End the git processes that reading has started."""
        for objects in self._repositories:
            objects.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _add_repository(self, prefix: str, objects: Objects, commit: str) -> bool:
        """Take in a commit's files under `prefix`. Return False if git cannot list them."""
        entries = objects.entries(commit)
        if entries is None:
            return False
        self._repositories.append(objects)
        missing = objects.missing(commit)
        submodules = {}
        for name, entry in entries.items():
            path = prefix + name
            if posixpath.dirname(path) not in self._folders:
                self._folders.update(folders_above(path))
            if entry.mode == SUBMODULE_MODE:
                self._folders.add(path)
                submodules[name] = entry.id
            elif entry.id in missing:
                self._hidden[path] = "has not been downloaded into this partial clone"
            else:
                self._files[path] = _CommittedFile(objects, entry.id, entry.mode == _LINK_MODE)
        for name in _declared(objects, commit, submodules):
            self._add_submodule(prefix + name, submodules[name])
        return True

    def _add_submodule(self, path: str, commit: str) -> None:
        folder = self.root / path
        if not is_initialised(folder):
            self._hidden[path] = f"is in the submodule {path}, which is not initialised"
        elif not self._add_repository(f"{path}/", Objects(folder), commit):
            self._hidden[path] = f"is in the submodule {path}, which lacks the commit {commit:.7}"

    def _file(self, path: str) -> _CommittedFile | None:
        if (file := self._files.get(path)) and not file.is_link:  # nearly always, and far quicker
            return file
        return self._files.get(self._follow(path) or "")

    def _follow(self, path: str) -> str | None:
        """Return the path with its links followed, or None if it leads outside or in a circle."""
        for _ in range(_MAX_LINKS_FOLLOWED):
            path = self.relative(path)
            if os.path.isabs(path) or path.partition("/")[0] == "..":
                return None
            place = next((p for p in (path, *folders_above(path)) if p in self._files), None)
            if place is None or not self._files[place].is_link:
                return path
            link = self._files[place]
            target = os.fsdecode(link.objects.read(link.id) or b"")
            path = posixpath.join(posixpath.dirname(place), target) + path.removeprefix(place)
        return None


def _declared(objects: Objects, commit: str, names: Collection[str]) -> list[str]:
    """Return those of a commit's inner repositories that its `.gitmodules` names."""
    if not names:
        return []
    text = run_git(objects.folder, "cat-file", "blob", f"{commit}:.gitmodules")
    prefix = (run_git(objects.folder, "rev-parse", "--show-prefix") or "").removesuffix("\n")
    declared = declared_paths(text or "")
    return [name for name in names if prefix + name in declared]
