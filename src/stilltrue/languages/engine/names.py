"""Likely definitions, found without parsing. This module must not load tree-sitter."""

import re
from collections.abc import Iterator

# The patterns of this module and its users take each word once, which keeps them linear.
CALLABLE = r"(?<![\w.>])(?:\w++|[>\]?*&])[ \t\n*&]++(\w++)(?<!\bnew)(?:<[\w, ]++>)?[ \t]*+\("
"""A name between a type and a bracket, as C, Java and C# declare a function."""
_NOT_TYPES = re.compile(r"(?:return|new|else|throw|await|yield|case|in|is)\b")


def guess_names(text: str, *, top_level: str, members: str) -> Iterator[str]:
    """Yield the names that the groups of two patterns find, those of `members` after a dot."""
    for prefix, pattern in (("", top_level), (".", members)):
        for match in re.finditer(pattern, text):
            if not _NOT_TYPES.match(match[0]):
                yield from (prefix + name for name in match.groups() if name)
