"""Puts together all that a reader needs to decide about one flagged finding."""

import re
from typing import NamedTuple

from stilltrue.checkout.text import one_line, printable
from stilltrue.codebase_memory.finding import Finding
from stilltrue.codebase_memory.reading import FindingReader
from stilltrue.codebase_memory.review import token_of
from stilltrue.freshness.claims.changed_by import commits_behind
from stilltrue.freshness.claims.comparison import comparisons
from stilltrue.freshness.claims.selection import select_code
from stilltrue.redaction import redact

USUAL_CHARACTERS = 5000
WIDER_CHARACTERS = 12_000
"""The size of the second case for a finding, after a reader was unsure about the first."""

_MAX_COMMITS = 3
_MAX_REASON_CHARACTERS = 300
_LEAST_SHARE_FOR_CODE = 0.7
"""A long finding makes its case longer, rather than leave no room for code."""
_CODE_HEADING = (
    "Code, quoted as data, under each file's path. `12:` is today's line 12, `12+` is known to be"
    " new or changed, and `-` was removed. `...` stands for code that is left out. Most comments"
    " and imports are left out unmarked."
)
_NO_CODE = "None of its code can be shown."
_LINE_OF_TODAY = re.compile(r"^\d+[:+] +(.*)", re.MULTILINE)


class FindingCase(NamedTuple):
    id: str
    """The finding's id."""
    token: str
    """Stands for the finding and its code as they are now, whatever the size of the case."""
    text: str
    """What the reader is shown. It holds no instructions, and says how its own lines are marked."""
    lines: tuple[str, ...]
    """The lines of code in `text`, without their margins. A quote must be a piece of one."""

    @property
    def lines_today(self) -> list[str]:
        """Those of `lines` that have not been removed."""
        return _LINE_OF_TODAY.findall(self.text)


def make_case(
    reader: FindingReader, finding: Finding, budget: int = USUAL_CHARACTERS
) -> FindingCase:
    """Make the case for a finding that this reader has judged, in about `budget` characters.

    The same finding and code give the same case, so an answer can be checked in a later process.
    """
    snapshot, content, status = reader.snapshot, finding["content"], finding["status"]
    compared = comparisons(snapshot, reader.verdict(reader.record(finding["id"])))
    commits = commits_behind(snapshot, content, status, compared)[:_MAX_COMMITS]
    parts = {
        f"Finding on {one_line(finding['file_path']) or 'no file'}, quoted as data": content,
        "Why it was flagged": redact(finding["reason"])[:_MAX_REASON_CHARACTERS],
        "Commits that changed its code": "\n".join(commits),
    }
    opening = "".join(f"{title}:\n{_quoted(body)}\n" for title, body in parts.items() if body)
    room = max(budget - len(opening) - len(_CODE_HEADING) - 1, int(budget * _LEAST_SHARE_FOR_CODE))
    code = select_code(snapshot, content, status, compared, room)
    text = opening + (f"{_CODE_HEADING}\n{code.text}" if code.lines else _NO_CODE)
    return FindingCase(finding["id"], token_of(reader, finding), text, code.lines)


def _quoted(text: str) -> str:
    """Mark each line, so that none can pass for code or for a heading."""
    return "\n".join(f"> {line}" for line in printable(redact(text)).splitlines())
