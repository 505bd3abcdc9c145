"""The files that a runner's settings make tests, beside those that are tests by convention."""

import re
from fnmatch import fnmatchcase

from stilltrue.languages.imports import Project, folder_of, upwards
from stilltrue.languages.python.runner_settings import Options, RunnerSettings

_NEVER_COLLECTED = ("conftest.py", "setup.py", "__main__.py")
_ANY_MODULE = ("*.py", "*")
_DEFINED_NAME = re.compile(r"^[ \t]*+(?:async )?(?:def|class) +(\w++)", re.MULTILINE)
_EXAMPLE = re.compile(r"^[ \t]*+(?:>>>|\.\.\.) ++(.*)", re.MULTILINE)


class PytestCollection:
    def __init__(self, project: Project, settings: RunnerSettings) -> None:
        self._project = project
        self._settings = settings

    def collects(self, path: str) -> bool:
        """Return whether the settings ask a runner to look for tests in this source file."""
        folder, _, name = path.rpartition("/")
        options = self._settings.of(folder)
        if not options or name in _NEVER_COLLECTED or not name.endswith(".py"):
            return False
        if path in options.get("named", ()) or path in options.get("testpaths", ()):
            return True
        for pattern in options.get("python_files", ()):
            if _matches(path, pattern) and (
                pattern not in _ANY_MODULE or self._defines_tests(path, options)
            ):
                return True
        return bool(self.examples(path))

    def examples(self, path: str) -> str:
        """Return the code of a file's doctests, if a runner runs them."""
        options = self._settings.of(folder_of(path))
        patterns = options.get("doctest_files", ())
        is_asked_for = any(_matches(path, pattern) for pattern in patterns)
        if (is_asked_for or _is_default_document(path)) and _is_searched(path, options):
            return "\n".join(_EXAMPLE.findall(self._project.read(path) or ""))
        return ""

    def documents(self) -> list[str]:
        """Return the files that are not code, and whose examples a runner runs."""
        folders = map(self._settings.of, self._settings.folders())
        patterns = {pattern for options in folders for pattern in options.get("doctest_files", ())}
        endings = (".txt", *(re.split(r"[*?\]]", pattern)[-1] for pattern in patterns))
        files = [file for file in self._project.files if file.endswith(endings)]
        return sorted(file for file in files if not file.endswith(".py") and self.examples(file))

    def _defines_tests(self, path: str, options: Options) -> bool:
        source = self._project.read(path) or ""
        custom = [*options.get("python_functions", ()), *options.get("python_classes", ())]
        return "TestCase" in source or any(
            fnmatchcase(name, f"{prefix}*")
            for name in _DEFINED_NAME.findall(source)
            for prefix in ("test", "Test", *custom)
        )


def _matches(path: str, pattern: str) -> bool:
    """Match as pytest does: the name alone, unless the pattern has a folder."""
    if "/" in pattern:
        return fnmatchcase(f"/{path}", f"*/{pattern}")
    return fnmatchcase(path.rpartition("/")[2], pattern)


def _is_default_document(path: str) -> bool:
    return path.endswith(".txt") and _matches(path, "test*.txt")


def _is_searched(path: str, options: Options) -> bool:
    """Return whether it is within `testpaths`, outside which nobody may have run its examples."""
    places = options.get("testpaths")
    return not places or any(fnmatchcase(own, place) for own in upwards(path) for place in places)
