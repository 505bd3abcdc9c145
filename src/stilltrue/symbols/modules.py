"""From an import as written to the files it means, reading only what that import needs."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from stilltrue.checkout.links import Links
from stilltrue.languages.imports import BaseResolver, Project
from stilltrue.languages.registry import language_of
from stilltrue.languages.support import support_of

if TYPE_CHECKING:
    from stilltrue.symbols.cache import SymbolCache


class Resolvers:
    """One resolver for each family of languages in a project, made when it is first needed."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._resolvers: dict[str, BaseResolver] = {}

    def of(self, path: str) -> BaseResolver | None:
        language = language_of(path, embedded=True)
        if language is None:
            return None
        if language.family not in self._resolvers:
            support = support_of(path)
            if support is None:
                return None
            self._resolvers[language.family] = support.resolver(self.project)
        return self._resolvers[language.family]


class Modules:
    """Answers for the tree as it was when `files` were listed."""

    def __init__(
        self, cache: "SymbolCache", files: Iterable[str], declaring: Callable[[str, str], set[str]]
    ) -> None:
        tree, listed = cache.tree, frozenset(files)
        self.linked = Links(tree).through_folders(listed)
        """The file at each path that leads through a linked folder."""
        project = Project(listed, tree.read_text, tree.root.parts, cache.declarations, declaring)
        self._resolvers = Resolvers(project)
        self._through_links = Resolvers(project._replace(files=listed.union(self.linked)))

    def paths_taken(self, importer: str, specifier: str) -> list[str]:
        """Return one module's files as an import reaches them: one at most, or a Go package's."""
        # Links come second, since a package that is there twice may look like two.
        for resolvers in (self._resolvers, self._through_links)[: 1 + bool(self.linked)]:
            resolver = resolvers.of(importer)
            if resolver and (found := resolver.module_files(importer, specifier)):
                return found
        return []
