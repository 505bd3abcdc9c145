"""Which files a Python file depends on."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING

from stilltrue.languages.imports import (
    BY_PATH,
    MENTIONED,
    BaseResolver,
    EdgeKind,
    Import,
    Link,
    Project,
    folder_of,
    inside,
)
from stilltrue.languages.python.collection import PytestCollection
from stilltrue.languages.python.mentions import DJANGO_APPS, QUOTED_NAME
from stilltrue.languages.python.roots import ModuleMatch, ProjectLayout, SearchPath, is_private
from stilltrue.languages.python.scanner import scan
from stilltrue.languages.python.startup import Startup
from stilltrue.languages.python.testing import TEST_FOLDERS

if TYPE_CHECKING:
    from stilltrue.languages.cases import Case
    from stilltrue.languages.commands import Command
    from stilltrue.languages.python.running import PythonRunner

_DEFINITION = re.compile(r"\n(?:(?:async def|def|class) +(\w+)|(\w+) *(?::[^=\n]*)?=)")
_STARTS_PROCESSES = ("subprocess", "asyncio.subprocess", "pexpect", "sh")

_Targets = list[tuple[str, tuple[str, ...]]]
"""Files, each with the names that a statement takes from it."""


class PythonResolver(BaseResolver):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._layout = ProjectLayout(project)
        self._startup = Startup(self._layout)
        self._collection = PytestCollection(project, self._layout.settings)
        self._search_from = self._layout.search_from
        self._scripts = cache(self._layout.scripts)
        self._namesakes = cache(SearchPath.namesakes)
        self._find = cache(self._find_module)
        self._targets = cache(self._find_targets)
        self._bound_names = cache(self._read_bound_names)
        self._exported = cache(self._find_exported)
        self._nearest = cache(self._find_nearest)
        self._external: dict[SearchPath, set[str]] = defaultdict(set)
        """The modules that are known to be no part of the project."""

    def module_files(self, importer: str, specifier: str) -> list[str]:
        folder = folder_of(importer)
        match = self._find(folder if specifier[:1] == "." else self._search_from(folder), specifier)
        return [match.file] if match and not match.missing else []

    def is_test(self, path: str, imports: Sequence[Import], by_convention: bool) -> bool:
        return by_convention or self._collection.collects(path)

    def test_documents(self) -> list[str]:
        return self._collection.documents()

    def is_left_out(self, test: str) -> bool:
        return self._runner.is_left_out(test)

    def test_commands(self, cases: Sequence["Case"]) -> Iterator["Command"]:
        return self._runner.commands(cases)

    def runner_arguments(self, cases: Sequence["Case"], spell: Callable[[str], str]) -> list[str]:
        return [
            case._replace(path=spell(case.path) or ".").id for case in self._runner.targets(cases)
        ]

    @cached_property
    def _runner(self) -> "PythonRunner":
        from stilltrue.languages.python.running import PythonRunner

        return PythonRunner(self.project)

    def links(self, importer: str, imports: Sequence[Import], is_test: bool) -> list[Link]:
        folder, _, name = importer.rpartition("/")
        search, packages = self._search_from(folder), self._layout.folders
        in_tests = is_test or name == "conftest.py"
        links: list[Link] = []
        external = self._external[search]
        for statement in imports:
            module, names, line, flags = statement
            if module in external and not flags & MENTIONED:
                continue
            origin = folder if module[:1] == "." else search
            if flags & MENTIONED:
                links += self._mention_links(folder, origin, statement, in_tests)
                continue
            match = self._find(origin, module)
            if match and not match.missing and not (names and match.stem in packages):
                links.append((match.file, "import", statement))
            elif not match and origin is search and not self._layout.may_hold(module):
                if module in self._layout.standard_names:
                    links += [(f, "implicit", statement) for f in self._namesakes(search, module)]
                else:
                    external.add(module)
            elif targets := self._targets(origin, module, names):
                for file, taken in targets:
                    links.append((file, "import", (module, taken, line, flags)))
                if match and names == ("*",):
                    links += [(file, "string", statement) for file in self._exported(match)]
            elif origin is search:
                guesses = self._guesses(folder, module, names, in_tests)
                links += [(file, kind, statement) for file, kind in guesses]
        return links + [(f, "implicit", None) for f in self._implicit(importer, imports, is_test)]

    def _implicit(self, importer: str, imports: Sequence[Import], is_test: bool) -> list[str]:
        """Return the files that run with this one, though it does not name them."""
        folder, _, name = importer.rpartition("/")
        in_tests = is_test or name == "conftest.py"
        implicit = list(self._run_before(folder, name, in_tests))
        if in_tests or not TEST_FOLDERS.isdisjoint(folder.split("/")):
            implicit += self._started_by_tests(folder, imports, is_test)
        if is_test and (examples := self._collection.examples(importer)):
            in_examples = self.links(importer, scan(importer, examples), is_test=False)
            implicit += [file for file, _, _ in in_examples]
        return implicit

    def _find_module(self, origin: SearchPath | str, module: str) -> ModuleMatch | None:
        """`origin` is a search, or for a relative name the importer's folder."""
        if isinstance(origin, SearchPath):
            return origin.find(module.split("."))
        dotted = module.lstrip(".")
        for _ in range(len(module) - len(dotted) - 1):
            if not origin:
                return None
            origin = folder_of(origin)
        parts = dotted.split(".") if dotted else []
        if match := self._layout.descend(origin, parts):
            return match
        is_package = origin in self._layout.packages
        return ModuleMatch(self._layout.modules[origin], origin, len(parts)) if is_package else None

    def _find_targets(
        self, origin: SearchPath | str, module: str, names: tuple[str, ...]
    ) -> _Targets:
        """For an import from a package, where each name may be a submodule."""
        parent = self._find(origin, module)
        prefix = module if module.endswith(".") else f"{module}."
        targets: _Targets = []
        attributes = []
        for entry in names:
            name = entry.partition(" ")[0]
            is_stem = name in self._layout.names
            child = self._find(origin, prefix + name) if is_stem else None
            if child and not child.missing:
                targets.append((child.file, (entry,)))
            if not child or child.missing or name in self._bound_names(folder_of(child.stem)):
                attributes.append(entry)
        if parent and (attributes or not names):
            targets.append((parent.file, () if parent.missing else tuple(attributes)))
        return targets

    def _read_bound_names(self, package: str) -> set[str]:
        """What an `__init__.py` defines or fetches from elsewhere, which may hide a submodule."""
        if package not in self._layout.packages:
            return set()
        file = self._layout.modules[package]
        source = self.project.read(file) or ""
        bound = {defined or assigned for defined, assigned in _DEFINITION.findall("\n" + source)}
        for module, names, _, flags in scan(file, source):
            if names and not flags:
                own = self.module_files(file, module) == [file]
                for words in map(str.split, names):
                    if not own or words[0] != words[-1]:
                        bound.add(words[-1])
        return bound

    def _find_exported(self, package: ModuleMatch) -> list[str]:
        """The submodules that `import *` loads, since `__all__` names them."""
        listed = (self.project.read(package.file) or "").partition("__all__")[2]
        stems = (inside(package.stem, name) for name in QUOTED_NAME.findall(listed))
        return [self._layout.modules[stem] for stem in stems if stem in self._layout.modules]

    def _mention_links(
        self, folder: str, origin: SearchPath | str, statement: Import, in_tests: bool
    ) -> list[Link]:
        text, _, _, flags = statement
        if text == DJANGO_APPS:
            found = self._startup.found_by_django(self._startup.home_of(folder))
            return [(file, "implicit", None) for file in found]
        if not flags & BY_PATH:
            files = self._mentioned(origin, text)
        elif "/" in text.strip("./") or in_tests or is_private(folder.split("/")):
            files = self._scripts(text)
        else:  # by a bare "app.py", a library means its users' file and not one of its examples
            files = [file for file in self._scripts(text) if not is_private(file.split("/"))]
        return [(file, "string", statement) for file in files]

    def _mentioned(self, origin: SearchPath | str, text: str) -> list[str]:
        """What `"pkg.mod.name"` may load. `"pkg."` is the start of a name that is computed."""
        computed = text.endswith(".")
        match = self._find(origin, text[:-1] or "." if computed else text)
        if match is None:
            return []
        modules = self._layout.modules
        if match.missing or match.stem not in self._layout.folders:
            return [match.file]
        if computed:
            return [modules[stem] for stem in self._layout.children[match.stem] if stem in modules]
        main = modules.get(inside(match.stem, "__main__"))
        return [match.file, main] if main else [match.file]

    def _guesses(
        self, folder: str, module: str, names: tuple[str, ...], in_tests: bool
    ) -> Iterator[tuple[str, EdgeKind]]:
        """What an import that no root explains would find, if `sys.path` were changed for it."""
        layout, parts = self._layout, module.split(".")
        # A project is often run from inside its top folder, though that has an `__init__.py`.
        top = self._nearest(folder, "__init__.py", outermost=True)
        home = self._startup.home_of(folder)
        tops = [inside(home, "src"), *([] if top is None else [folder_of(top)])]
        for_tests = [*layout.holders.get(parts[0], ()), *layout.children[home]] if in_tests else []
        for root in dict.fromkeys(tops + for_tests):
            for dotted in [[*parts, name.partition(" ")[0]] for name in names] or [parts]:
                if match := layout.descend(root, dotted):
                    # One name in common may be chance, as with a `celery.py`. Two are not.
                    certain = root in tops and len(dotted) - match.missing >= max(2, len(parts))
                    yield match.file, "import" if certain else "implicit"

    def _run_before(self, folder: str, name: str, in_tests: bool) -> Iterator[str]:
        """The nearest `__init__.py` and `conftest.py`, each of which leads on to the next."""
        for special in ("__init__.py", "conftest.py") if in_tests else ("__init__.py",):
            if file := self._nearest(folder_of(folder) if name == special else folder, special):
                yield file

    def _started_by_tests(self, folder: str, imports: Sequence[Import], is_test: bool) -> list[str]:
        """What a test runner loads first, and the commands that a test or its helper may run."""
        files = self._startup.loaded_first(folder) if is_test else []
        if any(module in _STARTS_PROCESSES for module, *_ in imports):
            return files + self._startup.commands(folder)
        return files

    def _find_nearest(self, folder: str, name: str, *, outermost: bool = False) -> str | None:
        own = file if (file := inside(folder, name)) in self.project.files else None
        if not folder or (own and not outermost):
            return own
        return self._nearest(folder_of(folder), name, outermost=outermost) or own
