"""Which C and C++ files are tests, and how their build tool is told to build and run them."""

import re
from collections.abc import Iterator, Sequence

from stilltrue.languages.c.includes import SOURCE_ENDINGS
from stilltrue.languages.cases import Case
from stilltrue.languages.commands import Command, nearest_with
from stilltrue.languages.imports import Project, folder_of, inside, upwards

_TEST_FOLDER = re.compile(r"(?:^|/)(?:unit[_-]?)?(?:tests?|testsuite)/", re.IGNORECASE)
_TEST_NAME = re.compile(
    r"(?:^|/)(?:tests?|tst)[_.-][^/]*+$|(?:[_.-](?:unit)?tests?|Tests?)\.[^./]++$"
)
_HELPER_NAME = re.compile(r"(?:util|helper|common|support|main)[^/]*+$", re.IGNORECASE)
_CASE = re.compile(
    r"\n[ \t]*+(?:(?:TYPED_|START_)?TEST(?:_[FP])?|(?:TEMPLATE_|BOOST_[A-Z]++_)?TEST_CASE\w*+"
    r"|SCENARIO)[ \t]*+\("
)
_MAIN = re.compile(r"main\s*+\(")
_TESTS_OPTION = re.compile(
    r"^[ \t]*+option ?\(\s*+((?:\w*_)?(?:BUILD|ENABLE|WITH)_(?:UNIT_?)?TEST(?:S|ING)?)"
    r'\s++((?:"[^"]*+"|[^")])*+)\)',
    re.IGNORECASE | re.MULTILINE,
)
_HOLDS_COPIES = re.compile(
    r"(?:^|/)(?:tests?|(?:third|3rd)[_-]?party|vendor|extern(?:als?)?|deps)/", re.IGNORECASE
)
_LICENCES = ("LICENSE", "LICENSE.txt", "LICENSE.md", "LICENSE.TXT", "COPYING")
_CTEST_OPTIONS = ("--output-on-failure", "--no-tests=error")


def is_test_code(path: str) -> bool:
    """Return whether a file's name or folder says that it is a test or serves some."""
    return bool(_TEST_FOLDER.search(path) or _TEST_NAME.search(path))


def is_test(path: str, source: str) -> bool:
    """Return whether a source has a framework's cases, or is a program or a suite among tests."""
    if not path.endswith(SOURCE_ENDINGS):
        return False
    if _CASE.search(f"\n{source}"):
        return True
    is_suite = _TEST_NAME.search(path) and not _HELPER_NAME.search(path)
    return bool(is_suite or (is_test_code(path) and _MAIN.search(source)))


def is_of_another_project(project: Project, path: str) -> bool:
    """Return whether a file is in a copy of a library, such as GoogleTest, with its own licence."""
    return bool(_HOLDS_COPIES.search(nearest_with(project, folder_of(path), _LICENCES) or ""))


def build_commands(project: Project, cases: Sequence[Case]) -> Iterator[Command]:
    """Yield the commands that build and run all the tests of each build that has some of these.

    Only the build tool knows which program a source ends up in, and what it calls that test.
    """
    for folder in dict.fromkeys(folder_of(case.path) for case in cases):
        yield from _commands(project, [*upwards(folder)])


def _commands(project: Project, folders: list[str]) -> list[Command]:
    def having(*names: str) -> list[str]:
        return [f for f in folders if any(inside(f, name) in project.files for name in names)]

    for top in having("CMakeLists.txt")[-1:]:
        build = _build_folder(project, top)
        return [
            Command(top, ("cmake", "-S", ".", "-B", build, *_switches_for_tests(project, top))),
            Command(top, ("cmake", "--build", build, "--config", "Debug")),
            Command(top, ("ctest", "--test-dir", build, "-C", "Debug", *_CTEST_OPTIONS)),
        ]
    for top in having("meson.build")[-1:]:
        build = _build_folder(project, top)
        setup, test = ("meson", "setup", build), ("meson", "test", "-C", build)
        return [Command(top, setup), Command(top, test)]
    for top in having("MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel")[:1]:
        return [Command(top, ("bazel", "test", "//..."))]
    for top in having("Makefile.am")[-1:]:
        return [Command(top, ("make", "check"))]
    for folder in reversed(folders):  # the outermost also builds what its tests are linked with
        for name in ("GNUmakefile", "Makefile", "makefile"):
            text = project.read(file) if (file := inside(folder, name)) in project.files else ""
            if target := re.search(r"^(tests?|check)[ \t]*+:(?!=)", text or "", re.MULTILINE):
                return [Command(folder, ("make", target[1]))]
    return [Command(folders[0], ())]


def _switches_for_tests(project: Project, top: str) -> list[str]:
    """Turn on a CMake project's own option for building tests, if it may be off."""
    options = _TESTS_OPTION.findall(project.read(inside(top, "CMakeLists.txt")) or "")
    return [f"-D{name}=ON" for name, rest in options if not rest.rstrip().endswith("ON")]


def _build_folder(project: Project, top: str) -> str:
    """Return `build`, unless the project keeps files of its own there."""
    taken = inside(top, "build/")
    return "build-tests" if any(file.startswith(taken) for file in project.files) else "build"
