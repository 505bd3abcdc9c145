"""Gemini CLI's hooks."""

import glob
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stilltrue.integrations.host_event import Hook, HostEvent, lines_read

if TYPE_CHECKING:
    from stilltrue.agent_tools.conversation import Conversation

HOOKS = (
    Hook("SessionStart"),
    Hook("BeforeAgent"),
    Hook("BeforeTool", "replace|write_file"),
    Hook("AfterTool", "read_file|replace|write_file|run_shell_command"),
    # The automatic one fires before every request, whether or not anything is compressed.
    Hook("PreCompress", "manual"),
    Hook("AfterAgent"),
)
# What Gemini CLI puts around the user's words: our opening notes, and the files that they mention.
_ADDED_TO_PROMPT = re.compile(
    r"\A<hook_context>.*?</hook_context>|\n--- Content from referenced files ---.*", re.DOTALL
)


class GeminiEvent(HostEvent):
    @property
    def started_in(self) -> Path:
        return super().cwd

    @property
    def cwd(self) -> Path:
        return self.started_in / (self.arguments.get("dir_path") or "")

    def tell(self, conversation: "Conversation") -> str:
        arguments = self.arguments
        if self.fields.get("source") == "clear" or self.fields.get("trigger") == "manual":
            conversation.start_over()
        match self.name, self.tool:
            case "SessionStart", _:
                return conversation.opening(self._instructions())
            case "BeforeAgent", _:
                return conversation.on_prompt(_ADDED_TO_PROMPT.sub("", self.fields["prompt"]))
            case "BeforeTool", "replace" | "write_file":
                conversation.before_edit(arguments["file_path"])
            case "AfterTool", "replace" | "write_file":
                return conversation.after_edit(arguments["file_path"])
            case "AfterTool", "read_file":
                lines = lines_read(arguments.get("start_line"), last=arguments.get("end_line"))
                return conversation.after_read(arguments["file_path"], lines)
            case "AfterTool", "run_shell_command":
                return conversation.after_shell(arguments["command"])
            case "AfterAgent", _:
                return conversation.before_stop(was_held_up=self.was_held_up)
        return ""

    def reply(self, text: str) -> dict[str, Any]:
        if text and self.name == "AfterAgent":
            return {"decision": "deny", "reason": text}
        return super().reply(text)

    def _instructions(self) -> list[str]:
        from stilltrue.notes.gemini_context import context_file_names

        return [glob.escape(name) for name in context_file_names(self.started_in)]
