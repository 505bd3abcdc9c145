"""Finds the modules that a Rust file declares, the names it defines and the paths it uses.

A path can only be followed through the files of other modules, so a scan holds more than imports.
An entry without flags is a `use`. The flags below say what each of the others is.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from stilltrue.languages.imports import MENTIONED, Declaration, Found, Import, with_lines
from stilltrue.languages.parsing.comments import blank, end_of_nested_comment

MODULE = 1 << 4
"""`mod a;`. Its names are the values of its `#[path]` attributes."""
ENTER = 1 << 5
"""`mod a {`, with the same names. The entries up to its LEAVE are inside it."""
LEAVE = 1 << 6
DEFINES = 1 << 7
"""The items of the current module, as names."""
DEFINES_MACRO = 1 << 8
PATH = 1 << 9
"""The first use of a path in code, such as `a::b()`."""
CALLS_MACRO = 1 << 10
"""The first use of a macro by its bare name."""

_DECLARATION_KINDS = {
    0: "use",
    MODULE: "mod",
    ENTER: "enter",
    LEAVE: "leave",
    DEFINES: "items",
    DEFINES_MACRO: "macro",
}
_MAX_SEGMENTS = 32  # keeps a deep `use` tree from costing the square of its size
_HIDDEN = re.compile(
    r"""//[^\n]*+|/\*|\b[bc]?r(?P<hashes>\#{0,255}+)"|"(?:[^"\\]++|\\.)*+"?"""
    r"""|'(?:[^'\\\n]|\\[^\n][\w{}]{0,8}+)'|\br\#(?=\w)""",
    re.DOTALL,
)
_TOKEN = re.compile(
    r"""(?P<brace>[{};])
    |\b(?:
        mod\s++(?P<module>\w++)\s*+(?P<body>[;{])
        |(?P<use>use)\b
        |extern\s++crate\s++(?P<crate>\w++)(?:\s++as\s++(?P<alias>\w++))?
        |macro_rules\s*+!\s*+(?P<macro>\w++)
        |(?:fn|struct|enum|union|trait|type|const|static(?:\s++mut)?)\s++
            (?!fn\b|unsafe\b|async\b|extern\b)(?=(?P<item>\w++)(?!\s*+::))
        |path\s*+=\s*+(?P<file>")(?=\s*+[)\]])
        |include(?:_str|_bytes)?\s*+!\s*+[(\[{]\s*+
            (?P<rooted>concat!\s*+\(\s*+env!\s*+\(\s*+"\s*+\)\s*+,\s*+)?(?P<included>")
        |(?P<path>\w++(?:\s*+::\s*+\w++)++)
        |(?P<call>\w++)!(?!=)
    )""",
    re.VERBOSE,
)
_TREE_TOKEN = re.compile(r"\s*+(?:\$?(\w++|\*)|(::|[{},]))")


class RustCode(NamedTuple):
    text: str
    """The source with spaces for its comments, and a lone quote for each string."""
    strings: dict[int, str]
    """What each string holds, by its offset."""
    documentation: list[str]


@lru_cache(maxsize=1)  # each file is asked for its scan, its declarations and its tests
def code_of(source: str) -> RustCode:
    pieces: list[str] = []
    strings, documentation = {}, []
    at = 0
    while hidden := _HIDDEN.search(source, at):
        start, end = hidden.span()
        if hidden[0] == "/*":
            end = end_of_nested_comment(source, start)
        elif hidden["hashes"] is not None:
            closing = '"' + hidden["hashes"]
            content_end = source.find(closing, end)
            if content_end < 0:
                content_end = len(source)
            strings[start] = source[end:content_end]
            end = content_end + len(closing)
        elif hidden[0].startswith('"'):
            strings[start] = hidden[0][1:-1]
        text = source[start:end]
        if text.startswith(("///", "//!", "/**", "/*!")):
            documentation.append(text[3:])
        pieces += source[at:start], '"' + blank(text[1:]) if start in strings else blank(text)
        at = end
    return RustCode("".join(pieces) + source[at:], strings, documentation)


@lru_cache(maxsize=1)
def scan(path: str, source: str) -> list[Import]:
    return with_lines(source, _ImportReader(code_of(source)).entries())


def declarations(path: str, source: str) -> list[Declaration]:
    """What a path from another file can pass through, each as a kind, a subject and names."""
    return [
        (_DECLARATION_KINDS[flags], specifier, *names)
        for specifier, names, _, flags in scan(path, source)
        if flags in _DECLARATION_KINDS
    ]


class _OpenModule(NamedTuple):
    depth: int
    """How many braces are open directly inside it."""
    items: list[str]
    seen: set[str]


class _ImportReader:
    """One pass over a file's code, which keeps track of the inline module that it is in."""

    def __init__(self, code: RustCode) -> None:
        self._code = code
        self._at = self._depth = 0
        self._modules = [_OpenModule(0, [], set())]
        self._files: list[str] = []  # the `#[path]` values of the next item

    def entries(self) -> Iterator[Found]:
        while token := _TOKEN.search(self._code.text, self._at):
            self._at = token.end()
            current = self._modules[-1]
            if token["brace"]:
                yield from self._punctuation(token)
            elif written := token["path"] or token["call"]:
                if written not in current.seen:
                    current.seen.add(written)
                    path = "::".join("".join(written.split()).split("::")[:_MAX_SEGMENTS])
                    yield token.start(), path, (), PATH if token["path"] else CALLS_MACRO
            elif not token["item"]:
                yield from self._statement(token)
            elif self._depth == current.depth:
                current.items.append(token["item"])
        while self._modules:
            yield from self._close_module(len(self._code.text))

    def _punctuation(self, token: re.Match[str]) -> Iterator[Found]:
        self._files.clear()
        if token[0] == "{":
            self._depth += 1
        elif token[0] == "}" and self._depth:
            if self._depth == self._modules[-1].depth:
                yield from self._close_module(token.start())
            self._depth -= 1

    def _close_module(self, offset: int) -> Iterator[Found]:
        yield offset, "", tuple(self._modules.pop().items), DEFINES
        if self._modules:
            yield offset, "", (), LEAVE

    def _statement(self, token: re.Match[str]) -> Iterator[Found]:
        start, strings = token.start(), self._code.strings
        if token["module"]:
            is_inline = token["body"] == "{"
            yield start, token["module"], tuple(self._files), ENTER if is_inline else MODULE
            self._files.clear()
            if is_inline:
                self._depth += 1
                self._modules.append(_OpenModule(self._depth, [], set()))
        elif token["use"]:
            names_by_prefix, self._at = _use_tree(self._code.text, self._at)
            for prefix, names in names_by_prefix.items():
                yield start, prefix, tuple(names), 0
        elif crate := token["crate"]:
            name = "crate" if crate == "self" else crate
            yield start, "", (f"{name} as {token['alias']}" if token["alias"] else name,), 0
        elif token["macro"]:
            yield start, token["macro"], (), DEFINES_MACRO
        elif token["file"]:
            self._files.append(strings.get(token.start("file"), ""))
        else:
            included = strings.get(token.start("included"), "")
            # A leading slash stands for the package's folder.
            yield start, "/" + included if token["rooted"] else included, (), MENTIONED


def _use_tree(text: str, at: int) -> tuple[dict[str, list[str]], int]:
    """The names that a `use` takes from each path, and where it ends."""
    names: dict[str, list[str]] = defaultdict(list)
    groups: list[list[str]] = [[]]
    segments: list[str] = []
    alias = previous = ""
    while True:
        token = _TREE_TOKEN.match(text, at)
        word, mark = token.groups() if token else (None, None)
        if word and previous == "as":
            alias = f" as {word}"
        elif word and word != "as":
            if previous not in ("", "::", "{", ","):  # the semicolon is missing
                token = word = None
            else:
                segments.append(word)
        elif mark == "{":
            groups.append((groups[-1] + segments)[:_MAX_SEGMENTS])
            segments = []
        if token is None or mark in (",", "}"):
            whole = groups[-1] + segments
            if segments == ["self"] and groups[-1]:
                whole.pop()
            if segments:
                names["::".join(whole[:-1][:_MAX_SEGMENTS])].append(whole[-1] + alias)
            segments, alias = [], ""
            if token is None or len(groups) == 1:
                return names, at
            if mark == "}":
                groups.pop()
        previous, at = word or mark or "", token.end()
