"""What a turn's changes have outdated, in the words that an agent reads before it stops."""

from typing import TYPE_CHECKING

from stilltrue.agent_tools.guidance import SETTLE
from stilltrue.agent_tools.work import Work
from stilltrue.checkout.baseline import BeforeChanges
from stilltrue.codebase_memory.rendering import format_findings

if TYPE_CHECKING:
    from stilltrue.codebase_memory import CodebaseMemory

_FINDINGS_LIMIT = 2500
_MOST_EXPLAINED = 6  # no more than these fit, and evidence is slow to gather


def unsettled_findings(memory: "CodebaseMemory", work: Work, deadline: float) -> str:
    """Name the findings that this turn made stale in one checkout, and that are stale still."""
    survey, unchecked = memory.survey(), 0
    stale = {each["id"]: each for each in survey.still_stale(work.noted_stale(memory.root))}
    if baseline := work.baseline(memory.root):
        before = BeforeChanges(memory.root, baseline)
        found, unchecked = survey.made_stale(before, baseline.time, deadline)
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
