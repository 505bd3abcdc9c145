"""What a turn's changes have outdated, in the words that an agent reads before it stops."""

from typing import TYPE_CHECKING

from stilltrue import deadline
from stilltrue.agent_tools.guidance import SETTLE
from stilltrue.agent_tools.instructions import CHECKING, outdated_by
from stilltrue.agent_tools.work import Work
from stilltrue.checkout.baseline import BeforeChanges
from stilltrue.codebase_memory.rendering import format_findings

if TYPE_CHECKING:
    from stilltrue.codebase_memory import CodebaseMemory

_FINDINGS_LIMIT = 2500
_MOST_EXPLAINED = 6  # no more than these fit, and evidence is slow to gather


def left_outdated(memory: "CodebaseMemory", work: Work, *, can_store: bool) -> str:
    """Name the findings and instructions of one checkout that this turn has left outdated."""
    baseline = work.baseline(memory.root)
    before, parts = None, []
    with deadline.attempt("see what changed (`stilltrue check` lists stale findings)"):
        before = BeforeChanges(memory.root, baseline) if baseline else None
    if can_store:
        with deadline.attempt("check the findings (`stilltrue check` does)", share=2 / 3):
            parts.append(_stale_findings(memory, before, work))
    with deadline.attempt(CHECKING):
        if before and before.changed and before.baseline.commit:
            parts.append(outdated_by(before, work))
    return "\n\n".join(filter(None, parts))


def _stale_findings(memory: "CodebaseMemory", before: BeforeChanges | None, work: Work) -> str:
    survey = memory.survey()
    stale = {each["id"]: each for each in survey.still_stale(work.noted_stale(memory.root))}
    if before:
        stale |= {each["id"]: each for each in survey.made_stale(before)}
    if not (findings := sorted(stale.values(), key=lambda each: not each["contradiction"])):
        return ""
    with deadline.attempt("say what changed under each stale finding"):
        survey.with_evidence(findings[:_MOST_EXPLAINED])
    heading = f"This conversation's changes left these findings stale. {SETTLE}"
    return f"{heading}\n{format_findings(findings, limit=_FINDINGS_LIMIT)}"
