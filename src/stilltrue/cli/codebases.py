"""The command that lists the codebases in a database, and joins two."""

from typing import Annotated

from typer import Option, Typer

from stilltrue.checkout.text import one_line
from stilltrue.cli.output import counted, show, show_json
from stilltrue.cli.workspace import AsJson, Codebase, Database, Root, Workspace

commands = Typer()


@commands.command()
def codebases(
    join: Annotated[
        str | None,
        Option(metavar="ID", help="Move that codebase into this one. It cannot be undone."),
    ] = None,
    as_json: AsJson = False,
    root: Root = None,
    database: Database = None,
    codebase: Codebase = None,
) -> None:
    """List the codebases, or join another to this one."""
    with Workspace(root, database, codebase).memory() as memory:
        if join is not None:
            count = memory.join_codebase(join)
            if as_json:
                show_json({"codebase": memory.codebase_id, "moved": count})
            else:
                moved = counted(count, "finding")
                show(one_line(f"Moved {moved}. {join} now leads to {memory.codebase_id}."))
            return
        listed = memory.codebases()
    if as_json:
        show_json(listed)
        return
    for each in listed:
        mark = "*" if each["current"] else " "
        likeness = ", looks like this one" if each["looks_alike"] else ""
        show(one_line(f"{mark} {each['id']} ({counted(each['findings'], 'finding')}{likeness})"))
        for alias in each["aliases"]:
            show(one_line(f"    also {alias}"))
