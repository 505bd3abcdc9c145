"""What the import graph needs from a language.

A language supplies an `ImportSupport`: a scanner, which looks at one file alone, and a resolver,
which finds the files that the scanned imports mean. Both run in new worker processes, so they
import a library only when it is needed. A scanner sees every file, so it parses each once at most.
"""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from stilltrue.languages.cases import Case
    from stilltrue.languages.commands import Command

Import = tuple[str, tuple[str, ...], int, int]
"""The module as written, the names taken from it (`a` or `a as b`), the line, and flags.

A plain tuple: a large repository has hundreds of thousands, and they are cached with marshal.
"""

TYPE_ONLY = 1
LAZY = 2
"""The import runs on demand: inside a function, or by `import()`."""
MENTIONED = 4
"""The module is only named in a string, so it may not be a module at all."""
BY_PATH = 8
"""With `MENTIONED`: the string is the end of a script's path, so several files may fit it."""

EdgeKind = Literal["import", "package", "implicit", "string"]
Link = tuple[str, EdgeKind, Import | None]
"""A file that another depends on, how, and the statement that says so."""

Declaration = tuple[str, ...]
"""Something in a file that other files' imports can mean, such as `("package", "com.shop")`.

Only the language's own resolver reads it. Leave out line numbers: whenever a file's declarations
change, every file of its family is resolved again.
"""
DeclarationScanner = Callable[[str, str], Sequence[Declaration]]


class Project(NamedTuple):
    """The files of a repository, which are all that a resolver may look at."""

    files: frozenset[str]
    read: Callable[[str], str | None]
    location: tuple[str, ...] = ()
    """The names of the folders that lead to the root, which may be a package itself."""
    cached_declarations: Callable[[str], Sequence[Declaration] | None] = lambda path: None
    """Look up a file's declarations in the graph's index. None if they are not there."""
    likely_declaring: Callable[[str, str], Iterable[str]] | None = None
    """Guess the files of a family that declare a name. Given where there is no time to scan all."""
    note_fault: Callable[[str, str], None] = lambda path, reason: None
    """Record why a file of settings cannot be used, as the readers in `settings.py` do."""

    def declarations(self, path: str, scan: DeclarationScanner) -> Sequence[Declaration]:
        """Return what a file declares. The file is scanned only if the index does not have it."""
        cached = self.cached_declarations(path)
        return scan(path, self.read(path) or "") if cached is None else cached


class BaseResolver(ABC):
    """Finds the files that imports mean.

    A new one is made whenever the project changes, so it may cache whatever it works out.
    """

    def __init__(self, project: Project) -> None:
        self.project = project

    @abstractmethod
    def module_files(self, importer: str, specifier: str) -> list[str]:
        """Return the files of exactly that module, or none if it is outside the project."""

    @abstractmethod
    def links(self, importer: str, imports: Sequence[Import], is_test: bool) -> Iterable[Link]:
        """Return each file that `importer` depends on, with how and by which statement."""

    def is_test(self, path: str, imports: Sequence[Import], by_convention: bool) -> bool:
        """Return whether a runner takes this file for a test, given the project's configuration.

        `by_convention` is what `ImportSupport.is_test` said of the file alone. This is asked
        again whenever a file that the resolver read has changed, and `links` gets the answer.
        """
        return by_convention

    def test_documents(self) -> list[str]:
        """Return the files that are not source and that a runner runs, as it does with doctests."""
        return []

    def is_left_out(self, test: str) -> bool:
        """Return whether the project's usual run surely passes over this test file.

        Naming such a file could fail a suite that passes, so it is reported and not run.
        """
        return False

    def test_commands(self, cases: "Sequence[Case]") -> "Iterable[Command]":
        """Return a command for each runner and folder, which together run at least these cases.

        It is called once, with all the chosen cases of the family, nearest first. A case without
        names is a whole file. `languages/commands.py` has helpers.
        """
        return []

    def runner_arguments(self, cases: "Sequence[Case]", spell: Callable[[str], str]) -> list[str]:
        """Return the bare arguments for the same cases, each of which is printed on its own line.

        `spell` turns a path in the project into one from the user's folder.
        """
        return list(dict.fromkeys(spell(case.path) for case in cases))

    def single_command(self, cases: "Sequence[Case]", spell: Callable[[str], str]) -> list[str]:
        """Return the arguments of a single run, if `runner_arguments` gives a line for each run."""
        return self.runner_arguments(cases, spell)


Found = tuple[int, str, tuple[str, ...], int]
"""An import as a scanner finds it: its offset, the module, the names and the flags."""


def with_lines(source: str, found: Iterable[Found]) -> list[Import]:
    """Turn offsets, which must ascend, into line numbers."""
    imports = []
    line, counted = 1, 0
    for start, module, names, flags in found:
        line += source.count("\n", counted, start)
        counted = start
        imports.append((module, names, line, flags))
    return imports


class ConfiguredTests(NamedTuple):
    """What runners' settings add to the graph. Only questions about tests need it."""

    files: list[str]
    """The files that the settings make tests."""
    loaded: dict[str, list[str]]
    """The source files that are loaded for every test in or below a folder."""
    faults: Mapping[str, str] = {}
    """Why each file of settings could not be used. The graph fills this in."""


class ImportSupport(NamedTuple):
    """How to read a language's imports. Each function takes a file's path and its text."""

    scan: Callable[[str, str], list[Import]]
    resolver: Callable[[Project], BaseResolver]
    """Make the resolver. The languages of one family must give the same one."""
    is_test: Callable[[str, str], bool]
    """Say whether the file is a test by convention. `BaseResolver.is_test` has the last word."""
    declarations: DeclarationScanner | None = None
    """List what a file declares, for a resolver that asks `Project.declarations` of other files."""
    configured_tests: Callable[[Project], ConfiguredTests] | None = None
    """Read the runners' settings, if they are too slow for `BaseResolver.is_test` to read."""


def folder_of(path: str) -> str:
    """Return the folder that holds a file or folder. The root is the empty string."""
    return path.rpartition("/")[0]


def inside(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder and name else folder or name


def joined(folder: str, relative: str) -> str:
    """Join a folder and a path, and resolve each `.` and `..` in the result."""
    path = posixpath.normpath(posixpath.join(folder, relative))
    return "" if path == "." else path


def upwards(folder: str) -> Iterator[str]:
    """Yield `folder`, then each folder above it, ending with the root."""
    while folder:
        yield folder
        folder = folder_of(folder)
    yield ""


def shared_depth(one: str, other: str) -> int:
    """Return how many leading folders two paths have in common."""
    return len({*upwards(one)} & {*upwards(other)}) - 1
