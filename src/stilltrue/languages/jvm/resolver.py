"""Which files a Java or Kotlin file depends on."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property

from stilltrue.languages.cases import Case
from stilltrue.languages.commands import Command
from stilltrue.languages.imports import (
    MENTIONED,
    BaseResolver,
    Import,
    Link,
    Project,
    folder_of,
    upwards,
)
from stilltrue.languages.jvm import scanner
from stilltrue.languages.jvm.builds import Builds, is_test_code
from stilltrue.languages.jvm.code import is_kotlin
from stilltrue.languages.jvm.running import BuildTools
from stilltrue.languages.jvm.scanner import MAX_SEGMENTS, MEMBER, NAME, OPERATOR, PACKAGE
from stilltrue.languages.jvm.testing import is_test

# A test with one of these starts the application, which finds its classes without naming them.
_STARTS_APPLICATION = frozenset(
    {"SpringBootTest", "WebMvcTest", "WebFluxTest", "DataJpaTest", "QuarkusTest", "MicronautTest"}
)


class JvmResolver(BaseResolver):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._builds = Builds(project)
        self._tools = BuildTools(project, self._builds)
        self._follows_layout = cache(self._is_in_its_package_folder)
        self._narrowed = cache(self._resolver_of_folders)

    def module_files(self, importer: str, specifier: str) -> list[str]:
        """The file of a class, or the files of a package.

        A hook asks this without the graph's index. So where folders follow packages, only the
        folders that the specifier spells are read.
        """
        if not self._follows_layout(importer):
            return self._files_of(importer, specifier)
        spelled = {*upwards(specifier.replace(".", "/"))}
        folders = frozenset(f for ending in spelled for f in self._folders.get(ending, ()))
        return self._narrowed(folders)._files_of(importer, specifier)

    def _files_of(self, importer: str, specifier: str) -> list[str]:
        if package := self._packages.get(specifier):
            files = (f for same in package.values() for f in self._visible(importer, same))
            return sorted(set(files))
        return self._declaring(importer, specifier)[0]

    def test_documents(self) -> list[str]:
        """Return the Groovy and Scala tests, which the same build runs by their classes' names."""
        files = sorted(file for file in self.project.files if file.endswith((".groovy", ".scala")))
        return [f for f in files if is_test_code(f) and is_test(f, self.project.read(f) or "")]

    def links(self, importer: str, imports: Sequence[Import], is_test: bool) -> Iterator[Link]:
        own = [package for package, _, _, flags in imports if flags & PACKAGE]
        starred = [package for package, names, _, flags in imports if not flags and "*" in names]
        linked: set[tuple[str, str]] = set()
        for entry in imports:
            specifier, names, line, flags = entry
            if not flags:
                files, _ = self._declaring(importer, f"{specifier}.{names[0].partition(' ')[0]}")
                linked.update((file, names[0]) for file in files)
                yield from ((file, "import", entry) for file in files)
            elif flags & MENTIONED:
                yield from ((f, "string", entry) for f in self._declaring(importer, specifier)[0])
            elif flags & (NAME | MEMBER):
                files, name = self._used(importer, entry, own, starred)
                for file in files:
                    if (file, name) not in linked:
                        linked.add((file, name))
                        yield file, "import", (specifier, (name,), line, 0)
        if is_kotlin(importer):
            for file in self._within(importer, own + starred, OPERATOR):
                yield file, "implicit", None
        yield from ((file, "implicit", None) for file in self._unnamed(importer, imports, is_test))

    def _unnamed(self, importer: str, imports: Sequence[Import], is_test: bool) -> Iterator[str]:
        """The files that take part in a test's run. The annotation may be on a base class."""
        if is_test:
            yield from self._build_logic
        if any(_STARTS_APPLICATION.intersection((name, *names)) for name, names, _, _ in imports):
            yield from self._main_files.get(self._builds.module_of(importer), ())

    def is_left_out(self, test: str) -> bool:
        return self._tools.is_left_out(test)

    def test_commands(self, cases: Sequence[Case]) -> Iterator[Command]:
        return self._tools.commands(cases)

    def runner_arguments(self, cases: Sequence[Case], spell: Callable[[str], str]) -> list[str]:
        return self._tools.arguments(cases)

    def _used(
        self, importer: str, entry: Import, own: list[str], starred: list[str]
    ) -> tuple[list[str], str]:
        """The files that declare a name which the code uses, and what they call it."""
        dotted, _, _, flags = entry
        name = dotted.partition(".")[0]
        if name[0].islower():  # in Kotlin, overloads may be spread over packages
            files = self._within(importer, own + starred, name)
        elif flags & MEMBER:
            return [], name
        else:
            files = self._within(importer, own, name) or self._within(importer, starred, name)
        qualified = self._declaring(importer, dotted)
        return qualified if qualified[0] else (files, name)

    def _within(self, importer: str, packages: Iterable[str], name: str) -> list[str]:
        found = (self._packages.get(package, {}).get(name) for package in packages)
        return [file for files in found if files for file in self._visible(importer, files)]

    def _declaring(self, importer: str, dotted: str) -> tuple[list[str], str]:
        """The files of a full name, which may go on to a member, and its top-level name."""
        segments = dotted.split(".", MAX_SEGMENTS)
        for depth in range(len(segments) - 1, 0, -1):
            if files := self._within(importer, [".".join(segments[:depth])], segments[depth]):
                return files, segments[depth]
        return [], ""

    def _visible(self, importer: str, files: list[str]) -> list[str]:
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
        packages = {
            package.replace(".", "/")
            for package, _ in self.project.declarations(file, scanner.declarations)
        }
        return any(folder_of(file) in self._folders.get(package, ()) for package in packages)

    def _resolver_of_folders(self, folders: frozenset[str]) -> "JvmResolver":
        resolver = JvmResolver(self.project)
        resolver._sources = [file for file in self._sources if folder_of(file) in folders]
        return resolver

    @cached_property
    def _folders(self) -> dict[str, list[str]]:
        """The folders of source files, under each ending of their paths."""
        folders = defaultdict(list)
        for folder in set(map(folder_of, self._sources)):
            for depth in range(folder.count("/") + 1):
                folders[folder.split("/", depth)[-1]].append(folder)
        return folders

    @cached_property
    def _sources(self) -> list[str]:
        return sorted(file for file in self.project.files if file.endswith((".java", ".kt")))

    @cached_property
    def _build_logic(self) -> list[str]:
        """The sources of Gradle's own plugins for this project."""
        return [file for file in self._sources if {"buildSrc", "build-logic"} & {*file.split("/")}]

    @cached_property
    def _main_files(self) -> dict[str, list[str]]:
        """Each module's files, without its tests."""
        files = defaultdict(list)
        for file in self._sources:
            if not is_test_code(file):
                files[self._builds.module_of(file)].append(file)
        return files

    @cached_property
    def _packages(self) -> dict[str, dict[str, list[str]]]:
        """The files that declare each top-level name of each package."""
        packages: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        package_in_folder, empty = {}, []
        for file in self._sources:
            declared = self.project.declarations(file, scanner.declarations)
            if not declared:
                empty.append(file)
            for package, name in declared:
                package_in_folder[folder_of(file)] = package
                packages[package][name].append(file)
        for file in empty:  # perhaps deleted or unreadable, so only its path tells what it held
            *folders, name = file.rpartition(".")[0].split("/")
            guesses = [".".join(folders[start:]) for start in range(len(folders))]
            if folder_of(file) in package_in_folder:
                guesses = [package_in_folder[folder_of(file)]]
            for package in guesses or [""]:
                packages[package][name].append(file)
        return packages
