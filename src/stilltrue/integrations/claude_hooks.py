"""Claude Code's hooks, which bring findings up without being asked.

`stilltrue hook` starts once for every file that an agent reads, so keep this module's imports few.
"""

import json
import os
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from stilltrue.agent_tools.checkouts import CHECKOUT_ARGUMENT, Checkouts
from stilltrue.agent_tools.conversation import Conversation
from stilltrue.agent_tools.graphs import GraphSource, graph_on_demand
from stilltrue.agent_tools.guidance import other_worktree
from stilltrue.agent_tools.ledger import Ledger
from stilltrue.checkout.cache import Cache
from stilltrue.checkout.roots import Worktrees, project_root
from stilltrue.codebase_memory import CodebaseMemory
from stilltrue.errors import collect_warnings
from stilltrue.languages import ROOT_MARKERS

EDIT_TOOLS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
OUR_TOOLS_MATCHER = "mcp__stilltrue__.*"

# By name, since a program may put tools of its own on the same server.
_OUR_TOOLS = tuple(
    f"mcp__stilltrue__{name}"
    for name in ("recall_findings", "store_finding", "impact_analysis", "review_finding")
)
_LAST_RUN = "last-hook-1"
_LINES_READ_BY_DEFAULT = 2000

Event = Mapping[str, Any]


class HookRun(NamedTuple):
    time: float
    event: str
    error: str


class Hooks:
    """Answers events for the project of `memory`, in whichever of its worktrees they happen.

    Args:
        tools_follow: Says whether the host runs us before our own tools. It is given the
            project's root, and is asked only when the agent is in another worktree.
    """

    def __init__(
        self,
        memory: CodebaseMemory,
        graph: "GraphSource | None",
        *,
        can_store: bool = True,
        tools_follow: Callable[[Path], bool] = lambda _: True,
    ) -> None:
        self._root = memory.root
        self._worktrees = Worktrees(memory.root)
        self._checkouts = Checkouts(memory, graph)
        self._can_store = can_store
        self._tools_follow = tools_follow

    def respond(self, event: Event, treat_as: str | None = None) -> dict[str, Any]:
        """The hook's output. A failure is recorded for `doctor`, and never reaches the agent."""
        name = event.get("hook_event_name", "")
        try:
            if _is_call_to_our_tool(event):
                return _add_checkout(event)
            with collect_warnings():
                context = self._context(treat_as or name, event)
        except Exception as error:
            _record(self._root, name, error)
            return {}
        _record(self._root, name)
        output = {"hookEventName": name, "additionalContext": context}
        return {"hookSpecificOutput": output} if context else {}

    def _context(self, name: str, event: Event) -> str:
        agents_root = self._worktrees.root_for(event.get("cwd") or self._root) or self._root
        root = self._worktrees.root_for(agents_root / _file_of(event)) or agents_root
        memory, graph = self._checkouts.at(root)
        # A subagent shares its parent's session id, but none of what the parent was told.
        ledger = _ledger(self._root, event.get("session_id"), event.get("agent_id"))
        text = _tell(Conversation(ledger, memory, graph, can_store=self._can_store), name, event)
        if text and root != self._tools_root(agents_root):
            return f"{text}\n{other_worktree(root)}"
        return text

    def _tools_root(self, agents_root: Path) -> Path:
        """Return the checkout in which the agent's next tool call will be judged."""
        if agents_root == self._root or self._tools_follow(self._root):
            return agents_root
        return self._root


def _tell(conversation: Conversation, name: str, event: Event) -> str:
    tool, arguments = event.get("tool_name"), event.get("tool_input") or {}
    if name == "PreCompact" or event.get("source") in ("compact", "clear"):
        conversation.start_over()
    if name == "SessionStart":
        return conversation.opening()
    if name == "UserPromptSubmit":
        return conversation.on_prompt(event["prompt"])
    if name == "PostToolUse" and tool == "Read":
        first = int(arguments.get("offset") or 1)
        count = int(arguments.get("limit") or _LINES_READ_BY_DEFAULT)
        return conversation.after_read(_file_of(event), range(first, first + count))
    if name == "PostToolUse" and tool in EDIT_TOOLS:
        return conversation.after_edit(_file_of(event))
    if name == "PreToolUse" and tool in EDIT_TOOLS:
        conversation.before_edit(_file_of(event))
    return ""


def _file_of(event: Event) -> str:
    arguments = event.get("tool_input") or {}
    return str(arguments.get("file_path") or arguments.get("notebook_path", ""))


def _ledger(root: Path, session: str | None, subagent: str | None = None) -> Ledger:
    return Ledger(root, f"{session}/{subagent}")


def _is_call_to_our_tool(event: Event) -> bool:
    return event.get("hook_event_name") == "PreToolUse" and event.get("tool_name") in _OUR_TOOLS


def _add_checkout(event: Event) -> dict[str, Any]:
    """Tell the server where the agent is, since the server stays where it was started.

    The answer has no `permissionDecision`, so the user's own rules still decide on the call.
    """
    arguments = event.get("tool_input") or {}
    if arguments.get(CHECKOUT_ARGUMENT) or not event.get("cwd"):
        return {}
    updated = {**arguments, CHECKOUT_ARGUMENT: event["cwd"]}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": updated}}


def run_hook(
    root: str | Path | None = None,
    database: str | None = None,
    codebase: str | None = None,
    *,
    tools_follow: Callable[[Path], bool] = lambda _: True,
) -> None:
    """Answer the event on standard input. Whatever goes wrong, the agent carries on."""
    name, place = "", Path(root or ".")
    try:
        event = json.loads(sys.stdin.buffer.read())
        name = event["hook_event_name"]
        if _is_call_to_our_tool(event):
            # `create_sdk_mcp_server` refuses an argument that is not in the schema, and the
            # server of `claude_agent_options` has a hook of its own.
            if (event.get("mcp_server") or {}).get("source") != "sdk":
                _print(_add_checkout(event))
            return
        root = root or _starting_project(event, place := Path(event.get("cwd") or ".").resolve())
        place = Path(root or place)
        with CodebaseMemory(codebase, root=root, database=database, download=False) as memory:
            _print(Hooks(memory, graph_on_demand(root), tools_follow=tools_follow).respond(event))
    except Exception as error:
        _record(place.resolve(), name, error)


def _starting_project(event: Event, cwd: Path) -> Path | None:
    """Return the project that the agent was started in, which a `cd` does not change."""
    if started_in := os.environ.get("CLAUDE_PROJECT_DIR"):
        return project_root(Path(started_in).resolve(), ROOT_MARKERS) or project_root(
            cwd, ROOT_MARKERS
        )
    # Other hosts that run Claude's hooks do not say, but the conversation has left its ledger.
    for folder in (cwd, *cwd.parents):
        if (folder / ".git").exists() and _ledger(folder, event.get("session_id")).exists():
            return folder
    return project_root(cwd, ROOT_MARKERS)


def _print(output: dict[str, Any]) -> None:
    if output:
        print(json.dumps(output))


def last_hook_run(root: Path) -> HookRun | None:
    recorded = Cache(root, _LAST_RUN).load()
    return HookRun(*recorded) if recorded else None


def _record(root: Path, event: str, error: Exception | None = None) -> None:
    problem = f"{type(error).__name__}: {error}" if error else ""
    Cache(root, _LAST_RUN).save((time.time(), str(event), problem))
