"""Commands that bring the memory to an agent."""

import os
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

from stilltrue.cli.output import show, show_json, tell
from stilltrue.cli.workspace import AsJson, Codebase, Database, Root, Workspace
from stilltrue.errors import PathError

if TYPE_CHECKING:
    from stilltrue.codebase_memory import CodebaseMemory
    from stilltrue.toolkit import Toolkit

commands = Typer()


@commands.command()
def brief(
    path: Annotated[str, Argument(help="A file of the repository.")],
    as_json: AsJson = False,
    root: Root = None,
    database: Database = None,
    codebase: Codebase = None,
) -> None:
    """Show what an agent is told when it reads a file."""
    from stilltrue.agent_tools import briefing
    from stilltrue.agent_tools.graphs import graph_on_demand

    workspace = Workspace(root, database, codebase)
    checkout = workspace.checkout()
    file = checkout.resolve(workspace.path(path))
    with workspace.memory() as memory:
        findings = memory.anchored_in(file)
    if not findings and not checkout.exists(file):
        raise PathError(f"{path} is not a file of {checkout.root}.")
    text = briefing.brief(file, findings, graph_on_demand(workspace.project()))
    if as_json:
        show_json({"path": file, "briefing": text, "findings": findings})
    else:
        show(text)


@commands.command()
def serve(
    read_only: Annotated[
        bool, Option("--read-only", help="Offer no tool that stores or retires.")
    ] = False,
    http: Annotated[
        bool, Option("--http", help="Serve HTTP on loopback. The token is STILLTRUE_TOKEN, or new.")
    ] = False,
    port: Annotated[int, Option(help="The port for --http; 0 takes a free one.")] = 8765,
    root: Root = None,
    database: Database = None,
    codebase: Codebase = None,
) -> None:
    """Run the MCP server, by default on standard input and output."""
    from stilltrue.checkout.roots import project_root
    from stilltrue.integrations.mcp_server import make_lazy_server, serve_stdio
    from stilltrue.languages.registry import ROOT_MARKERS

    workspace = Workspace(root, database, codebase)

    @cache
    def open_project(project: Path | None) -> "tuple[Toolkit, CodebaseMemory]":
        from stilltrue.agent_tools import make_tools
        from stilltrue.agent_tools.graphs import graph_on_demand

        memory, can_write = replace(workspace, root=project).memory(), not read_only
        graph = graph_on_demand(project)
        return make_tools(memory, graph, enable_store=can_write, enable_review=can_write), memory

    def tools_in(folder: Path) -> "Toolkit":
        return open_project(project_root(folder, ROOT_MARKERS) or first)[0]

    first = workspace.project()
    server = make_lazy_server(
        lambda: open_project(first),
        can_store=not read_only,
        can_settle=not read_only,
        tools_in=None if root or http else tools_in,
    )
    if http:
        from stilltrue.integrations.loopback import LoopbackServer

        open_project(first)  # no client is waiting yet, and whoever started it sees any error
        given = os.environ.get("STILLTRUE_TOKEN")
        listener = LoopbackServer(port, token=given)
        tell(f"Serving {listener.url}/mcp")
        tell(f"Authorization: Bearer {'$STILLTRUE_TOKEN' if given else listener.token}")
        listener.run(server.streamable_http_app())
    else:
        with suppress(KeyboardInterrupt):
            serve_stdio(server)
    # A tool may still be running, for a client that has gone. Every finished write is on disk.
    os._exit(0)


@commands.command()
def hook(
    host: Annotated[
        Literal["claude", "copilot", "cursor", "vscode", "codex", "gemini"] | None,
        Option(
            help="Whose event it is. Default: Claude Code's, or an editor's that runs its hooks."
        ),
    ] = None,
    root: Root = None,
    database: Database = None,
    codebase: Codebase = None,
) -> None:
    """Answer a hook's event on standard input. `init` sets this up."""
    from stilltrue.cli.hook import answer_event

    answer_event(host, root, database, codebase)
