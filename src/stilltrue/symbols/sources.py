"""The source files of a project as one search for uses sees them."""

from collections.abc import Callable, Iterable
from functools import cached_property

from stilltrue.languages.reading import outline_of
from stilltrue.languages.usage import Usage
from stilltrue.symbols.cache import OutlineCache
from stilltrue.symbols.modules import Resolvers


class Sources:
    """Reads and parses files as they are needed. Make a new one to see later edits."""

    def __init__(
        self, cache: OutlineCache, resolvers: Resolvers, package_of: Callable[[str], list[str]]
    ) -> None:
        self.package_of = package_of
        """Give the other files whose definitions a file sees without an import."""
        self._cache = cache
        self._resolvers = resolvers
        self._digests: dict[str, str] = {}
        self._spelled: dict[tuple[str, str], bool] = {}
        self._module_files: dict[tuple[str, str], list[str]] = {}

    def usage(self, path: str) -> Usage:
        """Return the reader of a file. One that is missing reads as empty."""
        if path not in self._digests:
            self._digests[path] = self._cache.digest(path)
        return (self._cache.outline(path, self._digests[path]) or outline_of(path, "")).usage

    def spelling(self, name: str, paths: Iterable[str]) -> list[str]:
        """Return those of `paths` whose text has `name` as a whole word."""
        return [path for path in paths if self._spells(path, name)]

    def _spells(self, path: str, name: str) -> bool:
        key = path, name
        if key not in self._spelled:
            self._spelled[key] = _has_word(self._cache.read(path) or "", name)
        return self._spelled[key]

    def is_folder_name(self, name: str) -> bool:
        """Return whether any folder of the project has this name."""
        return f"/{name}/" in self._folders

    @cached_property
    def _folders(self) -> str:
        folders = {path.rpartition("/")[0] for path in self._resolvers.project.files}
        return "".join(f"/{folder}/" for folder in folders)

    def module_files(self, importer: str, specifier: str) -> list[str]:
        key = importer, specifier
        if key not in self._module_files:
            resolver = self._resolvers.of(importer)
            self._module_files[key] = resolver.module_files(*key) if resolver else []
        return self._module_files[key]


def _has_word(text: str, word: str) -> bool:
    start = text.find(word)
    while start >= 0:
        end = start + len(word)
        # A name such as `#retry` starts with a mark, which ends any word before it.
        before = text[start - 1 : start] if _is_letter(word[0]) else ""
        if not _is_letter(before) and not _is_letter(text[end : end + 1]):
            return True
        start = text.find(word, end)
    return False


def _is_letter(character: str) -> bool:
    return character.isalnum() or character == "_"
