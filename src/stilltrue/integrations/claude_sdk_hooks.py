"""Claude Code's hooks as callbacks of the Claude Agent SDK, which run in the caller's process."""

import asyncio
from collections import Counter
from typing import TYPE_CHECKING, Any

from stilltrue import deadline
from stilltrue.agent_tools.hook_runs import HOOK_SECONDS
from stilltrue.integrations.claude_hooks import HOOKS, Event, Hook, Hooks
from stilltrue.integrations.host_event import context_reply

if TYPE_CHECKING:
    from claude_agent_sdk import HookMatcher

_TURNS_TO_SETTLE = 5  # to read the code, settle findings, read and edit instructions, and answer


class SdkHooks:
    """Adapts `Hooks` to the SDK.

    Args:
        max_turns: The run's limit. A run that passes it ends in an error and loses its answer, so
            an agent that is near the limit is not held up at the stop.
    """

    def __init__(self, hooks: Hooks, max_turns: int | None) -> None:
        self._hooks = hooks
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

    async def _respond(self, event: Event, *_: Any) -> Any:
        return await asyncio.to_thread(self._hooks.respond, event)

    async def _on_prompt(self, event: Event, *_: Any) -> Any:
        """The SDK never calls back on SessionStart, so the first prompt stands in for it."""
        del self._calls[str(event.get("session_id"))]
        with deadline.within(HOOK_SECONDS):  # for both, since the SDK sees one hook
            opening = await asyncio.to_thread(self._hooks.respond, event, "SessionStart")
            return _answer(event, _context(opening), _context(await self._respond(event)))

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
        return _answer(event, f"{context} {limit}") if context else {}


def _context(answer: dict[str, Any]) -> str:
    return str(answer["hookSpecificOutput"]["additionalContext"]) if answer else ""


def _answer(event: Event, *contexts: str) -> dict[str, Any]:
    return context_reply(event["hook_event_name"], "\n\n".join(filter(None, contexts)))
