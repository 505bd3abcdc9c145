"""Which members of a C++ class are private or protected."""

import re
from dataclasses import dataclass

from stilltrue.languages.engine.sites import Site
from stilltrue.languages.outline import Unparsed

_LABEL = re.compile(
    rb"""
      //[^\n]*+ | /\*.*?(?:\*/|\Z) | "(?:[^"\\\n]|\\.)*+" | '\\?"'
    | \b(?P<access>public|protected|private)(?:\s++(?:slots|Q_SLOTS))?\s*+:(?!:)
    """,
    re.VERBOSE | re.DOTALL,
)
_TYPE_KEYWORD = re.compile(rb"\benum\s++class\b|\b(?:class|struct|union|enum)\b")


@dataclass
class _AccessSection:
    holder: Site
    access: str


def add_access(sites: list[Site], source: bytes) -> None:
    """Add to the context of each member that is not public the word that says so."""
    labels = [label for label in _LABEL.finditer(source) if label["access"]][::-1]
    sections: list[_AccessSection] = []
    for site in sorted(sites, key=lambda site: (site.start, -site.end)):
        while labels and labels[-1].start() < site.start:
            label = labels.pop()
            _leave_before(sections, label.end())
            if sections:
                sections[-1].access = label["access"].decode()
        _leave_before(sections, site.end)
        if sections and sections[-1].access != "public":
            site.context.append(Unparsed(sections[-1].access, 1, 1))
        if site.role in ("type", "function"):
            keywords = _TYPE_KEYWORD.findall(source, site.start, site.name_start)
            is_class = site.role == "type" and keywords[-1:] == [b"class"]
            sections.append(_AccessSection(site, "private" if is_class else "public"))


def _leave_before(sections: list[_AccessSection], byte: int) -> None:
    while sections and sections[-1].holder.end < byte:
        sections.pop()
