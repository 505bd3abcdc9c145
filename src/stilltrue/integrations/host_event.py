"""What the hooks of Codex, Gemini CLI, VS Code and Cursor share.

A host's module subclasses `HostEvent`, to turn an event into a call of `Conversation` and the
answer into the host's JSON. VS Code runs a hook for every tool, so the memory is imported late.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from stilltrue import deadline

if TYPE_CHECKING:
    from stilltrue.agent_tools.conversation import Conversation

_LINES_READ_BY_DEFAULT = 2000
_MOST_EDITS_CHECKED = 20  # the rest of a larger patch is judged before the stop
_PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", re.MULTILINE)


class Hook(NamedTuple):
    event: str
    matcher: str = ""


class HostEvent(ABC):
    """One event. The defaults are the fields and replies that hosts took over from Claude Code."""

    def __init__(self, fields: Mapping[str, Any]) -> None:
        self.fields = fields
        self.name: str = fields.get("hook_event_name", "")
        self.tool: str = fields.get("tool_name", "")

    @property
    def arguments(self) -> Mapping[str, Any]:
        return self.fields.get("tool_input") or {}

    @property
    def session(self) -> str:
        return str(self.fields.get("session_id"))

    @property
    def started_in(self) -> Path:
        """The folder that the host was started in, which decides the project."""
        return Path(self.fields.get("cwd") or ".").resolve()

    @property
    def cwd(self) -> Path:
        """The folder that this event's relative paths start from."""
        return self.started_in

    @property
    def was_held_up(self) -> bool:
        """Whether a hook has already kept the agent from stopping in this turn."""
        return bool(self.fields.get("stop_hook_active"))

    @property
    def is_of_interest(self) -> bool:
        """Whether the event is worth opening the memory for."""
        return True

    @abstractmethod
    def tell(self, conversation: "Conversation") -> str:
        """Pass the event on, and return what the agent is to be told."""

    def reply(self, text: str) -> dict[str, Any]:
        """Return the hook's output for what `tell` returned. An empty one is not printed."""
        return context_reply(self.name, text)

    def respond(
        self, root: str | Path | None, database: str | None, codebase: str | None
    ) -> dict[str, Any]:
        """Return the hook's output. A failure is recorded for `doctor`, and the agent goes on."""
        if not self.is_of_interest:
            return self.reply("")

        from stilltrue.agent_tools.conversation import Conversation
        from stilltrue.agent_tools.graphs import graph_on_demand
        from stilltrue.agent_tools.hook_runs import HOOK_SECONDS, record_hook_run, starting_project
        from stilltrue.codebase_memory import CodebaseMemory
        from stilltrue.errors import collect_warnings

        try:
            root = root or starting_project(self.session, self.cwd, str(self.started_in))
            with (
                deadline.within(HOOK_SECONDS),
                collect_warnings(),
                CodebaseMemory(codebase, root=root, database=database, download=False) as memory,
            ):
                graph, subagent = graph_on_demand(root), self.fields.get("agent_id")
                text = self.tell(
                    Conversation(self.session, memory, graph, subagent=subagent, cwd=self.cwd)
                )
        except (Exception, deadline.OutOfTime) as error:
            record_hook_run(Path(root or ".").resolve(), self.name, error)
            return self.reply("")
        record_hook_run(memory.root, self.name)
        return self.reply(text)


def context_reply(event_name: str, text: str) -> dict[str, Any]:
    """Return the output that adds text to an agent's context. It is empty for no text."""
    output = {"hookEventName": event_name, "additionalContext": text}
    return {"hookSpecificOutput": output} if text else {}


def lines_read(first: Any, *, last: Any = None, count: Any = None) -> range:
    """Return the lines that a tool's optional arguments stand for, counted from 1."""
    start = int(first or 1)
    return range(start, int(last) + 1 if last else start + int(count or _LINES_READ_BY_DEFAULT))


def patched_files(patch: str) -> list[str]:
    """List the files that a patch for the `apply_patch` tool adds, changes, moves or deletes."""
    return [file.strip() for file in _PATCHED_FILE.findall(patch)]


def before_edits(conversation: "Conversation", files: Sequence[str]) -> str:
    for file in _first_few(files):
        conversation.before_edit(file)
    return ""


def after_edits(conversation: "Conversation", files: Sequence[str]) -> str:
    texts, files = [], _first_few(files)
    for file in files:
        with deadline.within(deadline.seconds_left() / (1 if file == files[-1] else 2)):
            texts.append(conversation.after_edit(file))
    return "\n\n".join(filter(None, texts))


def _first_few(files: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(files))[:_MOST_EDITS_CHECKED]
