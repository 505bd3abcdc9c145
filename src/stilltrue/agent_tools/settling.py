"""The request with which a user has their own agent go through the stale findings."""

from typing import TYPE_CHECKING

from stilltrue.checkout.text import one_line
from stilltrue.codebase_memory.rendering import format_findings

if TYPE_CHECKING:
    from stilltrue.codebase_memory import CodebaseMemory

_MOST_AT_ONCE = 15
_CHARACTERS_FOR_EACH = 1200

_REQUEST = """\
The code under these findings has changed since they were stored. For each, read today's code, \
decide whether its claim still holds, and settle it:
- It holds: review_finding(id, "confirm").
- It is wrong, and the truth is worth keeping: store_finding(content, file_path, replaces=id).
- It no longer matters: review_finding(id, "retire").
- You cannot tell: leave it.
Change no code. End with a line on each finding that says what you did, and why."""


def settling_request(memory: "CodebaseMemory", path: str = "") -> str:
    """Write the request for the stale findings on a file or folder, or else for all of them.

    Contradicted ones come first, and those on one file together.
    """
    findings = memory.list_all(file_path=path or None, evidence=False)
    stale = [finding for finding in findings if finding["status"] == "stale"]
    if not stale:
        among = f"the {len(findings):,} on {one_line(path)}" if path else f"{len(findings):,}"
        return f"No finding is stale, out of {among}. Tell me so; there is nothing to settle."
    stale.sort(key=lambda finding: (not finding["contradiction"], finding["file_path"]))
    batch = [memory.get(finding["id"]) for finding in stale[:_MOST_AT_ONCE]]
    parts = [_REQUEST, format_findings(batch, limit=_MOST_AT_ONCE * _CHARACTERS_FOR_EACH)]
    if rest := len(stale) - len(batch):
        parts.append(f"Also tell me that {rest:,} more are stale, for the next run of this prompt.")
    return "\n\n".join(parts)
