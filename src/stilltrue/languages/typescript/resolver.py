"""Which files a TypeScript or JavaScript file depends on."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING

from stilltrue.languages.imports import (
    MENTIONED,
    BaseResolver,
    ConfiguredTests,
    Import,
    Link,
    Project,
    folder_of,
    inside,
    joined,
    upwards,
)
from stilltrue.languages.typescript.flags import MOCK, PATH
from stilltrue.languages.typescript.manifests import strings
from stilltrue.languages.typescript.specifiers import Specifiers
from stilltrue.languages.typescript.testing import (
    PAGES,
    SETUP_FILE,
    is_script,
    is_source,
    is_test_code,
)

if TYPE_CHECKING:
    from stilltrue.languages.cases import Case
    from stilltrue.languages.commands import Command
    from stilltrue.languages.typescript.assets import Assets
    from stilltrue.languages.typescript.runners import Runners
    from stilltrue.languages.typescript.running import JavaScriptRunner

_STARTS_PROCESSES = frozenset({"child_process", "node:child_process", "execa", "tinyexec", "zx"})
_DRIVES_A_BROWSER = ("@playwright/", "playwright", "puppeteer", "@wdio/", "selenium-", "testcafe")


class TypeScriptResolver(BaseResolver):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._specifiers = Specifiers(project)
        self._locator = self._specifiers.locator
        self._mocks_beside = cache(self._find_mocks_beside)

    def module_files(self, importer: str, specifier: str) -> list[str]:
        file = self._specifiers.module(folder_of(importer), specifier)
        return [file] if file else []

    def links(self, importer: str, imports: Sequence[Import], is_test: bool) -> Iterator[Link]:
        folder = folder_of(importer)
        for statement in imports:
            specifier, _, _, flags = statement
            named, stand_ins = self._specifiers.meaning(folder, specifier, flags)
            for file in named:
                if not (flags & PATH and file.endswith(PAGES)):  # which other code may read too
                    yield file, "string" if flags & MENTIONED else "import", statement
                if not is_source(file):
                    yield from ((f, "string", statement) for f in self._assets.needed_by(file))
                mocks = self._mocks_beside(file) if flags & MOCK or self._package_mocks else []
                if mocks and (flags & MOCK or self._mocks_everything):
                    yield from ((mock, "implicit", statement) for mock in mocks)
            for file in stand_ins:
                yield file, "implicit", statement
            if specifier.removeprefix("node:") in self._package_mocks:
                yield from ((f, "implicit", statement) for f in self._mocks_of(folder, specifier))
            if specifier in _STARTS_PROCESSES and (is_test or is_test_code(importer)):
                yield from ((file, "implicit", statement) for file in self._commands(folder))
        for file in self._companions(importer, imports, is_test):
            if file in self.project.files:
                yield file, "implicit", None

    def test_commands(self, cases: Sequence["Case"]) -> Iterator["Command"]:
        return self._runner.commands(cases)

    def runner_arguments(self, cases: Sequence["Case"], spell: Callable[[str], str]) -> list[str]:
        return self._runner.arguments(cases, spell)

    def configured_tests(self) -> ConfiguredTests:
        files, loaded = sorted(self.project.files), self._runners.loaded_by_folder()
        for file in files:
            folder, _, name = file.rpartition("/")
            if SETUP_FILE.fullmatch(name):
                loaded.setdefault(folder, []).append(file)
        return ConfiguredTests([*filter(self._runners.is_test, filter(is_script, files))], loaded)

    def _companions(self, file: str, imports: Sequence[Import], is_test: bool) -> Iterator[str]:
        """A script's declarations, and what is loaded for a test, whether or not they exist."""
        stem, _, extension = file.rpartition(".")
        folder, _, name = file.rpartition("/")
        if extension.endswith("js"):
            yield f"{stem}.d.{extension[:-2]}ts"
        yield inside(folder, f"__snapshots__/{name}.snap")
        if (is_test or is_test_code(file)) and _opens_pages(file, imports):
            yield from self._assets.loaded_by_pages(folder)

    def _commands(self, folder: str) -> Iterator[str]:
        packages = self._locator.packages
        home = packages.owner(folder)
        places = (joined(home, place) for place in strings(packages.manifest(home).get("bin")))
        return filter(None, (self._locator.source_of(home, place) for place in places))

    def _find_mocks_beside(self, file: str) -> list[str]:
        """Return a module's mocks, which need not have its extension."""
        folder, _, name = file.rpartition("/")
        stem = name.rpartition(".")[0]
        places = [inside(folder, f"__mocks__/{each}") for each in (name, stem)]
        if stem == "index":
            outer, _, module = folder.rpartition("/")
            places.append(inside(outer, f"__mocks__/{module}"))
        return list(dict.fromkeys(filter(None, map(self._locator.at, places))))

    def _mocks_of(self, folder: str, package: str) -> list[str]:
        """Return a package's mocks, which Jest applies unasked from anywhere in its project."""
        around = set(upwards(folder))
        mocks = self._package_mocks[package.removeprefix("node:")]
        return [mock for mock in mocks if self._locator.packages.owner(folder_of(mock)) in around]

    @cached_property
    def _package_mocks(self) -> dict[str, list[str]]:
        mocks = defaultdict(list)
        for file in self.project.files:
            if "__mocks__/" in file and is_script(file):
                module = file.rpartition("__mocks__/")[2].rpartition(".")[0]
                mocks[module.removesuffix("/index").removeprefix("node:")].append(file)
        return dict(mocks)

    @cached_property
    def _mocks_everything(self) -> bool:
        return any(
            keys[-1:] == ("automock",) and value is True
            for each in self._specifiers.configurations.all()
            for keys, value in each.settings
        )

    @cached_property
    def _runners(self) -> "Runners":
        from stilltrue.languages.typescript.runners import Runners

        return Runners(self._specifiers.configurations, self._locator, self._specifiers.listing)

    @cached_property
    def _runner(self) -> "JavaScriptRunner":
        from stilltrue.languages.typescript.running import JavaScriptRunner

        return JavaScriptRunner(self.project, self._runners)

    @cached_property
    def _assets(self) -> "Assets":
        from stilltrue.languages.typescript.assets import Assets

        return Assets(self.project, self._specifiers)


def _opens_pages(file: str, imports: Sequence[Import]) -> bool:
    if ".cy." in file or "/cypress/" in f"/{file}":
        return True
    return any(specifier.startswith(_DRIVES_A_BROWSER) for specifier, *_ in imports)
