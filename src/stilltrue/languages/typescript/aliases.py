"""The aliases that bundlers and test runners are configured with."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from stilltrue.languages.imports import upwards
from stilltrue.languages.typescript.configurations import Configuration, Configurations
from stilltrue.languages.typescript.globs import Regex, regex_pattern
from stilltrue.languages.typescript.settings import texts_at, walk

_TABLES = ("alias", "aliases", "resolveAlias", "extraNodeModules", "moduleNameMapper", "imports")
_SEARCHED_FOLDERS = ("modulePaths", "moduleDirectories", "resolve.modules")
_GROUP = re.compile(r"[$\\](\d)")
_ANYTHING = re.compile(r"^(?=[\w@])")


class Alias(NamedTuple):
    pattern: re.Pattern[str]
    target: str
    configuration: Configuration
    replaces_all: bool = False
    """Whether the target stands for the whole specifier, or only for the part that fits."""

    def applied(self, specifier: str) -> str | None:
        if not (found := self.pattern.search(specifier)):
            return None
        groups = dict(enumerate([found[0], *found.groups("")]))
        target = _GROUP.sub(lambda group: groups.get(int(group[1]), ""), self.target)
        if self.replaces_all:
            return target
        return specifier[: found.start()] + target + specifier[found.end() :]

    @property
    def is_for_names(self) -> bool:
        source = self.pattern.pattern
        return (
            source[:1] == "^"
            and (source[1:2].isalpha() or source[1:2] == "@")
            and "|^" not in source
        )

    @property
    def is_stub(self) -> bool:
        """Whether one file stands in for a whole kind of module, as for every stylesheet."""
        return self.replaces_all and "$" not in self.target and "\\." in self.pattern.pattern


class Aliases:
    def __init__(self, configurations: Configurations) -> None:
        self._configurations = configurations
        self._read: dict[int, list[Alias]] = {}
        self.around = cache(self._find_around)
        self.for_relative = cache(self._find_for_relative)

    def _find_for_relative(self, folder: str) -> list[Alias]:
        """Return the few that can fit a specifier which starts with a dot."""
        return [alias for alias in self.around(folder) if not alias.is_for_names]

    def _find_around(self, folder: str) -> list[Alias]:
        outer, aliases = set(upwards(folder)), []
        for configuration in self._configurations.around(folder):
            if not outer.isdisjoint([*configuration.folders, *configuration.roots]):
                if id(configuration) not in self._read:
                    self._read[id(configuration)] = [*_aliases(configuration)]
                aliases += self._read[id(configuration)]
        return aliases


def _aliases(configuration: Configuration) -> Iterator[Alias]:
    for keys, value in configuration.settings:
        if not keys or keys[-1] not in _TABLES or not isinstance(value, dict):
            continue
        for name, target in _pairs(value):
            if keys[-1] == "moduleNameMapper":
                yield Alias(regex_pattern(name), target, configuration, replaces_all=True)
            elif isinstance(name, Regex) or name.startswith("^"):
                yield Alias(regex_pattern(name), target, configuration)
            else:
                yield Alias(_prefix(name), target.removesuffix("*"), configuration)
    searched = texts_at(configuration.settings, _SEARCHED_FOLDERS)
    if configuration.tool.name == "babel":
        searched += texts_at(configuration.settings, ["root"])
    for folder in searched:
        if "node_modules" not in folder:
            yield Alias(_ANYTHING, f"{folder}/", configuration)


def _pairs(table: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield names with their targets, from `{name: target}` or `{find, replacement}`."""
    for name_key, target_key in (("find", "replacement"), ("name", "alias")):
        if isinstance(name := table.get(name_key), str) and target_key in table:
            table = {name: table[target_key]}
    for name, value in table.items():
        yield from ((name, text) for _, text in walk(value) if name and type(text) is str)


def _prefix(name: str) -> re.Pattern[str]:
    if name.endswith("$") and name != "$":  # webpack's mark for an exact name
        return re.compile(f"^{re.escape(name[:-1])}$")
    boundary = "" if name.endswith(("/", "*")) else "(?=/|$)"
    return re.compile(f"^{re.escape(name.removesuffix('*'))}{boundary}")
