"""The one engine behind `stilltrue guard`, `check --since` and the hooks."""

import os
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from stilltrue import deadline
from stilltrue.checkout import Checkout
from stilltrue.guard.broken import BrokenSearch
from stilltrue.guard.calls import new_uses
from stilltrue.guard.change import Change, change_since
from stilltrue.guard.instructions import outdated_instructions
from stilltrue.guard.remark import KINDS, Remark
from stilltrue.guard.touches import touched_findings
from stilltrue.guard.undoes import undone_fixes

if TYPE_CHECKING:
    from stilltrue.codebase_memory import CodebaseMemory


class _Search(NamedTuple):
    """One way to find remarks. What it yields before its time runs out is kept."""

    task: str
    """It completes "There was no time to ..."."""
    run: Callable[[], Iterable[Remark]]


def _searches(
    change: Change, memory: "CodebaseMemory", broken: BrokenSearch, follows_calls: bool
) -> list[_Search]:
    """List the searches. A new kind of remark is one more line here."""
    survey = cache(lambda: memory.survey(change.index_after))
    return [
        _Search("look at every use of what changed", broken.remarks),
        _Search("look for fixes that were taken back", lambda: undone_fixes(change)),
        _Search("check the findings", lambda: touched_findings(change, survey(), follows_calls)),
        _Search("look for new calls to code with findings", lambda: new_uses(change, survey())),
        _Search("check the project's instructions", lambda: outdated_instructions(change)),
    ]


def guard(
    root: str | os.PathLike[str],
    *,
    since: str | None = None,
    memory: "CodebaseMemory | None" = None,
) -> list[Remark]:
    """Say what a change puts at risk, most urgent first.

    Args:
        since: Take all that this branch changed since it left that one. Default: the uncommitted
            change.
        memory: Default: the repository's own.
    """
    from stilltrue.codebase_memory import CodebaseMemory

    top = Checkout.find(root).root
    opened = nullcontext(memory.in_checkout(top)) if memory else CodebaseMemory(root=top)
    with opened as findings, change_since(top, since) as change:
        return remarks_on(change, findings)


def remarks_on(
    change: Change,
    memory: "CodebaseMemory",
    on_failure: Callable[[str, Exception], None] | None = None,
    broken: BrokenSearch | None = None,
    *,
    follows_calls: bool = True,
) -> list[Remark]:
    """Return the remarks on a change, most urgent first.

    Under a deadline each search has a share of the time, and one that runs out is noted.

    Args:
        on_failure: Is given the task and the error of a search that fails, and the others go on.
            Without it, the error is raised.
        broken: The search for broken uses, for a caller that has a graph or wants its counts.
        follows_calls: Whether a finding is touched when only a function that its code calls has
            changed. That is slow to tell, and can make it no more than suspect.
    """
    remarks: list[Remark] = []
    searches = _searches(change, memory, broken or BrokenSearch(change), follows_calls)
    for search in searches:
        try:
            with deadline.attempt(search.task, share=1 if search is searches[-1] else 0.5):
                for each in search.run():
                    remarks.append(each)
        except Exception as error:
            if on_failure is None:
                raise
            on_failure(search.task, error)
    return sorted(remarks, key=lambda each: KINDS.index(each["kind"]))
