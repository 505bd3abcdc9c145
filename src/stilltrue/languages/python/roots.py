"""Works out, from the layout alone, where each file's absolute imports are looked up.

A module is known by its *stem*: `src/pkg/a` for `src/pkg/a.py`, `src/pkg` for its `__init__.py`.
"""

import posixpath
import sys
from collections import defaultdict
from fnmatch import fnmatchcase
from functools import cache, cached_property, partial
from itertools import pairwise
from typing import NamedTuple

from stilltrue.languages.imports import Project, folder_of, inside, shared_depth, upwards
from stilltrue.languages.python.runner_settings import RunnerSettings
from stilltrue.languages.python.testing import TEST_FOLDERS

_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg", "manage.py")
_SOURCE_FOLDERS = ("src", "lib", "python")
_COMMON_NAMES = ("__init__.py", "conftest.py")
_PROJECT_GROUPS = ("packages", "libs")
# What these hold is not installed, so it is visible only from inside them.
_PRIVATE_FOLDERS = frozenset(
    {"test", "tests", "testing", "testdata", "fixtures", "example", "examples", "samples"}
    | {"doc", "docs", "benchmarks", "templates", "vendor", "_vendor", "build", "stubs", "typeshed"}
)


class ModuleMatch(NamedTuple):
    file: str
    stem: str
    missing: int
    """How many parts at the end of the dotted name are not modules."""


class ProjectLayout:
    """The modules and packages of a project."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.modules = _modules_by_stem(project.files)
        self.names = {stem.rpartition("/")[2] for stem in self.modules}
        self.standard_names = self.names & sys.stdlib_module_names
        self.packages = {
            stem for stem, file in self.modules.items() if "__init__" in file and _is_init(file)
        }
        self.folders = {""}
        for folder in {folder_of(file) for file in self.modules.values()}:
            self.folders.update(upwards(folder))
        self.settings = RunnerSettings(project)
        self.search_from = cache(self._search_from)
        self.may_hold = cache(self._may_hold)
        self.has_manifest = cache(self._has_manifest)
        self.is_shared = cache(self._is_shared)
        self._search = cache(partial(SearchPath, self))

    def _has_manifest(self, folder: str) -> bool:
        names = _MANIFESTS[:1] if folder in self.packages else _MANIFESTS  # or just a module's name
        return any(inside(folder, name) in self.project.files for name in names)

    def _may_hold(self, module: str) -> bool:
        """False for the standard library, and for names that no folder but a package could hold."""
        top = module.partition(".")[0]
        return top not in sys.stdlib_module_names and top in self._top_names

    def descend(self, root: str, parts: list[str]) -> ModuleMatch | None:
        """The deepest module on the way from `root` along a dotted name."""
        stem, best = root, None
        for depth, part in enumerate(parts, 1):
            stem = inside(stem, part)
            if file := self.modules.get(stem):
                best = ModuleMatch(file, stem, len(parts) - depth)
            if stem not in self.folders:
                break
        return best

    def _search_from(self, folder: str) -> "SearchPath":
        """How the files of `folder` see the project. Folders with the same roots share one."""
        roots = []
        for around in upwards(folder):
            if self._is_plain(around):
                sources = [inside(around, name) for name in _SOURCE_FOLDERS]
                roots.append(around)
                roots += [f for f in sources if f in self.folders and f not in self.packages]
        roots += filter(self.folders.__contains__, self.settings.of(folder).get("pythonpath", ()))
        return self._search(tuple(dict.fromkeys(roots)))

    def scripts(self, ending: str) -> list[str]:
        """Return the files that match most of the end of a path, which may hold `*`."""
        parts = [part for part in ending.split("/") if part.strip(".")]
        name = parts[-1]
        candidates = self._by_name.get(name, []) if "*" not in name else self.modules.values()
        # Without a folder, these names would mean files all over the project.
        is_vague = name in _COMMON_NAMES or "*" in name
        for start in range(len(parts) - is_vague if candidates else 0):
            tail = "/".join(["", *parts[start:]])
            if "*" in tail:
                found = [file for file in candidates if fnmatchcase(f"/{file}", f"*{tail}")]
            else:
                found = [file for file in candidates if f"/{file}".endswith(tail)]
            if found:
                return found
        return []

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for file in self.modules.values():
            by_name[file.rpartition("/")[2]].append(file)
        return by_name

    @cached_property
    def top(self) -> str:
        """The project's top folder. A mapping's keys may all start with the way to it."""
        if self.project.location or not self.project.files:
            return ""
        return folder_of(posixpath.commonprefix(list(self.project.files)))

    @cached_property
    def children(self) -> dict[str, list[str]]:
        """The stems of the modules and folders in each folder."""
        children = defaultdict(list)
        for stem in self.modules.keys() | self.folders:
            children[folder_of(stem)].append(stem)
        return children

    @cached_property
    def _top_names(self) -> set[str]:
        tops = (f for f in self.packages if not f or folder_of(f) not in self.packages)
        names = {stem.rpartition("/")[2] for top in tops for stem in self.children[top]}
        return names.union(self.holders, self.project.location)

    @cached_property
    def holders(self) -> dict[str, list[str]]:
        """For each name, the folders that hold such a module and could be on `sys.path`."""
        holders = defaultdict(list)
        for folder in sorted(self.folders):
            if self._is_plain(folder):
                for stem in self.children[folder]:
                    holders[stem.rpartition("/")[2]].append(folder)
        return dict(holders)

    def _is_plain(self, folder: str) -> bool:
        """Whether a folder could be on `sys.path`."""
        return folder not in self.packages or self.has_manifest(folder)

    def installs(self, folder: str, name: str, seen_from: str) -> bool:
        """Whether `name` in `folder` looks like something that another project could import."""
        apart = folder.split("/")[shared_depth(folder, seen_from) :]
        if is_private([*apart, name]):
            return False
        if self.has_manifest(folder):
            return folder not in self.packages
        way = list(upwards(folder))[: len(apart)]
        if not self.packages.isdisjoint(way):
            return False
        last = folder.rpartition("/")[2]
        if last not in _SOURCE_FOLDERS and any(map(self.has_manifest, way)):
            return False  # a namespace package, deep in that project
        return last == "src" or inside(folder, name) in self.packages

    def is_source_folder(self, folder: str) -> bool:
        """Whether it is a project's `src/`, or a folder beside that such as `components/`."""
        above, _, name = folder.rpartition("/")
        return self.has_manifest(above) and (name == "src" or not is_private(folder.split("/")))

    def _is_shared(self, file: str) -> bool:
        """Whether this is the `__init__` of a package that several projects add modules to."""
        if file.endswith(".pyi") or not _is_init(file):
            return _is_init(file)
        source = self.project.read(file) or ""
        return "extend_path" in source or "declare_namespace" in source


class SearchPath:
    """One file's stand-in for `sys.path`."""

    def __init__(self, layout: ProjectLayout, roots: tuple[str, ...]) -> None:
        self._layout = layout
        self._roots = roots

    def find(self, parts: list[str]) -> ModuleMatch | None:
        """The most specific module on the way to a dotted name; of equals, the nearest."""
        layout, roots = self._layout, self._roots
        if parts[0] in sys.stdlib_module_names:
            # Deeper down, a `typing.py` is a module of a namespace package and hides nothing.
            tops = [root for root in roots if root in ("", layout.top) or layout.has_manifest(root)]
            return _best(
                [layout.descend(r, parts) for r in tops if inside(r, parts[0]) in layout.modules]
            )
        if not layout.may_hold(parts[0]):
            return None
        own = _best([layout.descend(root, parts) for root in roots])
        if own and own.missing and (layout.is_shared(own.file) or _is_in_tests(own.file)):
            return _best([own, self._in_another_project(parts)])
        return own or self._through_own_location(parts) or self._in_another_project(parts)

    def namesakes(self, module: str) -> list[str]:
        """Return the files that hide a standard module whenever their folder is on `sys.path`."""
        modules = self._layout.modules
        return [modules[stem] for root in self._roots if (stem := inside(root, module)) in modules]

    def _through_own_location(self, parts: list[str]) -> ModuleMatch | None:
        """For a root that is itself the package, or a part of it."""
        layout, location = self._layout, self._layout.project.location
        for depth in range(1, min(len(parts), len(location)) + 1):
            if tuple(parts[:depth]) == location[-depth:]:
                own = layout.modules.get("")
                match = layout.descend("", parts[depth:])
                return match or (ModuleMatch(own, "", len(parts) - depth) if own else None)
        return None

    def _in_another_project(self, parts: list[str]) -> ModuleMatch | None:
        layout, here = self._layout, self._roots[0] if self._roots else ""
        roots = sorted(layout.holders.get(parts[0], ()), key=lambda f: -shared_depth(f, here))
        matches = [layout.descend(r, parts) for r in roots if layout.installs(r, parts[0], here)]
        if len(parts) > 1:  # even under `tests/`, a project that has a whole dotted name is meant
            others = (
                layout.descend(root, parts) for root in roots if layout.is_source_folder(root)
            )
            matches += [match for match in others if match and not match.missing]
        return _best(matches)


def _best(matches: list[ModuleMatch | None]) -> ModuleMatch | None:
    return min(filter(None, matches), key=lambda match: match.missing, default=None)


def is_private(folders: list[str]) -> bool:
    """Whether the path is of tests or the like. In `packages/templates`, it is only a name."""
    pairs = pairwise(["", *folders])
    return any(name in _PRIVATE_FOLDERS and above not in _PROJECT_GROUPS for above, name in pairs)


def _is_in_tests(file: str) -> bool:
    """Such a package may only mirror the one that it tests."""
    return not TEST_FOLDERS.isdisjoint(file.split("/"))


def _is_init(file: str) -> bool:
    return file.rpartition("/")[2] in ("__init__.py", "__init__.pyi")


def _modules_by_stem(files: frozenset[str]) -> dict[str, str]:
    sources = [file for file in files if file.endswith((".py", ".pyi"))]
    modules: dict[str, str] = {}
    for extension in (".pyi", ".py"):  # code hides its stub, and a package hides a module
        plain = {file[: -len(extension)]: file for file in sources if file.endswith(extension)}
        packages = [stem for stem in plain if stem.endswith("/__init__") or stem == "__init__"]
        modules |= plain | {folder_of(stem): plain[stem] for stem in packages}
    return modules
