"""What tsconfig.json and jsconfig.json say about where modules are."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from stilltrue.checkout.jsonc import parse_json
from stilltrue.languages.imports import Project, folder_of, joined, upwards
from stilltrue.languages.typescript.manifests import (
    read_json,
    strings,
    substitute,
    table,
)

_CONFIG_NAME = re.compile(r"[jt]sconfig(\..+)?\.json")
_FOLDER_OPTIONS = ("baseUrl", "outDir", "declarationDir", "rootDir")
_OWN_FOLDER = "${configDir}"


class Config(NamedTuple):
    folders: dict[str, str]
    """The options that name a folder, relative to the root."""
    paths: dict[str, Any]
    """With targets relative to the root."""

    def places(self, specifier: str) -> Iterator[str]:
        """Where a specifier that is not relative may be."""
        yield from substitute(self.paths, specifier)
        if "baseUrl" in self.folders:
            yield joined(self.folders["baseUrl"], specifier)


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

    def around(self, folder: str) -> Iterator[Config]:
        """Nearest first. All are tried, as `references` and bundlers apply more than one."""
        for outer in upwards(folder):
            yield from self.within(outer)

    def broken(self) -> list[str]:
        files = (file for group in self._files.values() for file in group)
        return [file for file in files if parse_json(self._project.read(file) or "") is None]

    def _load_folder(self, folder: str) -> list[Config]:
        files = sorted(self._files.get(folder, ()), key=lambda file: (len(file), file))
        return [self._load(file) for file in files]

    def _load(self, file: str) -> Config:
        def place(base: str, value: str) -> str:
            if value.startswith(_OWN_FOLDER):
                return joined(folder_of(file), "." + value.removeprefix(_OWN_FOLDER))
            return joined(base, value)

        options = self._inherited(file)
        folders = {
            name: place(origin, value)
            for name, (value, origin) in options.items()
            if name in _FOLDER_OPTIONS and isinstance(value, str)
        }
        paths, origin = options.get("paths", ({}, ""))
        base = folders.get("baseUrl", origin)
        return Config(
            folders, {key: [place(base, t) for t in strings(v)] for key, v in table(paths).items()}
        )

    def _inherited(self, file: str) -> dict[str, tuple[Any, str]]:
        """Each compiler option, with the folder of the file that set it."""
        if file not in self._options:
            options = self._options[file] = {}  # entered first, so that a cycle ends
            folder, config = folder_of(file), read_json(self._project, file)
            for parent in strings(config.get("extends")):
                if extended := self._extended(folder, parent):
                    options |= self._inherited(extended)
            options |= {k: (v, folder) for k, v in table(config.get("compilerOptions")).items()}
        return self._options[file]

    def _extended(self, folder: str, parent: str) -> str | None:
        if not parent.startswith("."):
            return self._in_package(folder, parent)
        file = joined(folder, parent)
        return file if file.endswith(".json") or file in self._project.files else f"{file}.json"
