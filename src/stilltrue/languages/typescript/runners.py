"""What test runners are configured to take for tests, and to load before running them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from stilltrue.languages.imports import folder_of, upwards
from stilltrue.languages.typescript.configurations import Configuration, Configurations
from stilltrue.languages.typescript.globs import (
    Regex,
    SortedFiles,
    fits_glob,
    fixed_folder,
    is_glob,
    regex_pattern,
)
from stilltrue.languages.typescript.locator import Locator
from stilltrue.languages.typescript.settings import texts_at
from stilltrue.languages.typescript.testing import TEST_NAME, is_script, is_source
from stilltrue.languages.typescript.tools import tool_configured_by

# The values of these may be folders, globs and packages.
_LOADS = re.compile(
    r"setup\w*|global(?:Setup|Teardown)|require|import|preload|file|helpers?|supportFile|polyfills"
    r"|(?:test)?[eE]nvironment|snapshot\w+|transform|reporters?|runner|resolver|(?:node-?)\w+"
)
# Those of these are never loaded for every test. Under any other key, a file's name counts.
_LOADS_NOTHING = re.compile(
    r".*(?:[cC]overage(?!Provider|Reporters)|[iI]gnore|[eE]xclude|[wW]atch(?!Plugins)).*"
    r"|alias|moduleNameMapper|include\w*|spec|build|optimizeDeps|imports|exports|tasks"
)
_EXCLUDING_GLOBS = ("test.exclude", "ignore", "testIgnore", "excludeSpecPattern")
_PREPARES = re.compile(r"(?:.*[._-])?(?:setup|teardown|hooks?|bootstrap|helpers?|init|env)\b", re.I)
_SUPPORT = (
    "**/_!(_tests__|_test__){,/**}",
    "**/{fixture,helper,support,util}?(s){/**,.*}",
)
_NEGATED = re.compile(r"!(?!\()")
_PATH = re.compile(r"[\w@<.$/][^\s=,'\"]*")
_READ_UNASKED = re.compile(r"(?:^|/)(?:\w+\.(?:config|workspace)|\.mocharc|package)\.\w+$")


class ConfiguredTool(NamedTuple):
    """A tool that may run some test."""

    name: str
    folder: str
    """Where it starts."""
    names_the_test: bool
    settings_file: str
    """The file whose settings name the test, if the tool reads it only when told to."""
    may_pass_over: bool
    """Whether its settings seem to leave the test out."""


class _Pattern(NamedTuple):
    """A glob or a regular expression for the paths in a folder. Without one, all of them fit."""

    folder: str
    text: str

    def fits(self, path: str) -> bool:
        folder, text = self
        if folder and not f"{path}/".startswith(f"{folder}/"):
            return False
        if isinstance(text, Regex):  # runners search absolute paths
            return regex_pattern(text).search(f"/{path}") is not None
        return not text or fits_glob(path[len(folder) + bool(folder) :], text)


class _TestPatterns(NamedTuple):
    """Which files one configuration calls tests."""

    included: list[_Pattern]
    excluded: list[_Pattern]

    @property
    def folders(self) -> set[str]:
        return {folder_of(place) if is_script(place) else place for place, _ in self.included}

    def fits(self, path: str) -> bool:
        is_included = any(pattern.fits(path) for pattern in self.included)
        return is_included and not any(pattern.fits(path) for pattern in self.excluded)


class Runners:
    """A configuration only adds tests, since another runner may take those that it leaves out."""

    def __init__(
        self, configurations: Configurations, locator: Locator, listing: SortedFiles
    ) -> None:
        self._locator = locator
        self._listing = listing
        self._rules: dict[str, list[_TestPatterns]] = defaultdict(list)
        self._by_folder: dict[str, list[int]] = defaultdict(list)
        self._all = [each for each in configurations.all() if each.tool.runs_with_tests]
        self._rule_of = cache(lambda number: _rule(self._all[number]))
        self._exclusions = cache(lambda number: _rule(self._all[number], support=True).excluded)
        for number, configuration in enumerate(self._all):
            rule = self._rule_of(number)
            for folder in {*configuration.folders, *configuration.roots, *rule.folders}:
                self._by_folder[folder].append(number)
            for folder in rule.folders:
                self._rules[folder].append(rule)
        self._rules_in = cache(self._find_rules)
        self._loads = cache(lambda number: [*self._find_loads(self._all[number])])

    def is_test(self, path: str) -> bool:
        rules = self._rules_in(folder_of(path))
        return (
            any(rule.fits(path) for rule in rules)
            and not path.endswith((".d.ts", ".d.mts", ".d.cts"))
            and not tool_configured_by(path.rpartition("/")[2])  # as in `wdio run wdio.conf.js`
        )

    def around(self, test: str) -> list[ConfiguredTool]:
        """Return the tools that are configured around a test, likeliest to run it first."""
        folders = [*upwards(folder_of(test))]
        found = []
        for number in dict.fromkeys(n for f in folders for n in self._by_folder.get(f, ())):
            each = self._all[number]
            start = next((folder for folder in each.folders[::-1] if folder in folders), None)
            if start is None or (each.tool.name == "vitest" and not _configures_vitest(each)):
                continue
            has_own_tests = bool(_given_tests(each))
            is_named = has_own_tests and self._rule_of(number).fits(test)
            if each.tool.name == "playwright" and not has_own_tests:
                is_named = any(root in folders for root in each.roots if root != start)
            file = next((f for f in each.files[:1] if not _READ_UNASKED.search(f)), "")
            rank = not is_named, has_own_tests and not is_named, bool(file)
            may_pass_over = not is_named and (
                has_own_tests
                or (bool(each.roots) and not any(root in folders for root in each.roots))
                or any(pattern.fits(test) for pattern in self._exclusions(number))
            )
            file = file if is_named else ""
            tool = ConfiguredTool(each.tool.name, start, is_named, file, may_pass_over)
            found.append((rank, tool))
        return [tool for _, tool in sorted(found, key=lambda pair: pair[0])]

    def _find_rules(self, folder: str) -> list[_TestPatterns]:
        return [rule for outer in upwards(folder) for rule in self._rules.get(outer, ())]

    def loaded_by_folder(self) -> dict[str, list[str]]:
        """Return the source files that are loaded for each test in or below a folder."""
        return {
            folder: sorted({file for n in numbers for file in self._loads(n) if is_source(file)})
            for folder, numbers in self._by_folder.items()
        }

    def _find_loads(self, configuration: Configuration) -> Iterator[str]:
        tool, settings = configuration.tool, configuration.settings
        yield from configuration.files
        for glob in (*tool.usual_loads, *texts_at(settings, tool.loaded_globs)):
            yield from self._besides_tests(configuration, glob)
        if tool.name in ("mocha", "playwright"):  # where one of the tests may prepare for the rest
            rule = _rule(configuration, support=True)
            for file in (file for folder in rule.folders for file in self._listing.under(folder)):
                prepares = _PREPARES.match(file.rpartition("/")[2]) and not _is_named_as_test(file)
                if prepares and rule.fits(file):
                    yield file
        for keys, text in settings:
            if not keys or type(text) is not str or any(map(_is_inert_key, keys)):
                continue
            if keys[-1] in tool.test_globs:
                continue
            if any(map(_LOADS.fullmatch, keys[-2:])):
                yield from self._module(configuration, text)
            for word in _PATH.findall(text):  # a command, such as the one that starts a server
                if "/" in word or "." in word:
                    yield from filter(None, map(self._locator.as_file, configuration.places(word)))

    def _module(self, configuration: Configuration, text: str) -> Iterator[str]:
        if is_glob(text):
            yield from self._besides_tests(configuration, text)
        elif text.strip("./"):
            home = self._locator.packages.owner(configuration.folders[0])
            for place in configuration.places(text):
                yield self._locator.at(place) or self._locator.source_of(home, place) or ""
            yield from self._locator.find(configuration.folders[0], text).named

    def _besides_tests(self, configuration: Configuration, glob: str) -> Iterator[str]:
        for folder, rest in _patterns(configuration, glob):
            yield from (f for f in self._listing.matching(folder, rest) if not _is_named_as_test(f))


def _rule(configuration: Configuration, *, support: bool = False) -> _TestPatterns:
    """Return what a configuration calls a test. With `support`, its usual helpers count too."""
    tool, settings = configuration.tool, configuration.settings
    given = _given_tests(configuration)
    excluded = texts_at(settings, _EXCLUDING_GLOBS)
    excluded += _regexes(configuration, "testPathIgnorePatterns")
    excluded += [text[1:] for text in given if _NEGATED.match(text)]
    included = [text for text in given if not _NEGATED.match(text)] or tool.usual_tests
    rule = _TestPatterns(
        [pattern for text in included for pattern in _patterns(configuration, text)],
        [pattern for text in excluded for pattern in _patterns(configuration, text)],
    )
    if not support and (tool.name == "ava" or not given):
        rule.excluded.extend(_Pattern(f, glob) for f in configuration.folders for glob in _SUPPORT)
    return rule


def _given_tests(configuration: Configuration) -> list[str]:
    globs = texts_at(configuration.settings, configuration.tool.test_globs)
    return globs + _regexes(configuration, "testRegex")


def _configures_vitest(configuration: Configuration) -> bool:
    """A configuration of Vite may be only for building."""
    files, settings = configuration.files, configuration.settings
    return not files or "vitest" in files[0] or any("test" in keys for keys, _ in settings)


def _regexes(configuration: Configuration, key: str) -> list[str]:
    return [
        Regex(text.replace("<rootDir>", "")) for text in texts_at(configuration.settings, [key])
    ]


def _patterns(configuration: Configuration, text: str) -> list[_Pattern]:
    """Return a glob or a regular expression for each folder that it may start in."""
    if not isinstance(text, Regex) and configuration.tool.matches_anywhere and text[:1] != ".":
        text = f"**/{text}"
    if isinstance(text, Regex) or text.startswith("**"):
        return [_Pattern(root, text) for root in configuration.roots or configuration.folders]
    start = fixed_folder(text)
    places = configuration._replace(files=[]).places(start) if text else []
    return [_Pattern(place, text[len(start) :].lstrip("/")) for place in places]


@cache
def _is_inert_key(key: str) -> bool:
    return _LOADS_NOTHING.fullmatch(key) is not None


def _is_named_as_test(file: str) -> bool:
    return TEST_NAME.fullmatch(file.rpartition("/")[2]) is not None
