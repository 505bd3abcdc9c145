"""Commands that bring the memory to an agent."""

import os
from contextlib import suppress
from typing import Annotated

from typer import Argument, Option, Typer

from stilltrue.cli.output import show, show_json, tell
from stilltrue.cli.workspace import AsJson, Codebase, Database, Root, Workspace
from stilltrue.errors import PathError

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
        bool, Option("--read-only", help="Offer no tool that stores or forgets.")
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
    from stilltrue.agent_tools import make_tools
    from stilltrue.agent_tools.graphs import graph_on_demand
    from stilltrue.integrations.mcp_server import make_server, serve_stdio

    workspace = Workspace(root, database, codebase)
    memory, graph = workspace.memory(), graph_on_demand(workspace.project())
    toolkit = make_tools(memory, graph, enable_store=not read_only, enable_review=not read_only)
    server = make_server(toolkit, memory)
    if http:
        from stilltrue.integrations.loopback import LoopbackServer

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
def hook(root: Root = None, database: Database = None, codebase: Codebase = None) -> None:
    """Answer a Claude Code hook event on standard input. `init` sets this up."""
    from stilltrue.cli.hook import tools_follow
    from stilltrue.integrations.claude_hooks import run_hook

    run_hook(root, database, codebase, tools_follow=tools_follow)
