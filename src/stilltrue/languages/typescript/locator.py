"""Finds the files that a specifier means, by the rules of TypeScript and of Node."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from stilltrue.languages.imports import Project, inside, joined
from stilltrue.languages.typescript.manifests import substitute, table
from stilltrue.languages.typescript.packages import Packages
from stilltrue.languages.typescript.tsconfig import Config, Configs

RELATIVE = re.compile(r"\.\.?(?:/|$)")

_IMPLIED = (".ts", ".tsx", ".js", ".jsx", ".d.ts", ".mts", ".mjs", ".cts", ".cjs", ".vue")
# An import names the file that will be built, which may be written in something else.
_WRITTEN_AS = {
    "js": (".ts", ".tsx", ".js", ".jsx", ".d.ts"),
    "jsx": (".tsx", ".ts", ".jsx", ".js", ".d.ts"),
    "mjs": (".mts", ".mjs", ".d.mts"),
    "cjs": (".cts", ".cjs", ".d.cts"),
}
_SCRIPT_EXTENSION = re.compile(r"\.[cm]?[jt]sx?$")
_PLATFORM = re.compile(r"\.(?:ios|android|native|web|windows|macos)\.[jt]sx?$")
_DECLARATIONS = (".d.ts", ".d.mts", ".d.cts")
_BUILT_EXTENSION = re.compile(r"(?:\.(?:esm?|cjs|umd|min))?\.(?:d\.[cm]?ts|[cm]?jsx?)$")
_BUILD_FOLDER = re.compile(
    r"(?:dist|build|out|lib|esm?|cjs)(?:/|$)(?:(?:esm?\d*|cjs|commonjs|types|src)/)?"
)
_SOURCE_FOLDERS = ("src", "source")


class SpecifierTargets(NamedTuple):
    """What a specifier stands for."""

    named: tuple[str, ...] = ()
    """The file that the compiler takes, then those of a package's other conditions."""
    stand_ins: tuple[str, ...] = ()
    """What a runner or a bundler may take instead."""


class Locator:
    def __init__(self, project: Project) -> None:
        self._files = project.files
        self.packages = Packages(project)
        self.configs = Configs(project, self._configuration_in_package)
        self.at = cache(self._at)
        self.source_of = cache(self._source_of)
        self._stand_ins = cache(self._find_stand_ins)
        self._in_package = cache(self._find_in_package)

    def find(self, folder: str, specifier: str) -> SpecifierTargets:
        rules = self._relative if RELATIVE.match(specifier) else self._bare
        if not (found := [*filter(None, rules(folder, specifier))]):
            return SpecifierTargets()
        named, *others = found
        stand_ins = [file for files in others for file in files if file not in named]
        for file in named:
            stand_ins += self._stand_ins(file)
        return SpecifierTargets(tuple(named), tuple(stand_ins))

    def as_file(self, place: str) -> str | None:
        """Return the file at a place whose extension is missing, or is that of the built file."""
        stem, _, extension = place.rpartition(".")
        if "/" not in extension and "." in place:
            for ending in (*_WRITTEN_AS.get(extension, ()), f".{extension}"):
                if stem + ending in self._files:
                    return stem + ending
        for ending in _IMPLIED:
            if place + ending in self._files:
                return place + ending
        return None

    def _source_of(self, home: str, place: str) -> str | None:
        """Return the file behind a package's entry, which often names what is built from it."""
        if place == home:
            return self._in_folder(home)
        built, sources = _BUILT_EXTENSION.sub("", place), []
        for config in self.configs.within(home):
            root = config.folders.get("rootDir", inside(home, "src"))
            outputs = [config.folders.get(option) for option in ("outDir", "declarationDir")]
            sources += [root + built[len(o) :] for o in outputs if o and built.startswith(f"{o}/")]
        if output := _BUILD_FOLDER.match(relative := built.removeprefix(home).lstrip("/")):
            sources += [
                joined(home, f"{top}/{relative[output.end() :]}") for top in _SOURCE_FOLDERS
            ]
        # Of a script and its declarations, the script is what a change can break.
        return first(map(self.at, (*sources, built if ".d." in place else place, place)))

    def _relative(self, folder: str, specifier: str) -> list[list[str]]:
        place, nearest = joined(folder, specifier), self.configs.nearest(folder)
        file = self._in_folder(place) if specifier[-1] in "./" else self.at(place)
        if suffixed := self._with_suffix(nearest, [place]):
            return [[suffixed], [file] if file else []]
        file = (
            file
            or first(self.at(other) for config in nearest for other in config.merged_with(place))
            or self.source_of(self.packages.owner(place), place)  # not built yet
        )
        return [[file]] if file else []

    def _bare(self, folder: str, specifier: str) -> Iterator[list[str]]:
        """Yield what each rule finds, in the compiler's order."""
        yield self._configured(self.configs.nearest(folder), specifier)
        if specifier.startswith("#"):
            yield self._subpath_import(self.packages.owner(folder), specifier)
        elif package := self.packages.find(folder, specifier):
            yield from self._in_package(*package)
        # The compiler stops at the nearest configuration, but a bundler may be given an outer one.
        yield self._configured(self.configs.outer(folder), specifier)

    def _configured(self, configs: list[Config], specifier: str) -> list[str]:
        if not configs:
            return []
        places = [place for config in configs for place in config.places(specifier)]
        file = self._with_suffix(configs, places) or first(map(self.at, places))
        return [file] if file else []

    def _with_suffix(self, configs: list[Config], places: list[str]) -> str | None:
        for config in configs:
            for place in places if config.suffixes else ():
                stems = _SCRIPT_EXTENSION.sub("", place), inside(place, "index")
                if file := first(self.as_file(s + end) for s in stems for end in config.suffixes):
                    return file
        return None

    def _subpath_import(self, home: str, specifier: str) -> list[str]:
        files: list[str | None] = []
        for target in substitute(table(self.packages.manifest(home).get("imports")), specifier):
            if not RELATIVE.match(target) and (package := self.packages.find(home, target)):
                files += self._in_package(*package)[0]
            else:
                files.append(self.source_of(home, joined(home, target)))
        return _scripts_first(files)

    def _find_in_package(self, home: str, subpath: str) -> tuple[list[str], list[str]]:
        """Return the files that a package gives for a subpath, and those of its other fields."""

        def sources(places: Iterable[str]) -> list[str]:
            return _scripts_first(self.source_of(home, place) for place in places)

        if exported := sources(self.packages.exported(home, subpath)):
            return exported, []
        file = first(self.source_of(home, place) for place in self.packages.entries(home, subpath))
        return [file] if file else [], sources(self.packages.fields(home, subpath))

    def _at(self, place: str) -> str | None:
        data = f"{place}.json"
        return (
            self.as_file(place)
            or self._in_folder(place)
            or first(self._platform_files.get(_SCRIPT_EXTENSION.sub("", place), ()))
            or (data if data in self._files else None)
        )

    def _in_folder(self, folder: str) -> str | None:
        entries = self.packages.entries(folder, ".") if self.packages.manifest(folder) else [folder]
        for place in entries:
            index = inside(place, "index")
            if file := (
                (place != folder and self.as_file(place))
                or self.as_file(index)
                or self.as_file(f"{index}.json")
                or first(self._platform_files.get(index, ()))
            ):
                return file
        return None

    def _find_stand_ins(self, file: str) -> list[str]:
        """Return the files for other platforms, and those that Node prefers to the compiler's."""
        stem = _SCRIPT_EXTENSION.sub("", _PLATFORM.sub("", file)).removesuffix(".d")
        rivals = [f"{stem}.js", f"{stem}.jsx"] if file.endswith((".ts", ".tsx")) else []
        if stem.endswith("/index"):
            rivals.append(stem.removesuffix("/index") + ".json")
        home = self.packages.owner(file.rpartition("/")[0])
        for original, replacement in table(self.packages.manifest(home).get("browser")).items():
            if isinstance(replacement, str) and self.at(joined(home, original)) == file:
                rivals.append(self.at(joined(home, replacement)) or "")
        rivals += self._platform_files.get(stem, ())
        return [rival for rival in rivals if rival in self._files and rival != file]

    @cached_property
    def _platform_files(self) -> dict[str, list[str]]:
        """Files such as `a.ios.tsx`, by the path that imports them."""
        by_stem = defaultdict(list)
        for file in sorted(filter(_PLATFORM.search, self._files)):
            by_stem[_PLATFORM.sub("", file)].append(file)
        return dict(by_stem)

    def _configuration_in_package(self, folder: str, specifier: str) -> str | None:
        if (package := self.packages.find(folder, specifier)) is None:
            return None
        places = self.packages.entries(*package)
        files = (f for p in places for f in (p, f"{p}.json", inside(p, "tsconfig.json")))
        return next((f for f in files if f.endswith(".json") and f in self._files), None)


def first(files: Iterable[str | None]) -> str | None:
    return next(filter(None, files), None)


def _scripts_first(found: Iterable[str | None]) -> list[str]:
    return sorted(dict.fromkeys(filter(None, found)), key=lambda file: file.endswith(_DECLARATIONS))
