"""What `recall_findings` answers: findings, and commits when no finding clearly answers."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING

from stilltrue.agent_tools.commits import CommitSource, format_commits
from stilltrue.codebase_memory.relevance import clearly_answers, strong_matches
from stilltrue.codebase_memory.rendering import format_recalled
from stilltrue.errors import UnknownFindingError

if TYPE_CHECKING:
    from stilltrue.codebase_memory import CodebaseMemory

_ID = re.compile(r"\[?([0-9a-f]{12})\]?")
_COMMITS = 3
_SIZE, _LEAST_FOR_COMMITS = 1100, 400


def answer_recall(
    memory: "CodebaseMemory", source: CommitSource | None, query: str, top_k: int, threshold: float
) -> str:
    """Answer a query, which may be the id of a finding that an earlier answer gave in brief."""
    if id := _ID.fullmatch(query.strip()):
        with suppress(UnknownFindingError):
            return format_recalled([memory.get(id[1])], whole=1)
    findings = memory.recall(query, top_k=top_k, score_threshold=threshold)
    is_answered = clearly_answers(findings, query)
    if source is None or is_answered or not (commits := source.answering(query, _COMMITS)):
        return format_recalled(findings)
    if any(finding["similarity"] for finding in findings):
        text = format_recalled(findings, whole=1, evidence=bool(strong_matches(findings, query)))
    else:  # without the model, a strong match cannot be told from a weak one
        text = format_recalled(findings)
    if findings:
        text = f"No finding clearly answers this.\n{text}"
    return f"{text}\n{format_commits(commits, limit=max(_SIZE - len(text), _LEAST_FOR_COMMITS))}"
