"""Which files a TypeScript or JavaScript file depends on."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from stilltrue.languages.imports import (
    MENTIONED,
    BaseResolver,
    Import,
    Link,
    Project,
    folder_of,
    inside,
    joined,
    upwards,
)
from stilltrue.languages.typescript.manifests import strings, substitute, table
from stilltrue.languages.typescript.packages import Packages
from stilltrue.languages.typescript.testing import SETUP_FILE
from stilltrue.languages.typescript.tsconfig import Configs

_IMPLIED = (".ts", ".tsx", ".js", ".jsx", ".d.ts", ".mts", ".mjs", ".cts", ".cjs", ".json", ".vue")
# An import names the file that will be built, which may be written in something else.
_WRITTEN_AS = {
    "js": (".ts", ".tsx", ".js", ".jsx", ".d.ts"),
    "jsx": (".tsx", ".jsx"),
    "mjs": (".mts", ".mjs", ".d.mts"),
    "cjs": (".cts", ".cjs", ".d.cts"),
}
_RELATIVE = re.compile(r"\.\.?(?:/|$)")
_BUILT_EXTENSION = re.compile(r"(?:\.(?:esm?|cjs|umd|min))?\.(?:d\.[cm]?ts|[cm]?jsx?)$")
_BUILD_FOLDER = re.compile(
    r"(?:dist|build|out|lib|esm?|cjs)(?:/|$)(?:(?:esm?\d*|cjs|commonjs|types|src)/)?"
)
_SOURCE_FOLDERS = ("src", "source")
# Aliases that bundlers and frameworks set up in code. No package can have such a name.
_CONVENTIONS = {
    **{alias: ["src/*", "*", "app/*"] for alias in ("@/*", "~/*")},
    "$lib": "src/lib",
    "$lib/*": "src/lib/*",
    "/*": ["*", "public/*"],
}
_STARTS_PROCESSES = frozenset({"child_process", "node:child_process", "execa", "tinyexec", "zx"})


class TypeScriptResolver(BaseResolver):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._packages = Packages(project)
        self._configs = Configs(project, self._configuration_in_package)
        self._resolve = cache(self._find)
        self._setup_files: dict[str, list[str]] = {}
        for file in project.files:
            folder, _, name = file.rpartition("/")
            if SETUP_FILE.fullmatch(name):
                self._setup_files.setdefault(folder, []).append(file)

    def module_files(self, importer: str, specifier: str) -> list[str]:
        file = self._resolve(folder_of(importer), specifier)
        return [file] if file else []

    def links(self, importer: str, imports: Sequence[Import], is_test: bool) -> Iterator[Link]:
        folder, files = folder_of(importer), self.project.files
        for statement in imports:
            specifier, _, _, flags = statement
            if specifier.endswith("*"):  # computed: only its start is known
                for file in self._starting_with(folder, specifier[:-1]):
                    yield file, "string", statement
            elif found := self._resolve(folder, specifier):
                yield found, "string" if flags & MENTIONED else "import", statement
                if flags & MENTIONED and (mock := _beside(found, "__mocks__")) in files:
                    yield mock, "implicit", statement
            elif specifier in _STARTS_PROCESSES and is_test:
                yield from ((file, "implicit", statement) for file in self._commands(folder))
        companions = self._companions(importer, is_test)
        yield from ((file, "implicit", None) for file in companions if file in files)

    def faults(self) -> dict[str, str]:
        return dict.fromkeys(self._configs.broken(), "not valid JSON")

    def _companions(self, file: str, is_test: bool) -> Iterator[str]:
        """A script's declarations, and a test's snapshot and set-up, whether or not they exist."""
        stem, _, extension = file.rpartition(".")
        if extension.endswith("js"):
            yield f"{stem}.d.{extension[:-2]}ts"
        if is_test:
            yield _beside(f"{file}.snap", "__snapshots__")
            for outer in upwards(folder_of(file)):
                yield from self._setup_files.get(outer, ())

    def _commands(self, folder: str) -> Iterator[str]:
        home = self._packages.owner(folder)
        places = (
            joined(home, place) for place in strings(self._packages.manifest(home).get("bin"))
        )
        return filter(None, (self._source_of(home, place) for place in places))

    def _find(self, folder: str, specifier: str) -> str | None:
        specifier = specifier.partition("?")[0]  # a bundler's options
        if _RELATIVE.match(specifier):
            place = joined(folder, specifier)
            file = self._in_folder(place) if specifier[-1] in "./" else self._at(place)
            return file or self._source_of(self._packages.owner(place), place)  # not built yet
        aliased = (p for config in self._configs.around(folder) for p in config.places(specifier))
        if file := _first(map(self._at, aliased)):
            return file
        if specifier.startswith("#"):
            home = self._packages.owner(folder)
            targets = substitute(table(self._packages.manifest(home).get("imports")), specifier)
            return _first(self._source_of(home, joined(home, target)) for target in targets)
        if package := self._packages.find(folder, specifier):
            places = self._packages.entries(*package)
            return _first(self._source_of(package[0], place) for place in places)
        usual = substitute(_CONVENTIONS, specifier)
        return _first(self._at(joined(self._packages.owner(folder), place)) for place in usual)

    def _at(self, place: str) -> str | None:
        return self._as_file(place) or self._in_folder(place)

    def _as_file(self, place: str) -> str | None:
        stem, _, extension = place.rpartition(".")
        written = [stem + ending for ending in _WRITTEN_AS.get(extension, ())]
        exact = [place] if "." in place.rpartition("/")[2] else []
        candidates = (*written, *exact, *(place + ending for ending in _IMPLIED))
        return next(filter(self.project.files.__contains__, candidates), None)

    def _in_folder(self, folder: str) -> str | None:
        entries = (
            self._packages.entries(folder, ".") if self._packages.manifest(folder) else [folder]
        )
        return _first(
            (place != folder and self._as_file(place)) or self._as_file(inside(place, "index"))
            for place in entries
        )

    def _source_of(self, home: str, place: str) -> str | None:
        """The file behind a package's entry, which often names what is built from it."""
        if place == home:
            return self._in_folder(home)
        built, sources = _BUILT_EXTENSION.sub("", place), []
        for config in self._configs.within(home):
            root = config.folders.get("rootDir", inside(home, "src"))
            outputs = [config.folders.get(option) for option in ("outDir", "declarationDir")]
            sources += [root + built[len(o) :] for o in outputs if o and built.startswith(f"{o}/")]
        if output := _BUILD_FOLDER.match(relative := built.removeprefix(home).lstrip("/")):
            sources += [
                joined(home, f"{top}/{relative[output.end() :]}") for top in _SOURCE_FOLDERS
            ]
        # Of a script and its declarations, the script is what a change can break.
        return _first(map(self._at, (*sources, built if ".d." in place else place, place)))

    def _configuration_in_package(self, folder: str, specifier: str) -> str | None:
        if (package := self._packages.find(folder, specifier)) is None:
            return None
        places = self._packages.entries(*package)
        files = (f for p in places for f in (p, f"{p}.json", inside(p, "tsconfig.json")))
        return next((f for f in files if f.endswith(".json") and f in self.project.files), None)

    def _starting_with(self, folder: str, start: str) -> list[str]:
        pattern = f"{start}*"
        aliased = (p for c in self._configs.around(folder) for p in substitute(c.paths, pattern))
        places = [joined(folder, pattern)] if _RELATIVE.match(start) else aliased
        prefixes = tuple(place[:-1] for place in places if start and place[:-1])
        return sorted(f for f in self.project.files if f.startswith(prefixes)) if prefixes else []


def _beside(file: str, subfolder: str) -> str:
    folder, _, name = file.rpartition("/")
    return inside(folder, f"{subfolder}/{name}")


def _first(files: Iterable[str | None]) -> str | None:
    return next(filter(None, files), None)
