"""Claude Code's hooks."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stilltrue.integrations.claude_memory import memory_file
from stilltrue.integrations.host_event import Hook, HostEvent, lines_read

if TYPE_CHECKING:
    from stilltrue.agent_tools.conversation import Conversation

EDIT_TOOLS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
_SHELL_TOOLS = ("Bash", "PowerShell")
# By name, since a program may put tools of its own on the same server.
_OUR_TOOLS = tuple(
    f"mcp__{server}__{name}"
    for server in ("stilltrue", "plugin_stilltrue_stilltrue")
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
"""The events that `ClaudeEvent` answers, for `init` and the Agent SDK to register."""


class ClaudeEvent(HostEvent):
    tools_follow = True

    @property
    def is_headless(self) -> bool:
        """Whether a program runs the agent, and so gets only its last message."""
        return os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")

    @property
    def started_in(self) -> Path | None:
        folder = os.environ.get("CLAUDE_PROJECT_DIR")
        return Path(folder) if folder else None

    @property
    def is_of_interest(self) -> bool:
        return not self._is_call_to_our_tool

    def tell(self, conversation: "Conversation") -> str:
        if self.name == "PreCompact" or self.fields.get("source") in ("compact", "clear"):
            conversation.start_over()
        arguments = self.arguments
        file = str(arguments.get("file_path") or arguments.get("notebook_path", ""))
        match self.name:
            case "SessionStart" | "SubagentStart":
                return self.opening(conversation)
            case "UserPromptSubmit":
                return conversation.on_prompt(self.fields["prompt"])
            case "PreToolUse" if self.tool in EDIT_TOOLS:
                conversation.before_edit(file)
            case "PostToolUse" if self.tool in EDIT_TOOLS:
                return conversation.after_edit(file)
            case "PostToolUse" if self.tool == "Read":
                lines = lines_read(arguments.get("offset"), count=arguments.get("limit"))
                return conversation.after_read(file, lines)
            case "PostToolUse" | "PostToolUseFailure" if self.tool in _SHELL_TOOLS:
                return conversation.after_shell(arguments["command"])
            case "Stop":
                return self._before_stop(conversation)
        return ""

    def opening(self, conversation: "Conversation") -> str:
        if self.name == "SubagentStart":  # it is not given the session's memory
            return conversation.opening(_INSTRUCTIONS)
        folder = self.started_in or Path(self.fields.get("cwd") or ".")
        return conversation.opening(_INSTRUCTIONS, memory_file(folder.resolve()))

    def reply(self, text: str) -> dict[str, Any]:
        if self._is_call_to_our_tool and self.takes_checkout:
            return self._with_checkout()
        return super().reply(text)

    def _with_checkout(self) -> dict[str, Any]:
        """Tell the server where the agent is, since the server stays where it was started.

        The answer has no `permissionDecision`, so the user's own rules still decide on the call.
        """
        from stilltrue.agent_tools.checkouts import CHECKOUT_ARGUMENT

        if self.arguments.get(CHECKOUT_ARGUMENT) or not self.fields.get("cwd"):
            return {}
        updated = {**self.arguments, CHECKOUT_ARGUMENT: self.fields["cwd"]}
        return {"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": updated}}

    @property
    def _is_call_to_our_tool(self) -> bool:
        return self.name == "PreToolUse" and self.tool in _OUR_TOOLS

    @property
    def takes_checkout(self) -> bool:
        """Whether the server that is called takes an argument that is not in its schemas.

        One from `create_sdk_mcp_server` does not, and `claude_agent_options` has its own hook.
        """
        return (self.fields.get("mcp_server") or {}).get("source") != "sdk"

    def _before_stop(self, conversation: "Conversation") -> str:
        from stilltrue.agent_tools.guidance import LAST_MESSAGE

        text = conversation.before_stop(was_held_up=self.was_held_up)
        return f"{text}\n\n{LAST_MESSAGE}" if text and self.is_headless else text
