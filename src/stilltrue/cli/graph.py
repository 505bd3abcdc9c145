"""Commands that read the import graph."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from stilltrue.checkout import Checkout
from stilltrue.checkout.text import one_line
from stilltrue.cli.output import show, show_json
from stilltrue.cli.workspace import AsJson, Codebase, Database, Root, Workspace
from stilltrue.errors import InvalidInputError
from stilltrue.languages.unsupported import may_be_code

if TYPE_CHECKING:
    from stilltrue.import_graph.view import GraphView

commands = Typer()

_FINDINGS_LIMIT = 4000


@commands.command()
def impact(
    paths: Annotated[
        list[str] | None,
        Argument(help="Files of the repository. With --symbol, one or none.", show_default=False),
    ] = None,
    depth: Annotated[int, Option(min=0, help="How many imports away to look; 0 for all.")] = 1,
    why: Annotated[
        str | None, Option(metavar="FILE", help="Show only how this file depends on them.")
    ] = None,
    symbol: Annotated[
        str | None,
        Option(metavar="NAME", help="Show the users and first tests of this definition."),
    ] = None,
    as_json: AsJson = False,
    root: Root = None,
    database: Database = None,
    codebase: Codebase = None,
) -> None:
    """Show a file's dependents, its findings and the tests to run."""
    from stilltrue.codebase_memory.rendering import format_findings
    from stilltrue.import_graph.impact import Impact

    workspace = Workspace(root, database, codebase)
    if not paths and not symbol:
        raise InvalidInputError("Give a file, or --symbol NAME.")
    paths = paths or [str(workspace.checkout().root / workspace.file_defining(symbol or ""))]
    if symbol is not None:
        if len(paths) > 1 or why is not None:
            raise InvalidInputError("--symbol takes one file, and no --why.")
        if not may_be_code(paths[0]):
            _show_definition(workspace, paths[0], symbol, depth or None, as_json)
            return
    view = open_view(workspace)
    impacts = [Impact(view, locate(workspace, view, path), symbol or "") for path in paths]
    if why is not None:
        importer = view.node(workspace.path(why))
        _show_chains(view, importer, [one.file for one in impacts], as_json)
        return
    with workspace.memory() as memory:
        reports = [(one, memory.anchored_in(one.file)) for one in impacts]
    if as_json:
        show_json([{**one.data(depth or None), "findings": found} for one, found in reports])
        return
    texts = []
    for one, found in reports:
        texts.append(one.tree(depth or None))
        if found:
            texts.append(format_findings(found, limit=_FINDINGS_LIMIT, diffs=False))
    show("\n\n".join(texts))


def _show_definition(
    workspace: Workspace, typed: str, symbol: str, depth: int | None, as_json: bool
) -> None:
    from stilltrue.codebase_memory.finding import about_definition
    from stilltrue.codebase_memory.rendering import format_findings
    from stilltrue.import_graph import ImportGraph

    if not symbol.strip():
        raise InvalidInputError("Give --symbol a definition's name, such as Cart.total.")
    graph = ImportGraph.from_tree(_project(workspace))
    path = graph.resolve(workspace.path(typed))
    with workspace.memory() as memory:
        found = about_definition(memory.anchored_in(path), symbol)
    if as_json:
        show_json([{**graph.impact(path, depth=depth, symbol=symbol), "findings": found}])
        return
    show(graph.format_impact(path, symbol=symbol, limit=sys.maxsize))
    if found:
        show("\n" + format_findings(found, limit=_FINDINGS_LIMIT, diffs=False))


def open_view(workspace: Workspace) -> "GraphView":
    from stilltrue.import_graph.tree_index import TreeIndex

    return TreeIndex(_project(workspace)).view()


def _project(workspace: Workspace) -> Checkout:
    top = workspace.checkout().root
    if workspace.root is None and top in (Path(os.path.expanduser("~")).resolve(), top.parent):
        raise InvalidInputError(f"{top} is not a project. Run this inside one, or give --root.")
    return Checkout(top)


def locate(workspace: Workspace, view: "GraphView", typed: str) -> str:
    """Like `Workspace.path`, for a file that may have been deleted from the working directory."""
    checkout, path = workspace.checkout(), workspace.path(typed)
    nearby = Path.cwd() / typed
    if not checkout.exists(path) and nearby.parent.is_dir() and not view.find(path):
        return checkout.relative(nearby) if checkout.is_folder(str(nearby.parent)) else path
    return path


def _show_chains(view: "GraphView", importer: str, files: list[str], as_json: bool) -> None:
    from stilltrue.import_graph.impact import describe

    chains = {
        file: view.why(importer, file, implicit=False) or view.why(importer, file, implicit=True)
        for file in files
    }
    if as_json:
        show_json([{"path": f, "chain": [e._asdict() for e in c]} for f, c in chains.items()])
        return
    for file, chain in chains.items():
        steps = [*map(describe, chain), one_line(file)]
        show("\n  → ".join(steps) if chain else one_line(f"{importer} does not depend on {file}."))
