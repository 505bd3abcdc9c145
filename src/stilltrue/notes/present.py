"""The work tree as `lint` sees it. It records what was looked at, for the cache."""

import os
import re
from collections.abc import Collection

from stilltrue.checkout import Checkout
from stilltrue.checkout.path_index import PathIndex
from stilltrue.notes.watched import holder_of, state_of

MARKDOWN_ENDINGS = (".md", ".mdc", ".mdx", ".markdown")

_PROSE_ENDINGS = (
    *MARKDOWN_ENDINGS,
    ".rst",
    ".adoc",
    ".txt",
    ".cursorrules",
    ".windsurfrules",
    ".clinerules",
)
_BUILD_TEXT = re.compile(r"(?:CMakeLists|meson_options|requirements.*)\.txt$")
_CHANGELOG = re.compile(
    r"(?:change(?:log|s)|history|news|release(?:s|[-_]?notes))\b", re.IGNORECASE
)
_WORD_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
_ONLY_WORDS = bytes(byte if byte in _WORD_BYTES or byte > 127 else 32 for byte in range(256))


class Present:
    """The project's files now, uncommitted changes included."""

    def __init__(self, checkout: Checkout) -> None:
        self.checkout = checkout
        self.files = checkout.files()
        self.index = PathIndex(self.files)
        self.states: dict[str, object] = {}
        """The files whose contents an answer rests on."""
        self.paths_tried: dict[str, bool] = {}
        """The paths whose presence or absence an answer rests on."""

    def is_on_disk(self, path: str) -> bool:
        """Return whether anything is at a path, even if git ignores it."""
        if path not in self.paths_tried:
            self.paths_tried[path] = os.path.lexists(os.path.join(self.checkout.root, path))
        return self.paths_tried[path]

    def watch(self, path: str) -> None:
        """Record that an answer rests on a file's contents, or on its absence."""
        if path not in self.states and self.is_on_disk(path):
            folder, name = holder_of(self.checkout, path)
            if folder.exists(name):
                self.states[path] = state_of(self.checkout, path)

    def read(self, path: str) -> str:
        """Return a file's text, or "" if it has none."""
        self.watch(path)
        folder, name = holder_of(self.checkout, path)
        return folder.read_text(name) or ""

    def files_with(self, words: Collection[str]) -> dict[str, list[str]]:
        """Return the files that hold each word. Prose does not count: it may be outdated too."""
        wanted = {word.encode() for word in words}
        found: dict[str, list[str]] = {word: [] for word in words}
        code = (path for path in self.files if wanted and not is_prose(path))
        for path, _, data in self.checkout.read_each(code):
            for word in words_among(data, wanted):
                found[word].append(path)
        return found


def words_among(data: bytes | None, wanted: set[bytes]) -> list[str]:
    """Return those of the `wanted` words that a file's contents hold. A binary file has none."""
    if not data or b"\0" in data:
        return []
    return [word.decode() for word in wanted.intersection(data.translate(_ONLY_WORDS).split())]


def is_prose(path: str) -> bool:
    """Return whether a file is documentation or a changelog."""
    name = path.rpartition("/")[2].lower()
    if "." not in name:
        return name == "readme" or is_changelog(path)
    return name.endswith(_PROSE_ENDINGS) and not _BUILD_TEXT.search(path)


def is_changelog(path: str) -> bool:
    """Return whether a document's name says that it records the past."""
    return bool(_CHANGELOG.match(path.rpartition("/")[2]))
