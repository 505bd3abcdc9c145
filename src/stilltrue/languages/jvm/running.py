"""How Maven and Gradle are told to run some tests."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from stilltrue.languages.cases import Case
from stilltrue.languages.commands import Command, batches, nearest_with
from stilltrue.languages.imports import Project, folder_of, inside, upwards
from stilltrue.languages.jvm.builds import GRADLE_FILES, GRADLE_SETTINGS, POM, Builds, source_set
from stilltrue.languages.jvm.code import code_of
from stilltrue.languages.jvm.scanner import package_of
from stilltrue.languages.jvm.testing import class_names

_FOR_FAILSAFE = re.compile(r"(?:/IT(?!.*Test)[A-Z][a-z]\w*|IT|ITCase)\.\w+$")
_SUREFIRE = re.compile(r"maven-surefire-plugin(.*?)</plugin>", re.DOTALL)
_CHOOSES_CLASSES = re.compile(r"<(?:includes|excludes|suiteXmlFiles)")
_RENAMES_PROJECTS = re.compile(r"(?<!rootProject)\.name\s*+=|\.projectDir\b")
_PROJECT_FOLDER = re.compile(
    r"""project\(\s*+["']([\w:.-]++)["']\s*+\)\.projectDir\s*+=[^"'\n]*+["']"""
    r"""(?:\$\{?\w++\}?/|\./)?([^"'\n]++)"""
)


class BuildTools:
    def __init__(self, project: Project, builds: Builds) -> None:
        self._project = project
        self._builds = builds
        self._read = cache(lambda file: project.read(file) or "" if file in project.files else "")

    def is_left_out(self, test: str) -> bool:
        """Return whether it needs an Android device, or a plugin that its Maven build lacks."""
        if source_set(test).startswith(("androidTest", "androidInstrumentedTest")):
            return True
        if not _FOR_FAILSAFE.search(f"/{test}") or self._build_of(test)[0] != "mvn":
            return False
        return "failsafe" not in self._poms(test) and not self._surefire_chooses(test)

    def commands(self, cases: Sequence[Case]) -> Iterator[Command]:
        for (tool, folder), own in self._by_build(cases).items():
            if not tool:
                yield Command(folder, ())
                continue
            home = nearest_with(self._project, folder, [f"{tool}w"])
            up = (len([*upwards(folder)]) - len([*upwards(home)])) if home is not None else 0
            program = tool if home is None else f"{'../' * up or './'}{tool}w"
            if tool == "gradle":
                yield Command(folder, (program, *self._for_gradle(folder, own)))
                continue
            unit, integration = self._part(own)
            phase = "verify" if integration else "test"
            given = self._for_surefire(unit) if unit else []
            yield Command(folder, (program, phase, *given, *self._for_failsafe(integration)))

    def arguments(self, cases: Sequence[Case]) -> list[str]:
        """Return the arguments for Gradle, or for `mvn test`. Without either, the classes."""
        arguments, for_maven = [], []
        for (tool, folder), own in self._by_build(cases).items():
            if tool == "mvn":
                for_maven += own
            else:
                arguments += self._for_gradle(folder, own) if tool else self._names(own)
        unit, integration = self._part(for_maven)
        arguments += ["verify"] if integration else []
        return arguments + self._for_surefire(unit) + self._for_failsafe(integration)

    def _by_build(self, cases: Sequence[Case]) -> dict[tuple[str, str], list[Case]]:
        groups: dict[tuple[str, str], list[Case]] = {}
        for case in cases:
            groups.setdefault(self._build_of(case.path), []).append(case)
        return groups

    def _build_of(self, test: str) -> tuple[str, str]:
        """Return the tool that builds a file, if any, and the top folder of that build."""
        module = self._builds.module_of(test)
        folder = nearest_with(self._project, module, (POM, *GRADLE_FILES, *GRADLE_SETTINGS))
        if folder is None:
            return "", module
        if inside(folder, POM) not in self._project.files:
            top = nearest_with(self._project, folder, GRADLE_SETTINGS)
            return "gradle", folder if top is None else top
        for outer in upwards(folder_of(folder)):
            name = re.escape(folder[len(outer) :].lstrip("/"))
            if re.search(rf"<module>\s*+(?:\./)?{name}[/\s]*+<", self._builds.pom(outer)):
                folder = outer
        return "mvn", folder

    def _poms(self, test: str) -> str:
        return "".join(map(self._builds.pom, upwards(folder_of(test))))

    def _surefire_chooses(self, test: str) -> bool:
        return any(map(_CHOOSES_CLASSES.search, _SUREFIRE.findall(self._poms(test))))

    def _part(self, cases: Sequence[Case]) -> tuple[list[Case], list[Case]]:
        """Return the cases for Surefire, and those for Failsafe."""
        parts: tuple[list[Case], list[Case]] = [], []
        for case in cases:
            is_named_so = bool(_FOR_FAILSAFE.search(f"/{case.path}"))
            parts[is_named_so and "failsafe" in self._poms(case.path)].append(case)
        return parts

    def _for_surefire(self, cases: Sequence[Case]) -> list[str]:
        if not cases:
            return []
        # `-Dtest` would override the build's own choice of classes.
        names = [] if any(self._surefire_chooses(it.path) for it in cases) else self._names(cases)
        # The second keeps a module with none of these tests from failing the build.
        return [*_property("test", names), "-Dsurefire.failIfNoSpecifiedTests=false"]

    def _for_failsafe(self, cases: Sequence[Case]) -> list[str]:
        lenient = [f"-D{name}.failIfNoSpecifiedTests=false" for name in ("it", "failsafe")]
        return [*_property("it.test", self._names(cases)), *lenient] if cases else []

    def _for_gradle(self, top: str, cases: Sequence[Case]) -> list[str]:
        by_task: dict[str, list[str]] = {}
        all_take_filters = True
        for case in cases:
            module = self._builds.module_of(case.path)
            task, takes_filter = self._gradle_task(module, source_set(case.path))
            path = self._gradle_path(top, module)
            # Without a path, it is the task of every project that has one.
            filters = by_task.setdefault(task if path is None else f"{path}:{task}", [])
            if takes_filter and path is not None:
                filters += (f"--tests={name.replace('#', '.')}" for name in self._names([case]))
            else:
                all_take_filters = False
        # A task without a filter may run one that has some, and would then miss tests.
        is_too_long = len([*batches(each for names in by_task.values() for each in names)]) > 1
        if is_too_long or not all_take_filters:
            return list(by_task)
        return [each for task, names in by_task.items() for each in (task, *dict.fromkeys(names))]

    def _gradle_path(self, top: str, module: str) -> str | None:
        """Return `:shop:core` for the folder `shop/core`, or None if its name is in doubt."""
        relative = module[len(top) :].lstrip("/")
        if not relative:
            return ""
        settings = "".join(self._read(inside(top, name)) for name in GRADLE_SETTINGS)
        for name, folder in _PROJECT_FOLDER.findall(settings):
            if folder.rstrip("/") == relative:
                return f":{name.lstrip(':')}"
        path = relative.replace("/", ":")
        is_included = re.search(rf"""["']:?{re.escape(path)}["']""", settings)
        return f":{path}" if is_included and not _RENAMES_PROJECTS.search(settings) else None

    def _gradle_task(self, module: str, name: str) -> tuple[str, bool]:
        """Return a task that runs a source set, and whether it takes `--tests`."""
        build = "".join(self._read(inside(module, file)) for file in GRADLE_FILES)
        # A source set may be shared by several targets or variants, and have no task of its own.
        if module in self._builds.multiplatform:
            return (name, True) if name == "jvmTest" else ("allTests", False)
        manifest = inside(module, "src/main/AndroidManifest.xml")
        if manifest in self._project.files or re.search(r"\bandroid\s*+\{", build):
            return "test", False
        if name in ("", "test"):
            return "test", bool(name)
        declared = (
            rf"\b{re.escape(name)}\b.*\b(?:JvmTestSuite|Test)\b|<Test>\W++{re.escape(name)}\b"
        )
        return (name, True) if re.search(declared, build) else ("check", False)

    def _names(self, cases: Sequence[Case]) -> list[str]:
        """Return names such as `shop.CartTest#total`, with `*` for what a tool would split at."""
        names = []
        for case in cases:
            source = self._read(case.path)
            if not case.names:
                names += class_names(case.path, source)
                continue
            package = package_of(code_of(case.path, source).text)
            owner = ".".join(filter(None, (package, case.names[0])))
            if len(case.names) > 2:  # versions differ in how a nested class is named
                names.append(f"{owner}*")
            else:  # a JUnit 4 runner may add `[0]` to a method's name
                method = case.names[1] + "*" * ("@RunWith" in source)
                names.append(owner + "#" + re.sub(r"\W+", "*", method))
        return names


def _property(name: str, classes: list[str]) -> list[str]:
    """Name the classes, unless they are too many for one command, so that all of them run."""
    lists = list(batches(classes))
    return [f"-D{name}={','.join(lists[0])}"] if len(lists) == 1 else []
