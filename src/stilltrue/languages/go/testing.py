"""Which Go files are tests, and how `go test` is told to run them."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from stilltrue.languages.cases import Case
from stilltrue.languages.commands import Command, batches, nearest_with, path_argument
from stilltrue.languages.imports import Project, folder_of, inside

_CONSTRAINT = re.compile(r"^//(?:go:build| \+build) (.*)", re.MULTILINE)
_PLATFORM = (
    r"aix|android|darwin|dragonfly|\w++(?<=bsd)|hurd|illumos|ios|js|linux|plan9|solaris|wasip1"
    r"|windows|zos|386|amd64|arm(?:64)?|loong64|mips(?:64)?(?:le)?|ppc64(?:le)?|riscv64|s390x|wasm"
)
_MAY_HOLD_UNASKED = re.compile(rf"!|\b(?:{_PLATFORM}|unix|cgo|gc|go1|goexperiment)\b")
_FOR_ONE_PLATFORM = re.compile(rf"_(?:{_PLATFORM})_test\.go$")


def is_test(path: str, source: str) -> bool:
    return path.endswith("_test.go") and "testdata" not in path.split("/")


def needs_a_tag(project: Project, test: str) -> bool:
    """Return whether a file is built only when `-tags` asks for it."""
    constraint = _constraint(project, test)
    return bool(constraint) and not _MAY_HOLD_UNASKED.search(constraint)


def go_commands(project: Project, cases: Sequence[Case]) -> Iterator[Command]:
    """Yield a command for each module, since `go test` takes no package of another."""
    by_module: dict[str, list[Case]] = {}
    for case in cases:
        module = nearest_with(project, folder_of(case.path), ["go.mod"]) or ""
        by_module.setdefault(module, []).append(case)
    for module, own in by_module.items():
        names = _name_filter(own)
        for batch in batches(_packages(project, own, partial(path_argument, module))):
            yield Command(module, ("go", "test", *batch, *names))


def go_arguments(project: Project, cases: Sequence[Case], spell: Callable[[str], str]) -> list[str]:
    return [*_packages(project, cases, spell), *_name_filter(cases)]


def _packages(project: Project, cases: Sequence[Case], spell: Callable[[str], str]) -> list[str]:
    """Naming a package with no file for this platform fails, but a pattern passes over it."""
    is_built: dict[str, bool] = {}
    for test in dict.fromkeys(case.path for case in cases):
        package = _package(spell(test))
        is_built[package] = is_built.get(package) or not (
            _FOR_ONE_PLATFORM.search(test) or _constraint(project, test)
        )
    if is_built and not any(is_built.values()):  # patterns that match nothing fail too
        module = nearest_with(project, folder_of(cases[0].path), ["go.mod"]) or ""
        return [f"{_package(spell(inside(module, 'go.mod')))}/..."]
    return [package if surely else f"{package}/..." for package, surely in is_built.items()]


def _package(file: str) -> str:
    """Without `./`, a folder is read as an import path."""
    folder = posixpath.dirname(file) or "."
    return folder if folder.partition("/")[0] in (".", "..", "") else f"./{folder}"


def _name_filter(cases: Sequence[Case]) -> list[str]:
    if not cases or not all(case.names for case in cases):
        return []
    names, *more = batches(case.names[0] for case in cases)
    return [] if more else [f"-run=^({'|'.join(names)})$"]


def _constraint(project: Project, file: str) -> str:
    heading = (project.read(file) or "").partition("\npackage ")[0]
    return " ".join(_CONSTRAINT.findall(heading))
