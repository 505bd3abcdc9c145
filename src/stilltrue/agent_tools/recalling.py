"""What `recall_findings` answers: findings, and commits when no finding clearly matches."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING

from stilltrue.agent_tools.commits import CommitSource, format_commits
from stilltrue.codebase_memory.relevance import clear_matches
from stilltrue.codebase_memory.rendering import format_recalled
from stilltrue.errors import UnknownFindingError

if TYPE_CHECKING:
    from stilltrue.codebase_memory import CodebaseMemory

_ID = re.compile(r"\[?([0-9a-f]{12})\]?")
_COMMITS = 3
_COMMITS_LIMIT, _COMMITS_BESIDE_FINDINGS_LIMIT = 1200, 750


def answer_recall(
    memory: "CodebaseMemory", source: CommitSource | None, query: str, top_k: int, threshold: float
) -> str:
    """Answer a query, which may be the id of a finding that an earlier answer gave in brief."""
    if id := _ID.fullmatch(query.strip()):
        with suppress(UnknownFindingError):
            return format_recalled([memory.get(id[1])], whole=1)
    findings = memory.recall(query, top_k=top_k, score_threshold=threshold)
    text = format_recalled(findings)
    if source is None or clear_matches(findings, query):
        return text
    if not (commits := source.answering(query, _COMMITS)):
        return text
    if not findings:
        return f"{text}\n{format_commits(commits, limit=_COMMITS_LIMIT)}"
    parts = ["No finding clearly answers this.", text]
    return "\n".join([*parts, format_commits(commits, limit=_COMMITS_BESIDE_FINDINGS_LIMIT)])
