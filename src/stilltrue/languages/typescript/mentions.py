"""Finds the files that a script names outside its imports: in comments and in plain strings."""

import re
from collections.abc import Iterator

from stilltrue.languages.imports import MENTIONED, TYPE_ONLY, Found
from stilltrue.languages.typescript.flags import ADDRESS, PATH
from stilltrue.languages.typescript.literals import COMMENT

_OPENING = re.compile(rf"(?:#!.*)?(?:\s++|{COMMENT})*+")
_REFERENCE = re.compile(
    r"""///[ \t]*+<reference[ \t]++(path|types)[ \t]*+=[ \t]*+['"]([^'"\n]++)"""
)
_ENVIRONMENT = re.compile(r"@(?:jest|vitest)-environment[ \t]++([^\s*]++)")
_JSDOC = re.compile(r"/\*\*(?:[^*]++|\*(?!/))*+")
_JSDOC_IMPORT = re.compile(
    r"""@import\s[^'"@]*?from\s*+['"]([^'"\n]++)|@[a-z]++[\s*]*+\{([^@]*+)"""
)
_IMPORT_TYPE = re.compile(r"""import\(\s*+['"]([^'"\n]++)""")
_FILE_ENDING = re.compile(r"""\.(?:[cm]?[jt]sx?|html?)(?=['"`]|[ ?][^'"`\n]{0,200}+['"`])""")
# This reads backwards from a file's ending. Pieces are as in `join("..", "bin", "cli.js")`.
_REVERSED_PATH = re.compile(r"""[\w@./-]++(?:['"]\s*+,\s*+['"][\w@./-]++(?=['"]))*+""")
_BETWEEN_PIECES = re.compile(r"""['"]\s*+,\s*+['"]""")
_BESIDE = re.compile(r"""__dirname\s*+[,+]\s*+['"]([\w./-]++)['"]\s*+\)""")
_DECORATOR_URLS = re.compile(r"""Urls?\s*+:\s*+\[?((?:\s*+['"`][^'"`\n]++['"`]\s*+,?)++)""")
_QUOTED = re.compile(r"""['"`]([^'"`\n]++)['"`]""")
_LOOK_BACK = 200


def in_opening_comments(source: str) -> Iterator[Found]:
    """Yield `/// <reference>` lines and a test's own environment, which count only at the top."""
    if source.startswith(("import ", "export ")) or not (opening := _OPENING.match(source)):
        return
    for found in _REFERENCE.finditer(opening[0]):
        yield found.start(), f"./{found[2]}" if found[1] == "path" else found[2], (), TYPE_ONLY
    for found in _ENVIRONMENT.finditer(opening[0]):
        yield found.start(), found[1], (), MENTIONED | (PATH if found[1][0] == "." else 0)


def in_jsdoc(source: str) -> Iterator[Found]:
    """Yield `@import` tags, and each `import()` in the type of a tag."""
    for comment in _JSDOC.finditer(source):
        for tag in _JSDOC_IMPORT.finditer(comment[0]) if "import" in comment[0] else ():
            for module in [tag[1]] if tag[1] else _IMPORT_TYPE.findall(tag[2]):
                yield comment.start() + tag.start(), module, (), TYPE_ONLY


def in_decorators(source: str) -> Iterator[Found]:
    """Yield the template and the styles of an Angular component."""
    for found in _DECORATOR_URLS.finditer(source):
        for path in _QUOTED.findall(found[1]):
            yield found.start(), path, (), MENTIONED | ADDRESS


def paths_in_strings(source: str, imported: set[str]) -> Iterator[Found]:
    """Yield the scripts and pages that may be run or opened by their paths."""
    for ending in _FILE_ENDING.finditer(source):
        before = source[max(0, ending.start() - _LOOK_BACK) : ending.start()]
        if not (backwards := _REVERSED_PATH.match(before[::-1])):
            continue
        pieces = _BETWEEN_PIECES.split(backwards[0][::-1] + ending[0])
        if pieces[-1] in imported or is_commented(source, ending.start()):
            continue
        for start in range(len(pieces)):
            yield ending.start(), "/".join(pieces[start:]), (), MENTIONED | PATH
    for found in _BESIDE.finditer(source):
        if "." not in found[1].rpartition("/")[2] and not is_commented(source, found.start()):
            yield found.start(), found[1], (), MENTIONED | PATH


def is_commented(source: str, at: int) -> bool:
    """Whether the line starts as a comment's lines do."""
    line = source[max(0, at - _LOOK_BACK) : at].rpartition("\n")[2]
    return line.lstrip().startswith(("//", "/*", "*"))
