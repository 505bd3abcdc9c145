"""A set of files to read: the work tree, or a git revision that is not checked out."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from os import PathLike
from pathlib import Path

from stilltrue.checkout.cache import Cache
from stilltrue.checkout.paths import expand_home, match_path, normalise
from stilltrue.errors import PathError

MAX_FILE_BYTES = 4_000_000
TOO_LARGE = f"larger than {MAX_FILE_BYTES // 1_000_000} MB"

Stamp = tuple[int, int, int, int] | str
"""Equal stamps mean equal contents: a file's size, times and inode, or its blob id in git."""


class Tree(ABC):
    """The files under `root`. Nothing outside it is read, by `..` or through a link."""

    def __init__(self, root: str | PathLike[str]) -> None:
        self.root = expand_home(root).resolve()
        if not os.path.isdir(self.root):
            raise PathError(f"{root} is not a folder. Give the repository's top folder.")

    @abstractmethod
    def files(self) -> list[str]:
        """Return the project's files, sorted and relative to the root."""

    @abstractmethod
    def exists(self, path: str) -> bool:
        """Return whether a file or folder is there."""

    @abstractmethod
    def is_folder(self, path: str) -> bool:
        """Return whether a folder is there."""

    @abstractmethod
    def read_bytes(self, path: str) -> bytes | None:
        """Return a file's contents, or None if it is missing, unreadable, outside or too large."""

    @abstractmethod
    def stamp(self, path: str) -> Stamp | None:
        """Return a file's stamp, or None if it is missing or too new to trust one.

        Take it before reading the file.
        """

    @abstractmethod
    def why_unread(self, path: str) -> str:
        """Say why `read_bytes` gave None for one of `files()`."""

    @abstractmethod
    def why_hidden(self, path: str) -> str:
        """Say why a missing path may still be part of the project, or return "" if it is gone.

        The phrase follows the path in a sentence: "is outside this sparse checkout".
        """

    @abstractmethod
    def unfollowed_links(self, listed: Iterable[str]) -> list[str]:
        """Return those of `files()` that are links to a folder, to themselves or to nothing."""

    @abstractmethod
    def link_target(self, path: str) -> str | None:
        """Return where a link leads, or None if it is no link or leads outside the root."""

    @abstractmethod
    def cache(self, name: str) -> Cache:
        """Return the place on disk for data derived from these files. Check it by their stamps."""

    def read_text(self, path: str) -> str | None:
        """Return a file's text, or None if it is binary or `read_bytes` gives None."""
        data = self.read_bytes(path)
        return None if data is None or b"\0" in data else decode(data)

    def read_each(
        self, listed: Iterable[str], on_link: Callable[[str, str], object] | None = None
    ) -> Iterator[tuple[str, Stamp | None, bytes | None]]:
        """Yield each of many of `files()` with its stamp and contents.

        Before a link is yielded, `on_link` is called with it and its target.
        """
        for path in listed:
            if on_link and (target := self.link_target(path)):
                on_link(path, target)
            yield path, self.stamp(path), self.read_bytes(path)

    def relative(self, path: str | PathLike[str]) -> str:
        """Return `path` in normal form: relative to the root if it is inside, else as given."""
        given = normalise(path)
        if os.path.isabs(given) or given.startswith("../"):
            absolute = Path(os.path.normpath(self.root / given))
            for spelling in (absolute, Path(os.path.realpath(absolute))):
                if spelling.is_relative_to(self.root):
                    return spelling.relative_to(self.root).as_posix()
        return given

    def resolve(self, path: str | PathLike[str]) -> str:
        """Like `relative`, and a unique suffix is completed. An ambiguous one raises."""
        given = self.relative(path)
        return given if self.exists(given) else match_path(given, self.files()) or given


def decode(data: bytes) -> str:
    """A file's text, without a BOM and with `\\n` line ends.

    A byte that is not UTF-8 shows as `\\xe9`, so two different files never read alike.
    """
    text = data.decode("utf-8", "backslashreplace").removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
