"""The list of commands, and the one place where a failure becomes an exit code."""

import io
import sys
import warnings
from typing import Annotated

from typer import Exit, Option, Typer

from stilltrue.cli import (
    agents,
    ask,
    check,
    codebases,
    findings,
    graph,
    lint,
    selection,
    setup,
    ui,
    upkeep,
)
from stilltrue.cli.output import show, tell
from stilltrue.errors import StilltrueError, StilltrueWarning

app = Typer(
    help="Codebase memory for coding agents that checks itself against the code.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,  # they would print local variables, a database URL among them
)

for module in (findings, check, lint, graph, selection, upkeep, codebases, agents, ask, setup, ui):
    app.add_typer(module.commands)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        show(f"stilltrue {version('stilltrue')}")
        raise Exit


@app.callback()
def _options(
    version: Annotated[
        bool, Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def run() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows pipes default to a legacy code page, and to a `\r` that xargs takes for a name's.
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    warnings.simplefilter("default", StilltrueWarning)
    warnings.showwarning = lambda message, *_, **__: tell(f"warning: {message}")
    try:
        app(prog_name="stilltrue")
    except StilltrueError as error:
        tell(f"error: {error}")
        sys.exit(2)
