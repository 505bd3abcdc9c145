"""What the hooks of every host share.

A host's module subclasses `HostEvent`, to turn an event into a call of `Conversation` and the
answer into the host's JSON. Many events are of no interest, so the memory is imported late.
"""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from stilltrue import deadline

if TYPE_CHECKING:
    from stilltrue.agent_tools.checkouts import Checkouts
    from stilltrue.agent_tools.conversation import Conversation
    from stilltrue.agent_tools.graphs import GraphSource
    from stilltrue.codebase_memory import CodebaseMemory

_LINES_READ_BY_DEFAULT = 2000
_MOST_EDITS_CHECKED = 20  # the rest of a larger patch is judged before the stop
_PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", re.MULTILINE)


class Hook(NamedTuple):
    event: str
    matcher: str = ""


class HostEvent(ABC):
    """One event. The defaults are the fields and replies that hosts took over from Claude Code."""

    tools_follow = False
    """Whether the host tells our tools which worktree the agent is in."""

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
    def subagent(self) -> str | None:
        return self.fields.get("agent_id")

    @property
    def started_in(self) -> Path | None:
        """The folder that the host was started in, if it says. It decides the project."""
        return self.cwd

    @property
    def cwd(self) -> Path:
        """The folder that this event's relative paths start from."""
        return Path(self.fields.get("cwd") or ".").resolve()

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
        self,
        root: str | Path | None,
        database: str | None,
        codebase: str | None,
        *,
        hook: str = "",
    ) -> dict[str, Any]:
        """Open the memory, and return the hook's output. Whatever goes wrong, the agent goes on.

        Args:
            hook: What tells this hook from another of ours that the host runs for the same event.
        """
        if not self.is_of_interest:
            return self.reply("")

        from stilltrue.agent_tools.graphs import graph_on_demand
        from stilltrue.agent_tools.hook_runs import HOOK_SECONDS, record_hook_run, starting_project
        from stilltrue.codebase_memory import CodebaseMemory
        from stilltrue.errors import collect_warnings

        try:
            root = root or starting_project(self.session, self.cwd, self.started_in)
            with (
                deadline.within(HOOK_SECONDS),
                collect_warnings(),
                CodebaseMemory(codebase, root=root, database=database, download=False) as memory,
            ):
                if self._is_answered_by_another(memory.root, hook):
                    return self.reply("")
                return self.respond_from(memory, graph_on_demand(root))
        except (Exception, deadline.OutOfTime) as error:
            record_hook_run(Path(root or ".").resolve(), self.name, error)
            return self.reply("")

    def respond_from(
        self,
        memory: "CodebaseMemory",
        graph: "GraphSource | None",
        *,
        can_store: bool = True,
        checkouts: "Checkouts | None" = None,
    ) -> dict[str, Any]:
        """Return the hook's output from an open memory. A failure is recorded for `doctor`."""
        from stilltrue.agent_tools.conversation import Conversation
        from stilltrue.agent_tools.hook_runs import HOOK_SECONDS, record_hook_run
        from stilltrue.errors import collect_warnings

        try:
            with deadline.within(HOOK_SECONDS), collect_warnings():
                conversation = Conversation(
                    self.session,
                    memory,
                    graph,
                    can_store=can_store,
                    subagent=self.subagent,
                    cwd=self.cwd,
                    tools_follow=self.tools_follow,
                    checkouts=checkouts,
                )
                text = self.tell(conversation)
        except (Exception, deadline.OutOfTime) as error:
            record_hook_run(memory.root, self.name, error)
            return self.reply("")
        record_hook_run(memory.root, self.name)
        return self.reply(text)

    def _is_answered_by_another(self, root: Path, hook: str) -> bool:
        """A host may load Claude Code's settings as well as its own, and run us for each."""
        from stilltrue.agent_tools.ledger import Ledger

        events = Ledger(root, f"events of {self.session}")
        event = json.dumps(self.fields, sort_keys=True)
        if events.claim(event):
            events.put(event, hook)
            return False
        return events.get(event) != hook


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
