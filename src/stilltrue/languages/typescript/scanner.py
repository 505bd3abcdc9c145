"""Finds the imports of a TypeScript or JavaScript file without parsing it."""

import re
from collections.abc import Iterator

from stilltrue.languages.imports import LAZY, MENTIONED, TYPE_ONLY, Found, Import, with_lines
from stilltrue.languages.typescript.literals import COMMENT, Lexer
from stilltrue.languages.typescript.testing import SETUP_FILE

_KEYWORD = re.compile(
    r"import|require|export(?=\s*+(?:type\s*+)?[*{/])|mock|doMock|new URL(?=\(\s*+['\"]\.)"
)
_GAP = rf"(?:\s++|{COMMENT})*+"
_MODULE = r"""(?P<quote>['"])(?P<module>[^'"\n]++)(?P=quote)"""
_STATEMENT = re.compile(
    rf"""(?:import|export) \b {_GAP}
    (?: (?P<clause> (?: [\s,*]++ | {COMMENT} | \{{ (?:[^{{}}/]++|{COMMENT})*+ \}}
                      | (?!from{_GAP}['"]|import\b|export\b) [\w$]++ )++ )
        from {_GAP} )?
    {_MODULE}""",
    re.VERBOSE,
)
_CALL = re.compile(
    rf"""(?P<function> (?:import|require)(?:Actual|Mock)? | require\.(?:resolve|context)
                    | import\.meta\.glob | mock | doMock | new\ URL )
    {_GAP} \( {_GAP} ['"`] (?P<module>(?:[^'"`\n$]++|\$(?!\{{))++) (?P<computed>\$|['"`]\s*+\+)?""",
    re.VERBOSE,
)
_COMMENT = re.compile(COMMENT)
_REFERENCE = re.compile(r"""///[ \t]*+<reference[ \t]++path[ \t]*+=[ \t]*+['"]([^'"\n]++)""")
_DESTRUCTURED = re.compile(r"\{([\w$\s,:]++)\}\s*+=\s*+(?:await\s++)?\Z")
_TYPE_ASSIGNMENT = re.compile(r"\b(?:import type [\w$]+ *=|typeof)\s*\Z")
_UNINDENTED_LINE = re.compile(r"^[\w$(].*", re.MULTILINE)
_OPENS_FUNCTION = re.compile(r"\b(?:function|class)\b|=>")
_SCRIPT = re.compile(r"""\A---\n|<script\b(?:[^<>"']++|"[^"]{0,500}+"|'[^']{0,500}+')*+>""")
_SCRIPT_PATH = re.compile(r"""['"](?:<rootDir>/)?([\w./-]+(?:\.[cm]?[jt]sx?|[sS]etup))['"]""")
_LOOK_BACK = 400


def scan(path: str, source: str) -> list[Import]:
    if path.endswith((".vue", ".svelte", ".astro")):
        source = _scripts(source)
    found = [*_references(source), *_statements(source)]
    if SETUP_FILE.fullmatch(path.rpartition("/")[2]):  # it names set-up files in plain strings
        named = _SCRIPT_PATH.finditer(source)
        found = sorted([*found, *((it.start(), f"./{it[1]}", (), MENTIONED) for it in named)])
    return with_lines(source, found)


def _statements(source: str) -> Iterator[Found]:
    lexer = Lexer(source)
    heading, searched = "", 0  # the last unindented line, and how far it has been looked for
    while keyword := _KEYWORD.search(source, lexer.at):
        start = keyword.start()
        if not lexer.is_code(start):
            continue
        lexer.at = keyword.end()
        before = source[max(0, start - _LOOK_BACK) : start]
        if before[-1:].isalnum() or before.endswith(("_", "$")):
            continue
        if call := _CALL.match(source, start):
            heading = (_UNINDENTED_LINE.findall(source, searched, start) or [heading])[-1]
            searched = start
            if (flags := _call_flags(call, before, heading)) is not None:
                yield start, _called_module(call), _destructured(before), flags
        elif _starts_statement(before) and (statement := _STATEMENT.match(source, start)):
            yield start, statement["module"], *_read_clause(statement["clause"] or "")
            lexer.at = statement.end()


def _starts_statement(before: str) -> bool:
    """False for the text of an element, as in <code>import x from "y"</code>."""
    return before.rstrip(" \t")[-1:] in ("", "\n", ";", "{", "}", "/")


def _called_module(call: re.Match[str]) -> str:
    """It ends in `*` if only its start is known."""
    if call["function"] == "require.context":
        return call["module"].removesuffix("/") + "/*"
    start, *rest = re.split("[*{]", call["module"])
    return f"{start}*" if rest or call["computed"] else start


def _call_flags(call: re.Match[str], before: str, heading: str) -> int | None:
    function = call["function"]
    if function not in ("import", "require"):
        return MENTIONED
    if before.endswith(".") and not before.endswith(("...", "module.")):
        return None  # some object's method
    if call["computed"]:
        return MENTIONED
    if _TYPE_ASSIGNMENT.search(before[-80:]):
        return TYPE_ONLY
    return LAZY if function == "import" or _OPENS_FUNCTION.search(heading) else 0


def _destructured(before: str) -> tuple[str, ...]:
    found = _DESTRUCTURED.search(before)
    entries = (entry.partition(":")[0].strip() for entry in found[1].split(",")) if found else ()
    return tuple(filter(None, entries))


def _read_clause(clause: str) -> tuple[tuple[str, ...], int]:
    """The names in `a, { b, type C as D }`, and whether all of them are types."""
    outside, _, braced = _COMMENT.sub(" ", clause).partition("{")
    words = outside.replace(",", " , ").replace("*", " * ").split()
    declared_type = words[:1] == ["type"] and words[1:2] != [","] and bool(words[1:] or braced)
    entries = [entry.split() for entry in " ".join(words[declared_type:]).split(",")]
    entries += [entry.split() for entry in braced.replace("}", "").split(",")]
    entries = [entry for entry in entries if entry]
    typed = [len(entry) in (2, 4) and entry[0] == "type" for entry in entries]
    names = tuple(entry[is_type] for entry, is_type in zip(entries, typed, strict=True))
    return names, TYPE_ONLY if declared_type or (typed and all(typed)) else 0


def _references(source: str) -> Iterator[Found]:
    """The `/// <reference path>` lines, which count only among a file's opening comments."""
    if "<reference" in source and (opening := re.match(rf"(?:#!.*)?{_GAP}", source)):
        for found in _REFERENCE.finditer(opening[0]):
            yield found.start(), f"./{found[1]}", (), TYPE_ONLY


def _scripts(component: str) -> str:
    """The code of a Vue, Svelte or Astro component, each line where it was."""
    pieces, at = [], 0
    while opening := _SCRIPT.search(component, at):
        end = component.find("\n---" if opening[0] == "---\n" else "</script", opening.end())
        end = len(component) if end < 0 else end
        pieces += ["\n" * component.count("\n", at, opening.end()), component[opening.end() : end]]
        at = end
    return ";".join(pieces)
