"""Patterns that find likely definitions without parsing."""

import re
from collections.abc import Iterator

_METHOD = re.compile(r"\nfunc \([^)\n]*\) (\w+)")

_NAMES = r"\w++(?:, \w++)*+"
# A method counts for its receiver's type, which another file may declare.
_DECLARATION = re.compile(rf"\n(?:(?:func|type|var|const) |func \((?:\w+ )?\*?)({_NAMES})")
_GROUP = re.compile(r"\n(?:type|var|const) \(.*+((?:\n(?:[ \t].*+)?+)*+)")
_IN_GROUP = re.compile(rf"\n(?:\t| {{1,4}})({_NAMES})")


def declared_names(text: str) -> Iterator[str]:
    yield from (f".{name}" for name in _METHOD.findall(text))
    grouped = _IN_GROUP.findall("".join(_GROUP.findall(text)))
    for names in (*_DECLARATION.findall(text), *grouped):
        yield from names.split(", ")
