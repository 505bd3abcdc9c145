"""The command that serves the review page."""

import os
import sys
from typing import Annotated

from typer import Option, Typer

from stilltrue.cli.output import show, tell
from stilltrue.cli.workspace import Codebase, Database, Root, Workspace

commands = Typer()


@commands.command()
def ui(
    port: Annotated[int, Option(help="The port, on loopback; 0 takes a free one.")] = 0,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the link.")] = False,
    root: Root = None,
    database: Database = None,
    codebase: Codebase = None,
) -> None:
    """Review and settle the findings in your browser."""
    import threading
    import webbrowser

    from stilltrue.agent_tools.graphs import graph_on_demand
    from stilltrue.integrations.loopback import LoopbackServer
    from stilltrue.web import make_app

    workspace = Workspace(root, database, codebase)
    with workspace.memory() as memory:
        options = ["--root", str(memory.root)] if root else []
        if database or os.environ.get("STILLTRUE_DATABASE"):
            options += ["--database", memory.database]
        if codebase or os.environ.get("STILLTRUE_CODEBASE"):
            options += ["--codebase", memory.codebase_id]
        app = make_app(memory, graph_on_demand(workspace.project()), options)
        server = LoopbackServer(port)
        link = f"{server.url}/?token={server.token}"
        show(link)
        sys.stdout.flush()
        tell("Whoever has this link can change your findings. Press Ctrl+C to stop.")
        if not no_browser:  # in a thread, since some browsers hold the call until they are closed
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        server.run(app, browser=True)
