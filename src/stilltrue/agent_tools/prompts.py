"""What a user's prompt points to: the files that it mentions, and the findings that match it."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from stilltrue import deadline
from stilltrue.agent_tools.briefing import WHOLE_FILE
from stilltrue.codebase_memory.finding import uncontradicted
from stilltrue.search.terms import Keywords, count_terms

if TYPE_CHECKING:
    from stilltrue.codebase_memory import CodebaseMemory, Finding

# benchmarks/prompt_hook.py measures what these let through.
_LEAST_STRENGTH = 0.5
_SHARED_WORDS_WEIGHT, _SHARED_IDENTIFIER_WEIGHT, _NAMED_CODE_WEIGHT = 0.3, 0.1, 0.3
_FEWEST_WORDS = 8  # or "Fix it" would share all its words with many findings
_FURTHEST_FROM_BEST = 0.1
_MATCHES_SHOWN = 3
_PROMPT_LENGTH = 2000  # enough to tell the topic; embedding a pasted log would hold the agent up

_MENTION = re.compile(r"""(?<![^\s(\[])@(?:"([^"\n]+)"|((?:\\ |\S)+))""")
_LINES = re.compile(r"(?:#L?|:)(\d{1,9})(?:-L?(\d{1,9}))?$")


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
    recalled = uncontradicted(memory.recall(query, top_k=_MATCHES_SHOWN))
    keywords = Keywords.of(query)
    strong = [each for each in recalled if _strength(each, keywords) >= _LEAST_STRENGTH]
    return [each for each in strong if recalled[0]["score"] - each["score"] <= _FURTHEST_FROM_BEST]


def _strength(finding: "Finding", prompt: Keywords) -> float:
    """Weigh meaning and wording together.

    Recall's score cannot do this: it is scaled to the query's best match, however poor that is.
    """
    if not finding["similarity"]:  # with no model, wording alone is too weak a sign
        return 0
    terms = count_terms(f"{finding['file_path']} {finding['content']}").keys()
    share = len(prompt.words & terms) / max(len(prompt.words), _FEWEST_WORDS)
    strength = finding["similarity"] + _SHARED_WORDS_WEIGHT * share
    if prompt.identifiers & Keywords.of(" ".join(finding["symbols"])).identifiers:
        return strength + _NAMED_CODE_WEIGHT
    return strength + (_SHARED_IDENTIFIER_WEIGHT if prompt.identifiers & terms else 0)
