"""How pytest, or Django's runner, is told to run some tests."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache

from stilltrue.languages.cases import Case
from stilltrue.languages.commands import Command, batches, nearest_with, path_argument
from stilltrue.languages.imports import Project, folder_of, inside, joined, upwards
from stilltrue.languages.python.runner_settings import Options, pytest_options

_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg", "manage.py")
_LAUNCHERS = {"uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", "Pipfile.lock": "pipenv"}
_SHOWS_THE_RUNNER = re.compile(
    r"(?:conftest\.py|pyproject\.toml|setup\.(?:py|cfg)|Pipfile|requirements.*\.txt)$"
)
_IGNORED = re.compile(r"--ignore(?:-glob)?[= ](\S++)")
_DESELECTS = re.compile(r"(?<!\S)-(?:[mk]|-deselect)")
_STRING = re.compile(r"""["']([\w./*-]++)["']""")
_PLAIN_TEST = re.compile(r"^(?:async def test|def test|class Test)", re.MULTILINE)
# One id that pytest cannot find stops the whole run, and these may hide any case of a file.
_HIDES_CASES = re.compile(
    r"allow_module_level|__test__|abstractmethod|^(?:\S.*)?importorskip|^del |raise \S*SkipTest"
    r"|^(?:if|try|with)\b.*+(?:\n(?:[ \t].*+|e(?:xcept|lse|lif)\b.*+)?)*?"
    r"\n[ \t]++(?:.*importorskip|(?:async )?def test|class )",
    re.MULTILINE,
)
_CONDITIONAL_METHOD = re.compile(r"^ {4}(?:if|try|else)\b.*+\n++ {8}(?:@|def test)", re.MULTILINE)
_NO_TESTS_RAN = 5


class PythonRunner:
    """Follows the one file of settings that pytest would use, which is the nearest."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._settings = cache(self._find_settings)
        self._is_doubtful = cache(self._may_hide_cases)
        self._ignored_by = cache(self._find_ignored)

    def is_left_out(self, test: str) -> bool:
        home, options = self._settings(folder_of(test))
        ignored = _IGNORED.findall(" ".join(options.get("addopts", ())))
        if _is_in(test, [joined(home, place) for place in ignored]):
            return True
        places = options.get("testpaths")
        if places and not _is_in(test, places):
            return True
        # pytest searches a folder of `testpaths` whatever its name is.
        searched = [f for f in upwards(folder_of(test)) if len(f) > len(home)]
        return any(
            fnmatchcase(folder.rpartition("/")[2], pattern) or folder == joined(home, pattern)
            for folder in searched
            if not any(folder in upwards(place) for place in places or ())
            for pattern in options.get("norecursedirs", ())
        )

    def targets(self, cases: Sequence[Case]) -> list[Case]:
        """Return what pytest surely accepts for these cases: themselves, their files or folders."""
        targets = {each.id: each for each in map(self._accepted, cases)}
        wide = {each.path for each in targets.values() if not each.names}
        return [
            each
            for each in targets.values()
            if wide.isdisjoint(upwards(each.path if each.names else folder_of(each.path)))
            or each.id == ""
        ]

    def commands(self, cases: Sequence[Case]) -> Iterator[Command]:
        by_folder: dict[str, list[Case]] = {}
        for case in cases:
            folder = nearest_with(self._project, folder_of(case.path), _PROJECT_FILES) or ""
            by_folder.setdefault(folder, []).append(case)
        for folder, own in by_folder.items():
            python = (*self._launcher(folder), "python")
            if self._is_for_django(folder):
                for labels in batches(_label(folder, case) for case in own):
                    yield Command(folder, (*python, "manage.py", "test", *labels))
                continue
            targets = self.targets(own)
            if not all(folder in upwards(each.path) for each in targets):
                folder = ""
            status = 0 if any(map(self._surely_runs, targets)) else _NO_TESTS_RAN
            ids = (each._replace(path=path_argument(folder, each.path)).id for each in targets)
            for batch in batches(ids):
                # Unlike `pytest`, this also finds the modules of a project that is not installed.
                yield Command(folder, (*python, "-m", "pytest", *batch), status)

    def _accepted(self, case: Case) -> Case:
        place = case.path
        for folder in upwards(folder_of(place)):
            if _is_in(case.path, self._ignored_by(folder)):  # perhaps only on some platforms
                place = folder
        while "[" in place or "::" in place:  # which pytest takes for parts of an id
            place = folder_of(place)
        if place == case.path:
            return case._replace(names=()) if case.names and self._is_doubtful(place) else case
        searched = self._settings(folder_of(case.path))[1].get("testpaths")
        if searched and not _is_in(place, searched):
            place = next((f for f in upwards(case.path) if _is_in(f, searched, itself=True)), place)
        return Case(place, (), ())

    def _may_hide_cases(self, test: str) -> bool:
        source = self._project.read(test) or ""
        options = self._settings(folder_of(test))[1]
        is_renamed = any(
            key in options and usual.isdisjoint(options[key])
            for key, usual in (
                ("python_functions", {"test", "test*", "test_*", "test_"}),
                ("python_classes", {"Test", "Test*"}),
            )
        )
        return is_renamed or bool(_HIDES_CASES.search(source) or _CONDITIONAL_METHOD.search(source))

    def _surely_runs(self, target: Case) -> bool:
        options = self._settings(folder_of(target.path))[1]
        return (
            not _DESELECTS.search(" ".join(options.get("addopts", ())))
            and target.path in self._project.files
            and not self._is_doubtful(target.path)
            and bool(target.names or _PLAIN_TEST.search(self._project.read(target.path) or ""))
        )

    def _find_ignored(self, folder: str) -> list[str]:
        """Return the paths that a folder's conftest.py may keep pytest from collecting."""
        file = inside(folder, "conftest.py")
        source = self._project.read(file) or "" if file in self._project.files else ""
        names = _STRING.findall(source.partition("collect_ignore")[2])
        return [joined(folder, name) for name in names if name.strip("./")]

    def _find_settings(self, folder: str) -> tuple[str, Options]:
        options = pytest_options(self._project, folder)
        if options is None:
            return self._settings(folder_of(folder)) if folder else ("", {})
        places = [joined(folder, place) for place in options.pop("testpaths", ())]
        if any(_is_in(file, places) for file in self._project.files if places):
            options["testpaths"] = places  # pytest disregards them if none exists
        return folder, options

    def _launcher(self, folder: str) -> tuple[str, ...]:
        home = nearest_with(self._project, folder, _LAUNCHERS) or ""
        tools = [t for lock, t in _LAUNCHERS.items() if inside(home, lock) in self._project.files]
        return (tools[0], "run") if len(tools) == 1 else ()

    def _is_for_django(self, folder: str) -> bool:
        """Return whether it is a Django project that shows no sign of pytest."""
        project = self._project
        manage = inside(folder, "manage.py")
        if manage not in project.files or "django" not in (project.read(manage) or ""):
            return False
        return not self._settings(folder)[1] and not any(
            file.endswith("conftest.py") or "pytest" in (project.read(file) or "")
            for file in filter(_SHOWS_THE_RUNNER.search, project.files)
        )


def _is_in(path: str, places: Sequence[str], *, itself: bool = False) -> bool:
    """Return whether a path, or unless `itself` a folder around it, fits one of these globs."""
    paths = [path] if itself else [*upwards(path)]
    return any(fnmatchcase(own, p.replace("**/", "*")) for p in places for own in paths)


def _label(folder: str, case: Case) -> str:
    """Return Django's name for a case's module."""
    return path_argument(folder, case.path).removesuffix(".py").replace("/", ".")
