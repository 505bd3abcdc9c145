"""A file as blocks of code, each with the names and the words in it."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Literal

from stilltrue.import_graph.ranking.words import NAME, words_of
from stilltrue.languages.cases import Case, CaseSupport, Span, whole_file
from stilltrue.languages.outline import Definition, Kind, Outline
from stilltrue.languages.registry import language_of

_MAX_LINE_LENGTH = 1_000  # or each definition in a minified file would hold all of it
_MEMBER = re.compile(rf"(?:\.|::)#?({NAME.pattern})")
_CALLED = re.compile(rf"({NAME.pattern})[({{]")


class Block:
    """A function, a constant, a test case, or what is left of a class or a file without them."""

    def __init__(
        self, path: str, name: str, kind: Kind | Literal["case"], text: str, code: str
    ) -> None:
        self.path = path
        self.name = name
        self.kind = kind
        self.owner, _, short_name = name.rpartition(".")
        self.short_name = short_name.lstrip("#")
        self.text = text
        self.code = code
        """Its text without comments and, for a case, with the setup that runs before it."""
        self.names = frozenset(NAME.findall(code))
        self.bases: list[str] = []
        self.lines: set[int] = set()
        """The numbers of the lines of its `code`."""

    @cached_property
    def members(self) -> frozenset[str]:
        """The names that it writes after a receiver, as `total` in `cart.total`."""
        return frozenset(_MEMBER.findall(self.code))

    @cached_property
    def called(self) -> frozenset[str]:
        return frozenset(_CALLED.findall(self.code))

    @cached_property
    def words(self) -> frozenset[str]:
        return words_of(f"{self.name}\n{self.text}\n{self.code}")

    def lines_leading_to(self, name: str) -> list[str]:
        """Return the lines that hold a name, and those that they are indented under."""
        leading: list[str] = []
        enclosing: list[tuple[int, str]] = []
        for line in filter(str.strip, self.code.split("\n")):
            indent = len(line) - len(line.lstrip())
            while enclosing and enclosing[-1][0] >= indent:
                enclosing.pop()
            enclosing.append((indent, line))
            if name in line and name in NAME.findall(line):
                leading += (each for _, each in enclosing)
        return leading


class FileBlocks:
    """The blocks of one file. It keeps no syntax tree, so many can stay in memory."""

    def __init__(self, path: str, outline: Outline, is_test: bool) -> None:
        support = case_support(path)
        self.constructor = outline.constructor
        self.implicit_methods = re.compile(support.implicit_methods if support else "")
        comments = re.compile(support.comments if support else "", re.MULTILINE)

        cases: list[Case] = []
        if is_test:
            cases = support.find(path, outline) if support else [whole_file(path, outline)]
        self.cases: dict[Block, Case] = {}
        for case in cases:
            text = _text_of(outline, _lines_in(case.spans))
            code = comments.sub("", f"{text}\n{_text_of(outline, _lines_in(case.setup))}")
            block = Block(path, ".".join(case.names), "case", text, code)
            block.lines = _lines_in([*case.spans, *case.setup])
            self.cases[block] = case

        in_cases = _lines_in(span for case in cases if case.names for span in case.spans)
        self.definitions: dict[str, Block] = {}
        for definition in (*outline.definitions.values(), outline.whole):
            lines = _own_lines(definition) - in_cases
            if lines or definition.kind == "file":
                text = _text_of(outline, lines)
                block = Block(path, definition.name, definition.kind, text, comments.sub("", text))
                block.bases = [base[-1] for base in definition.bases]
                block.lines = lines
                self.definitions[definition.name] = block

    def all(self) -> list[Block]:
        return [*self.cases, *self.definitions.values()]

    def at(self, line: int) -> list[Block]:
        """Return the blocks that hold a line. Setup belongs to every case that it runs before."""
        return [block for block in self.all() if line in block.lines]


def case_support(path: str) -> CaseSupport | None:
    language = language_of(path, embedded=True)
    return language.case_support() if language and language.case_support else None


def _own_lines(definition: Definition) -> set[int]:
    """A definition's lines, less those of the functions and classes inside it."""
    inner = [each for each in definition.members if each.kind != "constant" or not each.owner]
    lines = _lines_in(definition.spans) - _lines_in(span for it in inner for span in it.spans)
    return lines | {definition.spans[0][0]} if definition.name and definition.spans else lines


def _lines_in(spans: Iterable[Span]) -> set[int]:
    return {line for first, last in spans for line in range(first, last + 1)}


def _text_of(outline: Outline, lines: set[int]) -> str:
    every = outline.lines
    return "\n".join(
        every[line - 1][:_MAX_LINE_LENGTH] for line in sorted(lines) if line <= len(every)
    )
