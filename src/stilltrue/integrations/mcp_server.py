"""The tools as a Model Context Protocol server."""

import asyncio
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from stilltrue.agent_tools.guidance import when_to_use
from stilltrue.agent_tools.settling import settling_request
from stilltrue.agent_tools.tools import DESTRUCTIVE_TOOLS, WRITING_TOOLS
from stilltrue.errors import InvalidInputError, StilltrueError, collect_warnings
from stilltrue.integrations import codex_folder
from stilltrue.toolkit import Tool, Toolkit

if TYPE_CHECKING:
    from stilltrue.codebase_memory import CodebaseMemory

SERVER_NAME = "stilltrue"

_SETTLE = types.Prompt(
    name="settle_stale_findings",
    description="Re-check the stale findings, and confirm, correct or retire each.",
    arguments=[
        types.PromptArgument(name="path", description="Only this file or folder.", required=False)
    ],
)


class _ServerToldOfFolders(Server[Any]):
    def get_capabilities(self, *args: Any, **kwargs: Any) -> types.ServerCapabilities:
        capabilities = super().get_capabilities(*args, **kwargs)
        capabilities.experimental = {codex_folder.CAPABILITY: {}}
        return capabilities


def make_server(
    toolkit: Toolkit,
    memory: "CodebaseMemory | None" = None,
    *,
    tools_in: Callable[[Path], Toolkit] | None = None,
) -> Server[Any]:
    """A server for the tools of `make_tools`.

    Given their memory, it also offers a prompt to settle stale findings, if the tools can do that.
    Given `tools_in`, a call from Codex goes to the tools for the folder that its session is in.
    """
    can_settle = all(toolkit.get(name) for name in WRITING_TOOLS)
    declared = [_declare(tool) for tool in toolkit]

    async def list_tools(*_: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=declared)

    async def call_tool(_: Any, call: types.CallToolRequestParams) -> types.CallToolResult:
        chosen = toolkit
        if tools_in and (folder := codex_folder.session_folder(call.meta)):
            chosen = await asyncio.to_thread(tools_in, folder)
        result = await chosen.execute(call.name, call.arguments)
        if toolkit.get(call.name) is None:
            raise MCPError(types.INVALID_PARAMS, result.output)
        content = types.TextContent(text=result.output)
        return types.CallToolResult(content=[content], is_error=result.is_error)

    return (_ServerToldOfFolders if tools_in else Server)(
        SERVER_NAME,
        version=version("stilltrue"),
        instructions=when_to_use(can_store=toolkit.get("store_finding") is not None),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        **(_prompt_handlers(memory) if memory and can_settle else {}),
    )


def _prompt_handlers(memory: "CodebaseMemory") -> dict[str, Any]:
    async def list_prompts(*_: Any) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=[_SETTLE])

    async def get_prompt(_: Any, asked: types.GetPromptRequestParams) -> types.GetPromptResult:
        if asked.name != _SETTLE.name:
            raise MCPError(types.INVALID_PARAMS, f"The only prompt is {_SETTLE.name}.")
        text = await asyncio.to_thread(write_request, (asked.arguments or {}).get("path", ""))
        message = types.PromptMessage(role="user", content=types.TextContent(text=text))
        return types.GetPromptResult(messages=[message])

    def write_request(path: str) -> str:
        try:
            with collect_warnings():  # the tools give them, once the agent calls one
                return settling_request(memory, path.strip())
        except StilltrueError as error:
            is_callers = isinstance(error, InvalidInputError)
            code = types.INVALID_PARAMS if is_callers else types.INTERNAL_ERROR
            raise MCPError(code, str(error)) from error

    return {"on_list_prompts": list_prompts, "on_get_prompt": get_prompt}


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
