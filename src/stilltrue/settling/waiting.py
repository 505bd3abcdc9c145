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
    without_code: list[str]
    """The ids of those left out because their cases show no code, which an answer must quote."""


def waiting(
    memory: "CodebaseMemory",
    ids: Sequence[str] = (),
    *,
    since: str | None = None,
    path: str | None = None,
    limit: int | None = None,
    can_read_files: bool = False,
) -> Waiting:
    """Make the cases for the flagged findings.

    None is left out if it is named, or if the reader `can_read_files` beyond its case.
    """
    takes_all = bool(ids) or can_read_files
    reader, tries = memory.review().reader, Tries(memory.checkout)
    findings = [each for each in _candidates(reader, ids, since) if is_flagged(each)]
    if path:
        findings = [each for each in findings if is_within(each, reader.path(path))]

    def is_given_up(finding: Finding) -> bool:
        id = finding["id"]
        return not takes_all and id in tries and tries.are_over(id, token_of(reader, finding))

    def place(finding: Finding) -> tuple[object, ...]:
        # Those that had a bad answer come last, or they would use up the limit of every run.
        doubt = not finding["contradiction"], finding["status"] != "stale"
        return tries.refusals(finding["id"]), *doubt, finding["file_path"], finding["id"]

    asked = sorted((each for each in findings if not is_given_up(each)), key=place)
    cases: list[FindingCase] = []
    without_code: list[str] = []
    for finding in asked:
        if len(cases) == limit:
            break
        case = next_case(reader, finding, tries)
        if case.lines or takes_all:
            cases.append(case)
        else:
            without_code.append(case.id)
    over_limit = len(asked) - len(cases) - len(without_code)
    return Waiting(cases, over_limit, len(findings) - len(asked), without_code)


def next_case(reader: FindingReader, finding: Finding, tries: Tries) -> FindingCase:
    """Make a finding's case, with more code if a reader has been unsure about it."""
    if finding["id"] not in tries:
        return make_case(reader, finding)
    return make_case(reader, finding, tries.budgets(finding["id"], token_of(reader, finding))[-1])


def is_flagged(finding: Finding) -> bool:
    return finding["status"] in ("stale", "suspect") and not finding["replaced_by"]


def nothing_to_settle(finding: Finding) -> str:
    state = "no longer in use" if finding["replaced_by"] else finding["status"]
    return f"Finding {finding['id']} is {state}, so there is nothing to settle."


def _candidates(reader: FindingReader, ids: Sequence[str], since: str | None) -> list[Finding]:
    named = reader.findings({record.id: record for record in map(reader.record, ids)}.values())
    for finding in named:
        if not is_flagged(finding):
            warn(nothing_to_settle(finding))
    if since is None or is_before_first_commit(reader.snapshot.tree.root, since):
        return named if ids else reader.findings(reader.active())
    wanted = {finding["id"] for finding in named}
    return [each for each in outdated_since(reader, since) if not ids or each["id"] in wanted]
