"""What an agent is told about its memory at the start. The cost does not grow with the memory."""

from itertools import islice
from typing import TYPE_CHECKING

from stilltrue import deadline
from stilltrue.codebase_memory.rendering import format_findings

if TYPE_CHECKING:
    from stilltrue.codebase_memory import CodebaseMemory

_MOST_JUDGED_FOR_A_TALLY = 100
_MOST_NOTES_JUDGED = 20
_NOTES_LIMIT = 1000


def describe_memory(memory: "CodebaseMemory") -> list[str]:
    """Return how many findings there are, and some notes on the whole repository."""
    survey = memory.survey()
    if not (count := survey.count()):
        return []
    tally, notes = f"Findings stored: {count:,}.", []
    with deadline.attempt("check the notes on the whole repository", share=0.5):
        for note in islice(survey.notes(), _MOST_NOTES_JUDGED):
            if note["status"] != "stale":
                notes.append(note)
    if count <= _MOST_JUDGED_FOR_A_TALLY and not deadline.unreached():
        with deadline.attempt("count the stale findings"):
            statuses = [finding["status"] for finding in memory.list_all(evidence=False)]
            tally = f"Findings stored: {len(statuses)}, of which {statuses.count('stale')} stale."
    return [tally, format_findings(notes, limit=_NOTES_LIMIT, diffs=False)] if notes else [tally]
