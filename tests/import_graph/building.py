"""Short ways to write a repository down."""

from stilltrue import ImportGraph
from stilltrue.checkout import Checkout
from stilltrue.import_graph.commands import case_arguments, whole_files
from stilltrue.import_graph.selection import select_tests
from stilltrue.import_graph.tree_index import TreeIndex


def graph_of(sources, empty=""):
    """The graph of `{path: source}` and of the empty files named in `empty`."""
    return ImportGraph().build_from_files(dict.fromkeys(empty.split(), "") | sources)


def imported_by(importer, source, empty="", sources=None):
    """What `importer` depends on, separated by spaces."""
    return " ".join(graph_of({**(sources or {}), importer: source}, empty).dependencies(importer))


def runner_lines(folder, sources, changed):
    """Write `{path: source}` into a folder, and return what `tests` prints for a changed file."""
    for path, source in sources.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(source, "utf-8")
    view = TreeIndex(Checkout(folder)).view()
    return case_arguments(view.graph, whole_files(select_tests(view, [changed]).tests), str)
