"""What a turn's changes have outdated, in the words that an agent reads before it stops."""

from typing import TYPE_CHECKING

from stilltrue.agent_tools.guidance import SETTLE
from stilltrue.agent_tools.instructions import outdated_by
from stilltrue.agent_tools.work import Work
from stilltrue.checkout.baseline import BeforeChanges
from stilltrue.codebase_memory.rendering import format_findings

if TYPE_CHECKING:
    from stilltrue.codebase_memory import CodebaseMemory

_FINDINGS_LIMIT = 2500
_MOST_EXPLAINED = 6  # no more than these fit, and evidence is slow to gather
_SECONDS_KEPT_FOR_LINT = 3


def left_outdated(memory: "CodebaseMemory", work: Work, deadline: float, *, can_store: bool) -> str:
    """Name the findings and instructions of one checkout that this turn has left outdated."""
    baseline = work.baseline(memory.root)
    before = BeforeChanges(memory.root, baseline) if baseline else None
    parts = [_stale_findings(memory, before, work, deadline)] if can_store else []
    if before and before.changed and before.baseline.commit:
        parts.append(outdated_by(before, work, deadline))
    return "\n\n".join(filter(None, parts))


def _stale_findings(
    memory: "CodebaseMemory", before: BeforeChanges | None, work: Work, deadline: float
) -> str:
    survey, unchecked = memory.survey(), 0
    stale = {each["id"]: each for each in survey.still_stale(work.noted_stale(memory.root))}
    if before:
        found, unchecked = survey.made_stale(before, deadline - _SECONDS_KEPT_FOR_LINT)
        stale |= {each["id"]: each for each in found}
    parts = []
    if findings := sorted(stale.values(), key=lambda each: not each["contradiction"]):
        survey.with_evidence(findings[:_MOST_EXPLAINED])
        parts.append(f"This conversation's changes left these findings stale. {SETTLE}")
        parts.append(format_findings(findings, limit=_FINDINGS_LIMIT))
    if unchecked:
        parts.append(
            f"There was no time to check the findings on {unchecked:,} changed files. "
            "`stilltrue check` lists every stale one."
        )
    return "\n".join(parts)
