"""The hooks of VS Code's Local agent. It ignores matchers, so every tool call arrives here."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from stilltrue.integrations.copilot_hooks import INSTRUCTIONS
from stilltrue.integrations.host_event import (
    HostEvent,
    after_edits,
    before_edits,
    lines_read,
    patched_files,
)

if TYPE_CHECKING:
    from stilltrue.agent_tools.conversation import Conversation

_EDIT_TOOLS = (
    "apply_patch",
    "create_file",
    "edit_notebook_file",
    "insert_edit_into_file",
    "multi_replace_string_in_file",
    "replace_string_in_file",
)


class VSCodeEvent(HostEvent):
    def __init__(self, fields: Mapping[str, Any]) -> None:
        # Its documentation gives these two in camel case, and its source in snake case.
        documented = {
            "hook_event_name": fields.get("hookEventName", ""),
            "session_id": fields.get("sessionId"),
        }
        super().__init__({**documented, **fields})

    @property
    def is_of_interest(self) -> bool:
        if not self.tool or self.tool in _EDIT_TOOLS:
            return True
        return self.name == "PostToolUse" and self.tool in ("read_file", "run_in_terminal")

    def tell(self, conversation: "Conversation") -> str:
        match self.name, self.tool:
            case "SessionStart" | "SubagentStart", _:
                return conversation.opening(INSTRUCTIONS)
            case "UserPromptSubmit", _:
                return conversation.on_prompt(self.fields["prompt"])
            case "PostToolUse", "read_file":
                return conversation.after_read(self.arguments["filePath"], self._lines_read())
            case "PostToolUse", "run_in_terminal":
                return conversation.after_shell(self.arguments["command"])
            case "PreToolUse", _:
                return before_edits(conversation, self._edited_files())
            case "PostToolUse", _:
                return after_edits(conversation, self._edited_files())
            case "PreCompact", _:
                conversation.start_over()
            case "Stop", _:
                return conversation.before_stop(was_held_up=self.was_held_up)
        return ""

    def reply(self, text: str) -> dict[str, Any]:
        if text and self.name == "Stop":
            output = {"hookEventName": "Stop", "decision": "block", "reason": text}
            return {"hookSpecificOutput": output}
        return super().reply(text)

    def _lines_read(self) -> range:
        """The tool has two sets of arguments, and the model decides which it is offered."""
        given = self.arguments.get
        first = given("startLine") or given("offset")
        return lines_read(first, last=given("endLine"), count=given("limit"))

    def _edited_files(self) -> list[str]:
        if self.tool == "apply_patch":
            return patched_files(self.arguments["input"])
        return [edit["filePath"] for edit in self.arguments.get("replacements", [self.arguments])]
