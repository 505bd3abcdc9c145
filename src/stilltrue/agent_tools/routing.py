"""Sending each tool call to the worktree that it is about.

The choice is made from the call alone, so agents that share a server cannot disturb each other.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from stilltrue.agent_tools.checkouts import CHECKOUT_ARGUMENT, WORKTREES_KEPT
from stilltrue.checkout.paths import normalise
from stilltrue.checkout.roots import Worktrees
from stilltrue.checkout.text import one_line
from stilltrue.errors import InvalidInputError, collect_warnings, warn
from stilltrue.toolkit import Tool, Toolkit, ToolResult

_WARNINGS_SHOWN = 5
_WARNING_LIMIT = 400


def follow_worktrees(root: Path, tools_at: Callable[[Path], Toolkit]) -> Toolkit:
    """Return the tools of `tools_at(root)`, each of which runs in the worktree that a call names.

    An answer ends with any warning raised on the way, such as that of a bad shared finding.
    """
    worktrees = Worktrees(root)
    tools_at = lru_cache(WORKTREES_KEPT)(tools_at)

    def agents_root(folder: object) -> Path:
        if not folder:
            return root
        if not isinstance(folder, str):
            raise InvalidInputError(f"{CHECKOUT_ARGUMENT} must be the path of a folder.")
        if found := worktrees.root_for(root / folder):
            return found
        warn(f"This answer is about {root}. None of its worktrees holds {folder}.")
        return root

    def run(name: str, arguments: dict[str, Any]) -> ToolResult:
        with collect_warnings() as warnings:
            chosen = agents_root(arguments.pop(CHECKOUT_ARGUMENT, None))
            if isinstance(path := arguments.get("file_path"), str) and path:
                file = chosen / normalise(path)
                files_root = worktrees.root_for(file)
                if files_root and files_root != chosen:
                    chosen, arguments["file_path"] = files_root, str(file)
            tools = {tool.name: tool for tool in tools_at(chosen)}
            result = tools[name].execute_sync(arguments)
        return ToolResult(with_warnings(result.output, warnings), result.is_error)

    return Toolkit(
        Tool(tool.name, tool.description, tool.input_schema, partial(run, tool.name), False)
        for tool in tools_at(root)
    )


def with_warnings(text: str, warnings: list[str]) -> str:
    shown = [f"Warning: {_shortened(one_line(each))}" for each in warnings[:_WARNINGS_SHOWN]]
    if rest := len(warnings) - len(shown):
        shown.append(f"({rest} more warnings not shown)")
    return "\n".join([text, *shown])


def _shortened(warning: str) -> str:
    return warning if len(warning) <= _WARNING_LIMIT else f"{warning[:_WARNING_LIMIT]}..."
