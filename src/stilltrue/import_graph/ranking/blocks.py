"""A file as blocks of code, each with the names and the words in it."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from typing import Literal

from stilltrue.languages import language_of
from stilltrue.languages.cases import Case, CaseSupport
from stilltrue.languages.outline import Definition, Kind, Outline
from stilltrue.languages.reading import outline_of

_NAME = re.compile(r"(?<![\w$])[^\W\d][\w$]*+")
_MEMBER = re.compile(r"(?:\.|::)#?([^\W\d][\w$]*+)")
_CALLED = re.compile(r"(?<![\w$])([^\W\d][\w$]*+)[({]")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+")
_ENDING = re.compile(r"(?<=\w{3})(?:ies|ied|y?ing|ed|ers?|ors?|ions?|(?<![su])s|e|es|y)$")


class Block:
    """A function, a constant, a test case, or what is left of a class or a file without them."""

    def __init__(
        self, path: str, name: str, kind: Kind | Literal["case"], text: str, setup: str = ""
    ) -> None:
        self.full = text
        text = re.sub(case_support(path).comments, "", text, flags=re.M)
        self.path = path
        self.name = name
        self.kind = kind
        self.owner, _, short_name = name.rpartition(".")
        self.short_name = short_name.lstrip("#")
        self.text = text
        self.setup = setup
        """The code that runs before a case."""
        self.names = frozenset(_NAME.findall(f"{text}\n{setup}"))
        self.case: Case | None = None
        self.bases: list[str] = []

    @cached_property
    def members(self) -> frozenset[str]:
        """The names that it writes after a receiver, as `total` in `cart.total`."""
        return frozenset(_MEMBER.findall(f"{self.text}\n{self.setup}"))

    @cached_property
    def called(self) -> frozenset[str]:
        return frozenset(_CALLED.findall(f"{self.text}\n{self.setup}"))

    @cached_property
    def depths(self) -> dict[str, int]:
        depths = {}
        stack = []
        for line in self.text.split("\n"):
            code = line.lstrip()
            if not code: continue
            ind = len(line)-len(code)
            while stack and stack[-1][0] >= ind: stack.pop()
            d = stack[-1][1] if stack else 0
            for n in _NAME.findall(code): depths[n] = min(d, depths.get(n, d))
            stack.append((ind, d + bool(re.match(r"(?:} )?(?:if|elif|else|except|catch|case)\b", code))))
        return depths

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset().union(*map(_words_of_name, self.names)) | words_of(self.full)


class FileBlocks:
    """The blocks of one file. It keeps no syntax tree, so many can stay in memory."""

    def __init__(self, path: str, text: str, is_test: bool) -> None:
        outline = outline_of(path, text)
        support = case_support(path)
        self.constructor = outline.constructor
        self.implicit_methods = support.implicit_methods if support else ""
        self.imported: Mapping[str, str] = {
            (binding.names or (name,))[-1]: name
            for name, bindings in outline.imports.items()
            for binding in bindings
        }
        """What this file calls each name that it imports."""
        cases = support.find(path, outline) if support and is_test else []
        self.cases = [_case_block(outline, case) for case in cases]
        in_cases = _lines_in(span for case in cases for span in case.spans)
        self.definitions: dict[str, Block] = {}
        for definition in (*outline.definitions.values(), outline.whole):
            lines = _own_lines(definition)
            if definition.kind in ("file", "class") or not lines <= in_cases:
                code = _text_of(outline, lines - in_cases)
                block = Block(path, definition.name, definition.kind, code)
                block.bases = [base[-1] for base in definition.bases]
                self.definitions[definition.name] = block


def case_support(path: str) -> CaseSupport | None:
    language = language_of(path)
    return language.case_support() if language and language.case_support else None


def words_of(text: str) -> frozenset[str]:
    """The words in a text's names, without their endings: `pars` and `url` for `parseURLs`."""
    return frozenset().union(*map(_words_of_name, _NAME.findall(text)))


@lru_cache(maxsize=50_000)
def _words_of_name(name: str) -> frozenset[str]:
    words = [_ENDING.sub("", word.lower()) for word in _WORD.findall(name)]
    return frozenset([*words, "".join(words)])


def _case_block(outline: Outline, case: Case) -> Block:
    text = _text_of(outline, _lines_in(case.spans))
    setup = _text_of(outline, _lines_in(case.setup))
    block = Block(case.path, ".".join(case.names), "case", text, setup)
    block.case = case
    return block


def _own_lines(definition: Definition) -> set[int]:
    """A definition's lines, less those of the functions and classes inside it."""
    inner = [each for each in definition.members if each.kind != "constant" or not each.owner]
    lines = _lines_in(definition.spans) - _lines_in(span for it in inner for span in it.spans)
    return lines | {definition.spans[0][0]} if definition.name and definition.spans else lines


def _lines_in(spans: Iterable[tuple[int, int]]) -> set[int]:
    return {line for first, last in spans for line in range(first, last + 1)}


def _text_of(outline: Outline, lines: set[int]) -> str:
    return "\n".join(
        outline.lines[line - 1] for line in sorted(lines) if line <= len(outline.lines)
    )
