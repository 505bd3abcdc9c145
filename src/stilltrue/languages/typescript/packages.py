"""The packages that a repository holds itself, and where their entry points are."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any

from stilltrue.languages.imports import Project, folder_of, inside, joined, shared_depth, upwards
from stilltrue.languages.settings import read_json
from stilltrue.languages.typescript.globs import fits_glob
from stilltrue.languages.typescript.manifests import strings, substitute, table
from stilltrue.languages.typescript.settings import parse_settings, texts_at, walk

_ENTRY_FIELDS = ("source", "module", "main", "types", "typings")
_PLATFORM_FIELDS = ("browser", "react-native", "svelte")
_DEPENDENCY_FIELDS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
_OTHER_NAME = re.compile(r"(?:workspace|npm):((?:@[^@/]+/)?[^@/]+)@.*|npm:(.+)")
_PLACE = re.compile(r"(?:file:|link:|portal:|(?:workspace:)?(?=\.))(.+)")
# Packages in these often take the name of what they demonstrate.
_SAMPLE_FOLDERS = frozenset(
    {"example", "examples", "samples", "templates", "fixtures", "__fixtures__", "test", "tests"}
    | {"__tests__", "benchmarks", "playground"}
)


class Packages:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.manifest = cache(self._read_manifest)
        self.owner = cache(self._find_owner)
        self._dependencies = cache(self._read_dependencies)
        self._is_sample = cache(self._looks_like_sample)

    def find(self, folder: str, specifier: str) -> tuple[str, str] | None:
        """Return the folder of the package that a bare specifier names, and `.` or `./subpath`."""
        parts = specifier.split("/")
        length = 2 if specifier.startswith("@") else 1
        name, subpath = "/".join(parts[:length]), "/".join([".", *parts[length:]])
        owner = self.owner(folder)
        manifest = self.manifest(owner)
        if manifest.get("name") == name and "exports" in manifest:
            return owner, subpath
        wanted, declarer = self._dependencies(owner).get(name, ("", owner))
        if (place := _PLACE.fullmatch(wanted)) and self.manifest(joined(declarer, place[1])):
            return joined(declarer, place[1]), subpath
        if renamed := _OTHER_NAME.fullmatch(wanted):
            name = renamed[1] or renamed[2]
        homes = [
            home
            for home in self._by_name.get(name, ())
            if wanted.startswith("workspace:") or not self._is_sample(home)
        ]
        return (max(homes, key=lambda home: shared_depth(home, folder)), subpath) if homes else None

    def exported(self, home: str, subpath: str) -> list[str]:
        """Return where `exports` puts a subpath, under any condition."""
        exports = self.manifest(home).get("exports")
        if not any(key.startswith(".") for key in table(exports)):
            exports = {".": exports}
        return [joined(home, target) for target in substitute(table(exports), subpath)]

    def imported(self, home: str, specifier: str) -> list[str]:
        """Return where `imports` puts a specifier such as `#db`, if that is inside the package."""
        targets = substitute(table(self.manifest(home).get("imports")), specifier)
        return [joined(home, target) for target in targets]

    def fields(self, home: str, subpath: str) -> list[str]:
        """Return where the fields that are older than `exports`, such as `main`, put a subpath."""
        manifest = self.manifest(home)
        own, typed = [], subpath
        if subpath == ".":
            values = map(manifest.get, _ENTRY_FIELDS + _PLATFORM_FIELDS)
            own = [value for value in values if isinstance(value, str)]
            typed = next(strings([manifest.get("types"), manifest.get("typings")]), "index.d.ts")
        versioned = [
            target
            for paths in table(manifest.get("typesVersions")).values()
            for target in substitute(table(paths), typed.removeprefix("./"))
        ]
        found = [*own, *versioned] if subpath == "." else [*versioned, subpath]
        return [joined(home, target) for target in found]

    def entries(self, home: str, subpath: str) -> Iterator[str]:
        """Yield where a package says that a subpath is, then where such things usually are."""
        yield from self.exported(home, subpath)
        yield from self.fields(home, subpath)
        yield from (joined(home, subpath), joined(home, f"src/{subpath}"))

    def _find_owner(self, folder: str) -> str:
        """Return the folder of the nearest package.json."""
        return next((outer for outer in upwards(folder) if self.manifest(outer)), "")

    def _read_dependencies(self, home: str) -> dict[str, tuple[str, str]]:
        """Map each dependency, here or above, to its version and the folder that declares it."""
        found = dict(self._dependencies(self.owner(folder_of(home)))) if home else {}
        for field in reversed(_DEPENDENCY_FIELDS):
            versions = table(self.manifest(home).get(field))
            found |= {name: (str(version), home) for name, version in versions.items()}
        return found

    def _read_manifest(self, folder: str) -> dict[str, Any]:
        return read_json(self._project, inside(folder, "package.json"))

    def _looks_like_sample(self, home: str) -> bool:
        *_, top = (outer for outer in upwards(home) if self.manifest(outer))
        if _SAMPLE_FOLDERS.isdisjoint(folder_of(home).removeprefix(top).split("/")):
            return False
        return not any(self._is_workspace(home, outer) for outer in upwards(folder_of(home)))

    def _is_workspace(self, home: str, root: str) -> bool:
        """Whether the package manager in `root` is told to link the package in `home`."""
        declared = self.manifest(root).get("workspaces")
        globs = [*strings(table(declared).get("packages", declared))]
        for file in (inside(root, "pnpm-workspace.yaml"), inside(root, "lerna.json")):
            if file in self._project.files:
                settings = parse_settings(self._project, file)
                globs += texts_at(list(walk(settings)), ["packages"])
        relative = home.removeprefix(root).lstrip("/")
        fits = [glob for glob in globs if fits_glob(relative, joined("", glob.lstrip("!")))]
        return bool(fits) and not any(glob.startswith("!") for glob in fits)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        homes = defaultdict(list)
        for file in sorted(f for f in self._project.files if f"/{f}".endswith("/package.json")):
            homes[str(self.manifest(folder_of(file)).get("name"))].append(folder_of(file))
        return {name: folders for name, folders in homes.items() if name != "None"}
