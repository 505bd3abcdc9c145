"""What Cargo.toml files say: each package's targets, and the packages that it depends on."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import Any, NamedTuple

from stilltrue.languages.imports import Project, folder_of, inside, joined, upwards
from stilltrue.languages.settings import read_toml

MANIFEST = "Cargo.toml"
_TARGET_FOLDERS = {"bin": "src/bin", "test": "tests", "example": "examples", "bench": "benches"}
_AUTOMATIC = {
    "bin": "autobins",
    "test": "autotests",
    "example": "autoexamples",
    "bench": "autobenches",
}

Table = dict[str, Any]


class CargoTarget(NamedTuple):
    """One crate of a package."""

    package: str
    """The folder of its Cargo.toml."""
    kind: str
    """`lib`, `bin`, `test`, `example`, `bench` or `build`."""
    name: str
    root: str
    required_features: tuple[str, ...] = ()
    has_doc_tests: bool = False


class CargoDependency(NamedTuple):
    name: str
    """As code spells it."""
    library: CargoTarget
    section: str
    """`dependencies`, `dev-dependencies` or `build-dependencies`."""


class Cargo:
    """The packages of a project, each known by its folder."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.manifest = cache(self._read_manifest)
        self.targets = cache(self._find_targets)
        self.dependencies = cache(self._find_dependencies)

    @cached_property
    def folders(self) -> list[str]:
        """Those that have a manifest."""
        files = self._project.files
        return sorted(folder_of(file) for file in files if f"/{file}".endswith(f"/{MANIFEST}"))

    def package_of(self, path: str) -> str | None:
        return next((f for f in upwards(folder_of(path)) if "package" in self.manifest(f)), None)

    def library(self, package: str) -> CargoTarget | None:
        return next((target for target in self.targets(package) if target.kind == "lib"), None)

    def workspace_of(self, package: str) -> str:
        return next((f for f in upwards(package) if "workspace" in self.manifest(f)), package)

    def features_to_ask_for(self, package: str, names: Iterable[str]) -> list[str]:
        """Return those of the features that the package has, and that are off by default."""
        features = _table(self.manifest(package), "features")
        enabled = ["default"]
        for name in enabled:  # it grows
            enabled += (other for other in _list(features, name, str) if other not in enabled)
        optional = {
            key for _, key, it in self._declared_dependencies(package) if it.get("optional")
        }
        return [n for n in names if (n in features or n in optional) and n not in enabled]

    def is_2015(self, package: str) -> bool:
        """Whether it is in the first edition, where a `use` starts from the crate's root."""
        return bool(_table(self.manifest(package), "package").get("edition", "2015") == "2015")

    def _read_manifest(self, folder: str) -> Table:
        path = inside(folder, MANIFEST)
        if path not in self._project.files:
            return {}
        # If it cannot be read, the usual layout is still the best guess.
        return read_toml(self._project, path) or {"package": {}}

    def package_name(self, package: str) -> str:
        return _text(_table(self.manifest(package), "package"), "name")

    def _find_targets(self, package: str) -> list[CargoTarget]:
        manifest = self.manifest(package)
        if "package" not in manifest:
            return []
        settings, library = _table(manifest, "package"), _table(manifest, "lib")
        name = _text(library, "name") or self.package_name(package).replace("-", "_")
        root = joined(package, _text(library, "path") or "src/lib.rs")
        has_doc_tests = library.get("doctest") is not False
        targets = [CargoTarget(package, "lib", name, root, has_doc_tests=has_doc_tests)]
        if settings.get("build") is not False:
            script = joined(package, _text(settings, "build") or "build.rs")
            targets.append(CargoTarget(package, "build", "build", script))
        for kind in _TARGET_FOLDERS:
            targets += self._targets_of_kind(package, kind)
        return [target for target in targets if target.root in self._project.files]

    def _targets_of_kind(self, package: str, kind: str) -> list[CargoTarget]:
        manifest = self.manifest(package)
        by_layout = dict(self._crate_files.get(inside(package, _TARGET_FOLDERS[kind]), {}))
        if kind == "bin":
            by_layout.setdefault(self.package_name(package), inside(package, "src/main.rs"))
        targets = []
        for entry in _list(manifest, kind, dict):
            name, path = _text(entry, "name"), _text(entry, "path")
            root = joined(package, path) if path else by_layout.get(name, "")
            features = tuple(_list(entry, "required-features", str))
            targets.append(CargoTarget(package, kind, name, root, features))
        if _table(manifest, "package").get(_AUTOMATIC[kind]) is not False:
            taken = {value for target in targets for value in (target.name, target.root)}
            for name, root in sorted(by_layout.items()):
                if taken.isdisjoint((name, root)):
                    targets.append(CargoTarget(package, kind, name, root))
        return targets

    @cached_property
    def _crate_files(self) -> dict[str, dict[str, str]]:
        """For each folder, the files that Cargo would take for crates in it, by their names."""
        found: dict[str, dict[str, str]] = defaultdict(dict)
        for file in sorted(file for file in self._project.files if file.endswith(".rs")):
            for crate in (file.removesuffix(".rs"), file.removesuffix("/main.rs")):
                if crate != file:
                    folder, _, name = crate.rpartition("/")
                    found[folder][name] = file
        return found

    def _find_dependencies(self, package: str) -> list[CargoDependency]:
        """Those that are in the project."""
        workspace = self.workspace_of(package)
        shared = _table(self.manifest(workspace), "workspace", "dependencies")
        patches = _table(self.manifest(workspace), "patch")
        found = []
        for section, key, entry in self._declared_dependencies(package):
            base = package
            if entry.get("workspace") is True:
                base, entry = workspace, _table(shared, key)
            renamed_from = _text(entry, "package")
            places = [(base, entry)]
            places += ((workspace, _table(patches, each, renamed_from or key)) for each in patches)
            folders = (joined(f, _text(said, "path")) for f, said in places if _text(said, "path"))
            if library := next(filter(None, map(self.library, folders)), None):
                name = key.replace("-", "_") if renamed_from else library.name
                found.append(CargoDependency(name, library, section))
        return found

    def _declared_dependencies(self, package: str) -> Iterator[tuple[str, str, Table]]:
        manifest = self.manifest(package)
        platforms = [_table(manifest, "target", name) for name in _table(manifest, "target")]
        for table in (manifest, *platforms):
            for section in ("dependencies", "dev-dependencies", "build-dependencies"):
                for key in _table(table, section):
                    yield section, key, _table(table, section, key)


def _table(table: Table, *keys: str) -> Table:
    for key in keys:
        value = table.get(key)
        table = value if isinstance(value, dict) else {}
    return table


def _text(table: Table, key: str) -> str:
    value = table.get(key)
    return value if isinstance(value, str) else ""


def _list(table: Table, key: str, kind: type) -> list[Any]:
    values = table.get(key)
    return [v for v in values if isinstance(v, kind)] if isinstance(values, list) else []
