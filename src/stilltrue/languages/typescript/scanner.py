"""Finds the imports of a TypeScript or JavaScript file without parsing it."""

import re
import string
from collections.abc import Iterator
from functools import lru_cache

from stilltrue.languages.imports import LAZY, MENTIONED, TYPE_ONLY, Found, Import, with_lines
from stilltrue.languages.typescript import mentions
from stilltrue.languages.typescript.flags import ADDRESS, GLOB, MOCK, PATH, PREFIX
from stilltrue.languages.typescript.literals import COMMENT, STRING, Lexer
from stilltrue.languages.typescript.testing import (
    COMPONENT_EXTENSIONS,
    PAGES,
    SETUP_FILE,
    is_test_code,
)

# One pattern for each, since a search for a fixed start is many times quicker than for a choice.
_KEYWORDS = [
    re.compile(r"import"),
    re.compile(r"require"),
    re.compile(r"export(?=\s*+(?:type\s*+)?[*{/])"),
    re.compile(r"new (?:URL|(?:Shared)?Worker)\("),
]
_MOCKING = (
    r"(?:do|set|un|doUn|dont|es|deepUn)?[mM]ock|(?:unstable_)?mock(?:Module|Require|Import|\.module)"
    r"|(?:create|gen)MockFromModule|proxyquire(?:\.\w++(?:\(\))?){0,4}|rewire|td\.replace(?:Esm)?"
)
# Each of those names holds one of these.
_MOCKING_HINTS = [re.compile(hint) for hint in ("mock", "Mock", "proxyquire", "rewire", r"td\.rep")]
_LETTERS = string.ascii_letters + "_"
_RUNS_FILES = frozenset(
    {"child_process", "node:child_process", "worker_threads", "node:worker_threads", "execa"}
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
    rf"""(?P<function> (?:import|require)(?:Actual|Mock|Scripts)?
                    | require\.(?:resolve(?:Weak)?|context) | new\ (?:URL|\w*Worker)
                    | import\.meta\.(?:glob(?:Eager)?|resolve|webpackContext)
                    | (?P<mocking>{_MOCKING}) )
    (?: <[^`]{{0,300}}?>(?=\() )?
    {_GAP} \( {_GAP} (?(mocking)(?:import\(\s*+)?) (?P<list>\[{_GAP})?
    (?P<quote>['"`]) (?P<module>(?:[^'"`\n$]++|\$(?!\{{))++) (?P<computed>\$|['"`]\s*+\+)?""",
    re.VERBOSE,
)
_LISTED_GLOB = re.compile(rf"({STRING}|`[^`\n]*+`){_GAP},?{_GAP}")
_GLOB_BASE = re.compile(r"""[^()]{0,300}?\bbase\s*+:\s*+['"]([^'"\n]++)""")
_COMMENT = re.compile(COMMENT)
_LOOKS_LIKE_CODE = re.compile(
    r"""(?<!['"/-])(?:new )?[\w.]{1,40}+(?:[(<]|\s*+[{*]| ['"][\w.@]"""
    r"""| (?:type )?[\w$]{0,80}+(?: from|,|\{))"""
)
_PLAIN_CLAUSE = re.compile(r"(type )?\{((?:\s*+\w++\s*+(?:,|(?=\})))++)\s*+\}\s*+")
_DESTRUCTURED = re.compile(r"\{([\w$\s,:]++)\}\s*+=\s*+(?:await\s++)?\Z")
_TYPE_ASSIGNMENT = re.compile(r"\b(?:import type [\w$]+ *=|typeof)\s*\Z")
_UNINDENTED_LINE = re.compile(r"^[\w$(].*", re.MULTILINE)
_OPENS_FUNCTION = re.compile(r"\b(?:function|class)\b|=>")
_SCRIPT_PATH = re.compile(r"""['"](?:<rootDir>/)?([\w./-]+(?:\.[cm]?[jt]sx?|[sS]etup))['"]""")
_LOOK_BACK = 400


def scan(path: str, source: str) -> list[Import]:
    code = source
    found: list[Found] = []
    if path.endswith(COMPONENT_EXTENSIONS + PAGES):
        from stilltrue.languages.typescript.markup import split_markup

        code, found = split_markup(source)
    is_typescript, for_tests = path.endswith((".ts", ".mts", ".cts")), is_test_code(path)
    keywords = _keywords(code)
    statements, hidden = _statements(code, keywords)
    doubtful = [] if is_typescript else [at for at in hidden if not mentions.is_commented(code, at)]
    if doubtful and ("</" in code or "/>" in code):
        from stilltrue.languages.typescript.jsx import without_element_text

        # What hid an import may have been an element's text. Telling takes a slower reading.
        plain = without_element_text(code[: doubtful[-1] + 1]) + code[doubtful[-1] + 1 :]
        statements = [*{*statements, *_statements(plain, doubtful)[0]}]
    found += [*statements, *mentions.in_opening_comments(code)]
    if hidden and not path.endswith((".ts", ".tsx", ".mts", ".cts")):
        found += mentions.in_jsdoc(code)
    if "@Component" in code:
        found += mentions.in_decorators(code)
    if SETUP_FILE.fullmatch(path.rpartition("/")[2]):  # it names set-up files in plain strings
        found += [(it.start(), f"./{it[1]}", (), MENTIONED) for it in _SCRIPT_PATH.finditer(code)]
    elif for_tests or "__dirname" in code or any(it[1] in _RUNS_FILES for it in statements):
        found += mentions.paths_in_strings(code, {module for _, module, _, _ in statements})
    return with_lines(source, sorted(found))


def _keywords(source: str) -> list[int]:
    """Return where an import may start, in order."""
    starts = {found.start() for keyword in _KEYWORDS for found in keyword.finditer(source)}
    for hint in _MOCKING_HINTS:
        for found in hint.finditer(source):
            before = source[max(0, found.start() - 12) : found.start()]
            starts.add(found.start() - len(before) + len(before.rstrip(_LETTERS)))
    return sorted(starts)


def _statements(source: str, keywords: list[int]) -> tuple[list[Found], list[int]]:
    """Return the imports, and the keywords that a comment or a literal hides."""
    found: list[Found] = []
    lexer, hidden = Lexer(source), []
    heading, searched = "", 0  # the last unindented line, and how far it has been looked for
    for start in keywords:
        if start and (source[start - 1].isalnum() or source[start - 1] in "_$"):
            continue
        if not lexer.is_code(start):
            hidden += [start] if _LOOKS_LIKE_CODE.match(source, start) else []
            continue
        before = source[max(0, start - _LOOK_BACK) : start]
        if call := _CALL.match(source, start):
            if call["function"] == "require":
                heading = (_UNINDENTED_LINE.findall(source, searched, start) or [heading])[-1]
                searched = start
            found += _called(call, before, heading)
        elif _starts_statement(before) and (statement := _STATEMENT.match(source, start)):
            found.append((start, statement["module"], *_read_clause(statement["clause"] or "")))
            lexer.at = statement.end()
    return found, hidden


def _starts_statement(before: str) -> bool:
    """False for the text of an element, as in <code>import x from "y"</code>."""
    return before.rstrip(" \t")[-1:] in ("", "\n", ";", "{", "}", "/")


def _called(call: re.Match[str], before: str, heading: str) -> Iterator[Found]:
    start, function, module = call.start(), call["function"], call["module"]
    if function.startswith("import.meta.glob"):
        yield from ((start, glob, (), MENTIONED | GLOB) for glob in _listed(call))
    elif call["list"]:  # AMD's form of `require`
        yield from ((start, each, (), MENTIONED) for each in _listed(call))
    elif function in ("require.context", "import.meta.webpackContext"):
        yield start, module.removesuffix("/") + "/", (), MENTIONED | PREFIX
    elif (flags := _call_flags(call, before, heading)) is not None:
        yield start, module, _destructured(before), flags


def _listed(call: re.Match[str]) -> list[str]:
    """Return the strings that a call starts with. Globs that only leave files out are dropped."""
    globs, at = [], call.start("quote")
    while listed := _LISTED_GLOB.match(call.string, at):
        globs.append(listed[1][1:-1])
        at = listed.end()
    if base := _GLOB_BASE.match(call.string, at):
        globs = [f"{base[1]}/{glob}" if glob.startswith(".") else glob for glob in globs]
    return [glob for glob in globs if not glob.startswith("!")]


def _call_flags(call: re.Match[str], before: str, heading: str) -> int | None:
    function = call["function"]
    is_method = before.endswith(".") and not before.endswith(("...", "module.", "require.main."))
    if is_method and function in ("import", "require"):
        return None
    if function == "new URL" and not call["module"].startswith("."):
        is_beside = call.string.startswith("import.meta", call.end() + len("', "))
        return MENTIONED | ADDRESS if is_beside else None
    if call["computed"]:
        return MENTIONED | PREFIX
    if call["mocking"] or function.endswith("Mock"):
        return MENTIONED | MOCK
    if function.endswith(("Worker", "Scripts")):
        return MENTIONED | PATH
    if function not in ("import", "require"):
        return MENTIONED
    if _TYPE_ASSIGNMENT.search(before[-80:]):
        return TYPE_ONLY
    return LAZY if function == "import" or _OPENS_FUNCTION.search(heading) else 0


def _destructured(before: str) -> tuple[str, ...]:
    found = _DESTRUCTURED.match(before, max(0, before.rfind("{")))
    entries = (entry.partition(":")[0].strip() for entry in found[1].split(",")) if found else ()
    return tuple(filter(None, entries))


@lru_cache(maxsize=4096)  # the same few clauses fill most files
def _read_clause(clause: str) -> tuple[tuple[str, ...], int]:
    """The names in `a, { b, type C as D }`, and whether all of them are types."""
    if plain := _PLAIN_CLAUSE.fullmatch(clause):
        return tuple(plain[2].replace(",", " ").split()), TYPE_ONLY if plain[1] else 0
    outside, _, braced = _COMMENT.sub(" ", clause).partition("{")
    words = outside.replace(",", " , ").replace("*", " * ").split()
    declared_type = words[:1] == ["type"] and words[1:2] != [","] and bool(words[1:] or braced)
    entries = [entry.split() for entry in " ".join(words[declared_type:]).split(",")]
    entries += [entry.split() for entry in braced.replace("}", "").split(",")]
    entries = [entry for entry in entries if entry]
    typed = [len(entry) in (2, 4) and entry[0] == "type" for entry in entries]
    names = tuple(" ".join(entry[is_type:]) for entry, is_type in zip(entries, typed, strict=True))
    return names, TYPE_ONLY if declared_type or (typed and all(typed)) else 0
