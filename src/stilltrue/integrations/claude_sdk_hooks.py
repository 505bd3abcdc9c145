"""Claude Code's hooks as callbacks of the Claude Agent SDK, which run in the caller's process."""

import asyncio
from collections import Counter
from typing import TYPE_CHECKING, Any

from stilltrue.agent_tools.checkouts import Checkouts
from stilltrue.integrations.claude_hooks import HOOKS, ClaudeEvent, Event
from stilltrue.integrations.host_event import Hook, context_reply

if TYPE_CHECKING:
    from claude_agent_sdk import HookMatcher

    from stilltrue.agent_tools.conversation import Conversation
    from stilltrue.agent_tools.graphs import GraphSource
    from stilltrue.codebase_memory import CodebaseMemory

_TURNS_TO_SETTLE = 5  # to read the code, settle findings, read and edit instructions, and answer


class _SdkEvent(ClaudeEvent):
    is_headless = takes_checkout = True

    def tell(self, conversation: "Conversation") -> str:
        """The SDK never calls back on SessionStart, so the first prompt stands in for it."""
        opening = self.opening(conversation) if self.name == "UserPromptSubmit" else ""
        return "\n\n".join(filter(None, [opening, super().tell(conversation)]))


class SdkHooks:
    """Answers events for the project of `memory`, in whichever of its worktrees they happen.

    Args:
        max_turns: The run's limit. A run that passes it ends in an error and loses its answer, so
            an agent that is near the limit is not held up at the stop.
    """

    def __init__(
        self,
        memory: "CodebaseMemory",
        graph: "GraphSource | None",
        *,
        can_store: bool = True,
        max_turns: int | None = None,
    ) -> None:
        self._memory, self._graph, self._can_store = memory, graph, can_store
        self._checkouts = Checkouts(memory, graph)
        self._max_turns = max_turns
        self._calls: Counter[str] = Counter()  # in each session, since its last prompt

    def matchers(self) -> "list[tuple[str, HookMatcher]]":
        """Return each event with the matcher to register for it."""
        from claude_agent_sdk import HookMatcher

        special = {"UserPromptSubmit": self._on_prompt, "Stop": self._on_stop}
        matchers = [
            (event, HookMatcher(matcher or None, [special.get(event, self._respond)]))
            for event, matcher in (*HOOKS, Hook("PreCompact"))
            if event != "SessionStart"
        ]
        if self._max_turns:
            matchers.append(("PreToolUse", HookMatcher(None, [self._count_call])))
        return matchers

    def respond(self, fields: Event) -> dict[str, Any]:
        if not (event := _SdkEvent(fields)).is_of_interest:
            return event.reply("")
        return event.respond_from(
            self._memory, self._graph, can_store=self._can_store, checkouts=self._checkouts
        )

    async def _respond(self, event: Event, *_: Any) -> Any:
        return await asyncio.to_thread(self.respond, event)

    async def _on_prompt(self, event: Event, *_: Any) -> Any:
        del self._calls[str(event.get("session_id"))]
        return await self._respond(event)

    async def _count_call(self, event: Event, *_: Any) -> Any:
        """No hook marks a turn, so each call counts as one, although a turn may hold several."""
        if not event.get("agent_id"):
            self._calls[str(event.get("session_id"))] += 1
        return {}

    async def _on_stop(self, event: Event, *_: Any) -> Any:
        if not self._max_turns:
            return await self._respond(event)
        turns_left = self._max_turns - self._calls[str(event.get("session_id"))] - 1
        if turns_left < _TURNS_TO_SETTLE and not event.get("stop_hook_active"):
            return {}
        context = _context(await self._respond(event))
        limit = f"The run fails unless that message comes within {turns_left} turns."
        return context_reply("Stop", f"{context} {limit}") if context else {}


def _context(answer: dict[str, Any]) -> str:
    return str(answer["hookSpecificOutput"]["additionalContext"]) if answer else ""
