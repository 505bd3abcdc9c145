"""Commands that read the import graph."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from stilltrue.checkout import Checkout
from stilltrue.checkout.text import one_line
from stilltrue.cli.output import show, show_json
from stilltrue.cli.workspace import AsJson, Codebase, Database, Root, Workspace
from stilltrue.errors import InvalidInputError

if TYPE_CHECKING:
    from stilltrue.import_graph.view import GraphView

commands = Typer()

_FINDINGS_LIMIT = 4000


@commands.command()
def impact(
    paths: Annotated[list[str], Argument(help="Files of the repository.")],
    depth: Annotated[int, Option(min=0, help="How many imports away to look; 0 for all.")] = 1,
    why: Annotated[
        str | None, Option(metavar="FILE", help="Show only how this file depends on them.")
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
    view = open_view(workspace)
    impacts = [Impact(view, locate(workspace, view, path)) for path in paths]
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


def open_view(workspace: Workspace) -> "GraphView":
    from stilltrue.import_graph.tree_index import TreeIndex

    top = workspace.checkout().root
    if workspace.root is None and top in (Path.home().resolve(), top.parent):
        raise InvalidInputError(f"{top} is not a project. Run this inside one, or give --root.")
    return TreeIndex(Checkout(top)).view()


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
