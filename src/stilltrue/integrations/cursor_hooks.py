"""Cursor's hooks.

None runs before an edit: there a hook decides on permission, which is the user's to give.
"""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stilltrue.integrations.host_event import Hook, HostEvent, lines_read

if TYPE_CHECKING:
    from stilltrue.agent_tools.conversation import Conversation

HOOKS = (
    Hook("sessionStart"),
    Hook("beforeSubmitPrompt"),
    Hook("postToolUse", "Read|Write|Delete|Shell"),
    Hook("postToolUseFailure", "Shell"),
    Hook("preCompact"),
    Hook("stop"),
)
_INSTRUCTIONS = ("AGENTS.md", "CLAUDE.md", ".cursorrules", ".cursor/rules/**/*.md*")
_SLASH_BEFORE_DRIVE = re.compile(r"^/(?=[A-Za-z]:)")


class CursorEvent(HostEvent):
    @property
    def session(self) -> str:
        return str(self.fields.get("conversation_id") or self.fields.get("session_id"))

    @property
    def started_in(self) -> Path:
        """Of a workspace's folders, the one whose hook this is: Cursor runs it from there."""
        roots = [_path(root).resolve() for root in self.fields.get("workspace_roots") or ["."]]
        return Path.cwd() if Path.cwd() in roots else roots[0]

    @property
    def cwd(self) -> Path:
        folder = self.arguments.get("working_directory") or self.fields.get("cwd")
        return self.started_in / _path(folder or "")

    @property
    def is_of_interest(self) -> bool:
        """A turn that was interrupted goes on, and a command that was refused did nothing."""
        return (
            any(hook.event == self.name for hook in HOOKS)
            and self.fields.get("status") not in ("aborted", "error")
            and self.fields.get("failure_type") != "permission_denied"
        )

    def tell(self, conversation: "Conversation") -> str:
        arguments = self.arguments
        file = str(_path(arguments.get("file_path") or arguments.get("path") or ""))
        match self.name, self.tool:
            case "sessionStart", _:
                return conversation.opening(_INSTRUCTIONS)
            case "beforeSubmitPrompt", _:
                # A turn begins. No text can be added here, so no finding may count as shown.
                conversation.on_prompt("")
            case "postToolUse", "Read":
                lines = lines_read(arguments.get("offset"), count=arguments.get("limit"))
                return conversation.after_read(file, lines)
            case "postToolUse", "Write" | "Delete":
                return conversation.after_edit(file)
            case "postToolUse" | "postToolUseFailure", "Shell":
                return conversation.after_shell(arguments["command"])
            case "preCompact", _:
                conversation.start_over()
            case "stop", _:
                return conversation.before_stop(was_held_up=bool(self.fields.get("loop_count")))
        return ""

    def reply(self, text: str) -> dict[str, Any]:
        if self.name == "beforeSubmitPrompt":
            return {"continue": True}
        key = "followup_message" if self.name == "stop" else "additional_context"
        return {key: text} if text else {}


def _path(text: str) -> Path:
    """On Windows, Cursor writes `/c:/project`."""
    return Path(_SLASH_BEFORE_DRIVE.sub("", text))
