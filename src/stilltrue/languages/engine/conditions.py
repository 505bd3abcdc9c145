"""The `#if` blocks around a definition, which decide whether it exists."""

import re
from bisect import bisect_right

from stilltrue.languages.engine.sites import Site
from stilltrue.languages.outline import Unparsed

_DIRECTIVE = re.compile(
    rb"""
      //[^\n]*+ | /\*.*?(?:\*/|\Z) | "(?:[^"\\\n]|\\.)*+"
    | ^[ \t]*+\#[ \t]*+(?P<word>if|el|endif)(?:\\\n|/\*.*?(?:\*/|\Z)|[^\n])*+
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_INCLUDE_GUARD = re.compile(
    rb"\s*+#\s*+if(?:ndef|\s*+!\s*+defined)[\s(]++(\w++)[^\n]*+\s*+#\s*+define\s++\1(?: ++1)?"
    rb"[ \t]*+(?:\n|/[/*])"
)
_MAX_DIRECTIVES = 64
"""How many of the nearest directives count for one definition."""


def add_conditions(sites: list[Site], source: bytes) -> None:
    """Add to each site's context the directives that lead to its branch."""
    if not re.search(rb"#[ \t]*+endif", source):
        return
    starts = [0]
    in_force: list[list[Unparsed]] = [[]]  # from each of `starts` on
    directives: list[Unparsed] = []
    openings: list[int] = []  # for each open `#if`, how many directives were in force before it
    for match in _DIRECTIVE.finditer(source):
        word = match["word"]
        if not word:
            continue
        if word == b"if":
            openings.append(len(directives))
        if word == b"endif":
            del directives[openings.pop() if openings else 0 :]
        elif starts[1:] or not _INCLUDE_GUARD.match(source, match.start()):
            directives.append(Unparsed(match[0].decode(errors="replace").strip(), 1, 1))
        starts.append(match.end())
        in_force.append(directives[-_MAX_DIRECTIVES:])
    for site in sites:
        site.context += in_force[bisect_right(starts, site.name_start) - 1]
