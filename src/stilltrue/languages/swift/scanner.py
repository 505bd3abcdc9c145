"""What a Swift file declares and imports, and the names that its code uses."""

import re

from stilltrue.languages.engine.facts import FactScanner, first_uses, without_bodies
from stilltrue.languages.imports import Declaration, Import
from stilltrue.languages.namespaces import NAME, OPERATOR
from stilltrue.languages.swift.names import declared_names
from stilltrue.languages.swift.outline import SwiftOutline

EXTENDS = "+"
"""Put before a type or a protocol that an extension names. It counts if it is the project's."""
CHANGES = "!"
"""Put before a type to which an extension adds what is used without a name, such as an `init`."""

_FUNCTION = re.compile(
    rb"\n(?P<indent>[ \t]*+)(?:[\w@]++ ){0,4}?(?:func|init)\b[^{}\n]*+"
    rb"(?:\n(?P=indent)[ \t)][^{}\n]*+){0,30}+\{\r?"
    rb"(?P<body>(?:\n(?:(?P=indent)[ \t].*+|\r?(?=\n)))*+)(?=\n(?P=indent)\})"
)
_MAY_STATE_FACTS = re.compile(rb'"""')  # the string's other end may be outside the body
_NAMES = re.compile(
    r"(?:\A//.*+|([^\W\d]\w*+))(?:[^\w\n]++|\n\s*+(?://.*+|/\*(?:[^*]++|\*(?!/))*+)?)*+"
)
_TEST = re.compile(r"@Test\b|func test\w*+\(\)|class \w*Tests?\s*+:")


def _shortened(source: bytes) -> bytes:
    return without_bodies(source, _FUNCTION, _MAY_STATE_FACTS)


facts = FactScanner(SwiftOutline.grammar, _shortened).facts


def scan(path: str, source: str) -> list[Import]:
    imports = (fact for fact in facts(source) if fact.kind == "import")
    found: list[Import] = [(fact.text, ("*",), fact.line, 0) for fact in imports]
    return found + first_uses(source, _NAMES, NAME)


def declarations(path: str, source: str) -> list[Declaration]:
    """Return the names that other files can use. The resolver knows their module."""
    names, extended, hidden_end = set(), "", 0
    private = {fact.start for fact in facts(source) if fact.kind == "private"}
    for kind, text, _, _, _, start, end in facts(source):
        name = text.strip("`")
        if kind == "error":
            continue
        if start < hidden_end or start in private:
            hidden_end = max(end, hidden_end)
        elif kind == "extension":
            extended = name.partition(".")[0].partition("<")[0]
            names.add(EXTENDS + extended)
        elif kind == "conformance":
            names.update((EXTENDS + name, CHANGES + extended))
        elif kind == "unnamed":
            names.add(CHANGES + extended)
        elif kind != "import" and name != "func":  # `class func` declares no class
            names.add(name if name.isidentifier() else OPERATOR)
    if any(fact.kind == "error" for fact in facts(source)):
        names.update(name.lstrip(".") for name in declared_names(f"\n{source}"))
    return [("", name) for name in sorted(names)]


def is_test(path: str, source: str) -> bool:
    is_in_tests = "Tests/" in path or "import XCTest" in source or "import Testing" in source
    return is_in_tests and bool(_TEST.search(source))
