"""The tools for Claude: through the Messages API, or through the Claude Agent SDK."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from stilltrue.agent_tools.tools import ToolOptions, make_tools
from stilltrue.errors import InvalidInputError, needs_extra
from stilltrue.integrations.claude_sdk_hooks import SdkHooks
from stilltrue.integrations.messages_loop import Dispatch, ToolFailure, run_messages_agent_loop
from stilltrue.toolkit import Tool, Toolkit

if TYPE_CHECKING:
    from claude_agent_sdk import ClaudeAgentOptions, SdkMcpTool

    from stilltrue.codebase_memory import CodebaseMemory
    from stilltrue.import_graph import ImportGraph

__all__ = [
    "ToolFailure",
    "claude_agent_options",
    "make_claude_agent_sdk_tools",
    "make_claude_tools",
    "make_dispatch",
    "run_messages_agent_loop",
]


def make_claude_tools(
    memory: "CodebaseMemory",
    graph: "ImportGraph | None" = None,
    *,
    recall_top_k: int = 5,
    recall_threshold: float = 0.25,
    enable_store: bool = True,
    enable_impact: bool = True,
    enable_history: bool = True,
) -> tuple[list[dict[str, Any]], Dispatch]:
    """The `tool_specs` and `dispatch` for `run_messages_agent_loop`, or for your own loop."""
    toolkit = make_tools(
        _required(memory),
        graph,
        recall_top_k=recall_top_k,
        recall_threshold=recall_threshold,
        enable_store=enable_store,
        enable_impact=enable_impact,
        enable_history=enable_history,
    )
    return toolkit.to_anthropic(), make_dispatch(toolkit)


def make_dispatch(toolkit: Toolkit) -> Dispatch:
    """A `dispatch(name, input)` for any toolkit.

    It raises `KeyError` for an unknown name, and returns any other failure as a `ToolFailure`.
    """

    def dispatch(name: str, input: dict[str, Any]) -> str:
        if (tool := toolkit.get(name)) is None:
            raise KeyError(name)
        return ToolFailure.of(tool.execute_sync(input))

    return dispatch


def make_claude_agent_sdk_tools(
    memory: "CodebaseMemory",
    graph: "ImportGraph | None" = None,
    *,
    recall_top_k: int = 5,
    recall_threshold: float = 0.25,
    enable_store: bool = True,
    enable_impact: bool = True,
    enable_history: bool = True,
) -> "list[SdkMcpTool[Any]]":
    """The same tools for `create_sdk_mcp_server`. `claude_agent_options` does that and more."""
    toolkit = make_tools(
        _required(memory),
        graph,
        recall_top_k=recall_top_k,
        recall_threshold=recall_threshold,
        enable_store=enable_store,
        enable_impact=enable_impact,
        enable_history=enable_history,
    )
    return [_sdk_tool(tool) for tool in toolkit]


def claude_agent_options(
    memory: "CodebaseMemory",
    graph: "ImportGraph | None" = None,
    *,
    enable_stop_hook: bool = True,
    **options: Any,
) -> "ClaudeAgentOptions":
    """Options for `query()` with the tools allowed, and hooks that bring findings up unasked.

    Args:
        enable_stop_hook: Before the agent stops, tell it what its changes left outdated. That
            may cost further turns, so it is skipped when few of `max_turns` are left.
        options: Those of `ClaudeAgentOptions` and of `make_tools`. Your own servers, allowed
            tools and hooks are kept. `cwd` defaults to the memory's root.
    """
    from stilltrue.integrations.mcp_server import SERVER_NAME, make_server

    with needs_extra("claude-agent-sdk"):
        from claude_agent_sdk import ClaudeAgentOptions

    for_tools = {name: options.pop(name) for name in ToolOptions.__annotations__ & options.keys()}
    toolkit = make_tools(_required(memory), graph, **{"enable_review": True} | for_tools)
    servers = options.get("mcp_servers") or {}
    if not isinstance(servers, Mapping):
        raise InvalidInputError("Pass mcp_servers as a dict, so that stilltrue can add its own.")
    # A server from create_sdk_mcp_server would leave the tools hidden behind a tool search.
    server = {"type": "sdk", "name": SERVER_NAME, "instance": make_server(toolkit, memory)}
    allowed = [f"mcp__{SERVER_NAME}__{tool.name}" for tool in toolkit]
    hooks = dict(options.get("hooks") or {})
    can_store = toolkit.get("store_finding") is not None
    ours = SdkHooks(memory, graph, can_store=can_store, max_turns=options.get("max_turns"))
    for event, matcher in ours.matchers():
        if event != "Stop" or enable_stop_hook:
            hooks[event] = [*hooks.get(event, ()), matcher]

    options.setdefault("cwd", memory.root)
    options.update(
        mcp_servers={**servers, SERVER_NAME: server},
        allowed_tools=[*(options.get("allowed_tools") or ()), *allowed],
        hooks=hooks,
    )
    return ClaudeAgentOptions(**options)


def _required(memory: "CodebaseMemory | None") -> "CodebaseMemory":
    if memory is None:
        raise InvalidInputError("memory is required. Pass a CodebaseMemory.")
    return memory


def _sdk_tool(tool: Tool) -> "SdkMcpTool[Any]":
    with needs_extra("claude-agent-sdk"):
        import claude_agent_sdk

    @claude_agent_sdk.tool(tool.name, tool.description, tool.input_schema)
    async def handle(arguments: dict[str, Any]) -> dict[str, Any]:
        result = await tool.execute(arguments)
        return {"content": [{"type": "text", "text": result.output}], "is_error": result.is_error}

    return handle
