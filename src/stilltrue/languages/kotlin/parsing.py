"""Getting a syntax tree for the valid Kotlin that the grammar misreads.

Each repair gives the parser a stand-in of the same length. Tokens come from the real source.
"""

import re
from itertools import combinations

from tree_sitter import Node, Parser

LEXEME = re.compile(
    r"""
      (?P<comment>//[^\n]*+ | /\*.*?(?:\*/|\Z))
    | "{3}.*?(?:"{3,}|\Z)
    | "(?:[^"\\$\n]|\\.|\$(?!\{)|\$\{[^"{}\n]*+\})*+"
    | "[^\n]*+  # the code in its holes holds quotes, so the whole line counts
    | '(?:\\.[^'\n]{0,4}|[^'\\\n])' | `[^`\n]*+`
    | \w++ | && | \|\| | \+\+ | -- | \n | \S
    """,
    re.VERBOSE | re.DOTALL,
)
"""One word of code that the grammar rejects."""

_MODIFIERS = (
    rb"public|internal|protected|private|actual|expect|open|abstract|sealed|final|data|value|"
    rb"annotation|inline|suspend|operator|infix|tailrec|external|const"
)
_DECLARATION = rb"(?:class|interface|object|fun|val|var|typealias|enum)\b"
_MODIFIER = re.compile(
    rb"(?<![\w.@$])(?:%b)(?=(?:\s++(?:%b)){0,6}\s++%b)" % (_MODIFIERS, _MODIFIERS, _DECLARATION)
)
_BEFORE_CONSTRUCTOR_OR_ACCESSOR = re.compile(
    rb"(?<=\n)([ \t]*+)((?:(?:@[\w.:]++(?:\([^()]{0,300}+\))?|%b)\s++){1,8}+)"
    rb"(?=(?:constructor|get|set) ?\()" % _MODIFIERS
)
_ANNOTATION_ON_ITS_LINE = re.compile(
    rb"(?<=@)\w++\([^()\n]{0,300}+\)(?= ++(?:@|(?:%b)\b|%b))" % (_MODIFIERS, _DECLARATION)
)
_SWALLOWED = re.compile(rb"\s(?:class|interface|fun) ++[\w<]")
_KEYWORD_AS_NAME = re.compile(
    rb"\b(?:final|open|by|data|inner|value|actual|expect|internal|external|operator|annotation)"
    rb"(?=[.),]| [-+=!&|]|\n)"
    rb"|(?<=\s)(?:get(?=\([^)])|set(?=\([^(),\n]*+,))"
)
_CLOSED_ON_ITS_LINE = re.compile(rb"(?<=[^\s{;,]) (?=\})")


def parse_repaired(parser: Parser, source: bytes) -> Node:
    """Return the root of the tree with the least code misread."""
    root = parser.parse(source).root_node
    misread = _misread_bytes(root)
    repairs = (
        _shorten_modifiers,
        _disguise_modifiers,
        _fuse_arguments,
        _end_members,
        _rename_keywords,
    )
    # One fault may hide the gain of repairing another, so repairs are also tried in pairs.
    for first, second in (*zip(repairs, repairs, strict=True), *combinations(repairs, 2)):
        if misread and (repaired := first(second(source))) != source:
            attempt = parser.parse(repaired).root_node
            if (remaining := _misread_bytes(attempt)) < misread:
                root, source, misread = attempt, repaired, remaining
    return root


def _shorten_modifiers(source: bytes) -> bytes:
    """The grammar looks past only one modifier for a constructor or accessor on a later line."""

    def shortened(match: re.Match[bytes]) -> bytes:
        blank = re.sub(rb"[^\n]", b" ", match[2])
        return match[1] + b"public" + blank[6:] if blank.startswith(b" " * 6) else match[0]

    return _BEFORE_CONSTRUCTOR_OR_ACCESSOR.sub(shortened, source)


def _disguise_modifiers(source: bytes) -> bytes:
    """The grammar may take a modifier for a name, but never an annotation, such as `@nternal`."""
    return _MODIFIER.sub(lambda match: b"@" + match[0][1:], source)


def _fuse_arguments(source: bytes) -> bytes:
    """The grammar may read `@Timeout(1) fun f() {}` as an expression, but not `@Timeout_1_ fun`."""
    return _ANNOTATION_ON_ITS_LINE.sub(lambda match: re.sub(rb"\W", b"_", match[0]), source)


def _end_members(source: bytes) -> bytes:
    """The grammar wants a line's end or a semicolon after the member in `class A { val b = 1 }`."""
    return _CLOSED_ON_ITS_LINE.sub(b";", source)


def _rename_keywords(source: bytes) -> bytes:
    """The grammar takes a variable called `final` for the modifier, or `get(i)` for a getter."""
    return _KEYWORD_AS_NAME.sub(lambda match: match[0].upper(), source)


def _misread_bytes(root: Node) -> int:
    """Count the bytes in errors, and in declarations that were taken for expressions."""
    total = sum(
        len(node.text or b"")
        for node in root.children
        if node.type.endswith(("expression", "assignment")) and _SWALLOWED.search(node.text or b"")
    )
    pending = [root]
    while pending:
        node = pending.pop()
        faulty = [] if node.is_error else [child for child in node.children if child.has_error]
        if node.has_error and not faulty:
            total += node.end_byte - node.start_byte + 1
        pending += faulty
    return total
