"""Moving what a docstring says of each parameter to that parameter, and losing nothing else.

Docstring parsers keep only the sections that they know, and give up at one malformed line.
"""

import re
from collections.abc import Collection
from typing import NamedTuple

_HEADING = re.compile(
    r"(?i)(?:keyword |other )?(?:args|arguments|params|parameters|attributes) ?:?"
)
_UNDERLINE = re.compile(r"-{3,}")
_ENTRY = re.compile(
    r"(?:[-*] )?`?(?P<names>\w+(?:, \w+)*)`?(?: ?\(.*?\)(?= ?[:-]|$))?"
    r"(?P<mark> ?:| -+ |$| )(?P<text>.*)"
)
_FIELD = re.compile(
    r"[:@](?P<tag>param|parameter|arg|argument|key|keyword|type) "
    r"(?:(?:[^:]* )?(?P<name>\w+) ?:|(?P<bare>\w+))(?P<text>.*)"
)


class Docstring(NamedTuple):
    description: str
    notes: dict[str, str]
    """What it says of each parameter, on one line."""


class _DocstringSection(NamedTuple):
    indent: int
    is_underlined: bool
    heading: list[str]
    """Its lines, until a line that stays in the description needs them."""


def read_docstring(text: str, parameters: Collection[str]) -> Docstring:
    """Split a Google, NumPy or Sphinx docstring, as `inspect.getdoc` gives it."""
    lines, at = text.splitlines(), 0
    kept: list[str] = []
    notes: dict[str, str] = {}
    section: _DocstringSection | None = None
    while at < len(lines):
        line, end = lines[at], _end_of_entry(lines, at)
        is_underlined = bool(_UNDERLINE.fullmatch("".join(lines[at + 1 : at + 2]).strip()))
        names, start = _entry(line, section)
        if _HEADING.fullmatch(line.strip()):
            section = _DocstringSection(
                _indent(line), is_underlined, lines[at : at + 1 + is_underlined]
            )
            at += 1 + is_underlined
        elif names and all(name in parameters for name in names) and not is_underlined:
            note = " ".join(" ".join([start, *lines[at + 1 : end]]).split())
            if not line.strip().startswith((":type", "@type")):
                notes |= dict.fromkeys(names, note)
            at = end
        else:
            if section and line.strip():
                is_inside = _indent(line) > section.indent or section.is_underlined
                if is_inside and not is_underlined:
                    kept += section.heading
                    section.heading.clear()
                else:
                    section = None
            kept.append(line)
            at += 1
    return Docstring(re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).strip(), notes)


def _entry(line: str, section: _DocstringSection | None) -> tuple[list[str], str]:
    """Return the parameters that a line may describe, and the start of what it says of them."""
    if field := _FIELD.fullmatch(line.strip()):
        return [field["name"] or field["bare"]], field["text"]
    entry = _ENTRY.fullmatch(line.strip())
    if not section or not entry:
        return [], ""
    if entry["mark"] == " " and _indent(line) <= section.indent:  # prose after the section
        return [], ""
    # In NumPy's style the rest of the line is the type, which the schema already gives.
    return entry["names"].split(", "), "" if section.is_underlined else entry["text"]


def _end_of_entry(lines: list[str], start: int) -> int:
    """Return the index after the last of the further indented lines that follow `start`."""
    end = start + 1
    for at in range(end, len(lines)):
        if lines[at].strip():
            if _indent(lines[at]) <= _indent(lines[start]):
                break
            end = at + 1
    return end


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
