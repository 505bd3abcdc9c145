"""What a name stands for: in its file, by inheritance, or through imports and re-exports."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from posixpath import dirname
from typing import NamedTuple

from stilltrue.languages.outline import Binding, Chain, Definition, Outline
from stilltrue.languages.registry import language_of
from stilltrue.symbols.catalogue import family_of
from stilltrue.symbols.index import SymbolIndex
from stilltrue.symbols.open_types import other_parts

_MAX_HOPS = 40


class Meaning(NamedTuple):
    """What a name stands for: a definition, a module, or something outside the repository."""

    path: str
    """"" for something outside the repository."""
    definition: Definition | None = None
    """None for a module, and for what is outside."""
    name: str = ""
    """The dotted name of what is outside."""
    rest: Chain = ()
    """What followed the definition's name."""


class NameResolver:
    """Follows names to their definitions, as far as that can be told without running anything."""

    def __init__(self, index: SymbolIndex) -> None:
        self._index = index
        self._visiting: set[tuple[str, Chain]] = set()
        self._other_parts = cache(partial(other_parts, index))
        self._siblings: dict[tuple[str, str], list[str]] = {}
        self._outlines: dict[str, Outline | None] = {}

    def resolve(self, path: str, chain: Chain, bindings: Sequence[Binding] = ()) -> Meaning | None:
        """Return what a dotted name means in a file, or None if that cannot be told.

        `bindings` are imports that take precedence over what the file defines.
        """
        key = path, chain
        if key in self._visiting or len(self._visiting) > _MAX_HOPS or not self._outline(path):
            return None
        self._visiting.add(key)
        try:
            return _best(self._meanings(path, chain, bindings))
        finally:
            self._visiting.remove(key)

    def every_meaning(self, path: str, chain: Chain, bindings: Sequence[Binding]) -> list[Meaning]:
        """Return what a name means by each of several imports, or by an import and a fallback."""
        if not bindings:
            return []
        imported = (self._imported(path, binding, chain[1:]) for binding in bindings)
        return [found for found in (*imported, self._defined([path], chain)) if found]

    def through_alias(self, found: Meaning) -> Meaning | None:
        """Follow a constant to what it stands for: from `settings.port` to `Settings.port`."""
        for chain in found.definition.stands_for if found.definition else ():
            meant = self.resolve(found.path, (*chain, *found.rest))
            if meant and meant.definition and meant.definition.kind != "class":
                return meant
        return None

    def _outline(self, path: str) -> Outline | None:
        if path not in self._outlines:
            self._outlines[path] = self._index.outline(path)
        return self._outlines[path]

    def _meanings(
        self, path: str, chain: Chain, bindings: Sequence[Binding]
    ) -> Iterator[Meaning | None]:
        outline = self._outline(path)
        assert outline
        head, rest = chain[0], chain[1:]
        for binding in bindings:
            yield self._imported(path, binding, rest)
        yield self._defined([path, *self.siblings(path, head)], chain)
        for binding in outline.imports.get(head, ()):
            if binding not in bindings:
                yield self._imported(path, binding, rest)
        for module in reversed(outline.wildcards):  # a later one overrides an earlier one
            for file in self._holding(self._index.module_files(path, module), head):
                yield self.resolve(file, chain)

    def siblings(self, path: str, name: str) -> list[str]:
        """Return the other files whose definitions of `name` need no import in `path`."""
        key = path, name
        if key not in self._siblings:
            found = *self._in_package(path, name), *self._other_parts(path, name)
            self._siblings[key] = list(dict.fromkeys(found))
        return self._siblings[key]

    def continuations(self, path: str, definition: Definition) -> list[Meaning]:
        """Return the rest of a member that is declared in one file and written out in another."""
        if not definition.owner:
            return []
        type_name = definition.name.partition(".")[0]
        return [
            Meaning(file, found)
            for file in self._other_parts(path, type_name)
            if (found := self._index.definition(file, definition.name))
        ]

    def _in_package(self, path: str, name: str) -> list[str]:
        language = language_of(path)
        if not language or not language.shares_folder:
            return []
        declaring = self._index.catalogue.declaring(family_of(path), name)
        package = self._index.module_files(path, ".")
        if not language.import_support:
            package = sorted(file for file in declaring if dirname(file) == dirname(path))
        return [file for file in package if file in declaring and file != path]

    def _holding(self, files: list[str], name: str) -> list[str]:
        if len(files) < 2:
            return files
        declaring = self._index.catalogue.declaring(family_of(files[0]), name)
        return [file for file in files if file in declaring]

    def _defined(self, paths: list[str], chain: Chain) -> Meaning | None:
        for length in range(len(chain), 0, -1):
            for path in paths:
                outline = self._outline(path)
                if outline and (found := outline.definitions.get(".".join(chain[:length]))):
                    rest = chain[length:]
                    return self._inherited(path, found, rest) or Meaning(path, found, rest=rest)
        return None

    def _inherited(self, path: str, owner: Definition, rest: Chain) -> Meaning | None:
        for base in owner.bases if rest else ():
            found = self.resolve(path, (*base, *rest))
            if found and found.definition and found.definition.owner:
                return found
        return None

    def _imported(self, importer: str, binding: Binding, rest: Chain) -> Meaning | None:
        outline = self._outline(importer)
        assert outline
        module, chain = binding.module, (*binding.names, *rest)
        if not module:
            return self.resolve(importer, chain)
        is_inside = module.startswith(".")
        while True:
            files = self._index.module_files(importer, module)
            is_inside = is_inside or bool(files)
            if files and chain in ((), (outline.constructor,)):
                return Meaning(files[0])
            holding = self._holding(files, chain[0]) if chain else []
            if found := _best(self.resolve(file, chain) for file in holding):
                return found
            if not chain or not (inner := outline.submodule(module, chain[0])):
                break
            module, chain = inner, chain[1:]
        return None if is_inside else Meaning("", name=binding.spelled)


def _best(meanings: Iterable[Meaning | None]) -> Meaning | None:
    """Return the first definition or, failing that, the first module or outside name."""
    fallback = None
    for found in meanings:
        if found and found.definition:
            return found
        fallback = fallback or found
    return fallback
