"""Code reduced to tokens that keep its meaning and drop its layout, as a `Grammar` directs."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from tree_sitter import Node

from stilltrue.languages.engine.brackets import Brackets
from stilltrue.languages.engine.lexer import lexed_tokens
from stilltrue.languages.engine.rejected import has_skipped_code, rejected_tokens
from stilltrue.languages.engine.strings import join_split_strings, unquoted
from stilltrue.languages.outline import END, ENTRY
from stilltrue.languages.parsing.syntax import Item, Piece, Unparsed, literal

CLOSERS = frozenset({")", "]", "}", ">"})
_SORTED_PREFIX = 2000
"""How many bytes of an import decide its place."""


Rewrite = Callable[["Tokenizer", Node], list[Item]]
"""A function that gives the tokens and child nodes which stand for a node."""


@dataclass(frozen=True, kw_only=True)
class TokenRules:
    """The part of a language's `Grammar` that decides its tokens. Sets hold node types."""

    attributes: frozenset[str] = frozenset()
    """Siblings that belong to the definition after them."""
    blocks: frozenset[str] = frozenset()
    """Nodes whose children are each a logical line. Their `;` and `,` are only separators."""
    entries: frozenset[str] = frozenset()
    """One entry of a mapping literal."""
    imports: frozenset[str] = frozenset()
    """Statements that a formatter may sort. They hold no references."""
    atoms: frozenset[str] = frozenset()
    """Nodes that are one token, exactly as written."""
    numbers: frozenset[str] = frozenset()
    strings: frozenset[str] = frozenset()
    """Nodes whose text counts exactly, white space included, apart from `interpolations`."""
    interpolations: frozenset[str] = frozenset()
    """The code inside a string."""
    string_joiner: str | None = None
    """The operator with which a formatter may split a long string. "" is no operator at all."""
    optional: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """For a node type, the types of those children that mean nothing in it."""
    rewrites: Mapping[str, Rewrite] = field(default_factory=dict)
    """For a node type that has several spellings, the function that picks one."""
    brackets: Brackets | None = None
    """What tells redundant parentheses from others. Without it, they all count."""
    hides_code: bool = False
    """Whether its outline hides code from the parser, which is then read as rejected code is."""
    is_free_form: bool = False
    """Whether it has C's comments and ignores line breaks, so that a lexer alone can read it."""
    always_lexed: bool = False
    """Whether tokens come from that lexer even where the grammar accepts the code."""
    lexeme: re.Pattern[str] | None = None
    """If it is not free-form, one word or `comment` of rejected code. Else exact lines count."""


def is_comment(node: Node) -> bool:
    return node.type.endswith("comment")


def code_in(node: Node) -> list[Node]:
    """Return a node's children without comments. Other extras, such as directives, are code."""
    return [child for child in node.children if not is_comment(child)]


class Tokenizer:
    """Makes the tokens of pieces of one file."""

    def __init__(self, grammar: TokenRules, source: bytes, heredocs: Mapping[int, Node]) -> None:
        self.grammar = grammar
        self.source = source
        self.heredocs = heredocs
        """The body of each heredoc, by the byte at which its opening starts."""

    def tokens(self, pieces: Iterable[Piece]) -> list[str]:
        tokens: list[str] = []
        for piece in pieces:
            for token in (*self._of_piece(piece), END):
                if token != END or (tokens and tokens[-1] != END):
                    tokens.append(token)
        joiner = self.grammar.string_joiner
        return tokens if joiner is None else join_split_strings(tokens, joiner)

    def text(self, node: Node) -> str:
        return self._between(node.start_byte, node.end_byte)

    def parts(self, node: Node) -> list[Item]:
        """Return a node's children, less the separators that mean nothing."""
        items = self.children(node)
        if node.type in self.grammar.blocks:
            return self.lines(items)
        kept: list[Item] = []
        for index, item in enumerate(items):
            if isinstance(item, Node) and item.type in self.grammar.entries:
                kept.append(ENTRY)
            if not _is_trailing_comma(items, index):
                kept.append(item)
        return kept

    def children(self, node: Node) -> list[Item]:
        """Return a node's named children as nodes, and all its other text as tokens."""
        optional = self.grammar.optional.get(node.type, ())
        items: list[Item] = []
        position = node.start_byte
        for child in node.children:
            if child.start_byte > position:
                items += self._hidden(position, child.start_byte)
            position = child.end_byte
            if is_comment(child) or child.type in optional:
                continue
            if self.grammar.brackets and child.type == "parenthesized_expression":
                items.append(self.grammar.brackets.without_redundant(child, node, self.source))
            elif child.is_named or child.child_count:
                items.append(child)
            else:
                items += self.text(child).split()
        return items + self._hidden(position, node.end_byte)

    def lines(self, items: list[Item]) -> list[Item]:
        """Return `items` as one logical line each, with imports in a fixed order."""
        lines: list[Item] = []
        for item in self.with_sorted_imports(items):
            if item not in (";", ","):
                lines += (END, item) if item == "}" else (item, END)
        return lines[:-1] if lines[-2:] == ["}", END] else lines

    def with_sorted_imports(self, items: Iterable[Item]) -> list[Item]:
        """Sort each run of imports. An import's attributes move with it."""
        done: list[Item] = []
        run: list[list[Node]] = []
        attributes: list[Node] = []
        for item in (*items, END):
            if isinstance(item, Node) and item.type in self.grammar.attributes:
                attributes.append(item)
                continue
            if isinstance(item, Node) and self._is_import(item):
                run.append([*attributes, item])
            else:
                run.sort(key=lambda group: [self.sort_key(node) for node in reversed(group)])
                done += (*(node for group in run for node in group), *attributes, item)
                run = []
            attributes = []
        return done[:-1]

    def sort_key(self, node: Node) -> list[bytes]:
        """Return what orders an import, whatever its layout and the order inside its braces."""
        end = min(node.end_byte, node.start_byte + _SORTED_PREFIX)
        path, _, listed = self.source[node.start_byte : end].partition(b"{")
        return re.findall(rb"[\w*]+", path) + sorted(re.findall(rb"[\w*]+", listed))

    def string_parts(self, node: Node) -> list[Item]:
        """Return a string's text and its interpolations in turn."""
        parts: list[Item] = []
        position = node.start_byte
        for hole in interpolations_in(node, self.grammar):
            parts += (self._between(position, hole.start_byte), hole)
            position = hole.end_byte
        return [*parts, self._between(position, node.end_byte)]

    def _is_import(self, node: Node) -> bool:
        return node.type in self.grammar.imports and not node.child_by_field_name("body")

    def _between(self, start: int, end: int) -> str:
        return self.source[start:end].decode(errors="replace")

    def _hidden(self, start: int, end: int) -> list[Item]:
        """Some grammars give no node for an operator or keyword. Theirs for `;` is a line's end."""
        if self.grammar.hides_code:
            text = self._between(start, end)
            words = self._unparsed(text) if text.strip() else ()
            return [word for word in words if word not in (END, ";")]
        found = self._between(start, end).replace("\\\n", " ").replace(";", " ").split()
        return [*found]

    def _of_piece(self, piece: Piece) -> Iterable[str]:
        if isinstance(piece, Node) and not piece.has_error and not self.grammar.always_lexed:
            return self._rendered(piece)
        if isinstance(piece, Node) and self.grammar.lexeme and not has_skipped_code(piece):
            return self._rendered(piece)
        return self._unparsed(piece.text if isinstance(piece, Unparsed) else self.text(piece))

    def _unparsed(self, text: str) -> Iterable[str]:
        if self.grammar.is_free_form:
            return lexed_tokens(text.encode())
        if self.grammar.lexeme:
            return rejected_tokens(text, self.grammar.lexeme)
        lines = filter(str.strip, text.split("\n"))
        return [token for line in lines for token in (literal(line.rstrip()), END)]

    def _rendered(self, root: Node) -> Iterator[str]:
        grammar = self.grammar
        stack: list[Item] = [root]  # not recursion: generated code nests very deeply
        while stack:
            item = stack.pop()
            if isinstance(item, str):
                yield item
            elif rewrite := grammar.rewrites.get(item.type):
                stack += reversed(rewrite(self, item))
            elif item.type in grammar.strings:
                stack += reversed(unquoted(self.string_parts(item)))
            elif item.type in grammar.numbers:
                yield self.text(item).lower().replace("_", "")
            elif item.child_count and item.type not in grammar.atoms:
                stack += reversed(self.parts(item))
            elif text := self.text(item):
                yield text


def interpolations_in(string: Node, grammar: TokenRules) -> Iterator[Node]:
    """Yield the code inside a string, in order."""
    stack = string.named_children[::-1] if grammar.interpolations else []
    while stack:
        node = stack.pop()
        if node.type in grammar.interpolations:
            yield node
        else:
            stack += reversed(node.named_children)


def _is_trailing_comma(items: list[Item], index: int) -> bool:
    if items[index] != "," or items[index - 1] in (",", "[", "(", "<"):  # a hole counts
        return False
    following = items[index + 1] if index + 1 < len(items) else ")"
    return isinstance(following, str) and following in CLOSERS


def nothing(tokenizer: Tokenizer, node: Node) -> list[Item]:
    """A rewrite for a node that has no meaning."""
    return []


def sole_statement(block: Node) -> Node | None:
    """Return what a pair of braces holds, if that is exactly one node."""
    inside = code_in(block)
    return inside[1] if len(inside) == 3 and inside[0].type == "{" else None
