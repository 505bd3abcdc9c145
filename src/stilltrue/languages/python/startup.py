"""What Django, pytest and a project's own commands load because configuration says so."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any

from stilltrue.languages.imports import inside, upwards
from stilltrue.languages.python.roots import ProjectLayout, is_private
from stilltrue.languages.python.runner_settings import toml_table
from stilltrue.languages.settings import read_ini, read_settings_text, read_toml

_COMMAND_GROUPS = ("console_scripts", "gui_scripts")
_COMMAND_TABLES = ("project.scripts", "project.gui-scripts", "tool.poetry.scripts")
_GROUP_TABLES = ("project.entry-points", "tool.poetry.plugins")
_ENTRY = r"""[\w.-]++ *+= *+([\w.]++)(?: *+:[ \w.]++)?(?=['"\[]| *+$)"""
_INI_ENTRY = re.compile(rf"^{_ENTRY}", re.MULTILINE)
_GROUP_OR_ENTRY = re.compile(
    rf"""(?<![\w.])([\w.]++)(?:['"]\s*+:|=\[|\]$)|(?:['"]|^ *+){_ENTRY}""", re.MULTILINE
)
_FOUND_BY_DJANGO = re.compile(
    r"/(?:apps|models|admin|urls|tasks|migrations|templatetags|management)(?:/|\.py$)"
)


class Startup:
    def __init__(self, layout: ProjectLayout) -> None:
        self._layout = layout
        self._project = layout.project
        self._entry_points = cache(lambda home: list(self._read_entry_points(home)))
        self.found_by_django = cache(self._find_by_django)
        self.loaded_first = cache(self._find_loaded_first)
        self.commands = cache(self._find_commands)

    def home_of(self, folder: str) -> str:
        """The folder of the project that `folder` belongs to."""
        return next(filter(self._layout.has_manifest, upwards(folder)), "")

    def _find_by_django(self, home: str) -> list[str]:
        """Return the files of a project that Django loads by their names alone."""
        prefix = inside(home, "*")[:-1]
        files = (file for file in self._layout.modules.values() if file.startswith(prefix))
        return sorted(file for file in files if _FOUND_BY_DJANGO.search(f"/{file}"))

    def _find_loaded_first(self, folder: str) -> list[str]:
        """Return the files that run before any test in this folder: runners, plugins, settings."""
        entries = self._entry_points(self.home_of(folder))
        plugins = [module for group, module in entries if group not in _COMMAND_GROUPS]
        configured = self._layout.settings.of(folder).get("modules", [])
        return [
            *self._files(folder, ["manage", "runtests", "sitecustomize"]),
            *self._files(folder, plugins + configured, anywhere=True),
            *self._shared_plugins,
        ]

    def _find_commands(self, folder: str) -> list[str]:
        """Return the files that the commands of this folder's project start in."""
        entries = self._entry_points(self.home_of(folder))
        return self._files(folder, [name for group, name in entries if group in _COMMAND_GROUPS])

    @cached_property
    def _shared_plugins(self) -> list[str]:
        """The plugins of every project, since pytest loads all that are installed."""
        homes = {self.home_of(folder) for folder in self._layout.settings.folders()}
        return [
            file
            for home in sorted(home for home in homes if not is_private(home.split("/")))
            for group, module in self._entry_points(home)
            if group == "pytest11"
            for file in self._files(home, [module])
        ]

    def _files(self, folder: str, modules: list[str], *, anywhere: bool = False) -> list[str]:
        """With `anywhere`, a module that no known root holds is looked for in every folder."""
        layout, files = self._layout, []
        for parts in (module.split(".") for module in dict.fromkeys(modules)):
            matches = [layout.search_from(folder).find(parts)]
            if anywhere and not matches[0]:
                matches = [layout.descend(root, parts) for root in layout.holders.get(parts[0], ())]
            files += [match.file for match in matches if match]
        return files

    def _read_entry_points(self, home: str) -> Iterator[tuple[str, str]]:
        """Yield the group and the module of each entry point of a project."""
        if manifest := read_toml(self._project, inside(home, "pyproject.toml")):
            groups = [(_COMMAND_GROUPS[0], toml_table(manifest, name)) for name in _COMMAND_TABLES]
            groups += [
                item for name in _GROUP_TABLES for item in toml_table(manifest, name).items()
            ]
            yield from ((group, module) for group, table in groups for module in _modules(table))
        if "entry_points" in read_settings_text(self._project, file := inside(home, "setup.cfg")):
            for group, entries in read_ini(self._project, file, "options.entry_points"):
                yield from ((group, module) for module in _INI_ENTRY.findall(entries))
        group = ""
        text = read_settings_text(self._project, inside(home, "setup.py"))
        for heading, module in _GROUP_OR_ENTRY.findall(text.partition("entry_points")[2]):
            group = heading or group
            if group and module:
                yield group, module


def _modules(table: Any) -> list[str]:
    """Return the module of each `pkg.module:function` in a table, at any depth."""
    values = [table]
    for value in values:  # grows as it is read
        if isinstance(value, dict):
            values += value.values()
    return [value.partition(":")[0].strip() for value in values if isinstance(value, str)]
