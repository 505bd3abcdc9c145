"""Which files a Java or Kotlin file depends on."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property

from stilltrue.languages.cases import Case
from stilltrue.languages.commands import Command
from stilltrue.languages.imports import Import, Project, folder_of, upwards
from stilltrue.languages.jvm import import_support
from stilltrue.languages.jvm.builds import Builds, is_test_code
from stilltrue.languages.jvm.code import is_kotlin
from stilltrue.languages.jvm.running import BuildTools
from stilltrue.languages.jvm.testing import is_test
from stilltrue.languages.namespaces import MEMBER, OPERATOR, NameScope, NamespaceResolver

# A test with one of these starts the application, which finds its classes without naming them.
_STARTS_APPLICATION = frozenset(
    {"SpringBootTest", "WebMvcTest", "WebFluxTest", "DataJpaTest", "QuarkusTest", "MicronautTest"}
)


class JvmResolver(NamespaceResolver):
    family = "jvm"
    endings = (".java", ".kt")

    def __init__(self, project: Project) -> None:
        super().__init__(project, import_support())
        self._builds = Builds(project)
        self._tools = BuildTools(project, self._builds)
        self._follows_layout = cache(self._is_in_its_package_folder)

    def module_files(self, importer: str, specifier: str) -> list[str]:
        """The file of a class, or the files of a package.

        A hook asks this without the graph's index. So where folders follow packages, only the
        folders that the specifier spells are read.
        """
        if not self._follows_layout(importer):
            return self._files_of(importer, specifier)
        spelled = {*upwards(specifier.replace(".", "/"))}
        files = frozenset(file for ending in spelled for file in self._by_folder.get(ending, ()))
        return self.narrowed(files)._files_of(importer, specifier)

    def _files_of(self, importer: str, specifier: str) -> list[str]:
        return self.files_in(importer, specifier) or self.declaring(importer, specifier)[0]

    def unnamed(
        self, importer: str, imports: Sequence[Import], scope: NameScope, is_test: bool
    ) -> Iterator[str]:
        """Operators, and what takes part in a test's run. The annotation may be on a base class."""
        if is_kotlin(importer):
            yield from self.within(importer, [*scope.own, *scope.opened], OPERATOR)
        if is_test:
            yield from self._build_logic
            for folder in upwards(folder_of(importer)):
                self._builds.pom(folder)  # they decide its command, so a broken one must be noted
        if any(_STARTS_APPLICATION.intersection((name, *names)) for name, names, _, _ in imports):
            yield from self._main_files.get(self._builds.module_of(importer), ())

    def test_documents(self) -> list[str]:
        """Return the Groovy and Scala tests, which the same build runs by their classes' names."""
        files = sorted(file for file in self.project.files if file.endswith((".groovy", ".scala")))
        return [f for f in files if is_test_code(f) and is_test(f, self.project.read(f) or "")]

    def is_left_out(self, test: str) -> bool:
        return self._tools.is_left_out(test)

    def test_commands(self, cases: Sequence[Case]) -> Iterator[Command]:
        return self._tools.commands(cases)

    def runner_arguments(self, cases: Sequence[Case], spell: Callable[[str], str]) -> list[str]:
        return self._tools.arguments(cases)

    def used(self, importer: str, scope: NameScope, entry: Import) -> Iterator[tuple[str, str]]:
        is_nested_type = entry[3] & MEMBER and not entry[0][0].islower()
        return iter(()) if is_nested_type else super().used(importer, scope, entry)

    def visible(self, importer: str, files: list[str]) -> list[str]:
        """Of the files that declare one name, those that the importer is compiled against."""
        if not is_test_code(importer):
            files = [file for file in files if not is_test_code(file)]
        if len(files) < 2:
            return files
        module_of, home = self._builds.module_of, self._builds.module_of(importer)
        own = [file for file in files if module_of(file) == home]
        needed = [file for file in files if self._builds.needs(home, module_of(file))]
        if own and not is_kotlin(own[0]):  # only Kotlin has overloads in several files
            return own
        return list(dict.fromkeys(own + needed)) or files

    def _is_in_its_package_folder(self, file: str) -> bool:
        packages = {package.replace(".", "/") for package, _ in self.declarations(file)}
        return any(f"/{folder_of(file)}".endswith(f"/{package}") for package in packages)

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        """The source files, under each ending of their folder's path."""
        files = defaultdict(list)
        for file in self.sources:
            folder = folder_of(file)
            for depth in range(folder.count("/") + 1):
                files[folder.split("/", depth)[-1]].append(file)
        return files

    @cached_property
    def _build_logic(self) -> list[str]:
        """The sources of Gradle's own plugins for this project."""
        return [file for file in self.sources if {"buildSrc", "build-logic"} & {*file.split("/")}]

    @cached_property
    def _main_files(self) -> dict[str, list[str]]:
        """Each module's files, without its tests."""
        files = defaultdict(list)
        for file in self.sources:
            if not is_test_code(file):
                files[self._builds.module_of(file)].append(file)
        return files
