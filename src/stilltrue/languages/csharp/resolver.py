"""Which files a C# file depends on."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from stilltrue.languages.cases import Case
from stilltrue.languages.commands import Command
from stilltrue.languages.csharp import import_support
from stilltrue.languages.csharp.projects import Projects
from stilltrue.languages.csharp.scanner import GLOBAL
from stilltrue.languages.imports import Import, Project, upwards
from stilltrue.languages.namespaces import NameScope, NamespaceResolver, aliases_in, qualified

# A file with one of these starts the application, which finds its classes without naming them.
_STARTS_APPLICATION = frozenset(
    {"WebApplicationFactory", "TestServer", "DistributedApplicationTestingBuilder.CreateAsync"}
)
_TEST_ATTRIBUTES = ("Fact", "Theory", "Test", "TestCase", "TestCaseSource", "TestMethod")


class CSharpResolver(NamespaceResolver):
    family = "csharp"
    endings = (".cs",)

    def __init__(self, project: Project) -> None:
        super().__init__(project, import_support())
        self._projects = Projects(project)
        self._project_wide = cache(self._find_project_wide)

    def scope(self, importer: str, imports: Sequence[Import]) -> NameScope:
        declared, opened, _, _ = super().scope(importer, imports)
        around = (each for name in ["", *declared] for each in upwards(name.replace(".", "/")))
        own = [each.replace("/", ".") for each in dict.fromkeys(around)]
        project = self._projects.of(importer)
        opened = [qualified(root, name) for name in opened for root in own]
        opened += (*self._project_wide(project), *self._projects.usings(project))
        return NameScope(own, opened, own, aliases_in(imports))

    def hides(self, name: str) -> bool:
        return False  # `Result` and `Result<T>` are different types

    def used(self, importer: str, scope: NameScope, entry: Import) -> Iterator[tuple[str, str]]:
        yield from super().used(importer, scope, entry)
        if "." in entry[0]:
            for member in entry[0].split(".")[1:]:
                yield from ((file, member) for file in self.in_scope(importer, scope, f".{member}"))

    def visible(self, importer: str, files: list[str]) -> list[str]:
        projects, own = self._projects, self._projects.of(importer)
        needed = projects.needed_by(own)
        found = [file for file in files if projects.of(file) in needed]
        if own is not None and (found or not projects.takes_other_code(own)):
            return found
        return [f for f in files if own is None or own not in projects.needed_by(projects.of(f))]

    def unnamed(
        self, importer: str, imports: Sequence[Import], scope: NameScope, is_test: bool
    ) -> Iterator[str]:
        project = self._projects.of(importer)
        for files in self._project_wide(project).values():
            yield from files
        for name in self._projects.usings(project):  # it may be static, or have an alias
            yield from self.declaring(importer, name)[0]
        if any(name in _STARTS_APPLICATION for name, _, _, _ in imports):
            for other in self._projects.needed_by(project) - {project}:
                yield from self._by_project.get(other, ())

    def is_test(self, path: str, imports: Sequence[Import], by_convention: bool) -> bool:
        # A library may offer helpers for its users' tests, and they look much like tests.
        return by_convention and (
            any(name.endswith(_TEST_ATTRIBUTES) for name, _, _, _ in imports)
            or self._projects.may_have_tests(self._projects.of(path))
        )

    def test_commands(self, cases: Sequence[Case]) -> Iterator[Command]:
        return self._projects.commands(cases)

    def _find_project_wide(self, project: str | None) -> dict[str, list[str]]:
        """Return the files that count for a whole project, by the namespaces that they open."""
        found: dict[str, list[str]] = {}
        for namespace, files in self.knowing(GLOBAL).homes(GLOBAL).items():
            is_open = self._projects.takes_other_code(project)
            homes = (project, None) if is_open else (project,)
            if own := [file for file in files if self._projects.of(file) in homes]:
                found[namespace] = own
        return found

    @cached_property
    def _by_project(self) -> dict[str | None, list[str]]:
        files = defaultdict(list)
        for file in self.sources:
            files[self._projects.of(file)].append(file)
        return files
