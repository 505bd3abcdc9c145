"""The functions of a repository, as tools that share nothing with stilltrue see them."""

import json
import re
import subprocess
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import Any

import corpora
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, String

from language_checks.subjects import Sources, Subject, cache_name, write

IN_STRING = "\0"
"""Stands for each character of a string literal in `File.code`."""

_FUNCTION_KINDS = ("function", "method", "singletonMethod")
_ANONYMOUS = re.compile(r"<lambda>|<anonymous>|__anon|AnonymousFunction")
_NEXT_DECLARATION = r"\n\s*\n|\b(?:fun|func|val|var|class|struct|object|interface)\s"


@dataclass(eq=False)
class File:
    path: str
    text: str
    code: str
    """The text at the same offsets, without comments, directives and the content of strings."""
    line_starts: list[int]
    functions: list["Function"] = field(default_factory=list)

    def line_at(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)


@dataclass(eq=False)
class Function:
    file: File
    name: str
    scope: str
    line: int
    """The line of its name."""
    body: range | None
    """Offsets in the file. None if it has no block, as when it is abstract or one expression."""

    def __str__(self) -> str:
        return f"{self.file.path}:{self.line} {self.name}"

    @property
    def end_line(self) -> int | None:
        return None if self.body is None else self.file.line_at(self.body.stop)

    @property
    def namesakes(self) -> list["Function"]:
        """The functions of its file that have its name, itself included."""
        return [each for each in self.file.functions if each.name == self.name]

    def holds(self, other: "Function") -> bool:
        return self.line < other.line <= (self.end_line or self.line)


def functions_in(subject: Subject, sources: Sources) -> list[Function]:
    def index(scratch: Path) -> Path:
        write(scratch / "sources", sources)
        find = _lizard if subject.title == "Swift" else _ctags
        found = {
            "tags": list(find(subject, scratch / "sources", list(sources))),
            "code": {path: _code_of(subject, text) for path, text in sources.items()},
        }
        (scratch / "index").mkdir()
        (scratch / "index/index.json").write_text(json.dumps(found))
        return scratch / "index"

    folder = corpora.cached(cache_name(f"functions {subject.title}", sources), index)
    found = json.loads((folder / "index.json").read_text())
    files = {}
    for path, text in sources.items():
        line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        files[path] = File(path, text, found["code"][path], line_starts)
    for tag in found["tags"]:
        file = files[tag["path"]]
        if not _ANONYMOUS.match(tag["name"]) and (function := _function(subject, file, tag)):
            file.functions.append(function)
    return [function for file in files.values() for function in file.functions]


def _ctags(subject: Subject, root: Path, paths: list[str]) -> Iterator[dict[str, Any]]:
    options = ["--output-format=json", "--fields=+neK", "--sort=no", "-f", "-"]
    command = ["ctags", "--quiet", "--options=NONE", f"--language-force={subject.title}", *options]
    output = subprocess.check_output([*command, *paths], cwd=root)
    tags = map(json.loads, output.splitlines())
    return (tag for tag in tags if tag.get("kind") in _FUNCTION_KINDS)


def _lizard(subject: Subject, root: Path, paths: list[str]) -> Iterator[dict[str, Any]]:
    import lizard

    for path in paths:
        for function in lizard.analyze_file(str(root / path)).function_list:
            if function.name not in ("get", "set", "willSet", "didSet"):  # parts of a property
                yield {"path": path, "name": function.name, "line": function.start_line}


def _code_of(subject: Subject, text: str) -> str:
    code = list(text)
    for start, kind, token in get_lexer_by_name(subject.title).get_tokens_unprocessed(text):
        if (kind in Comment or kind in String) and text.startswith(token, start):
            filler = " " if kind in Comment or kind in String.Doc else IN_STRING
            code[start : start + len(token)] = re.sub(r"[^\n]", filler, token)
    return "".join(code)


def _function(subject: Subject, file: File, tag: dict[str, Any]) -> Function | None:
    name, start = tag["name"], file.line_starts[tag["line"] - 1]
    if subject.title == "Kotlin":
        # ctags gives the line of the first annotation, and takes lambdas' parameters for functions.
        keyword = re.compile(r"\bfun\b.*").search(file.code, start)
        if not keyword or not re.search(rf"\b{re.escape(name)}`?\(", keyword[0]):
            return None
        start = keyword.start()
    line = file.line_at(start)
    if subject.title == "Ruby":
        end = tag.get("end", line)
        body = range(file.line_starts[line], file.line_starts[end - 1]) if end > line else None
    else:
        name_at = file.code.find(name, start, file.line_starts[line])
        body = _block_after(file.code, start if name_at < 0 else name_at + len(name))
    if body and "end" in tag and subject.title in ("C", "C++"):
        # Branches of an #if can unbalance the braces, and ctags allows for that.
        body = body if file.line_at(body.stop) == tag["end"] else None
    return Function(file, name, tag.get("scope", ""), line, body)


def _block_after(code: str, start: int) -> range | None:
    """The inside of the braces that follow a signature."""
    depth = 0
    for mark in re.compile(rf"[(){{}}\[\];]|\s=>?\s|{_NEXT_DECLARATION}").finditer(code, start):
        if mark[0] in "([":
            depth += 1
        elif mark[0] in ")]":
            depth -= 1
        elif depth == 0:
            return _inside_braces(code, mark.start()) if mark[0] == "{" else None
    return None


def _inside_braces(code: str, opening: int) -> range | None:
    depth = 0
    for brace in re.compile(r"[{}]").finditer(code, opening):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return range(opening + 1, brace.start())
    return None
