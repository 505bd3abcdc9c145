"""The tools as a Model Context Protocol server."""

import asyncio
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from stilltrue.agent_tools.guidance import when_to_use
from stilltrue.agent_tools.tools import DESTRUCTIVE_TOOLS, WRITING_TOOLS
from stilltrue.toolkit import Tool, Toolkit

SERVER_NAME = "stilltrue"


def make_server(toolkit: Toolkit) -> Server[Any]:
    """A server for the tools of `make_tools`."""
    declared = [_declare(tool) for tool in toolkit]

    async def list_tools(*_: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=declared)

    async def call_tool(_: Any, call: types.CallToolRequestParams) -> types.CallToolResult:
        result = await toolkit.execute(call.name, call.arguments)
        content = types.TextContent(text=result.output)
        return types.CallToolResult(content=[content], is_error=result.is_error)

    return Server(
        SERVER_NAME,
        version=version("stilltrue"),
        instructions=when_to_use(can_store=toolkit.get("store_finding") is not None),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def serve_stdio(server: Server[Any]) -> None:
    """Serve until standard input closes, without waiting for a tool that is still running."""

    async def serve() -> None:
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    asyncio.new_event_loop().run_until_complete(serve())  # asyncio.run would join the threads


def _declare(tool: Tool) -> types.Tool:
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=tool.input_schema,
        annotations=types.ToolAnnotations(
            read_only_hint=tool.name not in WRITING_TOOLS,
            destructive_hint=tool.name in DESTRUCTIVE_TOOLS,
            idempotent_hint=True,
            open_world_hint=False,
        ),
        _meta={"anthropic/alwaysLoad": True},  # else Claude Code hides it behind a tool search
    )
