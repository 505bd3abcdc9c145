"""The hooks of Copilot CLI, and of the Copilot agent in VS Code, which has the same runtime."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stilltrue.integrations.host_event import (
    Hook,
    HostEvent,
    after_edits,
    before_edits,
    lines_read,
    patched_files,
)

if TYPE_CHECKING:
    from stilltrue.agent_tools.conversation import Conversation

HOOKS = (
    Hook("SessionStart"),
    Hook("SubagentStart"),  # for VS Code's Local agent, which reads the same file
    Hook("UserPromptSubmit"),
    Hook("PreToolUse", "Edit|Write"),
    Hook("PostToolUse", "Read|Edit|Write|Bash"),
    Hook("PreCompact"),
    Hook("Stop"),
)
INSTRUCTIONS = (
    ".github/copilot-instructions.md",
    ".github/instructions/**/*.md",
    "AGENTS.md",
    "CLAUDE.md",
)


class CopilotEvent(HostEvent):
    @property
    def session(self) -> str:
        """A subagent has a session of its own, but its changes count as its parent's."""
        return str(self.fields.get("parent_agent_id") or self.fields.get("session_id"))

    @property
    def started_in(self) -> Path:
        return Path(os.environ.get("COPILOT_PROJECT_DIR") or self.cwd).resolve()

    @property
    def arguments(self) -> Mapping[str, Any]:
        """`apply_patch` is given the patch itself, and not an object."""
        given = self.fields.get("tool_input") or {}
        return {"input": given} if isinstance(given, str) else given

    @property
    def is_of_interest(self) -> bool:
        """A subagent's start has no name here, and its stop does not end the turn."""
        if self.tool:
            is_done = self.name != "PreToolUse"
            return self.tool in ("Edit", "Write") or (is_done and self.tool in ("Read", "Bash"))
        return bool(self.name) and not (self.name == "Stop" and self.subagent)

    def tell(self, conversation: "Conversation") -> str:
        arguments = self.arguments
        is_view = self.tool == "Edit" and arguments.get("command") == "view"  # `str_replace_editor`
        match self.name, "Read" if is_view else self.tool:
            case "SessionStart", _:
                return conversation.opening(INSTRUCTIONS)
            case "UserPromptSubmit", _ if self.subagent:
                return conversation.opening(INSTRUCTIONS)
            case "UserPromptSubmit", _:
                return conversation.on_prompt(self.fields["prompt"])
            case "PreToolUse", "Edit" | "Write":
                return before_edits(conversation, self._edited_files())
            case "PostToolUse", "Edit" | "Write":
                return after_edits(conversation, self._edited_files())
            case "PostToolUse", "Read":
                first, last = arguments.get("view_range") or (None, None)
                lines = lines_read(first, last=None if last == -1 else last)
                return conversation.after_read(arguments["path"], lines)
            case "PostToolUse", "Bash":
                return conversation.after_shell(arguments["command"])
            case "PreCompact", _:
                conversation.start_over()
            case "Stop", _:
                return conversation.before_stop(was_held_up=self.was_held_up)
        return ""

    def reply(self, text: str) -> dict[str, Any]:
        if text and self.name == "Stop":
            return {"decision": "block", "reason": text}
        return {"additionalContext": text} if text else {}

    def _edited_files(self) -> list[str]:
        if path := self.arguments.get("path"):
            return [path]
        return patched_files("\n".join(map(str, self.arguments.values())))
