"""Finds the files that stylesheets, pages and the markup of components name."""

import re
from collections.abc import Iterator

from stilltrue.languages.imports import LAZY, MENTIONED, Found
from stilltrue.languages.typescript.flags import ADDRESS, STYLE

STYLESHEETS = (".css", ".scss", ".sass", ".less", ".styl", ".stylus", ".pcss", ".postcss")

_ATTRIBUTES = r"""(?:[^<>"']++|"[^"]{0,500}+"|'[^']{0,500}+')*+"""
_BLOCK = re.compile(rf"\A\s*+---[ \t\r]*+\n|<!--|<(script|style)(?=[\s>]){_ATTRIBUTES}>")
_SOURCE = re.compile(
    r"""<(?P<tag>[\w-]++)[^<>]{0,500}?\s(?P<name>src|href)\s*+=\s*+['"]?(?P<path>[^'"\s<>{}]++)"""
)
_DYNAMIC = re.compile(r"""(import|require)\(\s*+['"`]([^'"`\n$]++)['"`]""")
_STYLE_REFERENCE = re.compile(
    r"""/\*(?:[^*]++|\*(?!/))*+ | (?<![^\s;])//[^\n]*+
    | @(?:import|use|forward|require|reference|config|plugin)\b \s*+ (?:\([\w\s,]*+\)\s*+)?
      (?P<list> (?:['"][^'"\n]*+['"]\s*+,?\s*+)++ | (?!url\()[\w./~@-]++ )
    | from \s*+ (?P<composed>['"][^'"\n]*+['"])
    | url\( \s*+ ['"]? (?P<url>[^'"()\s]++)""",
    re.VERBOSE,
)
_LISTED = re.compile(r"""[^'",\s][^'",\n]*+""")


def style_references(source: str, offset: int = 0) -> Iterator[Found]:
    """Yield what a stylesheet imports, composes from, or names in `url()`."""
    for found in _STYLE_REFERENCE.finditer(source):
        for path in _LISTED.findall(found["list"] or found["composed"] or found["url"] or ""):
            yield offset + found.start(), path, (), MENTIONED | STYLE


def split_markup(text: str) -> tuple[str, list[Found]]:
    """Return the scripts of a component or a page, in their places, and what the rest names."""
    found: list[Found] = []
    scripts, at = [], 0
    while block := _BLOCK.search(text, at):
        found += _in_markup(text, at, block.end())
        closer = f"</{block[1]}" if block[1] else "-->" if block[0] == "<!--" else "\n---"
        end = block.end() if block[0].endswith("/>") else text.find(closer, block.end() - 1)
        end = len(text) if end < 0 else max(end, block.end())
        body = text[block.end() : end]
        if block[1] == "style":
            found += style_references(body, block.end())
        is_code = block[1] != "style" and block[0] != "<!--"
        scripts += [" " * (block.end() - at - 1), ";", body if is_code else " " * len(body)]
        at = end
    return "".join(scripts), [*found, *_in_markup(text, at, len(text))]


def _in_markup(text: str, start: int, end: int) -> Iterator[Found]:
    for found in _SOURCE.finditer(text, start, end):
        if found["tag"] in ("script", "style", "template"):
            yield found.start(), found["path"], (), ADDRESS
        elif found["name"] == "src" or found["tag"] == "link":
            yield found.start(), found["path"], (), ADDRESS | MENTIONED
    for found in _DYNAMIC.finditer(text, start, end):
        yield found.start(), found[2], (), LAZY
