"""What a project's files tell pytest, unittest, nose2 and Django's test runner.

The same option may be a key, a flag or an environment variable, in a runner's own file or in a
command that starts it. Which of these a run will use is unknown, so all of them count.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

from stilltrue.languages.imports import Project, folder_of, inside, joined, upwards
from stilltrue.languages.settings import read_ini, read_settings_text, read_toml

Options = dict[str, list[str]]
"""The values of each option, under pytest's name for it. Paths are relative to the root.

`modules` are loaded before any test, and `named` are the files that a command asks for.
"""

_PYTEST_FILES = (
    *("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini"),
    *("pyproject.toml", "tox.ini", "setup.cfg"),
)
_FILE_NAMES = frozenset(
    {*_PYTEST_FILES, "tox.toml", "unittest.cfg", "nose2.cfg", "noxfile.py", "hatch.toml", "Pipfile"}
    | {"Makefile", "makefile", "justfile", "Justfile", "Taskfile.yml", ".gitlab-ci.yml"}
)
_TOOL_FILE = re.compile(
    r"\.(?:github/workflows/.*\.ya?ml|circleci/config\.yml|vscode/settings\.json)"
)
_INI_SECTIONS = ("pytest", "tool:pytest", "unittest")
_TOML_TABLES = ("pytest", "tool.pytest", "tool.pytest.ini_options")
_NOSE_NAMES = {"test-file-pattern": "python_files", "plugins": "modules"}
_PATH_OPTIONS = ("pythonpath", "testpaths", "named")

_COMMENT_LINE = re.compile(r"^[ \t]*+[#;].*", re.MULTILINE)
_FLAG_VALUE = r"""[\s='",\\]*+([^\s'",\]\\]++)"""
_VARIABLE_VALUE = r"""['"\]]*+[ \t]*+[?:,]?=?[ \t]*+(?:\{ *+value *+= *+)?['"]?([^\s'"]++)"""
_OVERRIDE_VALUE = r"""=['"]?((?:[^\s'"]| (?!-))++)"""
_SHORT_FLAG = r"-(?<![\w-]-)(?<!mkdir -)"
_IN_COMMANDS = (
    ("modules", rf"{_SHORT_FLAG}p{_FLAG_VALUE}"),
    ("modules", rf"--(?:ds|settings|testrunner|plugin)\b{_FLAG_VALUE}"),
    ("modules", rf"DJANGO_SETTINGS_MODULE{_VARIABLE_VALUE}"),
    ("modules", rf"PYTEST_PLUGINS{_VARIABLE_VALUE}"),
    (
        "modules",
        r":((?<=::)\w++\.[\w.]++|\w++\.[\w.]++(?<=Warning))",
    ),  # the class in a warning filter
    ("python_files", rf"{_SHORT_FLAG}(?:p|-pattern){_FLAG_VALUE}"),
    ("python_files", rf"python_files{_OVERRIDE_VALUE}"),
    ("pythonpath", rf"PYTHONPATH{_VARIABLE_VALUE}"),
    ("pythonpath", rf"pythonpath{_OVERRIDE_VALUE}"),
    ("doctest_files", rf"--doctest-glob{_FLAG_VALUE}"),
    ("configurations", rf"{_SHORT_FLAG}(?:c|-config-file){_FLAG_VALUE}"),
)
"""Each pattern is compiled only if needed, and starts with plain text to be searched quickly."""
_RUNNER_ARGUMENTS = re.compile(r"(?:pytest|py\.test|-m (unittest))\b(.*)")
_ARGUMENT = re.compile(r"""(?:-p|--(?:ignore|deselect|cov))\b[ ='",]*+\S++|([\w./-]++)""")
_ROOT_VARIABLE = re.compile(r"\$?\{+[\w .]++\}+|\$\(\w++\)|\$\w++")


class RunnerSettings:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._files = _files_by_folder(project.files)
        self.of = cache(self._inherit)

    def folders(self) -> list[str]:
        """Return the folders that have settings of their own."""
        return sorted(self._files)

    def _inherit(self, folder: str) -> Options:
        """Return the options for the files in a folder: its own, and those of all around it."""
        outer = self.of(folder_of(folder)) if folder else {}
        if folder not in self._files:
            return outer
        own = self._read(folder)
        return {key: [*own.get(key, ()), *outer.get(key, ())] for key in own.keys() | outer.keys()}

    def _read(self, folder: str) -> Options:
        options: Options = defaultdict(list)
        files = sorted(self._files[folder])
        for file in files:  # grows by those that a command names with `-c`
            text = read_settings_text(self._project, file)
            base = folder_of(file) if file.endswith((".ini", ".toml", ".cfg")) else folder
            for key, value in (*_keys(self._project, file, text), *_flags(text)):
                if key == "configurations":
                    named = joined(folder, _ROOT_VARIABLE.sub(".", value))
                    if named in self._project.files and named not in files:
                        files.append(named)
                elif key in _PATH_OPTIONS:
                    paths = re.split("[:;]", _ROOT_VARIABLE.sub(".", value))
                    options[key] += [joined(base, path) for path in paths if path]
                else:
                    options[key].append(value)
        return options


def pytest_options(project: Project, folder: str) -> Options | None:
    """Return the keys of the file that pytest takes in this very folder, or None if it has none."""
    for name in _PYTEST_FILES:
        if (file := inside(folder, name)) in project.files:
            options: Options = {}
            for key, word in _keys(project, file, project.read(file) or ""):
                options.setdefault(key, []).append(word)
            if options or "pytest" in name:
                return options
    return None


def toml_table(document: dict[str, Any], name: str) -> dict[str, Any]:
    """Return the table with this dotted name, or an empty one."""
    table: Any = document
    for key in name.split("."):
        table = table.get(key) if isinstance(table, dict) else None
    return table if isinstance(table, dict) else {}


def _files_by_folder(files: frozenset[str]) -> dict[str, list[str]]:
    """Return the files that may hold settings, under the folder that each speaks for."""
    found = defaultdict(list)
    for file in files:
        folder, _, name = file.rpartition("/")
        if name in _FILE_NAMES:
            found[folder].append(file)
        elif "." in folder and (tool := _TOOL_FILE.search(file)):
            found[file[: tool.start()].rstrip("/")].append(file)
    return dict(found)


def _keys(project: Project, file: str, text: str) -> Iterator[tuple[str, str]]:
    """Yield each word of each key in a runner's own section."""
    items: list[tuple[str, Any]] = []
    if file.endswith(".toml") and "pytest" in text:
        document = read_toml(project, file)
        items = [item for name in _TOML_TABLES for item in toml_table(document, name).items()]
    elif file.endswith((".ini", ".cfg")) and "test]" in text:
        items = read_ini(project, file, *_INI_SECTIONS)
    for key, value in items:
        for word in value if isinstance(value, list) else str(value).split():
            yield _NOSE_NAMES.get(key, key), str(word).strip("'\"")


def _flags(text: str) -> Iterator[tuple[str, str]]:
    """Yield each word of each flag and environment variable, wherever it is in the text."""
    text = _COMMENT_LINE.sub("", text).replace("\\\n", " ")
    for key, pattern in _IN_COMMANDS:
        for value in re.findall(pattern, text):
            for word in value.replace(",", " ").split():
                if key != "python_files" or word.endswith((".py", "*")):  # `-p` has two meanings
                    yield key, word
    if "--doctest-modules" in text:
        yield "doctest_files", "*.py"
    for is_unittest, arguments in _RUNNER_ARGUMENTS.findall(text):
        for word in _ARGUMENT.findall(re.split("[&|;]", arguments)[0]):
            if word.endswith(".py"):
                yield "named", word
            elif is_unittest:  # a module, or a class or a method in one
                yield from (("named", f"{p}.py") for p in upwards(word.replace(".", "/")) if p)
