"""Finds the settings of test runners and bundlers: in files, in package.json and in its scripts."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from stilltrue.languages.imports import (
    MENTIONED,
    TYPE_ONLY,
    Project,
    folder_of,
    inside,
    joined,
    upwards,
)
from stilltrue.languages.typescript.commands import commands, options
from stilltrue.languages.typescript.globs import is_glob
from stilltrue.languages.typescript.locator import Locator
from stilltrue.languages.typescript.manifests import strings, table
from stilltrue.languages.typescript.scanner import scan
from stilltrue.languages.typescript.settings import Setting, parse_settings, texts_at, walk
from stilltrue.languages.typescript.testing import is_script
from stilltrue.languages.typescript.tools import (
    BY_COMMAND,
    BY_NAME,
    ProjectTool,
    tool_configured_by,
)

_ROOTS = frozenset(
    {"rootDir", "root", "test.dir", "testDir", "basePath", "spec_dir", "specDir", "roots"}
    | {"integrationFolder", "componentFolder"}
)
_PARENTS = ("preset", "extends")
_CHILDREN = ("config", "configFile", "opts", "projects", "workspace", "jestConfig", "karmaConfig")
# A configuration in one of these is for the folder above.
_SIDE_FOLDER = re.compile(
    r"(?:^|/)(?:\.?config|configs|cfg|conf|build|scripts|spec/support)(?:/\w+)?$"
)
_SHARED_SETTINGS = re.compile(
    r"conf|preset|shared|base|common|alias|jest|vitest|webpack|setting", re.I
)
_BUNDLER = re.compile(r"(?:vite|webpack|rollup|rolldown|next)\.")
# Most of those only build. One that imports a neighbour may take its settings from there.
_OF_INTEREST = re.compile(
    r"""test\s*+[:,}]|lias|modules:|root:|(?:from |require\()['"](?:\.|@.*conf)"""
)
_IN_PACKAGE_JSON = ("jest", "mocha", "ava", "tap", "babel")
_PACKAGE_ALIASES = ("alias", "_moduleAliases")


class Configuration(NamedTuple):
    """One tool's settings, with those that they take from other files."""

    tool: ProjectTool
    files: list[str]
    """Where they are written. A command has none."""
    settings: list[Setting]
    folders: list[str]
    """Where the tool may be started."""
    roots: list[str]
    """The folders that its settings name as roots."""

    def places(self, path: str) -> list[str]:
        """Return every place that a path in the settings may mean, likeliest first."""
        relative = path.removeprefix("<rootDir>").lstrip("/")
        bases = _bases((*self.roots, *self.folders), tuple(self.files))
        return list(dict.fromkeys([_joined(base, relative) for base in bases]))


# The many configurations of a workspace share files, and so ask about the same paths.
_joined = lru_cache(maxsize=16384)(joined)


@lru_cache(maxsize=256)
def _bases(folders: tuple[str, ...], files: tuple[str, ...]) -> list[str]:
    return list(dict.fromkeys([*folders, *map(folder_of, files)]))


class Configurations:
    def __init__(self, project: Project, locator: Locator) -> None:
        self._project = project
        self._locator = locator
        self._packages = locator.packages
        self._homes, configured = {""}, []
        for file in project.files:
            folder, _, name = file.rpartition("/")
            if name == "package.json":
                self._homes.add(folder)
            elif tool := tool_configured_by(name):
                configured.append((file, tool))
        self._files: dict[str, list[tuple[str, ProjectTool]]] = defaultdict(list)
        for file, tool in sorted(configured):
            self._files[next(self._homes_around(folder_of(file)))].append((file, tool))
        self._of_package = cache(self._load_package)
        self._read = cache(self._read_file)

    def around(self, folder: str) -> Iterator[Configuration]:
        """Yield those of the packages around a folder, nearest package first."""
        for home in self._homes_around(folder):
            yield from self._of_package(home)

    def all(self) -> Iterator[Configuration]:
        for home in sorted(self._homes):
            yield from self._of_package(home)

    def _homes_around(self, folder: str) -> Iterator[str]:
        return filter(self._homes.__contains__, upwards(folder))

    def _load_package(self, home: str) -> list[Configuration]:
        found: list[Configuration] = []
        for file, tool in self._files.get(home, ()):
            folder = folder_of(file)
            above = _SIDE_FOLDER.sub("", folder) if folder != home else folder
            found.append(
                self._load(tool, [folder, home if file.endswith(".opts") else above], file)
            )
        manifest = self._packages.manifest(home)
        for name in filter(manifest.__contains__, _IN_PACKAGE_JSON):
            value = manifest[name]
            value = {"extends": value} if isinstance(value, str) else value
            found.append(self._load(BY_NAME[name], [home], value=value))
        if aliases := [manifest[key] for key in _PACKAGE_ALIASES if key in manifest]:
            found.append(self._load(BY_NAME["bundler"], [home], value={"alias": aliases}))
        for name, script in table(manifest.get("scripts")).items():
            found += [self._load(tool, [home], value=given) for tool, given in _runs(name, script)]
        loaded = {(file, *each.folders) for each in found for file in each.files[:1]}
        for parent in found:  # it grows, as a child may have children
            for file in self._named(parent, _CHILDREN):
                folders = list(dict.fromkeys([folder_of(file), *parent.folders[-1:]]))
                if (file, *folders) not in loaded:
                    loaded.add((file, *folders))
                    tool = tool_configured_by(file.rpartition("/")[2]) or parent.tool
                    found.append(self._load(tool, folders, file))
        return found

    def _load(
        self, tool: ProjectTool, folders: list[str], file: str = "", value: Any = None
    ) -> Configuration:
        files, settings = [file] if file else [], [] if file else list(walk(value))
        loaded = Configuration(tool, files, settings, list(dict.fromkeys(folders)), [])
        files += [parent for parent in self._named(loaded, _PARENTS) if parent not in files]
        for each in files:  # it grows, as a parent may have parents
            own, imported = self._read(each)
            settings += own
            named = self._named(Configuration(tool, [each], own, loaded.folders, []), _PARENTS)
            files += [other for other in dict.fromkeys([*imported, *named]) if other not in files]
        if tool.name == "ng":  # the settings of every target are in one file, from the top folder
            settings[:] = [(keys, value) for keys, value in settings if "test" in keys]
            homes = self._homes_around(folders[0])
            loaded.roots.extend(homes if file.endswith("project.json") and settings else ())
        for root in texts_at(settings, _ROOTS):
            bases = loaded.roots[:1] if root.startswith("<rootDir>") else []
            relative = root.removeprefix("<rootDir>").lstrip("/")
            places = (joined(base, relative) for base in bases or loaded.folders)
            loaded.roots.extend(
                p for p in places if not p.startswith("..") and p not in loaded.roots
            )
        return loaded

    def _read_file(self, file: str) -> tuple[list[Setting], list[str]]:
        """Return a file's settings, and the files that it seems to import more from."""
        text = self._project.read(file) or ""
        if _BUNDLER.match(file.rpartition("/")[2]) and not _OF_INTEREST.search(text):
            return [], []
        if file.endswith(".opts"):
            return list(walk(options([word for words in commands(text) for word in words]))), []
        # What a configuration imports may be the whole program, so names decide what is read.
        imported = [
            found
            for specifier, _, _, flags in (scan(file, text) if is_script(file) else ())
            if not flags & (MENTIONED | TYPE_ONLY) and _SHARED_SETTINGS.search(specifier)
            for found in self._locator.find(folder_of(file), specifier).named
            if "/src/" not in f"/{specifier}" and not found.endswith(".d.ts")
        ]
        settings = parse_settings(self._project, file)
        if ".workspace." in file:  # a bare list of projects
            settings = {"projects": settings}
        return list(walk(settings)), imported

    def _named(self, configuration: Configuration, keys: tuple[str, ...]) -> Iterator[str]:
        """Yield the files of settings that these keys name."""
        for text in texts_at(configuration.settings, keys):
            if is_glob(text):
                continue  # such files have the usual names, and are found by them
            places = configuration.places(text)
            places += [inside(place, "jest-preset") for place in places]
            names = (name for place in places for name in (place, f"{place}.js", f"{place}.json"))
            yield from filter(self._project.files.__contains__, names)
            if keys is _PARENTS and not text.startswith("."):
                for specifier in (f"{text}/jest-preset", text):
                    yield from self._locator.find(configuration.folders[0], specifier).named


def _runs(name: str, script: Any) -> Iterator[tuple[ProjectTool, dict[str, list[str]]]]:
    """Yield each test runner that a script starts, with the options that it is given."""
    for words in commands(" ".join(strings(script))):
        programs = [word.rpartition("/")[2].removesuffix(".js") for word in words]
        starts = [n for n, program in enumerate(programs) if program in BY_COMMAND]
        if not starts:
            continue
        # In `node --import x node_modules/.bin/mocha` and `mocha -r tsx`, Mocha is the runner.
        start = next((n for n in starts if BY_COMMAND[programs[n]].name != "node"), starts[0])
        tool = BY_COMMAND[programs[start]]
        given = options(words[start + 1 :])
        if tool.name in ("node", "bun", "deno", "ng") and "test" not in (*given, *words):
            if name.partition(":")[0] not in ("test", "tests"):
                continue
            # The rest are the script's arguments. A `test:server` may only start what is tested.
            programs = given.get("spec", [])[:1]
            given["spec"] = [each for each in programs if ":" not in name or "test" in each]
            tool = tool._replace(usual_tests=())
        before = " ".join(words[:start]).replace("NODE_OPTIONS=", " ").split()
        for option, values in options(before).items():
            if option != "spec":
                given.setdefault(option, []).extend(values)
        yield tool, given
