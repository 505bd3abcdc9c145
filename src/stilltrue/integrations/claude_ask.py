"""A small agent that answers one question about a repository."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stilltrue.agent_tools import guidance, make_code_tools, make_tools
from stilltrue.agent_tools.graphs import graph_on_demand
from stilltrue.errors import InvalidInputError, StilltrueError, needs_extra
from stilltrue.integrations.claude_tools import make_dispatch
from stilltrue.integrations.messages_loop import LoopResult, run_messages_agent_loop

if TYPE_CHECKING:
    from anthropic import Anthropic

    from stilltrue.codebase_memory import CodebaseMemory

_MAX_TOKENS = 16_000  # room to think, and below what the SDK allows without streaming
_LOGIN_HEADERS = {"authorization", "x-api-key"}  # a gateway's, from ANTHROPIC_CUSTOM_HEADERS


def connect() -> "Anthropic":
    """A client for whichever login the SDK finds: a key, a token, a profile or federation."""
    with needs_extra("anthropic"):
        from anthropic import Anthropic, AnthropicError
    try:
        client = Anthropic()
    except AnthropicError as error:
        problem = " ".join(str(error).split())
        raise InvalidInputError(f"Set ANTHROPIC_API_KEY, or mend your login: {problem}") from error
    headers = {name.lower() for name, value in client.default_headers.items() if value}
    if not (client.api_key or client.auth_token or client.credentials or headers & _LOGIN_HEADERS):
        client.close()
        raise InvalidInputError("ask calls Claude and has no key. Set ANTHROPIC_API_KEY.")
    return client


def ask(
    client: "Anthropic",
    question: str,
    memory: "CodebaseMemory",
    root: Path | None,
    *,
    model: str,
    max_steps: int,
    on_call: Callable[[str, dict[str, Any]], None],
) -> LoopResult:
    from anthropic import AnthropicError

    if not question.strip():
        raise InvalidInputError("The question is empty.")
    if root is None:  # or the model could read whatever lies under the working directory
        raise InvalidInputError("This folder is not in a repository. Go to one, or pass --root.")
    toolkit = make_tools(memory, graph_on_demand(root), enable_review=True)
    toolkit.register(*make_code_tools(root))
    run_tool = make_dispatch(toolkit)

    def dispatch(name: str, arguments: dict[str, Any]) -> str:
        on_call(name, arguments)
        return run_tool(name, arguments)

    try:
        return run_messages_agent_loop(
            client,
            model=model,
            messages=[{"role": "user", "content": question}],
            tool_specs=toolkit.to_anthropic(),
            dispatch=dispatch,
            system=f"{guidance.ASK} {guidance.when_to_use()}",
            max_steps=max_steps,
            max_tokens=_MAX_TOKENS,
            cache_control={"type": "ephemeral"},
        )
    except AnthropicError as error:
        raise StilltrueError(
            f"The request to Claude failed: {' '.join(str(error).split())} "
            "Check ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL and --model."
        ) from error
