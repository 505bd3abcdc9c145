"""Which Java and Kotlin files hold tests, and how Maven and Gradle are told to run them."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from stilltrue.languages.imports import Project, inside, upwards
from stilltrue.languages.jvm.builds import (
    GRADLE_FILES,
    GRADLE_SETTINGS,
    POM,
    Builds,
    is_test_code,
    source_set,
)
from stilltrue.languages.jvm.code import code_of, top_level
from stilltrue.languages.jvm.scanner import package_of

_MAX_COMMAND_LENGTH = 100_000  # xargs splits a longer one, so past this no class is named
_TASKS_WITHOUT_FILTER = (":allTests", ":connectedAndroidTest")
TEST_ANNOTATION = re.compile(
    r"@(?:\w++\.)*+(?:Test|(?:Parameterized|Repeated|Arch)Test|Test(?:Factory|Template)"
    r"|Theory|Property|RunWith|Suite|Nested)\b"
)
_CLASS = re.compile(
    r"(?<![\w$.:])(?P<abstract>abstract\s++(?:(?!class\b)[a-z]++\s++){0,3}+)?"
    r"(?:class|object)\s++(?P<name>[\w$]++)(?=(?P<header>(?:(?!\bclass\b)[^{]){0,400}+))"
)
_INHERITS = re.compile(r"\b(?:extends|implements)\b|:")
_TEST_NAME = re.compile(r"\bTest|(?:Tests?|TestCase|IT|ITCase|Spec|Contract)(?:Base)?\b")
_PROJECT_FOLDER = re.compile(
    r"""project\(\s*+["']([\w:.-]++)["']\s*+\)\.projectDir\s*+=[^"'\n]*+["']"""
    r"""(?:\$\{?\w++\}?/|\./)?([^"'\n]++)"""
)


def is_test(path: str, source: str) -> bool:
    """Whether a class in it has tests, of its own or by inheritance, and can be run."""
    if source_set(path) and not is_test_code(path):
        return False
    text = code_of(path, source).text
    classes = _concrete_classes(text)
    if TEST_ANNOTATION.search(text) and (classes or _extends_itself(text)):
        return True
    return is_test_code(path) and any(
        _INHERITS.search(found["header"]) and _TEST_NAME.search(found["name"] + found["header"])
        for found in classes
    )


def _concrete_classes(code: str) -> list[re.Match[str]]:
    return [found for found in _CLASS.finditer(top_level(code)) if not found["abstract"]]


def _extends_itself(code: str) -> bool:
    """Whether an abstract class has a subclass inside it, which a runner finds."""
    outer = _CLASS.search(code)
    return bool(outer and re.search(rf"\bextends\s++{re.escape(outer['name'])}\s*+\{{", code))


def build_tool_arguments(
    project: Project, builds: Builds, tests: Sequence[str], methods: Mapping[str, list[str]]
) -> list[str]:
    """The arguments for one run of Gradle, or of `mvn test`. Without either, the classes' names.

    Of a file that is in `methods`, only those are run. Each is written as `shop.CartTest#total`.
    """
    by_task: dict[str, list[str]] = defaultdict(list)
    for_maven: list[str] = []
    arguments: list[str] = []
    for test in tests:
        classes = methods.get(test) or _class_names(test, project.read(test) or "")
        module = builds.module_of(test)
        nearest = (
            builds.file_in(f, (POM, *GRADLE_FILES, *GRADLE_SETTINGS)) for f in upwards(module)
        )
        build_file = next(filter(None, nearest), None)
        if build_file is None:
            arguments += classes
        elif build_file.endswith(POM):
            for_maven += classes
        else:
            task = _gradle_task(project, builds, module, source_set(test))
            by_task[f"{_gradle_path(project, builds, module)}:{task}"] += classes
    named = for_maven + [name for classes in by_task.values() for name in classes]
    fits = sum(len(f"--tests={name} ") for name in named) < _MAX_COMMAND_LENGTH
    for task, classes in by_task.items():
        arguments.append(task)
        if fits and not task.endswith(_TASKS_WITHOUT_FILTER):
            arguments += (f"--tests={name.replace('#', '.')}" for name in classes)
    if for_maven and fits:
        arguments.append(f"-Dtest={','.join(for_maven)}")
    if for_maven:  # or else a module with none of these tests fails the build
        arguments.append("-Dsurefire.failIfNoSpecifiedTests=false")
    return arguments


def _class_names(path: str, source: str) -> list[str]:
    """The full names of a file's classes. A `*` stands for the classes inside an abstract one."""
    text = code_of(path, source).text
    stem = path.rpartition("/")[2].rpartition(".")[0]
    names = [found["name"] for found in _concrete_classes(text)] or [f"{stem}*"]
    package = package_of(text)
    return [f"{package}.{name}" if package else name for name in names]


def _gradle_path(project: Project, builds: Builds, module: str) -> str:
    """`:shop:core` for the folder `shop/core`, unless the settings give it another name."""
    for root in upwards(module):
        if settings := builds.file_in(root, GRADLE_SETTINGS):
            relative = module[len(root) :].lstrip("/")
            for name, folder in _PROJECT_FOLDER.findall(project.read(settings) or ""):
                if folder.rstrip("/") == relative:
                    return f":{name.lstrip(':')}"
            return f":{relative.replace('/', ':')}" if relative else ""
    return ""


def _gradle_task(project: Project, builds: Builds, module: str, name: str) -> str:
    """The task that runs a source set."""
    if name in ("androidTest", "androidInstrumentedTest"):
        return "connectedAndroidTest"
    is_android = inside(module, "src/main/AndroidManifest.xml") in project.files
    if name == "androidUnitTest" or (name == "test" and is_android):
        return "testDebugUnitTest"
    # In Kotlin Multiplatform, a source set may be shared by several targets and have no task.
    if name != "jvmTest" and module in builds.multiplatform:
        return "allTests"
    return name or "test"
