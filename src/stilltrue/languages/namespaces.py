"""The resolver of every language whose files are found by a namespace and a declared name.

A file declares pairs of a namespace and a name. Namespaces have dots, whatever the language writes.
Code needs no import for its own namespace, so a scan holds more than imports. An entry without
flags imports the one name that it holds, or `*`. The flags below say what each of the others is.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import NamedTuple, Self

from stilltrue.languages.imports import (
    MENTIONED,
    BaseResolver,
    Declaration,
    EdgeKind,
    Import,
    ImportSupport,
    Link,
    Project,
    folder_of,
)

NAMESPACE = 1 << 4
"""A namespace that the file's code is in. That of code outside any is the empty string."""
NAME = 1 << 5
"""The first use of a name, plain or dotted."""
MEMBER = 1 << 6
"""The first use of a name after a dot, which may be an extension from another file."""

OPERATOR = "operator"
"""Declared by a file with an operator, which others call without naming it."""
MAX_SEGMENTS = 24


class NameScope(NamedTuple):
    """The namespaces in which one file's names are looked up."""

    own: Sequence[str]
    opened: Sequence[str]
    """Those whose every name it imports."""
    roots: Sequence[str] = ("",)
    """Those from which a qualified name may start."""
    aliases: Mapping[str, str] = {}
    """The full name that each imported name stands for, where it may be a namespace."""


class NamespaceResolver(BaseResolver):
    """A language sets the attributes, and overrides those of the "Rules" in which it differs."""

    family: str
    endings: tuple[str, ...]
    """The endings of the family's source files."""

    def __init__(self, project: Project, support: ImportSupport) -> None:
        super().__init__(project)
        self._support = support
        self._narrowed: dict[frozenset[str], Self] = {}
        self._scopes: dict[str, NameScope] = {}

    # Rules

    def scope(self, importer: str, imports: Sequence[Import]) -> NameScope:
        """Return where a file's names are looked up."""
        own = [namespace for namespace, _, _, flags in imports if flags & NAMESPACE]
        opened = [module for module, names, _, flags in imports if not flags and "*" in names]
        return NameScope(own, opened)

    def hides(self, name: str) -> bool:
        """Return whether a name of the file's own namespace hides those of the opened ones."""
        return not name[:1].islower()  # a function may have overloads in each

    def visible(self, importer: str, files: list[str]) -> list[str]:
        """Return those of the files that declare one name which the importer is built with."""
        return files

    def kind_of_use(self, entry: Import, file: str, name: str) -> EdgeKind:
        """Return how a name in the code links to a file that `used` gave for it."""
        return "import"

    def unnamed(
        self, importer: str, imports: Sequence[Import], scope: NameScope, is_test: bool
    ) -> Iterable[str]:
        """Return the files that take part in a file's run without being named."""
        return ()

    def declarations(self, file: str) -> Sequence[Declaration]:
        """Return the namespace and the name of each thing that a file declares."""
        assert self._support.declarations
        return self.project.declarations(file, self._support.declarations)

    def used(self, importer: str, scope: NameScope, entry: Import) -> Iterator[tuple[str, str]]:
        """Yield each file that declares a name which the code uses, and what it calls it."""
        dotted = entry[0]
        first, dot, rest = dotted.partition(".")
        if full := scope.aliases.get(first):
            files, name = self.declaring(importer, full + dot + rest, scope.roots)
        elif first in self._homes:
            files, name = self.declaring(importer, dotted, scope.roots)
            if not files:
                files, name = self.in_scope(importer, scope, first), first
        elif dot:
            files, name = self.declaring(importer, dotted, scope.roots)
        else:
            return
        yield from ((file, name) for file in files)

    # Answers

    def links(self, importer: str, imports: Sequence[Import], is_test: bool) -> Iterator[Link]:
        scope, known = self.scope(importer, imports), self._known_names
        linked: set[tuple[str, str, EdgeKind]] = set()
        for entry in imports:
            specifier, names, line, flags = entry
            if flags & (NAME | MEMBER):
                if specifier not in known and (
                    "." not in specifier or known.isdisjoint(specifier.split("."))
                ):
                    continue  # as for most words. An alias has the link of its import
                for file, name in self.used(importer, scope, entry):
                    if (found := (file, name, self.kind_of_use(entry, file, name))) not in linked:
                        linked.add(found)
                        yield file, found[2], (specifier, (name,), line, 0)
            elif not flags:
                files, _ = self.declaring(importer, _full_name(entry), scope.roots, bare=True)
                linked.update((file, names[0], "import") for file in files)
                yield from ((file, "import", entry) for file in files)
            elif flags == MENTIONED:
                yield from ((f, "string", entry) for f in self.declaring(importer, specifier)[0])
        unnamed = self.unnamed(importer, imports, scope, is_test)
        yield from ((file, "implicit", None) for file in unnamed)

    def module_files(self, importer: str, specifier: str) -> list[str]:
        """Return the files that declare a name as the importer writes it, plain or dotted."""
        if importer not in self._scopes:
            imports = self._support.scan(importer, self.project.read(importer) or "")
            self._scopes[importer] = self.scope(importer, imports)
        scope, segments = self._scopes[importer], specifier.split(".")
        full = scope.aliases.get(segments[0], "")
        resolver = self.knowing(*segments, *full.split("."))
        found = resolver.used(importer, scope, (specifier, (), 0, NAME))
        return sorted({file for file, _ in found})

    # Looking up

    def within(self, importer: str, namespaces: Iterable[str], name: str) -> list[str]:
        """Return the files that declare a name in any of these namespaces."""
        homes = self._homes.get(name)
        found = (homes[each] for each in namespaces if each in homes) if homes else ()
        return [file for files in found for file in self.visible(importer, files)]

    def declaring(
        self, importer: str, dotted: str, roots: Sequence[str] = ("",), *, bare: bool = False
    ) -> tuple[list[str], str]:
        """Return the files of a qualified name, which may go on to a member, and their name for it.

        With `bare`, its first segment may be a name of a root itself.
        """
        segments = dotted.split(".", MAX_SEGMENTS)
        for depth in range(len(segments) - 1, -1 if bare else 0, -1):
            if segments[depth] in self._homes:
                qualifier = ".".join(segments[:depth])
                namespaces = (qualified(root, qualifier) for root in roots)
                if files := self.within(importer, namespaces, segments[depth]):
                    return files, segments[depth]
        return [], ""

    def files_in(self, importer: str, namespace: str) -> list[str]:
        """Return the files that declare anything in a namespace."""
        groups = self._by_namespace.get(namespace, ())
        return sorted({file for files in groups for file in self.visible(importer, files)})

    def knowing(self, *names: str) -> Self:
        """Return a resolver that knows these names. In a hook, it scans only the likely files."""
        if (likely := self.project.likely_declaring) is None:
            return self
        return self.narrowed(
            frozenset(file for name in names for file in likely(self.family, name))
        )

    def narrowed(self, files: frozenset[str]) -> Self:
        """Return a resolver that knows what only these files declare."""
        if files not in self._narrowed:
            resolver = self._narrowed[files] = copy(self)
            vars(resolver).pop("_by_namespace", None)
            resolver._homes = self._homes_among(sorted(files))
        return self._narrowed[files]

    @cached_property
    def sources(self) -> list[str]:
        """The files of the family's languages."""
        return sorted(file for file in self.project.files if file.endswith(self.endings))

    def homes(self, name: str) -> Mapping[str, list[str]]:
        """Return the files that declare a name, by namespace."""
        return self._homes.get(name, {})

    def declares(self, file: str, name: str) -> bool:
        return any(file in files for files in self.homes(name).values())

    def in_scope(self, importer: str, scope: NameScope, name: str) -> list[str]:
        """Return the files that declare a name which the importer writes without a qualifier."""
        if name not in self._homes:
            return []
        own = self.within(importer, scope.own, name)
        return own if own and self.hides(name) else own + self.within(importer, scope.opened, name)

    @cached_property
    def _homes(self) -> dict[str, dict[str, list[str]]]:
        """The files that declare each name, by namespace."""
        return self._homes_among(self.sources)

    def _homes_among(self, files: list[str]) -> dict[str, dict[str, list[str]]]:
        homes: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        namespace_in_folder, empty = {}, []
        for file in files:
            declared = self.declarations(file)
            if not declared:
                empty.append(file)
            for namespace, name in declared:
                namespace_in_folder[folder_of(file)] = namespace
                homes[name][namespace].append(file)
        for file in empty:  # perhaps deleted or unreadable, so only its path tells what it held
            *folders, name = file.rpartition(".")[0].split("/")
            guesses = [".".join(folders[start:]) for start in range(len(folders))]
            if folder_of(file) in namespace_in_folder:
                guesses = [namespace_in_folder[folder_of(file)]]
            for namespace in guesses or [""]:
                homes[name][namespace].append(file)
        return homes

    @cached_property
    def _known_names(self) -> set[str]:
        """Every declared name, also without a mark that a language may put before it."""
        return {*self._homes, *(name[1:] for name in self._homes if not name[:1].isidentifier())}

    @cached_property
    def _by_namespace(self) -> dict[str, list[list[str]]]:
        groups = defaultdict(list)
        for homes in self._homes.values():
            for namespace, files in homes.items():
                groups[namespace].append(files)
        return groups


def qualified(namespace: str, name: str) -> str:
    """Join a namespace and a name, either of which may be empty."""
    return f"{namespace}.{name}" if namespace and name else namespace or name


def import_of(full_name: str, alias: str, line: int) -> Import:
    """Return the entry of a statement that imports one name."""
    namespace, _, name = full_name.rpartition(".")
    return namespace, (f"{name} as {alias}" if alias else name,), line, 0


def aliases_in(imports: Sequence[Import]) -> dict[str, str]:
    """Return the full name that each imported name stands for."""
    named = (entry for entry in imports if not entry[3] and "*" not in entry[1])
    return {entry[1][0].rpartition(" ")[2]: _full_name(entry) for entry in named}


def _full_name(entry: Import) -> str:
    return qualified(entry[0], entry[1][0].partition(" ")[0])
