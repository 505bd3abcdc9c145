"""The tools as a Model Context Protocol server."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import anyio
from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from stilltrue.agent_tools.guidance import when_to_use
from stilltrue.errors import InvalidInputError, StilltrueError, collect_warnings
from stilltrue.integrations import codex_folder

if TYPE_CHECKING:
    from anyio.streams.memory import MemoryObjectSendStream

    from stilltrue.codebase_memory import CodebaseMemory
    from stilltrue.toolkit import Tool, Toolkit

SERVER_NAME = "stilltrue"

_Opened = tuple["Toolkit", "CodebaseMemory | None"]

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


def make_server(toolkit: "Toolkit", memory: "CodebaseMemory | None" = None) -> Server[Any]:
    """A server for the tools of `make_tools`.

    Given their memory, it also offers a prompt to settle stale findings, if the tools can do that.
    """
    from stilltrue.agent_tools.tools import WRITING_TOOLS

    return make_lazy_server(
        lambda: (toolkit, memory),
        can_store=toolkit.get("store_finding") is not None,
        can_settle=bool(memory) and all(toolkit.get(name) for name in WRITING_TOOLS),
    )


def make_lazy_server(
    open_tools: Callable[[], _Opened],
    *,
    can_store: bool,
    can_settle: bool,
    tools_in: "Callable[[Path], Toolkit] | None" = None,
) -> Server[Any]:
    """A server that loads its tools and their memory only once the handshake is over.

    Args:
        open_tools: Returns them. It is called for each request, so it should keep its result.
        tools_in: Given this, a call from Codex goes to the tools for the folder of its session.
    """
    opening = threading.Lock()

    def open_once() -> _Opened:
        with opening:
            return open_tools()

    async def opened() -> _Opened:
        try:
            return await asyncio.to_thread(open_once)
        except StilltrueError as error:
            raise MCPError(types.INTERNAL_ERROR, str(error)) from error

    async def list_tools(*_: Any) -> types.ListToolsResult:
        toolkit, _memory = await opened()
        return types.ListToolsResult(tools=[_declare(tool) for tool in toolkit])

    async def call_tool(_: Any, call: types.CallToolRequestParams) -> types.CallToolResult:
        toolkit, _memory = await opened()
        if tools_in and (folder := codex_folder.session_folder(call.meta)):
            toolkit = await asyncio.to_thread(tools_in, folder)
        result = await toolkit.execute(call.name, call.arguments)
        if toolkit.get(call.name) is None:
            raise MCPError(types.INVALID_PARAMS, result.output)
        content = types.TextContent(text=result.output)
        return types.CallToolResult(content=[content], is_error=result.is_error)

    return (_ServerToldOfFolders if tools_in else Server)(
        SERVER_NAME,
        version=version("stilltrue"),
        instructions=when_to_use(can_store=can_store),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        **(_prompt_handlers(opened) if can_settle else {}),
    )


def _prompt_handlers(opened: Callable[[], Awaitable[_Opened]]) -> dict[str, Any]:
    async def list_prompts(*_: Any) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=[_SETTLE])

    async def get_prompt(_: Any, asked: types.GetPromptRequestParams) -> types.GetPromptResult:
        if asked.name != _SETTLE.name:
            raise MCPError(types.INVALID_PARAMS, f"The only prompt is {_SETTLE.name}.")
        _toolkit, memory = await opened()
        assert memory is not None
        path = (asked.arguments or {}).get("path", "")
        text = await asyncio.to_thread(write_request, memory, path)
        message = types.PromptMessage(role="user", content=types.TextContent(text=text))
        return types.GetPromptResult(messages=[message])

    def write_request(memory: "CodebaseMemory", path: str) -> str:
        from stilltrue.agent_tools.settling import settling_request

        try:
            with collect_warnings():  # the tools give them, once the agent calls one
                return settling_request(memory, path.strip())
        except StilltrueError as error:
            is_callers = isinstance(error, InvalidInputError)
            code = types.INVALID_PARAMS if is_callers else types.INTERNAL_ERROR
            raise MCPError(code, str(error)) from error

    return {"on_list_prompts": list_prompts, "on_get_prompt": get_prompt}


def serve_stdio(server: Server[Any]) -> None:
    """Serve until standard input closes, without waiting for a tool that is still running.

    The SDK lets a connection's first request decide its protocol. A client that has given up on
    `server/discover` sends the older `initialize` next, so discovery gets a connection of its own.
    """

    async def serve() -> None:
        async with stdio_server() as (reading, writing), anyio.create_task_group() as tasks:

            def connect() -> "MemoryObjectSendStream[SessionMessage | Exception]":
                sending, receiving = anyio.create_memory_object_stream[SessionMessage | Exception]()
                options = server.create_initialization_options()
                tasks.start_soon(server.run, receiving, writing.clone(), options)
                return sending

            async with reading, writing, connect() as discovery, connect() as session:
                async for item in reading:
                    await (discovery if _is_discovery(item) else session).send(item)

    asyncio.new_event_loop().run_until_complete(serve())  # asyncio.run would join the threads


def _is_discovery(item: SessionMessage | Exception) -> bool:
    return (
        isinstance(item, SessionMessage)
        and getattr(item.message, "method", "") == "server/discover"
    )


def _declare(tool: "Tool") -> types.Tool:
    from stilltrue.agent_tools.tools import DESTRUCTIVE_TOOLS, WRITING_TOOLS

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
