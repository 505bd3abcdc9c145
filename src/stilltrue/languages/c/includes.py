"""What a C or C++ file includes, and the names that it declares and defines for the linker."""

import re
from dataclasses import replace
from functools import cache, lru_cache

from stilltrue.languages.c.outline import grammar_for, is_cpp_file, without_misleading_macros
from stilltrue.languages.engine.facts import FactScanner, first_uses, without_bodies
from stilltrue.languages.imports import Declaration, Import

DECLARED = 16
"""The entry is no path, but a name that another file may define."""
SOURCE_ENDINGS = (".c", ".cc", ".cpp", ".cxx", ".c++")

# The grammar misses a directive inside a list or after a macro that confuses it.
_INCLUDE = re.compile(
    r'#(?<!//#)(?<!// #)[ \t]*+(?:include(?:_next)?|import|embed)[ \t]*+(["<][^">\n]++[">])'
)
_NAME = re.compile(r"\b(?!const\b)[^\W\d]\w*+(?:(?:<[^<>]*+>)?\s*+::\s*+~?\w++)*+")
_PART = re.compile(r"<[^<>]*+>|(\w++)")
# A function whose head and closing brace are in the first column, and whose body is indented.
_FUNCTION = re.compile(
    rb"\n(?!class|struct|namespace)\w[^\n(]*+\([^;{}#]{0,400}?\)(?: const)?\s*+\{[ \t]*+"
    rb"(?P<body>(?:\n(?:[ \t#].*+|(?=\n)))*+)(?=\n\}(?!;))"
)
# The grammar misreads a prototype such as `PUBLIC(char *) print(void);`.
_HEADING = re.compile(r"\n(\w[^\n(]*+\(.{0,200}+)")
_CALLED = re.compile(r"\b(\w++)\)? ?(?:OF)?\(")
_EXTERN = re.compile(rb"extern")
_COMMENT = re.compile(rb"\n[ \t]*+(?://.*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?)")
_FACT_DEPTH = 10  # enough for a guard, `extern "C"` and three namespaces


def includes(source: str) -> list[Import]:
    """Return the paths that a file includes, each with its quotes or brackets."""
    return first_uses(source, _INCLUDE, 0)


def scan(path: str, source: str) -> list[Import]:
    declared, _ = _linkage(path, source)
    return includes(source) + [(name, (name,), line, DECLARED) for name, line in declared.items()]


def declarations(path: str, source: str) -> list[Declaration]:
    declared, defined = _linkage(path, source)
    return [
        *(("includes", written) for written, *_ in includes(source)),
        *(("declares", name) for name in declared),
        *(("defines", name) for name in defined if path.endswith(SOURCE_ENDINGS)),
    ]


@lru_cache(maxsize=1)
def _linkage(path: str, source: str) -> tuple[dict[str, int], list[str]]:
    """Return the names that a file only declares, with their lines, and those that it defines."""
    is_header = not path.endswith(SOURCE_ENDINGS)
    declared: dict[str, int] = {}
    defined: dict[str, None] = {}
    if is_header:
        for heading, _, line, _ in first_uses(f"\n{source}", _HEADING, 0):
            declared.update((name, line) for name in _CALLED.findall(heading))
    hidden_until = 0
    for fact in _scanner(is_cpp_file(path, source.encode(errors="replace"))).facts(source):
        is_hidden = fact.start < hidden_until and fact.prefix != "extern"
        if fact.kind in ("definition", "private"):
            hidden_until = max(hidden_until, fact.end)
        written = None if is_hidden or fact.prefix == "static" else _NAME.search(fact.text, 0, 300)
        if not written or fact.kind == "private" or (fact.kind == "type" and not is_header):
            continue
        names = [*filter(None, _PART.findall(written[0]))]
        is_prototype = fact.text[written.end() :].lstrip().startswith("(") and not names[1:]
        if fact.kind != "definition" and (is_header or is_prototype or fact.prefix == "extern"):
            declared.setdefault(names[-1], fact.line)
        else:  # `Cart::total` is a part of `Cart`
            defined.update(dict.fromkeys(names))
    return {name: line for name, line in declared.items() if name not in defined}, [*defined]


def _shortened(source: bytes) -> bytes:
    code = _COMMENT.sub(lambda it: b"\n" * it[0].count(b"\n"), source)
    return without_misleading_macros(without_bodies(code, _FUNCTION, _EXTERN))


@cache
def _scanner(is_cpp: bool) -> FactScanner:
    files = ("imports.scm", "cpp_imports.scm")[: 1 + is_cpp]
    return FactScanner(
        replace(grammar_for(is_cpp), imports_files=files, fact_depth=_FACT_DEPTH), _shortened
    )
