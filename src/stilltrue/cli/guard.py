"""The command that says what a change puts at risk."""

from typing import Annotated

from typer import Option, Typer

from stilltrue.cli.output import show, show_json
from stilltrue.cli.workspace import AsJson, Codebase, Database, Root, Workspace

commands = Typer()


@commands.command()
def guard(
    since: Annotated[
        str | None,
        Option(help="Take all that this branch changed since REF.", metavar="REF"),
    ] = None,
    as_json: AsJson = False,
    root: Root = None,
    database: Database = None,
    codebase: Codebase = None,
) -> None:
    """Say what the uncommitted change puts at risk."""
    from stilltrue.guard import guard

    with Workspace(root, database, codebase).memory() as memory:
        remarks = guard(memory.root, since=since, memory=memory)
    if as_json:
        show_json(remarks)
    else:
        for each in remarks:
            show(f"{each['path']}:{each['line']}: {each['kind']}: {each['message']}")
