"""Which runner takes a JavaScript test, and how it is told to run a few."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from stilltrue.languages.cases import Case
from stilltrue.languages.commands import Command, batches, nearest_with, path_argument
from stilltrue.languages.imports import Project, folder_of, inside, upwards
from stilltrue.languages.settings import read_json
from stilltrue.languages.typescript.commands import commands, options
from stilltrue.languages.typescript.manifests import table
from stilltrue.languages.typescript.runners import Runners

COMPUTED = "…"
"""Stands in a title for a part that is known only when the test runs."""


class _Runner(NamedTuple):
    start: str
    """Its program, and the words that make it run tests."""
    packages: tuple[str, ...]
    """What its tests import, or its projects depend on."""
    title_option: str = ""
    options: tuple[str, ...] = ()
    """What makes it take paths literally, and run once."""
    needs_a_test: bool = False
    """Whether it fails if its settings leave out all the files that it is given."""

    @property
    def name(self) -> str:
        return self.start.split()[0]


_TITLE, _NODE_TITLE = "--testNamePattern", "--test-name-pattern"
_VITEST = _Runner("vitest", ("vitest",), _TITLE, ("--run",), needs_a_test=True)
_JEST = _Runner("jest", ("jest", "@jest/globals"), _TITLE, ("--runTestsByPath",), needs_a_test=True)
_NODE = _Runner("node --test", ("node:test",), _NODE_TITLE)
_PLAYWRIGHT = _Runner("playwright test", ("@playwright/test",), "--grep", needs_a_test=True)
_CYPRESS = _Runner("cypress run", ("cypress",))
_RUNNERS = (
    _VITEST,
    _Runner("react-scripts test", ("react-scripts",), _TITLE, ("--watchAll=false", *_JEST.options)),
    _JEST,
    _Runner("mocha", ("mocha",), "--grep"),
    _Runner("jasmine", ("jasmine",), "--filter"),
    _Runner("ava", ("ava",)),
    _Runner("tap", ("tap",)),
    _Runner("bun test", ("bun:test",), _NODE_TITLE),
    _Runner("deno test", ()),
    _NODE,
    _PLAYWRIGHT,
    _CYPRESS,
)
_BY_NAME = {runner.name: runner for runner in _RUNNERS}
_IMPORT = re.compile(r"""(?:from|require\()\s*+["']([^"'\n]++)["']""")
_USUAL_NAME = re.compile(r"\.(?:test|spec)\.\w+$")
_SPECIAL = re.compile(r"[\\^$*+?()\[\]{}|]")
# These options change what is shown or measured, and not how a test is loaded.
_DISPENSABLE = re.compile(r"coverage.*|watch.*|verbose|silent|colors?|reporter|R|run|ci|test|ui")
_WRAPPERS = ("npx", "nyc", "c8")
_MANAGERS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "package-lock.json": "npm"}
_EXECUTORS = {"pnpm": ("pnpm", "exec"), "yarn": ("yarn", "run"), "npm": ("npx", "--no-install")}


class _Launch(NamedTuple):
    runner: _Runner | None
    folder: str
    settings_file: str = ""


class JavaScriptRunner:
    def __init__(self, project: Project, configured: Runners) -> None:
        self._project = project
        self._configured = configured
        self._manifest = cache(self._read_manifest)
        self._launch = cache(self._find_launch)

    def arguments(self, cases: Sequence[Case], spell: Callable[[str], str]) -> list[str]:
        """Return the files, after one pattern for the titles if they all have the same runner."""
        files = dict.fromkeys(case.path for case in cases)
        given = [spell(file) for file in files]
        if any(
            _SPECIAL.search(spell(file)) and self._launch(file).runner is _JEST for file in files
        ):
            given.insert(0, "--runTestsByPath")  # or else each path is a regular expression
        if all(case.names for case in cases):
            runner, *others = {self._launch(file).runner for file in files}
            return given if others or not runner else [*_title_filter(runner, cases), *given]
        return given

    def commands(self, cases: Sequence[Case]) -> Iterator[Command]:
        groups: dict[_Launch, list[Case]] = {}
        for case in cases:
            groups.setdefault(self._launch(case.path), []).append(case)
        for (runner, folder, settings_file), own in groups.items():
            start, takes_files = self._start(runner, folder, settings_file)
            if runner is None or not takes_files:
                yield Command(folder, start)
                continue
            if runner.needs_a_test and all(self._may_pass_over(runner, it.path) for it in own):
                # Telling it to pass with no tests would hide a wrong choice of runner or settings.
                options = (option for option in runner.options if option != "--runTestsByPath")
                yield Command(folder, (*start, *options))
                continue
            titles = _title_filter(runner, own)
            paths = [path_argument(folder, case.path) for case in own]
            if runner is _PLAYWRIGHT:
                paths = [_SPECIAL.sub(r"\\\g<0>", re.sub(r"^\./", "/", path)) for path in paths]
            elif runner is _NODE and (odd := [*filter(_SPECIAL.search, dict.fromkeys(paths))]):
                # They are globs from version 21 on, and not before. A file can also run itself.
                if start[0] != "node":
                    yield Command(folder, start)
                    continue
                yield from (Command(folder, ("node", *titles, path)) for path in odd)
                paths = [path for path in paths if path not in odd]
            for batch in batches(paths):
                files = ["--spec", ",".join(batch)] if runner is _CYPRESS else batch
                yield Command(folder, (*start, *titles, *runner.options, *files))

    def _may_pass_over(self, runner: _Runner, test: str) -> bool:
        tools = (tool for tool in self._configured.around(test) if tool.name == runner.name)
        if (tool := next(tools, None)) and (tool.names_the_test or tool.may_pass_over):
            return tool.may_pass_over
        return not (_USUAL_NAME.search(test) or (runner is _JEST and "/__tests__/" in f"/{test}"))

    def _find_launch(self, test: str) -> _Launch:
        """Return a test's runner and the folder that it starts in."""
        imported = set(_IMPORT.findall(self._project.read(test) or ""))
        own = [runner for runner in _RUNNERS if imported.intersection(runner.packages)]
        if ".cy." in test or "/cypress/" in f"/{test}":
            own = [_CYPRESS]
        home = nearest_with(self._project, folder_of(test), ["package.json"]) or ""
        # These take a file that does not import them only if their settings name it.
        candidates = own or [each for each in _RUNNERS if each not in (_PLAYWRIGHT, _CYPRESS)]
        for name, folder, is_named, file, _ in self._configured.around(test):
            runner = _BY_NAME.get(name)
            if runner is _JEST and self._depends_on(folder, _BY_NAME["react-scripts"]):
                return _Launch(_BY_NAME["react-scripts"], folder)
            if runner in candidates or (is_named and not own):
                if file and runner in (_JEST, _VITEST, _PLAYWRIGHT, _BY_NAME["mocha"]):
                    package = nearest_with(self._project, folder, ["package.json"]) or ""
                    return _Launch(runner, package, path_argument(package, file))
                return _Launch(runner, folder)
        for folder in upwards(home):
            if declared := [each for each in candidates if self._depends_on(folder, each)]:
                return _Launch(declared[0], home)
        if own:
            return _Launch(own[0], home)
        return _Launch(None, next((f for f in upwards(home) if "test" in self._scripts(f)), home))

    def _start(
        self, runner: _Runner | None, folder: str, settings_file: str
    ) -> tuple[tuple[str, ...], bool]:
        """Return the start of the command, and whether files may follow it."""
        locked = nearest_with(self._project, folder, _MANAGERS) or ""
        locks = (m for lock, m in _MANAGERS.items() if inside(locked, lock) in self._project.files)
        manager = next(locks, "npm")
        scripts = self._scripts(folder)
        if runner is None:
            return (manager, "run", "test") if "test" in scripts else (), False
        every_script = table(self._manifest(folder).get("scripts"))
        for name, script in scripts.items():
            steps = list(commands(script))
            step = next((words for words in steps if _position(runner, words) is not None), None)
            if step is None or settings_file not in script:
                continue
            at = _position(runner, step) or 0
            given = options([w for w in step[at + 1 :] if w not in (*runner.start.split(), "run")])
            has_files = bool(given.pop("spec", None))
            is_needed = any(word not in _WRAPPERS for word in step[:at]) or not all(
                map(_DISPENSABLE.fullmatch, given)
            )
            launch = (manager, "run", name)
            # Earlier steps may build what the tests load.
            is_needed |= step is steps[-1] and (len(steps) > 1 or f"pre{name}" in every_script)
            if is_needed or (script.strip() == runner.start and runner is not _NODE):
                if step is not steps[-1] or (has_files and runner in (_JEST, _NODE)):
                    return launch, False
                return (*launch, "--") if manager == "npm" else launch, True
            break
        is_installed = any(self._depends_on(outer, runner) for outer in upwards(folder))
        executor = _EXECUTORS[manager] if is_installed else ()
        settings = ("--config", settings_file) if settings_file else ()
        return (*executor, *runner.start.split(), *settings), True

    def _scripts(self, folder: str) -> dict[str, str]:
        """Return a package's scripts that run tests once, starting with `test`."""
        return {
            name: script
            for name, script in sorted(table(self._manifest(folder).get("scripts")).items())
            if re.fullmatch(r"(?:tests?|e2e|unit)(?:[:-](?:unit|run|e2e|js|node|only))?", name)
            and isinstance(script, str)
            and "no test specified" not in script
        }

    def _depends_on(self, folder: str, runner: _Runner) -> bool:
        manifest = self._manifest(folder)
        declared = table(manifest.get("dependencies")) | table(manifest.get("devDependencies"))
        return not declared.keys().isdisjoint(runner.packages)

    def _read_manifest(self, folder: str) -> dict[str, object]:
        return read_json(self._project, inside(folder, "package.json"))


def _position(runner: _Runner, words: list[str]) -> int | None:
    """Return where in a command the runner is started, if it is."""
    if not set(runner.start.split()[1:]).issubset(words):
        return None
    programs = [word.rpartition("/")[2].removesuffix(".js").lstrip("_") for word in words]
    if runner.name in programs:
        return programs.index(runner.name)
    is_wrapped = runner is _NODE or f"ts-{runner.name}" in programs or "craco" in programs
    return len(words) if is_wrapped else None


def _title_filter(runner: _Runner, cases: Sequence[Case]) -> list[str]:
    if not runner.title_option or not all(case.names for case in cases):
        return []
    # Before version 22, Node matches a test's own title, without those of its suites.
    first = -1 if runner.title_option == _NODE_TITLE else 0
    patterns, *more = batches(_pattern(case.names[first:]) for case in cases)
    return [] if more else [f"{runner.title_option}={'|'.join(patterns)}"]


def _pattern(titles: Iterable[str]) -> str:
    """A regular expression with no space, quote or backslash, since xargs would take those."""
    # Runners join titles with a space or with ` > `, and count an emoji as two characters.
    parts = (re.sub(rf"[^\w{COMPUTED}]", _any_character, title.strip()) for title in titles)
    return re.sub(f"{COMPUTED}+", ".*", ".+".join(parts))


def _any_character(found: re.Match[str]) -> str:
    return "." if ord(found[0]) <= 0xFFFF else "..?"
