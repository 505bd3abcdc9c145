"""Code that is no part of the project's listing, and through which a test may still reach it.

That is ignored code, which is often generated, and the code at a path through a linked folder.
"""

from stilltrue.checkout import Checkout, Tree
from stilltrue.checkout.links import Links
from stilltrue.checkout.listing import list_ignored
from stilltrue.import_graph.batch import source_of
from stilltrue.import_graph.file_graph import EVERY_EDGE, FileGraph
from stilltrue.import_graph.index import LOADED, SourceIndex
from stilltrue.languages.registry import source_files
from stilltrue.languages.support import is_found_by_declarations
from stilltrue.symbols.modules import Resolvers


def with_hidden_code(graph: FileGraph, tree: Tree | None) -> FileGraph:
    """Return the graph with the hidden files that it leads to. No edge is lost, no test added."""
    if tree is None:
        return graph
    listed = graph.project.files
    linked = Links(tree).through_folders(listed)
    ignored = list_ignored(tree.root) if isinstance(tree, Checkout) else []
    hidden = set(source_files([*ignored, *linked])) - listed
    if not hidden:
        return graph
    project = graph.project._replace(files=listed.union(hidden, linked))
    index = graph.unresolved_index()
    index.symlinks |= linked
    scanning, whole = Resolvers(project), FileGraph(project, index)

    def scan(paths: set[str]) -> None:
        for path in paths:
            source, skipped = source_of(tree, path, tree.read_bytes(path))
            index.add(path, source, scanning, skipped)

    # A build's output can be large, so a file that is found by its path is read only if needed.
    declaring = set(filter(is_found_by_declarations, hidden))
    scan(declaring)
    reached, pending = set(graph.scans), set(graph.scans)
    while pending:
        index.resolve(pending, whole.resolvers)
        targets = {file for path in pending for file in whole.dependencies(path, EVERY_EDGE)}
        pending = (targets & hidden) - reached
        reached |= pending
        scan(pending - declaring)
    if not reached & hidden:
        return graph
    return FileGraph(project, _joined(graph, whole, index.only(reached)), lambda project: {})


def _joined(graph: FileGraph, whole: FileGraph, index: SourceIndex) -> SourceIndex:
    """Keep the edges that the graph had, since a built copy may have taken its source's place."""
    for path, (imported, same_package, other) in graph.targets.items():
        found = {*whole.dependencies(path, EVERY_EDGE), *graph.dependencies(path, [LOADED])}
        added = found.difference(imported, same_package, other)
        index.targets[path] = imported, same_package, (*other, *sorted(added))
    index.tests = graph.tests
    return index
