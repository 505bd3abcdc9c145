"""What `.csproj` files say, and the commands that run their tests."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial

from stilltrue.languages.cases import Case
from stilltrue.languages.commands import MAX_LENGTH, Command, path_argument
from stilltrue.languages.csharp.scanner import GLOBAL, declarations
from stilltrue.languages.imports import Project, folder_of, inside, joined, upwards
from stilltrue.languages.settings import read_json, read_xml

_SHARED_SETTINGS = ("Directory.Build.props", "Directory.Build.targets")
_REFERENCE = re.compile(r"""<ProjectReference\b[^<>]*?Include=["']([^"']++)""")
_USING = re.compile(r"""<Using\b[^<>]*?Include=["']([\w.]++)""")
_TAKES_OTHER_CODE = re.compile(r"""<(?:Compile\b[^<>]*?Include=["'][.$]|Import\b|HintPath\b)""")
_MAY_RUN_TESTS = re.compile(
    r"""(?:Reference\b[^<>]*?Include|Sdk)=["'][^"']*?(?i:test|[xnt]unit|spec|fixie)"""
    r"|<IsTestProject|<Import\b"
)
_HAS_OWN_OPTIONS = re.compile(r"TUnit|Testing\.?Platform|MSTest\.Sdk|Enable(?:MSTest|NUnit)Runner")
_IMPLICIT_USINGS = (
    *("System", "System.Collections.Generic", "System.IO", "System.Linq", "System.Net.Http"),
    *("System.Threading", "System.Threading.Tasks", "Microsoft.AspNetCore.Builder"),
    *("Microsoft.AspNetCore.Hosting", "Microsoft.AspNetCore.Http", "Microsoft.AspNetCore.Routing"),
    *("Microsoft.Extensions.Configuration", "Microsoft.Extensions.DependencyInjection"),
    *("Microsoft.Extensions.Hosting", "Microsoft.Extensions.Logging"),
)


class Projects:
    """The projects of a repository, each known by its folder. None stands for no project."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._of_folder = cache(self._find)
        self._settings = cache(self._read_settings)
        self._xml = cache(partial(read_xml, project))
        self.needed_by = cache(self._needed_by)
        self.usings = cache(self._usings)
        self.takes_other_code = cache(self._takes_other_code)

    def of(self, path: str) -> str | None:
        return self._of_folder(folder_of(path))

    def may_have_tests(self, folder: str | None) -> bool:
        """Return whether a project is named for tests, or may get a framework for them."""
        if folder is None or re.search(r"(?i)test|spec", "".join(self._files[folder])):
            return True
        return any(_MAY_RUN_TESTS.search(self._settings(it)) for it in self.needed_by(folder))

    def commands(self, cases: Sequence[Case]) -> Iterator[Command]:
        groups: dict[str | None, list[Case]] = {}
        for case in cases:
            groups.setdefault(self.of(case.path), []).append(case)
        for folder, own in groups.items():
            if folder is None:
                yield Command("", ())
            elif _HAS_OWN_OPTIONS.search(self._settings(folder)):
                yield Command(folder, ("dotnet", "test"))
            else:
                wanted = "|".join(dict.fromkeys(term for it in own for term in self._terms(it)))
                options = ("--filter", wanted) if 0 < len(wanted) < MAX_LENGTH else ()
                for file in self._files[folder]:
                    yield Command(folder, ("dotnet", "test", path_argument(folder, file), *options))

    def _terms(self, case: Case) -> list[str]:
        """Name a case by its method alone, since a subclass may be what runs it."""
        declared = declarations(case.path, self._project.read(case.path) or "")
        names = [name for _, name in declared if name[0] != "." and name != GLOBAL]
        if case.names and "TestName" not in (self._project.read(case.path) or ""):
            names = [f".{case.names[-1]}"]
        return [f"FullyQualifiedName~{name}" for name in names]

    @cached_property
    def _files(self) -> dict[str, list[str]]:
        files: dict[str, list[str]] = {}
        for file in sorted(each for each in self._project.files if each.endswith(".csproj")):
            files.setdefault(folder_of(file), []).append(file)
        return files

    def _find(self, folder: str) -> str | None:
        return next((each for each in upwards(folder) if each in self._files), None)

    def _read_settings(self, folder: str | None) -> str:
        """Return the text of a project's file, and of those that MSBuild adds to it."""
        if folder is None:
            return ""
        shared = (inside(each, name) for each in upwards(folder) for name in _SHARED_SETTINGS)
        sdks = (read_json(self._project, inside(each, "global.json")) for each in upwards(folder))
        return "\n".join([*map(self._xml, [*self._files[folder], *shared]), *map(str, sdks)])

    def _references(self, folder: str) -> Iterator[str]:
        for written in ";".join(_REFERENCE.findall(self._settings(folder))).split(";"):
            path = joined(folder, written.strip().replace("\\", "/"))
            if path in self._files.get(folder_of(path), ()):
                yield folder_of(path)
            elif written:  # it has a variable or a wildcard, so only its end says which it is
                name = re.split(r"[/)*]", path)[-1].lower()
                for other, files in self._files.items():
                    if any(file.lower().endswith(name) for file in files):
                        yield other

    def _needed_by(self, folder: str | None) -> frozenset[str | None]:
        """Return a project, and all that it refers to at any distance."""
        found = [] if folder is None else [folder]
        for each in found:
            found += {*self._references(each)}.difference(found)
        return frozenset((*found, None))

    def _takes_other_code(self, folder: str | None) -> bool:
        return folder is None or bool(_TAKES_OTHER_CODE.search(self._settings(folder)))

    def _usings(self, folder: str | None) -> list[str]:
        settings = self._settings(folder)
        implicit = _IMPLICIT_USINGS if "<ImplicitUsings" in settings else ()
        return [*_USING.findall(settings), *implicit]
