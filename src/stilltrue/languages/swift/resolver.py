"""Which files a Swift file depends on. A module is a namespace."""

from collections.abc import Iterator, Sequence

from stilltrue.languages.cases import Case
from stilltrue.languages.commands import Command
from stilltrue.languages.imports import Declaration, EdgeKind, Import, Project
from stilltrue.languages.namespaces import OPERATOR, NameScope, NamespaceResolver
from stilltrue.languages.swift import import_support
from stilltrue.languages.swift.scanner import CHANGES, EXTENDS
from stilltrue.languages.swift.targets import Targets


class SwiftResolver(NamespaceResolver):
    family = "swift"
    endings = (".swift",)

    def __init__(self, project: Project) -> None:
        super().__init__(project, import_support())
        self._targets = Targets(project)

    def declarations(self, file: str) -> Sequence[Declaration]:
        module = self._targets.module_of(file)
        return [(module, name) for _, name in super().declarations(file)]

    def scope(self, importer: str, imports: Sequence[Import]) -> NameScope:
        # A module may export those that it imports, and their extensions are seen in any case.
        own, imported = self._targets.module_of(importer), super().scope(importer, imports).opened
        needed = (each for module in (own, *imported) for each in self._targets.needed_by(module))
        opened = dict.fromkeys((*imported, *needed, ""))
        return NameScope([own], [module for module in opened if module != own])

    def hides(self, name: str) -> bool:
        return False  # the module's own may be only a member of an extension

    def used(self, importer: str, scope: NameScope, entry: Import) -> Iterator[tuple[str, str]]:
        name = entry[0]
        files = self.in_scope(importer, scope, name)
        if not name[0].islower():
            modules = [*scope.own, *scope.opened]
            files += self.within(importer, modules, (EXTENDS if files else CHANGES) + name)
        return ((file, name) for file in files)

    def kind_of_use(self, entry: Import, file: str, name: str) -> EdgeKind:
        # Code that uses a member of an extension spells that too, and so has an edge of its own.
        is_named = self.declares(file, name) or self.declares(file, CHANGES + name)
        return "import" if is_named else "implicit"

    def visible(self, importer: str, files: list[str]) -> list[str]:
        if "Test" in importer:
            return files
        return [file for file in files if "Tests/" not in file or self._targets.module_of(file)]

    def unnamed(
        self, importer: str, imports: Sequence[Import], scope: NameScope, is_test: bool
    ) -> Iterator[str]:
        targets = self._targets
        yield from self.within(importer, [*scope.own, *scope.opened], OPERATOR)
        for module in scope.opened if is_test else ():
            yield from targets.programs.get(module, ())
        if "Test" in importer and any(name == "Process" for name, _, _, _ in imports):
            files = (file for each in targets.programs.values() for file in each)
            yield from (f for f in files if targets.package_of(f) == targets.package_of(importer))

    def test_commands(self, cases: Sequence[Case]) -> Iterator[Command]:
        return self._targets.commands(cases)
