"""The net under the graph: code that no test is known to reach is tested with its package.

A file can be loaded in more ways than any scanner knows, so no edge does not mean no effect.
"""

from collections.abc import Iterable

from stilltrue.import_graph.file_graph import FileGraph
from stilltrue.import_graph.view import GraphView
from stilltrue.languages.imports import folder_of, inside, upwards
from stilltrue.languages.registry import LANGUAGES, language_of


def tests_of_packages(graph: FileGraph, files: Iterable[str]) -> set[str]:
    """Return the tests in the packages of these files, and the tests that depend on them."""
    places = {(folder_of(file), _family(file)) for file in files}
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
    tests: set[str] = set()
    for caller in LANGUAGES:
        packages = [
            folder
            for folder in folders
            if caller.name == language
            or any(inside(folder, name) in graph.project.files for name in caller.package_markers)
        ]
        if packages and caller.import_support and not caller.is_called_through_bindings:
            prefixes = tuple(f"{package}/" if package else "" for package in packages)
            members = (file for file in graph.scans if file.startswith(prefixes))
            tests |= graph.tests_reaching([f for f in members if _family(f) == caller.family])
    return tests


def links_to_folders(view: GraphView, files: Iterable[str]) -> list[str]:
    """Return the links to a folder around any of these files. No import is followed through one."""
    if view.tree is None:
        return []
    folders = {folder for file in files for folder in upwards(folder_of(file))}
    others = view.graph.project.files - view.graph.scans.keys()
    named_like_folders = [path for path in others if "." not in path[path.rfind("/") + 2 :]]
    return [path for path in named_like_folders if view.tree.link_target(path) in folders]


def _tests(graph: FileGraph, packages: tuple[str, ...], family: str | None) -> set[str]:
    """Return the innermost package's tests or, if it has none, those of a package around it."""
    for package in packages:
        members = [file for file in graph.scans if not package or file.startswith(f"{package}/")]
        if package != packages[0]:  # the other packages of a workspace have no part in it
            folders = set(map(folder_of, members))
            own = {f for f in folders if _packages_around(graph, f, family)[0] == package}
            members = [file for file in members if folder_of(file) in own]
        for files in ([file for file in members if _family(file) == family], members):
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


def _family(path: str) -> str | None:
    language = language_of(path, embedded=True)
    return language.family if language else None
