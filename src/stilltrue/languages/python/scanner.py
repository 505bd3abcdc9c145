"""Finds a Python file's imports without parsing it.

Each `import` is proved to be outside any string or comment, and then only that statement is read.
So a syntax error, or syntax newer than this interpreter, hides nothing.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from stilltrue.languages.imports import Found, Import, with_lines
from stilltrue.languages.python.blocks import Blocks
from stilltrue.languages.python.literals import code_end, literal_end
from stilltrue.languages.python.mentions import mentions

_BLANK_LINES = r"(?:\n|#.*+\n)*+"
_GAP = r"(?:[ \t\f]++|\\\n)*+"
_STATEMENT = re.compile(
    rf"""{_GAP} (?:lazy\b{_GAP})?
    (?: from\b (?P<module> (?:[ \t\f.]++ | \\\n | (?!import\b)\w++)++ ) )?
    import\b {_GAP}
    (?P<names> \( (?:[\w\s,\\]++ | \#[^\n]*+)*+ | (?:[\w \t\f.,*]++ | \\\n)++ )""",
    re.VERBOSE,
)
_COMMENT_OR_BACKSLASH = re.compile(r"#.*|\\")
_DOCSTRING = re.compile(rf'{_BLANK_LINES}"""[^"\\]*+(?:(?:\\[\s\S]|"(?!""))[^"\\]*+)*+"""\n')
# Listed letters are quicker to match than `\w`. A name with others is left to `_STATEMENT`.
_WORD = "a-zA-Z0-9_"
_PLAIN_IMPORT_OR_REST = re.compile(
    rf"({_BLANK_LINES})(?:from ([{_WORD}.]++) )?"
    rf"import ([{_WORD} ,.*]++|\([{_WORD} \n,]++(?=\)))\)?(?:#.*+)?\n|(?s:(.+))"
)


def scan(path: str, source: str) -> list[Import]:
    imports, end = _opening_statements(source)
    may_import = source.find("import", end) >= 0  # most files do not, which saves two searches
    if may_import:
        imports += with_lines(source, _statements(source, end))
    return imports + with_lines(source, mentions(path, source, imports, may_import))


def _opening_statements(source: str) -> tuple[list[Import], int]:
    """A quick way through the top of a file, where most imports are. Also gives where it ended."""
    imports: list[Import] = []
    at = docstring.end() if (docstring := _DOCSTRING.match(source)) else 0
    line = 1 + source.count("\n", 0, at)
    for gap, module, names, rest in _PLAIN_IMPORT_OR_REST.findall(source, at):
        if rest:
            return imports, len(source) - len(rest)
        if gap:
            line += gap.count("\n")
        if module and "as " not in names and "as\n" not in names:  # nearly all are so
            imports.append((module, tuple(names.lstrip("(").replace(",", " ").split()), line, 0))
        else:
            imports += [(each, taken, line, 0) for each, taken in _parse(module or None, names)]
        line += names.count("\n") + 1 if names[0] == "(" else 1
    return imports, len(source)


def _statements(source: str, start: int) -> Iterator[Found]:
    blocks = Blocks(source, start)
    for found in _find_statements(source, start):
        flags = blocks.flags_at(found)
        for module, names in _parse(found["module"], found["names"]):
            yield found.start(), module, names, flags


def _find_statements(source: str, start: int) -> Iterator[re.Match[str]]:
    lexed = start  # how far strings and comments have been followed
    floor = start  # no statement that is still to be found starts before this
    while (keyword := source.find("import", start)) >= 0:
        start = keyword + len("import")
        if _is_word(source[start : start + 1]) or _is_word(source[keyword - 1 : keyword]):
            continue
        while lexed <= keyword and (lexed := code_end(source, lexed, keyword)) < keyword:
            floor = lexed = literal_end(source, lexed)
        if lexed == keyword:
            found = _STATEMENT.match(source, _statement_start(source, floor, keyword))
            if found and found.end() > keyword:
                yield found
                lexed = found.end()
        floor = start = max(lexed, start)


def _is_word(character: str) -> bool:
    return character.isalnum() or character == "_"


def _statement_start(source: str, floor: int, keyword: int) -> int:
    newline = source.rfind("\n", floor, keyword)
    while newline > 0 and source[newline - 1] == "\\" and _continues(source, floor, newline):
        newline = source.rfind("\n", floor, newline)
    start = max(floor, newline + 1)
    return max(start, source.rfind(";", start, keyword) + 1, source.rfind(":", start, keyword) + 1)


def _continues(source: str, floor: int, newline: int) -> bool:
    """Whether the backslash that ends this line is code, and not the end of a comment."""
    return "#" not in source[max(floor, source.rfind("\n", floor, newline)) : newline]


@lru_cache(maxsize=16384)  # a repository repeats the same few statements
def _parse(module: str | None, names: str) -> list[tuple[str, tuple[str, ...]]]:
    """Each module of a statement, with its names."""
    if "#" in names or "\\" in names:
        names = _COMMENT_OR_BACKSLASH.sub(" ", names)
    entries = " ".join(names.split()).strip("(, ").replace(" ,", ",").replace(", ", ",").split(",")
    if module is None:
        return [(entry.partition(" as ")[0].replace(" ", ""), ()) for entry in entries if entry]
    return [("".join(module.replace("\\", "").split()), tuple(filter(None, entries)))]
