"""Puts together all that a reader needs to decide about one flagged finding."""

import re
from typing import NamedTuple

from stilltrue.codebase_memory.finding import Finding
from stilltrue.codebase_memory.reading import FindingReader
from stilltrue.codebase_memory.review import token_of
from stilltrue.redaction import redact

USUAL_CHARACTERS = 5000
WIDER_CHARACTERS = 12_000
"""The size of the second case for a finding, after a reader was unsure about the first."""

_EVIDENCE_LINE = re.compile(r"^(?:\d+[:+]|-) (.*)", re.MULTILINE)
_DIFF_LINE = re.compile(r"^(?!\+\+\+ |--- )[-+ ](.*)", re.MULTILINE)


class FindingCase(NamedTuple):
    id: str
    """The finding's id."""
    token: str
    """Stands for the finding and its code as they are now, whatever the size of the case."""
    text: str
    """What the reader is shown. It holds no instructions, and says how its own lines are marked."""
    lines: tuple[str, ...]
    """The lines of code in `text`, without their margins. A quote must be a piece of one."""


def make_case(
    reader: FindingReader, finding: Finding, budget: int = USUAL_CHARACTERS
) -> FindingCase:
    """Make the case for a finding that this reader has judged, in about `budget` characters.

    The same finding and code give the same case, so an answer can be checked in a later process.
    """
    reader.with_evidence([finding])
    evidence, diff = finding["evidence"], finding["diff"][:budget]
    parts = {
        f"Finding on {finding['file_path'] or 'no file'}": finding["content"],
        "Why it was flagged": finding["reason"],
        "Commit": finding["changed_by"],
        "Today's code (`12:` is as it was, `12+` is new, `-` was removed)": evidence,
        "Change": diff,
    }
    text = "\n\n".join(f"{title}:\n{body}" for title, body in parts.items() if body)
    lines = (*_EVIDENCE_LINE.findall(evidence), *_DIFF_LINE.findall(diff))
    return FindingCase(finding["id"], token_of(reader, finding), redact(text), lines)
