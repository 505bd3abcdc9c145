"""Which files a Go file depends on."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache, cached_property

from stilltrue.languages.cases import Case
from stilltrue.languages.commands import Command
from stilltrue.languages.go.testing import go_arguments, go_commands, needs_a_tag
from stilltrue.languages.imports import (
    BY_PATH,
    MENTIONED,
    BaseResolver,
    Import,
    Link,
    Project,
    folder_of,
    inside,
    joined,
    shared_depth,
    upwards,
)
from stilltrue.languages.settings import read_settings_text

_MODULE = re.compile(r"""^[ \t]*+module[\s("]++([^\s")]++)""", re.MULTILINE)
_DIRECTIVE = re.compile(r"^[ \t]*+[^\s/]", re.MULTILINE)
_ESCAPE = re.compile(r"\\++(.)")
_LOCAL_REPLACEMENT = re.compile(
    r"""^[ \t]*+(?:replace[ \t]++)?"?([^\s"/][^\s"]*+)"?(?:[ \t]++v\S++)?"""
    r"""[ \t]*+=>[ \t]*+"?(\.[^\s"]*+)""",
    re.MULTILINE,
)


class GoResolver(BaseResolver):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._code: dict[str, list[str]] = defaultdict(list)
        self._tests: dict[str, list[str]] = defaultdict(list)
        for file in sorted(file for file in project.files if file.endswith(".go")):
            folder, _, name = file.rpartition("/")
            if not name.startswith(("_", ".")):  # the go command passes over these
                (self._tests if name.endswith("_test.go") else self._code)[folder].append(file)
        self._visible = cache(self._visible_modules)
        self._package = cache(self._find_package)

    def module_files(self, importer: str, specifier: str) -> list[str]:
        folder = folder_of(importer)
        if specifier.startswith("."):
            return list(self._code.get(joined(folder, specifier), ()))
        home = next((outer for outer in upwards(folder) if outer in self._names), None)
        found = self._guess(folder, specifier) if home is None else self._package(home, specifier)
        return [] if found is None else list(self._code.get(found, ()))

    def links(self, importer: str, imports: Sequence[Import], is_test: bool) -> Iterator[Link]:
        folder = folder_of(importer)
        for statement in imports:
            specifier, _, _, flags = statement
            if flags & BY_PATH:
                yield from ((f, "string", statement) for f in self._built(importer, specifier))
            elif flags & MENTIONED:
                yield from ((f, "string", statement) for f in self._embedded(folder, specifier))
            else:
                yield from (
                    (f, "import", statement) for f in self.module_files(importer, specifier)
                )
        tests = self._tests.get(folder, []) if importer.endswith("_test.go") else []
        for file in self._code.get(folder, []) + tests:
            yield file, "package", None

    def is_left_out(self, test: str) -> bool:
        return needs_a_tag(self.project, test)

    def test_commands(self, cases: Sequence[Case]) -> Iterator[Command]:
        return go_commands(self.project, cases)

    def runner_arguments(self, cases: Sequence[Case], spell: Callable[[str], str]) -> list[str]:
        return go_arguments(self.project, cases, spell)

    @cached_property
    def _names(self) -> dict[str, str]:
        """The name of the module in each folder that has a go.mod."""
        files = (file for file in self.project.files if f"/{file}".endswith("/go.mod"))
        names = {}
        for file in sorted(files, key=folder_of):
            text = read_settings_text(self.project, file)
            if found := _MODULE.search(text):
                names[folder_of(file)] = found[1]
            elif _DIRECTIVE.search(text):  # an empty one only keeps a folder out of a module
                self.project.note_fault(file, "no module line")
        return names

    def _visible_modules(self, home: str) -> dict[str, str]:
        """Each module's folder, for the module at `home`. Later entries replace earlier ones."""
        nearest_last = sorted(self._names, key=lambda f: (f == home, shared_depth(f, home)))
        visible = {
            self._names[f]: f for f in nearest_last if f == home or "testdata/" not in f"{f}/"
        }
        workspaces = (inside(outer, "go.work") for outer in upwards(home))
        for file in (inside(home, "go.mod"), *filter(self.project.files.__contains__, workspaces)):
            for name, place in _LOCAL_REPLACEMENT.findall(self.project.read(file) or ""):
                visible[name] = joined(folder_of(file), place)
        return visible

    def _find_package(self, home: str, specifier: str) -> str | None:
        visible = self._visible(home)
        for name in upwards(specifier):
            if name in visible:
                folder = inside(visible[name], specifier[len(name) + 1 :])
                if folder in self._code:
                    return folder
        return inside(home, f"vendor/{specifier}")

    def _guess(self, folder: str, specifier: str) -> str | None:
        """With no go.mod in sight: the folder that matches most of the end of the import path."""
        host, *parts = specifier.split("/")
        if "." not in host:  # the standard library
            return None
        tails = ("/".join(parts[start:]) for start in range(1, len(parts)))
        places = (inside(outer, tail) for tail in tails for outer in upwards(folder))
        return next((place for place in places if place in self._code and place != folder), None)

    def _built(self, importer: str, argument: str) -> list[str]:
        """Return what `go run` or `go build` compiles, if started here or in any folder above."""
        if argument.endswith(".go"):
            argument = f"./{folder_of(argument)}"
        if not argument.startswith("."):
            return self.module_files(importer, argument)
        places = (joined(outer, argument) for outer in upwards(folder_of(importer)))
        return next((self._code[place] for place in places if place in self._code), [])

    def _embedded(self, folder: str, pattern: str) -> list[str]:
        pattern = _ESCAPE.sub(r"[\1]", pattern.removeprefix("all:").replace("[^", "[!"))
        prefix = inside(folder, "*")[:-1]
        names = (
            file.removeprefix(prefix) for file in self.project.files if file.startswith(prefix)
        )
        return [
            prefix + n for n in names if fnmatchcase(n, pattern) or fnmatchcase(n, f"{pattern}/*")
        ]
