"""A finding as callers see it."""

import re
from collections.abc import Iterable
from typing import Any, NotRequired, TypedDict

from stilltrue.freshness import Place, Status

_NAME_PART = re.compile(r"\w+")


class Finding(TypedDict):
    id: str
    content: str
    file_path: str
    """Where the code is now; "" for a note on the whole repository."""
    line: int | None
    """Where in that file the first anchored definition starts."""
    finding_type: str
    metadata: dict[str, Any]
    symbols: list[str]
    """The definitions it is anchored to."""
    anchors: list[Place]
    created_at: str
    """ISO 8601, UTC."""
    replaces: str | None
    replaced_by: str | None
    """Set on a finding that another displaces in this checkout."""
    retired: bool
    """Whether it has been ended here with no successor. Then `replaced_by` is the retirement."""
    private: bool
    """A private finding is never shared."""
    settled_by: str
    """The `--with` of the `settle` that last confirmed, wrote or retired it, or `answers`."""
    status: Status
    """`fresh` says that the code is as it was, not that the finding was right."""
    reason: str
    diff: str
    """A unified diff of the anchored source, then against now; "" if there is none to show."""
    contradiction: str
    """One sentence on how the code now disagrees with the text. Only a stale finding has one."""
    evidence: str
    """Of a suspect or stale finding: the lines of today's code that bear most on the text."""
    changed_by: str
    """The latest commit that changed the anchored code, or `uncommitted`."""
    score: NotRequired[float]
    """From `recall`: 0..1, comparable within one query."""
    similarity: NotRequired[float]
    """From `recall`: the cosine, 0..1; 0 if it was matched by keyword alone."""


def uncontradicted(findings: Iterable[Finding]) -> list[Finding]:
    """Keep the findings that may be offered to an agent that has not asked for them."""
    return [finding for finding in findings if not finding["contradiction"]]


def about_definition(findings: list[Finding], symbol: str) -> list[Finding]:
    """Keep the findings on a definition, on its members, on its class and on whole files."""
    parts = set(_NAME_PART.findall(symbol))

    def bears_on_it(anchored: str) -> bool:
        its_parts = set(_NAME_PART.findall(anchored))
        return its_parts <= parts or parts <= its_parts

    return [
        finding
        for finding in findings
        if any(bears_on_it(place["symbol"]) for place in finding["anchors"]) or not parts
    ]
