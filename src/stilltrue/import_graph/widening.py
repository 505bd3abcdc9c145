"""The net under the graph: code that no test is known to reach is tested with its package.

A file can be loaded in more ways than any scanner knows, so no edge does not mean no effect.
"""

from collections.abc import Collection, Iterable

from stilltrue.import_graph.file_graph import EVERY_EDGE, FileGraph
from stilltrue.languages.imports import folder_of, inside, upwards
from stilltrue.languages.registry import LANGUAGES, family_of, language_of
from stilltrue.languages.unsupported import OTHER_MANIFESTS, TEST_FOLDERS

_GLUE_FOLDERS = TEST_FOLDERS | {"steps", "step_definitions", "step-definitions", "step_defs"}


def tests_of_packages(graph: FileGraph, files: Iterable[str]) -> set[str]:
    """Return the tests in the packages of these files, and the tests that depend on them."""
    places = {(folder_of(file), family_of(file)) for file in files}
    packages = {(_packages_around(graph, folder, family), family) for folder, family in places}
    return {test for around, family in packages for test in _tests(graph, around, family)}


def tests_through_bindings(
    graph: FileGraph, files: Iterable[str], language: str | None
) -> set[str]:
    """Return the tests in other languages that may call these files, as Python's call Rust.

    Those are the tests of a package around such a file, or all in the language that was asked for.
    """
    bound = [
        file for file in files if (own := language_of(file)) and own.is_called_through_bindings
    ]
    folders = {folder for file in bound for folder in upwards(folder_of(file))}
    is_c = any(own and own.has_headers for own in map(language_of, bound))  # which all can call
    tests: set[str] = set()
    for caller in LANGUAGES:
        packages = [
            folder
            for folder in folders
            if caller.name == language
            or any(inside(folder, name) in graph.project.files for name in caller.package_markers)
        ]
        may_call = not caller.is_called_through_bindings or (is_c and not caller.has_headers)
        if packages and caller.import_support and may_call:
            prefixes = tuple(f"{package}/" if package else "" for package in packages)
            members = (file for file in graph.scans if file.startswith(prefixes))
            tests |= graph.tests_reaching([f for f in members if family_of(f) == caller.family])
    return tests


def unreadable_code(graph: FileGraph, files: Collection[str], faults: Iterable[str]) -> list[str]:
    """Return the code that may use these files unseen, as it or its settings cannot be read."""
    unreadable = graph.scans.keys() & graph.skipped
    if under_settings := {file for path in faults for file in _governed_by(graph, path)}:
        # Settings also give a package its name, so any code may have lost an edge into it.
        leads_in = any(ring & under_settings for ring in graph.rings(files, EVERY_EDGE))
        unreadable.update(graph.scans if leads_in else under_settings)
    families = set(map(family_of, files))
    return sorted(path for path in unreadable if family_of(path) in families)


def _governed_by(graph: FileGraph, settings: str) -> list[str]:
    """Return the code beside a manifest. Other settings may be for tests in the folders above."""
    folder, _, name = settings.rpartition("/")
    is_manifest = name.endswith(".csproj") or any(name in it.package_markers for it in LANGUAGES)
    for around in upwards(folder):
        code = [file for file in graph.scans if not around or file.startswith(f"{around}/")]
        if is_manifest or not graph.tests.isdisjoint(code):
            break
    return code


def glue_among(graph: FileGraph, files: Iterable[str]) -> list[str]:
    """Return the test code that no test imports, and so a runner must find, as Cucumber's steps."""
    candidates = {
        path
        for path in files
        if path in graph.scans and not _GLUE_FOLDERS.isdisjoint(path.split("/")[:-1])
    }
    unreached = candidates - graph.needed_by(graph.tests) if candidates else ()
    return sorted(path for path in unreached if graph.dependencies(path))


def unread_tests_around(graph: FileGraph, files: Iterable[str], *, has_glue: bool) -> set[str]:
    """Return the tests in languages that are not read, in a package that may use these files.

    A Gherkin file counts only with glue. Otherwise it is run by a test that is known.
    """
    tests = {test for test in graph.unread_tests if has_glue or not test.endswith(".feature")}
    places = {(folder_of(file), family_of(file)) for file in files} if tests else set()
    families = {family for _, family in places}
    own = [name for each in LANGUAGES if each.family in families for name in each.package_markers]
    every = [*OTHER_MANIFESTS, *(name for each in LANGUAGES for name in each.package_markers)]
    packages = {_packages_around(graph, folder, family)[0] for folder, family in places}

    def holds(folder: str, names: list[str]) -> bool:
        return any(inside(folder, name) in graph.project.files for name in names)

    def may_use(test: str) -> bool:
        home = next((folder for folder in upwards(folder_of(test)) if holds(folder, every)), "")
        return holds(home, own) or (home in packages and not holds(home, every))

    return set(filter(may_use, tests))


def _tests(graph: FileGraph, packages: tuple[str, ...], family: str | None) -> set[str]:
    """Return the innermost package's tests or, if it has none, those of a package around it."""
    for package in packages:
        members = [file for file in graph.scans if not package or file.startswith(f"{package}/")]
        if package != packages[0]:  # the other packages of a workspace have no part in it
            folders = set(map(folder_of, members))
            own = {f for f in folders if _packages_around(graph, f, family)[0] == package}
            members = [file for file in members if folder_of(file) in own]
        for files in ([file for file in members if family_of(file) == family], members):
            if tests := graph.tests_reaching(files):
                return tests
    return set()


def _packages_around(graph: FileGraph, folder: str, family: str | None) -> tuple[str, ...]:
    """Return the folders that have a manifest, innermost first. The root always counts."""
    languages = [each for each in LANGUAGES if family in (each.family, None)]
    names = [name for language in languages for name in language.package_markers]
    return tuple(
        around
        for around in upwards(folder)
        if not around or any(inside(around, name) in graph.project.files for name in names)
    )
