"""Codebase memory for coding agents that checks itself against the code."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from stilltrue.agent_tools import make_tools
    from stilltrue.codebase_memory import CodebaseMemory, Finding
    from stilltrue.errors import PathError, StilltrueError, StilltrueWarning, UnknownFindingError
    from stilltrue.history import History
    from stilltrue.import_graph import Edge, ImportGraph, User
    from stilltrue.toolkit import (
        Tool,
        Toolkit,
        ToolResult,
        define_tool,
        to_anthropic,
        to_gemini,
        to_openai,
        to_openai_responses,
    )

    __version__: str

__all__ = [
    "CodebaseMemory",
    "Edge",
    "Finding",
    "History",
    "ImportGraph",
    "PathError",
    "StilltrueError",
    "StilltrueWarning",
    "Tool",
    "ToolResult",
    "Toolkit",
    "UnknownFindingError",
    "User",
    "define_tool",
    "make_tools",
    "to_anthropic",
    "to_gemini",
    "to_openai",
    "to_openai_responses",
]

# Loaded on first use: a hook starts a new process for every file that an agent reads.
_EXPORTS = {
    "agent_tools": "make_tools",
    "codebase_memory": "CodebaseMemory Finding",
    "errors": "PathError StilltrueError StilltrueWarning UnknownFindingError",
    "history": "History",
    "import_graph": "Edge ImportGraph User",
    "toolkit": "Tool Toolkit ToolResult define_tool "
    "to_anthropic to_gemini to_openai to_openai_responses",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        from importlib.metadata import version

        return version("stilltrue")
    for package, names in _EXPORTS.items():
        if name in names.split():
            return getattr(import_module(f"stilltrue.{package}"), name)
    raise AttributeError(f"module 'stilltrue' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
