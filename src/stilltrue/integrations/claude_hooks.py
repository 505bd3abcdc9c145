"""Claude Code's hooks, which bring findings up without being asked.

`stilltrue hook` starts once for every file that an agent reads, so keep this module's imports few.
"""

import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from stilltrue import deadline
from stilltrue.agent_tools.checkouts import CHECKOUT_ARGUMENT, Checkouts
from stilltrue.agent_tools.conversation import Conversation
from stilltrue.agent_tools.graphs import GraphSource, graph_on_demand
from stilltrue.agent_tools.guidance import LAST_MESSAGE
from stilltrue.agent_tools.hook_runs import (
    HOOK_SECONDS,
    last_hook_run,
    record_hook_run,
    starting_project,
)
from stilltrue.codebase_memory import CodebaseMemory
from stilltrue.errors import collect_warnings
from stilltrue.integrations.host_event import Hook, context_reply, lines_read

__all__ = ["EDIT_TOOLS", "HOOKS", "Hook", "Hooks", "last_hook_run", "run_hook"]

EDIT_TOOLS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
_SHELL_TOOLS = ("Bash", "PowerShell")
# By name, since a program may put tools of its own on the same server.
_OUR_TOOLS = tuple(
    f"mcp__stilltrue__{name}"
    for name in ("recall_findings", "store_finding", "impact_analysis", "review_finding")
)
_INSTRUCTIONS = (
    "CLAUDE.md",
    "CLAUDE.local.md",
    "AGENTS.md",
    ".claude/CLAUDE.md",
    ".claude/rules/**/*.md",
)

Event = Mapping[str, Any]


_BEFORE_OUR_TOOLS = Hook("PreToolUse", "mcp__stilltrue__.*")
HOOKS = (
    Hook("SessionStart"),
    Hook("SubagentStart"),
    Hook("UserPromptSubmit"),
    Hook("PreToolUse", "|".join(EDIT_TOOLS)),
    _BEFORE_OUR_TOOLS,
    Hook("PostToolUse", "|".join(("Read", *EDIT_TOOLS, *_SHELL_TOOLS))),
    Hook("PostToolUseFailure", "|".join(_SHELL_TOOLS)),  # as when an edit is followed by a test
    Hook("Stop"),
)
"""The events that `Hooks` answers, for `init` and the Agent SDK to register."""


class Hooks:
    """Answers events for the project of `memory`, in whichever of its worktrees they happen.

    Args:
        is_headless: Whether a program runs the agent, and so gets only its last message.
    """

    def __init__(
        self,
        memory: CodebaseMemory,
        graph: "GraphSource | None",
        *,
        can_store: bool = True,
        is_headless: bool = False,
    ) -> None:
        self._memory = memory
        self._graph = graph
        self._checkouts = Checkouts(memory, graph)
        self._can_store = can_store
        self._is_headless = is_headless

    def respond(self, event: Event, treat_as: str | None = None) -> dict[str, Any]:
        """The hook's output. A failure is recorded for `doctor`, and never reaches the agent."""
        name = event.get("hook_event_name", "")
        try:
            if _is_call_to_our_tool(event):
                return _add_checkout(event)
            with deadline.within(HOOK_SECONDS), collect_warnings():
                context = _tell(self._conversation(event), treat_as or name, event)
        except (Exception, deadline.OutOfTime) as error:
            record_hook_run(self._memory.root, name, error)
            return {}
        record_hook_run(self._memory.root, name)
        if context and name == "Stop" and self._is_headless:
            context += f"\n\n{LAST_MESSAGE}"
        return context_reply(name, context)

    def _conversation(self, event: Event) -> Conversation:
        return Conversation(
            str(event.get("session_id")),
            self._memory,
            self._graph,
            can_store=self._can_store,
            subagent=event.get("agent_id"),
            cwd=event.get("cwd"),
            tools_follow=True,
            checkouts=self._checkouts,
        )


def _tell(conversation: Conversation, name: str, event: Event) -> str:
    if name == "PreCompact" or event.get("source") in ("compact", "clear"):
        conversation.start_over()
    if name in ("SessionStart", "SubagentStart"):
        return conversation.opening(_INSTRUCTIONS)
    if name == "UserPromptSubmit":
        return conversation.on_prompt(event["prompt"])
    if name == "Stop":
        return conversation.before_stop(was_held_up=bool(event.get("stop_hook_active")))

    tool, arguments = event.get("tool_name"), event.get("tool_input") or {}
    file = str(arguments.get("file_path") or arguments.get("notebook_path", ""))
    if name in ("PostToolUse", "PostToolUseFailure") and tool in _SHELL_TOOLS:
        return conversation.after_shell(arguments["command"])
    if name == "PostToolUse" and tool == "Read":
        lines = lines_read(arguments.get("offset"), count=arguments.get("limit"))
        return conversation.after_read(file, lines)
    if name == "PostToolUse" and tool in EDIT_TOOLS:
        return conversation.after_edit(file)
    if name == "PreToolUse" and tool in EDIT_TOOLS:
        conversation.before_edit(file)
    return ""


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
    event_json: bytes | None = None,
) -> None:
    """Answer an event, by default from standard input. Whatever goes wrong, the agent goes on."""
    name, place = "", Path(root or ".")
    try:
        event = json.loads(sys.stdin.buffer.read() if event_json is None else event_json)
        name = event["hook_event_name"]
        if _is_call_to_our_tool(event):
            # `create_sdk_mcp_server` refuses an argument that is not in the schema, and the
            # server of `claude_agent_options` has a hook of its own.
            if (event.get("mcp_server") or {}).get("source") != "sdk":
                _print(_add_checkout(event))
            return
        if not root:
            place = Path(event.get("cwd") or ".").resolve()
            session = str(event.get("session_id"))
            root = starting_project(session, place, os.environ.get("CLAUDE_PROJECT_DIR"))
        place = Path(root or place)
        is_headless = os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")
        with (
            deadline.within(HOOK_SECONDS),
            CodebaseMemory(codebase, root=root, database=database, download=False) as memory,
        ):
            graph = graph_on_demand(root)
            hooks = Hooks(memory, graph, is_headless=is_headless)
            _print(hooks.respond(event))
    except (Exception, deadline.OutOfTime) as error:
        record_hook_run(place.resolve(), name, error)


def _print(output: dict[str, Any]) -> None:
    if output:
        print(json.dumps(output))
