"""How `guard` words its remarks for a person."""

import shutil
import textwrap
from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.checkout.text import one_line

if TYPE_CHECKING:
    from stilltrue.guard.remark import Remark

_WIDEST = 100

TITLES = {
    "broken": "Broken use",
    "undoes": "Undoes a fix",
    "contradicts": "Contradicts a finding",
    "touches": "Touches a finding",
    "calls": "Calls code with a finding",
    "instruction": "Outdates an instruction",
}


class RemarkGroup(NamedTuple):
    """Remarks that say the same thing of different lines."""

    kind: str
    places: list[str]
    finding: str
    statement: str
    quotation: str
    """The words of the finding or commit that the message ends with, or ""."""


def grouped(remarks: "list[Remark]") -> list[RemarkGroup]:
    """Join the remarks that differ only in their place, and keep their order."""
    places: dict[tuple[str, str, str], list[str]] = {}
    for each in remarks:
        key = each["kind"], each["finding"], each["message"]
        places.setdefault(key, []).append(f"{each['path']}:{each['line']}")
    groups = []
    for (kind, finding, message), its_places in places.items():
        statement, _, quotation = message.partition(". > ")
        groups.append(RemarkGroup(kind, its_places, finding, _sentence(statement), quotation))
    return groups


def _sentence(text: str) -> str:
    is_word = text.partition(" ")[0].isalpha()  # and so no path or name, whose case matters
    return (text[:1].upper() + text[1:] if is_word else text).removesuffix(".") + "."


def tally(remarks: "list[Remark]") -> str:
    """Count the remarks of each kind, as in `2 broken, 1 calls`."""
    counts = Counter(each["kind"] for each in remarks)
    return ", ".join(f"{count:,} {kind}" for kind, count in counts.items())


def as_text(remarks: "list[Remark]") -> str:
    """Give each group a paragraph, wrapped to the terminal."""
    width = max(min(shutil.get_terminal_size((_WIDEST, 0)).columns, _WIDEST), 40)

    def wrapped(text: str, first: str, rest: str) -> list[str]:
        return textwrap.wrap(
            one_line(text),
            width,
            initial_indent=first,
            subsequent_indent=rest,
            break_long_words=False,
            break_on_hyphens=False,
        )

    paragraphs = []
    for group in grouped(remarks):
        finding = f" [{group.finding}]" if group.finding else ""
        label = f"{group.kind}: "
        lines = wrapped(", ".join(group.places) + finding, label, " " * len(label))
        lines += wrapped(group.statement, "  ", "  ") + wrapped(group.quotation, "  > ", "  > ")
        paragraphs.append("\n".join(lines))
    return "\n\n".join(paragraphs)
