"""The files of a `SymbolIndex`, as following a name reads them."""

from posixpath import dirname

from stilltrue.languages.registry import language_of
from stilltrue.languages.usage import Usage
from stilltrue.symbols.answers import FileAnswers
from stilltrue.symbols.catalogue import family_of
from stilltrue.symbols.index import SymbolIndex
from stilltrue.symbols.open_types import other_parts


class IndexedSources:
    """Finds files by the index's catalogue, so that no import graph has to be built."""

    def __init__(self, index: SymbolIndex) -> None:
        self._index = index
        self._answers: dict[str, FileAnswers] = {}
        self._neighbours: dict[tuple[str, str], list[str]] = {}

    def usage(self, path: str) -> Usage:
        return self.answers(path).outline.usage

    def answers(self, path: str) -> FileAnswers:
        if path not in self._answers:
            self._answers[path] = self._index.answers(path)
        return self._answers[path]

    def neighbours(self, path: str, name: str) -> list[str]:
        key = path, name
        if key not in self._neighbours:
            found = *self._in_package(path, name), *other_parts(self._index, path, name)
            self._neighbours[key] = list(dict.fromkeys(found))
        return self._neighbours[key]

    def _in_package(self, path: str, name: str) -> list[str]:
        language = language_of(path)
        if language and language.resolves_bare_names:
            return [file for file in self.module_files(path, name) if file != path]
        if not language or not language.shares_folder:
            return []
        declaring = self._index.catalogue.declaring(language.family, name) - {path}
        package = self.module_files(path, ".") if declaring else []
        in_package = [file for file in package if file in declaring]
        return in_package or sorted(file for file in declaring if dirname(file) == dirname(path))

    def declaring(self, key: str, paths: list[str]) -> list[str]:
        likely = self._index.catalogue.declaring(family_of(paths[0]), key) if paths else ()
        return [path for path in paths if path in likely]

    def module_files(self, importer: str, specifier: str) -> list[str]:
        return self._index.module_files(importer, specifier)

    def is_folder_name(self, name: str) -> bool:
        return name in self._index.folder_names
