"""Codex's hooks. It reads files through the shell, and edits them with patches."""

import json
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stilltrue.integrations.host_event import (
    Hook,
    HostEvent,
    after_edits,
    before_edits,
    patched_files,
)

if TYPE_CHECKING:
    from stilltrue.agent_tools.conversation import Conversation

HOOKS = (
    Hook("SessionStart"),
    Hook("SubagentStart"),
    Hook("UserPromptSubmit"),
    Hook("PreToolUse", "apply_patch"),
    Hook("PostToolUse", "Bash|apply_patch"),
    Hook("Stop"),
)
_INSTRUCTIONS = ("AGENTS.md", "AGENTS.override.md")


class CodexEvent(HostEvent):
    @property
    def started_in(self) -> Path:
        """Codex runs a hook where the session began, while the event's `cwd` is the command's."""
        return Path.cwd()

    def tell(self, conversation: "Conversation") -> str:
        if self.fields.get("source") in ("compact", "clear"):
            conversation.start_over()
        match self.name, self.tool:
            case "SessionStart" | "SubagentStart", _:
                return conversation.opening(_INSTRUCTIONS)
            case "UserPromptSubmit", _:
                return conversation.on_prompt(self.fields["prompt"])
            case "PreToolUse", "apply_patch":
                return before_edits(conversation, patched_files(self.arguments["command"]))
            case "PostToolUse", "apply_patch":
                return after_edits(conversation, patched_files(self.arguments["command"]))
            case "PostToolUse", "Bash":
                return conversation.after_shell(self.arguments["command"])
            case "Stop", _:
                return self._before_stop(conversation)
        return ""

    def reply(self, text: str) -> dict[str, Any]:
        if text and self.name == "Stop":
            return {"decision": "block", "reason": text}
        return super().reply(text)

    def _before_stop(self, conversation: "Conversation") -> str:
        from stilltrue.agent_tools.guidance import LAST_MESSAGE

        text = conversation.before_stop(was_held_up=self.was_held_up)
        return f"{text}\n\n{LAST_MESSAGE}" if text and self._is_headless() else text

    def _is_headless(self) -> bool:
        """Whether this is `codex exec`, which only the first line of the transcript says."""
        with (
            suppress(OSError, ValueError, LookupError, TypeError),
            open(self.fields["transcript_path"], "rb") as transcript,
        ):
            return bool(json.loads(transcript.readline())["payload"]["source"] == "exec")
        return False
