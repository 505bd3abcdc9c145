"""What a user's prompt points to: the files that it mentions, and the findings that match it."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from stilltrue import deadline
from stilltrue.agent_tools.briefing import WHOLE_FILE
from stilltrue.codebase_memory.finding import uncontradicted
from stilltrue.codebase_memory.relevance import strong_matches

if TYPE_CHECKING:
    from stilltrue.codebase_memory import CodebaseMemory, Finding

_MATCHES_SHOWN = 3
_PROMPT_LENGTH = 2000  # enough to tell the topic; embedding a pasted log would hold the agent up

_MENTION = re.compile(r"""(?<![^\s(\[])@(?:"([^"\n]+)"|((?:\\ |\S)+))""")
_LINES = re.compile(r"(?:#L?|:)(\d{1,9})(?:-L?(\d{1,9}))?$")
# Such as Claude Code's <task-notification> and Copilot's <system_notification>.
_NOTIFICATION = re.compile(r"\s*(?:<system-reminder>\s*)?<[a-z]+[-_]notification>")


def is_notification(prompt: str) -> bool:
    """Return whether the host itself sent a prompt, as when a background task has finished."""
    return bool(_NOTIFICATION.match(prompt))


def mentions(prompt: str) -> Iterator[tuple[str, range]]:
    """Yield each file that is written as `@a.py`, `@"a b.py"` or `@a.py#L5-9`, with its lines."""
    for quoted, bare in _MENTION.findall(prompt):
        file = quoted or bare.replace("\\ ", " ").rstrip(".,;:!?)]'\"`")
        if span := _LINES.search(file):
            yield file[: span.start()], range(int(span[1]), int(span[2] or span[1]) + 1)
        else:
            yield file, WHOLE_FILE


def matches(memory: "CodebaseMemory", prompt: str) -> "list[Finding]":
    """Return the findings that match a prompt well enough to be shown unasked."""
    if not (query := prompt.strip()[:_PROMPT_LENGTH]):
        return []
    deadline.check()  # loading the model cannot be cut short
    return strong_matches(uncontradicted(memory.recall(query, top_k=_MATCHES_SHOWN)), query)
