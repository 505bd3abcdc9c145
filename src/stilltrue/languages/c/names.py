"""Patterns that find likely definitions without parsing, however their lines are wrapped."""

import re
from collections.abc import Iterator

from stilltrue.languages.engine.names import CALLABLE, guess_names

_TOP_LEVEL = (
    r"\b(?:(?:enum )?(?:class|struct)|union|enum)\s++(?:[A-Z\d_]++\s++(?=\w))?(\w++)\s*+[:{f]"
    r"|\n[ \t]*+#[ \t]*+define[ \t]++(\w+)|\busing\s++(\w++)\s++=|\}\s*+\*?(\w++);"
    # Outside a class, a definition starts in the first column.
    r"|\n(?=\w)(?:_*+[a-zA-Z_]++\([^\n;{]{0,99}?\)++\s(?=\w))?[^\n(=;{]{0,200}?"
    r"(?:(?<=[\w*&>])\n[ \t*&]++)?\b(?:(\w++)(?:<[^\n<>]{0,99}+>)?::\s*+~?)?(\w++) ?[(=\[]"
)
_MEMBERS = CALLABLE + r"|::\s*+(\w++)\([^;{]{0,400}+\{"
_TYPEDEF = re.compile(r"\btypedef\s[^;{(]{0,200}?\b(\w++)\s*+;|\(\s*+\w*+\s*+\*\s*+(\w++)\)\s*+\(")
_ENUM = re.compile(r"\benum\b[^{;()]{0,200}+(\{[^}]{0,99999}+)")
_ENUMERATOR = re.compile(r"[{,\n/][ \t]*+([A-Za-z_]\w*+)(?=\s*+(?:[=,/#]|$))")


def declared_names(text: str) -> Iterator[str]:
    yield from guess_names(text, top_level=_TOP_LEVEL, members=_MEMBERS)
    yield from map("".join, _TYPEDEF.findall(text))
    for body in _ENUM.findall(text):
        yield from _ENUMERATOR.findall(body)
