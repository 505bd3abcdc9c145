"""What tsconfig.json and jsconfig.json say about where modules are."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain, islice
from typing import Any, NamedTuple

from stilltrue.languages.imports import Project, folder_of, inside, joined, upwards
from stilltrue.languages.settings import read_json
from stilltrue.languages.typescript.globs import fixed_folder
from stilltrue.languages.typescript.manifests import strings, substitute, table

_CONFIG_NAME = re.compile(r"[jt]sconfig(\..+)?\.json")
_FOLDER_OPTIONS = ("baseUrl", "outDir", "declarationDir", "rootDir")
_OWN_FOLDER = "${configDir}"


class Config(NamedTuple):
    folders: dict[str, str]
    """The options that name a folder, relative to the root."""
    paths: dict[str, Any]
    """With targets relative to the root."""
    merged: list[str]
    """Its `rootDirs`, which relative imports see as one folder."""
    suffixes: list[str]
    """Its `moduleSuffixes`."""
    covered: set[str]
    """The folders whose files it is for."""

    def places(self, specifier: str) -> Iterator[str]:
        """Where a specifier that is not relative may be."""
        yield from substitute(self.paths, specifier)
        if "baseUrl" in self.folders:
            yield joined(self.folders["baseUrl"], specifier)

    def merged_with(self, place: str) -> Iterator[str]:
        """The same place in each of the `rootDirs`, if it is in one."""
        if roots := [outer for outer in upwards(place) if outer in self.merged]:
            rest = place.removeprefix(roots[0]).lstrip("/")
            yield from (inside(root, rest) for root in self.merged)


class Configs:
    def __init__(self, project: Project, in_package: Callable[[str, str], str | None]) -> None:
        """`in_package(folder, specifier)` finds a configuration that a workspace package holds."""
        self._project = project
        self._in_package = in_package
        self._options: dict[str, dict[str, tuple[Any, str]]] = {}
        self._files = defaultdict(list)
        for file in project.files:
            folder, _, name = file.rpartition("/")
            if _CONFIG_NAME.fullmatch(name):
                self._files[folder].append(file)
        self.within = cache(self._load_folder)
        self.nearest = cache(lambda folder: next(self._levels(folder), []))
        self.outer = cache(lambda folder: [*chain(*islice(self._levels(folder), 1, None))])
        self._referenced = cache(self._load_references)
        self._load = cache(self._read)
        self._json = cache(lambda file: read_json(project, file))

    def _levels(self, folder: str) -> Iterator[list[Config]]:
        """Yield, going outwards, a folder's configurations and those that they refer to."""
        around = list(upwards(folder))
        for outer in filter(self._files.__contains__, around):
            referenced = [c for c in self._referenced(outer) if not c.covered.isdisjoint(around)]
            yield self.within(outer) + referenced

    def _load_references(self, folder: str) -> list[Config]:
        own = self._files[folder]
        files = sorted(own)
        for file in files:  # it grows, as a reference may have references
            for path in strings(self._json(file).get("references")):
                place = joined(folder_of(file), path)
                target = place if place.endswith(".json") else inside(place, "tsconfig.json")
                if target in self._project.files and target not in files:
                    files.append(target)
        return [self._load(file) for file in files[len(own) :]]

    def _load_folder(self, folder: str) -> list[Config]:
        files = sorted(self._files.get(folder, ()), key=lambda file: (len(file), file))
        return [self._load(file) for file in files]

    def _read(self, file: str) -> Config:
        def place(base: str, value: str) -> str:
            if value.startswith(_OWN_FOLDER):
                return joined(folder_of(file), "." + value.removeprefix(_OWN_FOLDER))
            return joined(base, value)

        def places(option: str) -> list[str]:
            values, origin = options.get(option, ([], ""))
            return [place(origin, value) for value in strings(values)]

        options = self._inherited(file)
        folders = {
            name: place(origin, value)
            for name, (value, origin) in options.items()
            if name in _FOLDER_OPTIONS and isinstance(value, str)
        }
        paths, origin = options.get("paths", ({}, ""))
        base = folders.get("baseUrl", origin)
        covered = {*map(fixed_folder, places("include")), *map(folder_of, places("files"))}
        return Config(
            folders,
            paths={key: [place(base, t) for t in strings(v)] for key, v in table(paths).items()},
            merged=places("rootDirs"),
            suffixes=[*strings(options.get("moduleSuffixes", [None])[0])],
            covered={folder_of(p) if p in self._project.files else p for p in covered}
            or {folder_of(file)},
        )

    def _inherited(self, file: str) -> dict[str, tuple[Any, str]]:
        """Each compiler option and list of files, with the folder of the file that set it."""
        if file not in self._options:
            options = self._options[file] = {}  # entered first, so that a cycle ends
            folder, config = folder_of(file), self._json(file)
            for parent in strings(config.get("extends")):
                if extended := self._extended(folder, parent):
                    options |= self._inherited(extended)
            options |= {k: (v, folder) for k, v in table(config.get("compilerOptions")).items()}
            options |= {key: (config[key], folder) for key in ("include", "files") if key in config}
        return self._options[file]

    def _extended(self, folder: str, parent: str) -> str | None:
        if not parent.startswith("."):
            return self._in_package(folder, parent)
        file = joined(folder, parent)
        return file if file.endswith(".json") or file in self._project.files else f"{file}.json"
