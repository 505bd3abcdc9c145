"""Which files a PHP file depends on."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from stilltrue.languages.cases import Case
from stilltrue.languages.commands import Command
from stilltrue.languages.imports import (
    BY_PATH,
    MENTIONED,
    Declaration,
    EdgeKind,
    Import,
    Link,
    Project,
    folder_of,
    joined,
)
from stilltrue.languages.namespaces import NameScope, NamespaceResolver, aliases_in
from stilltrue.languages.php import import_support
from stilltrue.languages.php.outline import dotted
from stilltrue.languages.php.packages import ComposerPackages
from stilltrue.languages.php.scanner import COMPUTED, FUNCTION, UNCALLED

# A test with one of these starts the application, which finds its classes without naming them.
_STARTS_APPLICATION = frozenset(
    {"KernelTestCase", "WebTestCase", "ApiTestCase", "CreatesApplication"}
    | {"Illuminate.Foundation.Testing", "Orchestra.Testbench"}
)


class PhpResolver(NamespaceResolver):
    family = "php"
    endings = (".php",)

    def __init__(self, project: Project) -> None:
        super().__init__(project, import_support())
        self._packages = ComposerPackages(project)

    def scope(self, importer: str, imports: Sequence[Import]) -> NameScope:
        # Functions fall back to the global namespace, and names in strings start from it.
        own = super().scope(importer, imports).own
        return NameScope(own, [""], ["", *own], aliases_in(imports))

    def used(self, importer: str, scope: NameScope, entry: Import) -> Iterator[tuple[str, str]]:
        if not entry[0].startswith("."):
            return super().used(importer, scope, entry)
        files, name = self.declaring(importer, entry[0][1:], bare=True)
        return ((file, name) for file in files)

    def declaring(
        self, importer: str, dotted: str, roots: Sequence[str] = ("",), *, bare: bool = False
    ) -> tuple[list[str], str]:
        files, name = super().declaring(importer, dotted, roots, bare=bare)
        # A member follows `::`, so a class before a backslash is only a namespace's namesake.
        return (files, name) if name == dotted.rpartition(".")[2] else ([], "")

    def kind_of_use(self, entry: Import, file: str, name: str) -> EdgeKind:
        is_only_named = entry[3] & UNCALLED and self.declares(file, FUNCTION + name)
        return "string" if is_only_named else "import"

    def visible(self, importer: str, files: list[str]) -> list[str]:
        if len(files) < 2:
            return files
        package_of = self._packages.package_of
        return [file for file in files if package_of(file) == package_of(importer)] or files

    def declarations(self, file: str) -> Sequence[Declaration]:
        declared = super().declarations(file)
        return declared or [*filter(None, [self._packages.autoloaded_name(file)])]

    def links(self, importer: str, imports: Sequence[Import], is_test: bool) -> Iterator[Link]:
        yield from super().links(importer, imports, is_test)
        for entry in imports:
            written, _, _, flags = entry
            if flags & BY_PATH:
                for file in self._scripts(importer, written):
                    yield file, "string" if flags & MENTIONED else "import", entry
            elif flags & COMPUTED and written:
                yield from ((file, "string", entry) for file in self.files_in(importer, written))

    def unnamed(
        self, importer: str, imports: Sequence[Import], scope: NameScope, is_test: bool
    ) -> Iterator[str]:
        if is_test:
            yield from self.project.files.intersection(self._packages.loaded_before(importer))
            for name in self._packages.extensions(importer):
                yield from self.declaring(importer, dotted(name), bare=True)[0]
        if any(name in _STARTS_APPLICATION for name, _, _, _ in imports):
            yield from self._application.get(self._packages.package_of(importer), ())

    def is_test(self, path: str, imports: Sequence[Import], by_convention: bool) -> bool:
        if by_convention or path.endswith("Test.php") or not self._packages.is_in_suite(path):
            return by_convention
        return any(name == "extends" for name, _, _, _ in imports)

    def test_documents(self) -> list[str]:
        scripts = (file for file in self.project.files if file.endswith(".phpt"))
        return sorted(filter(self._packages.is_in_suite, scripts))

    def is_left_out(self, test: str) -> bool:
        return self._packages.is_in_suite(test) is False

    def test_commands(self, cases: Sequence[Case]) -> Iterator[Command]:
        return self._packages.commands(cases)

    def _scripts(self, importer: str, written: str) -> list[str]:
        """Return the file at a path from the importer's folder, or else all that end with it."""
        if (beside := joined(folder_of(importer), written.lstrip("/"))) in self.project.files:
            return [beside]
        ending = "/" + written.rpartition("./")[2].lstrip("/")
        namesakes = self._by_file_name.get(written.rpartition("/")[2], ())
        return [file for file in namesakes if f"/{file}".endswith(ending)]

    @cached_property
    def _by_file_name(self) -> dict[str, list[str]]:
        files = defaultdict(list)
        for file in self.sources:
            files[file.rpartition("/")[2]].append(file)
        return files

    @cached_property
    def _application(self) -> dict[str, list[str]]:
        """Each package's files, without its tests."""
        files = defaultdict(list)
        for file in self.sources:
            if not file.endswith("Test.php"):
                files[self._packages.package_of(file)].append(file)
        return files
