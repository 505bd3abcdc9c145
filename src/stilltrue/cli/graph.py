"""Commands that read the import graph."""

import os
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from stilltrue.checkout import Checkout, normalise
from stilltrue.checkout.branch import changed_files
from stilltrue.checkout.paths import listed
from stilltrue.checkout.text import one_line
from stilltrue.cli.output import show, show_json, tell
from stilltrue.cli.workspace import AsJson, Codebase, Database, Root, Workspace
from stilltrue.errors import InvalidInputError
from stilltrue.languages import LANGUAGES

if TYPE_CHECKING:
    from stilltrue.import_graph.selection import SelectedTests
    from stilltrue.import_graph.view import GraphView

commands = Typer()

LanguageName = StrEnum("LanguageName", [language.name for language in LANGUAGES])  # type: ignore[misc]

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
    view = _open(workspace)
    impacts = [Impact(view, _locate(workspace, view, path)) for path in paths]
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


@commands.command("tests")
def print_tests(
    paths: Annotated[
        list[str] | None, Argument(help="Files or folders. Default: the uncommitted changes.")
    ] = None,
    since: Annotated[
        str | None, Option(metavar="REF", help="Take all changes since this branch left REF.")
    ] = None,
    language: Annotated[
        LanguageName | None, Option(help="Print the tests of one language only.")
    ] = None,
    as_json: AsJson = False,
    root: Root = None,
    database: Database = None,
    codebase: Codebase = None,
) -> None:
    """Print the tests that a change can break, nearest first."""
    from stilltrue.import_graph.selection import files_at, runner_arguments, select_tests

    workspace = Workspace(root, database, codebase)
    top = workspace.checkout().root
    changed = changed_files(top, since) if since is not None or not paths else []
    view = _open(workspace)
    for path in paths or ():
        changed += files_at(view, _locate(workspace, view, path))
    selected = select_tests(view, changed, language.value if language else None)
    _report_doubts(view, selected)
    if as_json:
        data = selected._asdict()
        if not selected.unsupported:
            del data["unsupported"]
        show_json(data)
    else:
        for argument in runner_arguments(view, selected.tests, lambda path: _from_here(top / path)):
            show(one_line(argument))
    may_be_tested_otherwise = selected.unsupported or not view.graph.scans
    if selected.unjudged and not selected.tests and may_be_tested_otherwise:
        raise InvalidInputError("No test can be chosen for this change. Run the whole suite.")


def _open(workspace: Workspace) -> "GraphView":
    from stilltrue.import_graph.tree_index import TreeIndex

    top = workspace.checkout().root
    if workspace.root is None and top in (Path.home().resolve(), top.parent):
        raise InvalidInputError(f"{top} is not a project. Run this inside one, or give --root.")
    return TreeIndex(Checkout(top)).view()


def _locate(workspace: Workspace, view: "GraphView", typed: str) -> str:
    """Like `Workspace.path`, for a file that may have been deleted from the working directory."""
    checkout, path = workspace.checkout(), workspace.path(typed)
    nearby = Path.cwd() / typed
    if not checkout.exists(path) and nearby.parent.is_dir() and not view.find(path):
        return checkout.relative(nearby) if checkout.is_folder(str(nearby.parent)) else path
    return path


def _from_here(file: Path) -> str:
    try:
        path = normalise(os.path.relpath(file))
    except ValueError:  # on another drive
        return file.as_posix()
    return f"./{path}" if path.startswith("-") else path


def _report_doubts(view: "GraphView", selected: "SelectedTests") -> None:
    from stilltrue.import_graph.impact import unread_files
    from stilltrue.languages.unsupported import imports_not_read

    if not selected.changed:
        tell("Nothing has changed. Give some paths, or --since REF.")
    unjudged = listed(selected.unjudged)
    if selected.unsupported:
        tell(
            f"The import graph cannot judge {unjudged}. Tests may be missing from the list: "
            f"{imports_not_read(selected.unsupported)}, and cannot find their tests."
        )
    elif selected.unjudged and not selected.tests:
        tell(f"The import graph cannot judge {unjudged}, and knows of no test to list.")
    elif selected.unjudged:
        tell(f"Every test is listed: the import graph cannot judge {unjudged}.")
    if selected.untested:
        tell(f"No test is known to reach {listed(selected.untested)}.")
    if selected.changed and view.graph.skipped:
        tell(unread_files(view.graph.skipped))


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
