"""The source files of a project as one search for uses sees them."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from stilltrue import deadline
from stilltrue.checkout import Stamp, Tree
from stilltrue.languages.imports import Project
from stilltrue.languages.reading import code_outline_of, declared_names
from stilltrue.languages.registry import language_of
from stilltrue.languages.usage import Usage
from stilltrue.symbols.answers import Answered, FileAnswers
from stilltrue.symbols.cache import OutlineCache
from stilltrue.symbols.modules import Resolvers

_WORD = re.compile(rb"\w+")
_MOST_SEARCHED_ALONE = 30


def outline_cache(project: Project, tree: Tree | None) -> OutlineCache:
    """Make the cache for a project's files. Without a tree, they never change."""
    return OutlineCache(project.read, tree.stamp if tree else _unchanging, code_outline_of)


class Sources:
    """Reads and parses files as they are needed. Make a new one to see later edits."""

    def __init__(
        self,
        cache: OutlineCache,
        tree: Tree | None,
        resolvers: Resolvers,
        package_of: Callable[[str], list[str]],
    ) -> None:
        self.are_settled = True
        """Whether every file read so far is old enough for its stamp to show a later edit."""
        self._package_of = package_of
        self._cache = cache
        self._tree = tree
        self._resolvers = resolvers
        self._digests: dict[str, str] = {}
        self._answered: dict[str, Answered] = {}
        self._spelled: dict[str, dict[str, bool]] = {}
        self._expected: set[bytes] = set()
        self._expected_in: dict[str, set[bytes]] = {}
        self._declared: dict[str, set[str]] = {}
        self._module_files: dict[tuple[str, str], list[str]] = {}

    def usage(self, path: str) -> Usage:
        """Return the reader of a file. One that is missing reads as empty."""
        return self.answers(path).outline.usage

    def answers(self, path: str) -> FileAnswers:
        if path not in self._digests:
            self.are_settled &= self._cache.stamp(path) is not None
            self._digests[path] = self._cache.digest(path)
            self._answered[path] = self._cache.answered(path, self._digests[path])
        return FileAnswers(
            self._answered[path],
            lambda: self._cache.outline(path, self._digests[path]) or code_outline_of(path, ""),
        )

    def neighbours(self, path: str, name: str) -> list[str]:
        language = language_of(path)
        if language and language.resolves_bare_names:
            return [file for file in self.module_files(path, name) if file != path]
        return self._package_of(path)

    def expect(self, names: Iterable[str]) -> None:
        """Have each file read once for all of these names, if they are enough for that to pay."""
        words = {name.encode() for name in names if name.isascii() and name.isidentifier()}
        if len(words) > _MOST_SEARCHED_ALONE:
            self._expected, self._expected_in = words, {}

    def spelling(self, name: str, paths: list[str]) -> list[str]:
        """Return those of `paths` whose text has `name` as a whole word."""
        if (expected := name.encode(errors="replace")) in self._expected:
            found = self._expected_in
            for path, data in self._read([path for path in paths if path not in found]):
                found[path] = self._expected.intersection(_WORD.findall(data))
            return [path for path in paths if expected in found[path]]
        known = self._spelled.setdefault(name, {})
        if unread := [path for path in paths if path not in known]:
            word = re.escape(name.encode(errors="replace"))
            # The look behind comes second, or the search could not skip to the word.
            before = rb"(?<!\w%b)" % word if name[0].isidentifier() else b""
            pattern = re.compile(word + before + rb"(?!\w)")
            known.update((path, bool(pattern.search(data))) for path, data in self._read(unread))
        return [path for path in paths if known[path]]

    def declaring(self, key: str, paths: list[str]) -> list[str]:
        """Return those of `paths` that seem, without parsing, to declare a dotted name."""
        likely = self.spelling(key.rpartition(".")[2], paths)
        for path in set(likely) - self._declared.keys():
            self._declared[path] = declared_names(path, self._cache.read(path) or "")
        return [path for path in likely if key.partition(".")[0] in self._declared[path]]

    def accessing(self, name: str, paths: list[str], receivers: Iterable[str]) -> list[str]:
        """Return those of `paths` whose text has `.name` after something other than `receivers`."""
        member = re.escape(f".{name}".encode(errors="replace"))
        others = b"".join(
            rb"(?<!\b%b%b)" % (re.escape(each.encode()), member) for each in receivers
        )
        pattern = re.compile(member + others + rb"(?!\w)")
        return [path for path, data in self._read(paths) if pattern.search(data)]

    def _read(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        if self._tree is None:
            yield from ((path, (self._cache.read(path) or "").encode()) for path in paths)
            return
        for path, stamp, data in self._tree.read_each(paths):
            deadline.check()
            self.are_settled &= stamp is not None
            yield path, data or b""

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


def _unchanging(path: str) -> Stamp:
    return path
