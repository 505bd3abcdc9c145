"""The list of commands, and the one place where a failure becomes an exit code."""

import sys
import warnings
from typing import Annotated, NoReturn

from typer import Exit, Option, Typer

from stilltrue.cli import (
    agents,
    ask,
    check,
    codebases,
    findings,
    graph,
    guard,
    lint,
    selection,
    settle,
    setup,
    ui,
    upkeep,
    why,
)
from stilltrue.cli.jobs import CommandsByJob
from stilltrue.cli.output import show, standard_output, tell
from stilltrue.errors import StilltrueError, StilltrueWarning

app = Typer(
    cls=CommandsByJob,
    help="Codebase memory for coding agents that checks itself against the code.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,  # they would print local variables, a database URL among them
)

_MODULES = (
    findings,
    why,
    guard,
    check,
    settle,
    lint,
    graph,
    selection,
    upkeep,
    codebases,
    agents,
    ask,
    setup,
    ui,
)
for module in _MODULES:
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
    # A list that xargs took from a Windows program has a carriage return after each path or id.
    sys.argv[1:] = [argument.removesuffix("\r") for argument in sys.argv[1:]]
    warnings.simplefilter("default", StilltrueWarning)
    warnings.showwarning = lambda message, *_, **__: tell(f"warning: {message}")
    try:
        with standard_output():
            app(prog_name="stilltrue")
    except StilltrueError as error:
        _fail(str(error))
    except BrokenPipeError:  # the reader has seen enough, as `head` does
        sys.exit(1)
    except OSError as error:
        _fail(_explained(error))


def _explained(error: OSError) -> str:
    if error.filename:
        return f"{error.filename}: {error.strerror}."
    if isinstance(error, FileNotFoundError):  # only asking for the current folder names no file
        return "The current folder no longer exists. Change to another."
    return f"Reading or writing failed: {error.strerror or error}. The output may be incomplete."


def _fail(message: str) -> NoReturn:
    tell(f"error: {message}")
    sys.exit(2)
