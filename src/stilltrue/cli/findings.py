"""Commands that store, find and judge findings."""

from typing import Annotated

from typer import Argument, Option, Typer

from stilltrue.cli.entries import entry, show_findings
from stilltrue.cli.output import show, show_json, tell
from stilltrue.cli.workspace import AsJson, Codebase, Database, Root, Workspace
from stilltrue.freshness import Status
from stilltrue.search import DEFAULT_THRESHOLD

commands = Typer()

Id = Annotated[str, Argument(help="A finding's id, or the start of it.")]
Ids = Annotated[list[str], Argument(help="Findings' ids, or the start of each.", metavar="ID...")]
OnlyFile = Annotated[str | None, Option(help="Only findings on this file, or in this folder.")]
OnlyType = Annotated[str | None, Option("--type", help="Only findings of this type.")]


@commands.command()
def remember(
    text: Annotated[str, Argument(help="One fact. Put the code it is about in backticks.")],
    file: Annotated[str | None, Option(help="The file or folder that it is about.")] = None,
    kind: Annotated[
        str | None, Option("--type", help="Such as bug, gotcha or design. Default: note.")
    ] = None,
    symbol: Annotated[
        list[str] | None, Option(help="Anchor to this definition. May be repeated.")
    ] = None,
    replaces: Annotated[str | None, Option(help="The id of the finding it corrects.")] = None,
    private: Annotated[
        bool | None, Option(help="Never share it. A correction of a private finding is private.")
    ] = None,
    as_json: AsJson = False,
    root: Root = None,
    database: Database = None,
    codebase: Codebase = None,
) -> None:
    """Store a finding, anchored to the code as it is now."""
    workspace = Workspace(root, database, codebase)
    path = workspace.path(file) if file else ""
    with workspace.memory() as memory:
        id = memory.store(
            text,
            file_path=path,
            finding_type=kind,
            symbols=symbol,
            replaces=replaces,
            private=private,
        )
        finding, similar = memory.get(id), memory.similar(id)
    if as_json:
        show_json(finding)
    else:
        show(entry(finding, anchors=True))
    if similar:
        tell("\nThese are similar. If yours corrects one, store it again with --replaces ID.")
        tell("\n".join(map(entry, similar)))


@commands.command()
def recall(
    query: Annotated[str, Argument(help="A question, topic or identifier.")],
    top_k: Annotated[int, Option(help="The most findings to print.")] = 5,
    threshold: Annotated[float, Option(help="The least similarity, 0 to 1.")] = DEFAULT_THRESHOLD,
    file: OnlyFile = None,
    kind: OnlyType = None,
    as_json: AsJson = False,
    root: Root = None,
    database: Database = None,
    codebase: Codebase = None,
) -> None:
    """Search the findings by meaning and by keyword."""
    workspace = Workspace(root, database, codebase)
    path = file and workspace.path(file)
    with workspace.memory() as memory:
        findings = memory.recall(
            query, top_k=top_k, score_threshold=threshold, file_path=path, finding_type=kind
        )
    otherwise = "No relevant findings. `stilltrue why` searches the commits."
    show_findings(findings, as_json, otherwise=otherwise)


@commands.command("list")
def list_findings(
    file: OnlyFile = None,
    kind: OnlyType = None,
    status: Annotated[Status | None, Option(help="Only findings with this status.")] = None,
    as_json: AsJson = False,
    root: Root = None,
    database: Database = None,
    codebase: Codebase = None,
) -> None:
    """List the findings, newest first."""
    workspace = Workspace(root, database, codebase)
    with workspace.memory() as memory:
        findings = memory.list_all(file_path=file and workspace.path(file), finding_type=kind)
    findings = [finding for finding in findings if status in (None, finding["status"])]
    advice = "" if file or kind or status else " Store one with `stilltrue remember`."
    show_findings(findings, as_json, otherwise=f"No findings.{advice}")


@commands.command("show")
def show_finding(
    id: Id,
    as_json: AsJson = False,
    root: Root = None,
    database: Database = None,
    codebase: Codebase = None,
) -> None:
    """Print one finding whole, with its diff and its history."""
    with Workspace(root, database, codebase).memory() as memory:
        finding, history = memory.get(id), memory.history(id)
    if as_json:
        show_json(finding)
    else:
        show("\n\n".join([entry(finding, anchors=True, diff=True), *map(entry, history)]))


@commands.command()
def confirm(
    ids: Ids,
    as_json: AsJson = False,
    root: Root = None,
    database: Database = None,
    codebase: Codebase = None,
) -> None:
    """Say that findings still hold: anchor them to today's code."""
    with Workspace(root, database, codebase).memory() as memory:
        known = [memory.get(id)["id"] for id in ids]
        show_findings([memory.confirm(id) for id in known], as_json)


@commands.command()
def retire(
    ids: Ids,
    as_json: AsJson = False,
    root: Root = None,
    database: Database = None,
    codebase: Codebase = None,
) -> None:
    """End findings that the code has outgrown. Their texts stay."""
    with Workspace(root, database, codebase).memory() as memory:
        known = [memory.get(id)["id"] for id in ids]
        show_findings([memory.retire(id) for id in known], as_json)


@commands.command()
def forget(
    ids: Ids,
    as_json: AsJson = False,
    root: Root = None,
    database: Database = None,
    codebase: Codebase = None,
) -> None:
    """Erase findings for good."""
    with Workspace(root, database, codebase).memory() as memory:
        forgotten = memory.review().forget_all(ids)
    if as_json:
        show_json({"forgotten": forgotten})
    else:
        show(f"Forgot {', '.join(forgotten)}.")
