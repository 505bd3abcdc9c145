"""Splitting Markdown into statements: paragraphs, list items, table rows and lines of code."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from stilltrue.notes import intent
from stilltrue.notes.drawn_trees import entries_of

_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_FRONT_MATTER = re.compile(r"---[ \t]*\n(?:.*\n)*?---[ \t]*(?:\n|$)")
_EXEMPTION = re.compile(r"(?:<!--|/\*|//|#)\s*stilltrue:\s*(ignore(?:-file|-start|-end)?)(?![\w-])")
_EXEMPTED_WHOLE = ("paragraph_open", "heading_open", "table_open", "fence", "code_block")

SpanKind = Literal["text", "code", "link", "block", "tree"]


class Span(NamedTuple):
    """A run of plain text, inline code, a link's target, a line of code, or a drawn path."""

    kind: SpanKind
    text: str
    is_illustration: bool = False
    """Whether it follows words such as "for example" in its sentence."""


class CodeBlock(NamedTuple):
    """A block of code."""

    language: str
    line: int
    drawing: frozenset[str]
    """The paths that it draws as a tree."""


@dataclass
class Statement:
    """The smallest part of a file that is reported on its own."""

    line: int
    end_line: int
    spans: list[Span] = field(default_factory=list)
    block: CodeBlock | None = None
    """The block of code that it is a line of."""


def statements_of(text: str) -> list[Statement]:
    """Return a file's statements, without those that are exempted or that describe the past."""
    reader = _MarkdownReader(text.split("\n"))
    if front_matter := _FRONT_MATTER.match(text):
        reader.read_front_matter(front_matter[0])
        text = "\n" * front_matter[0].count("\n") + text[front_matter.end() :]
    reader.read(_PARSER.parse(text))
    return [] if reader.is_file_exempt else reader.statements


class _MarkdownReader:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self.statements: list[Statement] = []
        self.is_file_exempt = False
        self._is_range_exempt = False
        self._is_next_exempt = False
        self._skipped_through = 0
        self._skipped_section: str | None = None
        self._skipped_title = ""
        self._lead_in = ""
        self._past_columns: list[bool] = []

    def read_front_matter(self, text: str) -> None:
        for number, line in enumerate(text.split("\n"), 1):
            if not self._take_exemptions(line):
                self._add(Statement(number, number, [Span("text", line)]))

    def read(self, tokens: Sequence[Token]) -> None:
        row: list[Token] | None = None
        for position, token in enumerate(tokens):
            if token.map and token.type != "html_block":
                self._enter(token)
            if token.type == "heading_open":
                self._enter_section(token.tag, tokens[position + 1].content)
            elif token.type == "tr_open":
                row = [token]
            elif token.type == "tr_close" and row:
                self._read_row(row, is_header=tokens[position - 1].type == "th_close")
                row = None
            elif token.type == "inline" and row:
                row.append(token)
            elif token.type == "inline":
                self._read_inline(token, [token])
                self._lead_in = "" if self._skipped_section else token.content
            elif token.type in ("fence", "code_block"):
                self._read_block(token)
            elif token.type == "html_block":
                self._read_html(token)

    def _enter(self, token: Token) -> None:
        """Skip a whole list, table or block of code if what comes just before it says to."""
        is_introduced = token.type.endswith("list_open") or token.type in ("fence", "table_open")
        is_exempt = self._is_next_exempt and token.type in _EXEMPTED_WHOLE
        if is_exempt or (is_introduced and intent.introduces_the_past(self._lead_in)):
            self._skipped_through = max(self._skipped_through, _lines(token)[1])
        if is_exempt:
            self._is_next_exempt = False
        if is_introduced:
            self._lead_in = ""

    def _enter_section(self, level: str, title: str) -> None:
        if self._skipped_section is None or level <= self._skipped_section:
            self._skipped_section = level if intent.titles_the_past(title) else None
            self._skipped_title = title

    def _read_row(self, row: list[Token], *, is_header: bool) -> None:
        start, *cells = row
        if is_header and self._skipped_section:
            title = self._skipped_title
            self._past_columns = [not intent.heads_replacements(title, c.content) for c in cells]
        elif is_header:
            self._past_columns = [intent.heads_the_past(cell.content) for cell in cells]
        kept = [cell for cell, past in zip(cells, self._past_columns, strict=False) if not past]
        # The parser drops a comment that follows the last bar, as one cell too many.
        if not self._take_exemptions(self._lines[_lines(start)[0] - 1].rpartition("|")[2]):
            self._read_inline(start, kept, in_any_section=bool(kept))

    def _read_inline(
        self, start: Token, parts: list[Token], *, in_any_section: bool = False
    ) -> None:
        children = [child for part in parts for child in (*(part.children or ()), _SPACE)]
        comments = " ".join(child.content for child in children if child.type == "html_inline")
        if not self._take_exemptions(comments):
            statement = Statement(*_lines(start), _current_spans(list(_spans(children))))
            self._add(statement, in_any_section=in_any_section)

    def _read_block(self, token: Token) -> None:
        first_line = _lines(token)[0] + (token.type == "fence")
        language = re.split(r"[^\w+#-]", token.info.strip().lower())[0]
        lines = token.content.split("\n")
        drawn = entries_of(lines)
        block = CodeBlock(language, first_line, frozenset(drawn.values()))
        for offset in intent.current_lines(language, lines):
            line, number = lines[offset], first_line + offset
            span = Span("tree", drawn[offset]) if offset in drawn else Span("block", line)
            if line.strip() and not _EXEMPTION.search(line):
                self._add(Statement(number, number, [span], block))

    def _read_html(self, token: Token) -> None:
        """Read the text between tags, since instructions are often wrapped in `<rules>`."""
        text = re.sub(r"<!--.*?(?:-->|$)", _blank, token.content, flags=re.DOTALL)
        first_line = _lines(token)[0]
        pairs = zip(token.content.split("\n"), text.split("\n"), strict=True)
        for number, (written, shown) in enumerate(pairs, first_line):
            is_exempt = self._take_exemptions(written)
            if not shown.strip():
                self._is_next_exempt |= is_exempt
                continue
            if not (is_exempt or self._is_next_exempt):
                children = _PARSER.parseInline(shown)[0].children or []
                self._add(Statement(number, number, _current_spans(list(_spans(children)))))
            self._is_next_exempt = False

    def _take_exemptions(self, comments: str) -> bool:
        """Obey the exemptions in some comments, and return whether one is a plain `ignore`."""
        words = _EXEMPTION.findall(comments)
        self.is_file_exempt |= "ignore-file" in words
        for word in words:
            if word in ("ignore-start", "ignore-end"):
                self._is_range_exempt = word == "ignore-start"
        return "ignore" in words

    def _add(self, statement: Statement, *, in_any_section: bool = False) -> None:
        is_in_the_past = self._skipped_section and not in_any_section
        is_skipped = is_in_the_past or statement.line <= self._skipped_through
        if not (is_skipped or self._is_range_exempt):
            self.statements.append(statement)


_SPACE = Token("softbreak", "", 0)


def _lines(token: Token) -> tuple[int, int]:
    start, end = token.map or (0, 0)
    return start + 1, end


def _blank(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


def _spans(children: Sequence[Token]) -> Iterator[Span]:
    """Yield the spans of inline Markdown. Text runs on through line breaks and emphasis."""
    text: list[str] = []
    is_struck_out = False
    is_in_web_link = False
    for child in children:
        target = str(child.attrs.get("href") or child.attrs.get("src") or "")
        if child.type in ("s_open", "s_close"):
            is_struck_out = child.type == "s_open"
        elif child.type == "link_close" or "://" in target:
            # The words of a link to the web name something there, not here.
            is_in_web_link = child.type == "link_open"
        elif is_struck_out or is_in_web_link:
            continue
        elif target or child.type == "code_inline":
            yield Span("text", "".join(text))
            yield Span("link", target) if target else Span("code", child.content)
            text.clear()
        elif child.type in ("text", "softbreak", "hardbreak", "html_inline"):
            text.append(child.content if child.type == "text" else " ")
    yield Span("text", "".join(text))


def sentences_of(spans: list[Span]) -> list[list[Span]]:
    """Return the spans of each sentence."""
    sentences: list[list[Span]] = [[]]
    for span in spans:
        *ended, rest = intent.SENTENCE_END.split(span.text) if span.kind == "text" else [span.text]
        for text in ended:
            sentences[-1].append(Span("text", f"{text} "))
            sentences.append([])
        sentences[-1].append(Span(span.kind, rest))
    return sentences


def _current_spans(spans: list[Span]) -> list[Span]:
    """Drop the sentences that name something on purpose because it is gone."""
    kept: list[Span] = []
    for sentence in sentences_of(spans):
        words = "".join(span.text if span.kind == "text" else "CODE" for span in sentence)
        if not intent.speaks_of_the_past(" ".join(words.split())):
            kept += _with_illustrations_marked(list(_without_rejected_code(sentence)))
    return kept


def _without_rejected_code(sentence: list[Span]) -> Iterator[Span]:
    """Drop the code that follows words such as "instead of", up to the end of their clause."""
    is_rejected = False
    for span in sentence:
        if span.kind == "text":
            *before, rest = intent.REJECTION.split(span.text)
            is_rejected = (is_rejected or bool(before)) and not intent.CLAUSE_END.search(rest)
        if not (is_rejected and span.kind == "code"):
            yield span


def _with_illustrations_marked(sentence: list[Span]) -> Iterator[Span]:
    is_illustration = False
    for span in sentence:
        start = intent.start_of_examples(span.text) if span.kind == "text" else None
        if start is not None and not is_illustration:
            yield Span("text", span.text[:start])
            span, is_illustration = Span("text", span.text[start:]), True
        yield span._replace(is_illustration=is_illustration)
