"""Choosing the findings to settle, the likeliest to be false first."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.checkout.branch import is_before_first_commit
from stilltrue.codebase_memory.effects import outdated_since
from stilltrue.codebase_memory.finding import Finding
from stilltrue.codebase_memory.reading import FindingReader, is_within
from stilltrue.codebase_memory.review import token_of
from stilltrue.errors import warn
from stilltrue.settling.cases import FindingCase, make_case
from stilltrue.settling.tries import Tries

if TYPE_CHECKING:
    from stilltrue.codebase_memory import CodebaseMemory


class Waiting(NamedTuple):
    cases: list[FindingCase]
    over_limit: int
    """How many more findings are left for another run."""
    given_up: int
    """How many are left out because a reader was twice unsure about this very code."""


def waiting(
    memory: "CodebaseMemory",
    ids: Sequence[str] = (),
    *,
    since: str | None = None,
    path: str | None = None,
    limit: int | None = None,
    with_given_up: bool = False,
) -> Waiting:
    """Make the cases for the flagged findings. One that is named is asked about in any event."""
    reader, tries = memory.review().reader, Tries(memory.checkout)
    findings = [each for each in _candidates(reader, ids, since) if is_flagged(each)]
    if path:
        findings = [each for each in findings if is_within(each, reader.path(path))]

    def is_given_up(finding: Finding) -> bool:
        id = finding["id"]
        may_be = id in tries and not (ids or with_given_up)
        return may_be and tries.are_over(id, token_of(reader, finding))

    def place(finding: Finding) -> tuple[object, ...]:
        # Those that had a bad answer come last, or they would use up the limit of every run.
        doubt = not finding["contradiction"], finding["status"] != "stale"
        return tries.refusals(finding["id"]), *doubt, finding["file_path"], finding["id"]

    asked = sorted((each for each in findings if not is_given_up(each)), key=place)
    cases = [next_case(reader, each, tries) for each in asked[:limit]]
    return Waiting(cases, len(asked) - len(cases), len(findings) - len(asked))


def next_case(reader: FindingReader, finding: Finding, tries: Tries) -> FindingCase:
    """Make a finding's case, with more code if a reader has been unsure about it."""
    if finding["id"] not in tries:
        return make_case(reader, finding)
    return make_case(reader, finding, tries.budgets(finding["id"], token_of(reader, finding))[-1])


def is_flagged(finding: Finding) -> bool:
    return finding["status"] in ("stale", "suspect") and not finding["replaced_by"]


def _candidates(reader: FindingReader, ids: Sequence[str], since: str | None) -> list[Finding]:
    named = reader.findings({record.id: record for record in map(reader.record, ids)}.values())
    for finding in named:
        if not is_flagged(finding):
            state = "no longer in use" if finding["replaced_by"] else finding["status"]
            warn(f"Finding {finding['id']} is {state}, so there is nothing to settle.")
    if since is None or is_before_first_commit(reader.snapshot.tree.root, since):
        return named if ids else reader.findings(reader.active())
    wanted = {finding["id"] for finding in named}
    return [each for each in outdated_since(reader, since) if not ids or each["id"] in wanted]
