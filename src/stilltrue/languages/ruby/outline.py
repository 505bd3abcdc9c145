"""The definitions and tokens of a Ruby file."""

import re

import tree_sitter_ruby
from tree_sitter import Language, Node

from stilltrue.languages.engine.grammar import Grammar, words
from stilltrue.languages.engine.outline import QueryOutline
from stilltrue.languages.engine.sites import Captures
from stilltrue.languages.engine.strings import single_quoted, unquoted, verbatim, without_margin
from stilltrue.languages.engine.tokens import Tokenizer, nothing
from stilltrue.languages.outline import END
from stilltrue.languages.parsing.syntax import Item, literal, operands
from stilltrue.languages.ruby.context import add_context

_LEXEME = re.compile(
    r"""
      (?P<comment>\#[^\n]*+)
    | '(?:[^'\\]|\\.)*+' | "(?:[^"\\\#]|\\.|\#(?!\{)|\#\{[^"{}]*+\})*+"
    | (?:<<[~\-\w"'`]|[%/][^\s=]|/(?=[^\n]*/)|[?$][\#"'`/]|["'`]).*  # it may be text to the end
    | [\w@$]++(?:[?!](?![\#"'`/]))?(?:[(\[])?  # `f(1)` is not `f (1)`
    | [-+*&|^<>=!:.]++\w*+ | \S | \n
    """,
    re.VERBOSE | re.DOTALL,
)


def _string(tokenizer: Tokenizer, node: Node) -> list[Item]:
    text = tokenizer.text(node) if node.children[0].text == b"'" else ""
    return [single_quoted(text)] if text else unquoted(tokenizer.string_parts(node))


def _heredoc(tokenizer: Tokenizer, node: Node) -> list[Item]:
    """The body goes where it is opened, wherever the line happens to end."""
    opening, body = tokenizer.text(node), tokenizer.heredocs.get(node.start_byte)
    if body is None:
        return [opening]
    *parts, last = tokenizer.string_parts(body)
    parts.append(str(last).rpartition("\n")[0] + "\n")  # without the closing word
    quote = opening[-1] if opening[-1] in "'`" else ""
    if not opening.startswith("<<~"):
        return [f"<<{quote}", *verbatim(parts)]
    if "\\\n" in tokenizer.text(body):  # a continued line keeps its indentation
        return [f"<<~{quote}", *verbatim(parts)]
    return [f"<<{quote}", *without_margin(parts, last_line_counts=False)]


def _bracketed(tokenizer: Tokenizer, node: Node) -> list[Item]:
    """Arguments and parameters are the same with and without their brackets."""
    items = tokenizer.parts(node)
    return items if items[:1] == ["("] else ["(", *items, ")"]


def _block(tokenizer: Tokenizer, node: Node) -> list[Item]:
    """`do ... end` is `{ ... }`. The brackets around arguments show which call takes it."""
    return ["{", *(item for item in tokenizer.children(node)[1:-1] if item != ";"), "}"]


def _pair(tokenizer: Tokenizer, node: Node) -> list[Item]:
    key, separator, *value = tokenizer.children(node)
    if isinstance(key, Node) and key.type == "simple_symbol":
        return [tokenizer.text(key)[1:], ":", *value]
    return [key, separator, *value]


def _word_array(tokenizer: Tokenizer, node: Node) -> list[Item]:
    """`%w[a b]` is `["a", "b"]`, and `%i[a b]` is `[:a, :b]`."""
    written = [tokenizer.text(word) for word in operands(node)]
    if any(character in word for word in written for character in "\\#"):
        return verbatim(tokenizer.string_parts(node))
    spelled = [literal(word) if node.type == "string_array" else f":{word}" for word in written]
    return ["[", *[item for word in spelled for item in (",", word)][1:], "]"]


def _modifier(tokenizer: Tokenizer, node: Node) -> list[Item]:
    """`a if b` is `if b then a end`, and formatters choose between them by the line's width."""
    items = tokenizer.children(node)
    return [*items[1:], END, items[0], END, "end"]


def _statements(tokenizer: Tokenizer, node: Node) -> list[Item]:
    return [END, *tokenizer.lines(tokenizer.children(node))]


def _commas_count(tokenizer: Tokenizer, node: Node) -> list[Item]:
    """`a, = list` takes the first element, where `a = list` takes the list."""
    return tokenizer.children(node)


class RubyOutline(QueryOutline):
    constructor = "initialize"
    grammar = Grammar(
        Language(tree_sitter_ruby.language()),
        "stilltrue.languages.ruby",
        blocks=words("program begin parenthesized_statements case case_match"),
        entries=words("pair"),
        atoms=words("setter character"),
        numbers=words("integer float"),
        strings=words("string regex subshell delimited_symbol heredoc_body"),
        interpolations=words("interpolation"),
        string_joiner="",
        lexeme=_LEXEME,
        optional={
            "then": words("then"),
            "do": words("do"),
            **dict.fromkeys(
                words("method singleton_method class singleton_class module"), words(";")
            ),
            **dict.fromkeys(words("if unless elsif when while until rescue"), words(";")),
        },
        rewrites={
            "string": _string,
            "heredoc_beginning": _heredoc,
            "heredoc_body": nothing,
            "empty_statement": nothing,
            "pair": _pair,
            **dict.fromkeys(("argument_list", "method_parameters"), _bracketed),
            **dict.fromkeys(("block", "do_block"), _block),
            **dict.fromkeys(("string_array", "symbol_array"), _word_array),
            **dict.fromkeys(("if_modifier", "unless_modifier"), _modifier),
            **dict.fromkeys(words("body_statement block_body then else ensure do"), _statements),
            **dict.fromkeys(
                words("left_assignment_list block_parameters destructured_parameter array_pattern"),
                _commas_count,
            ),
        },
        names=words("identifier constant instance_variable"),
        separators=words(". &. ::"),
        receivers=words("self"),
        before_callback=(
            r"\b(?:(?:\w+_)?(?:before|after|around)_\w+|validate|helper_method|alias_method)"
            r"[ (](?:\s*:[\w?!]+,)*\s*:|\b(?:if|unless|with): *:"
        ),
    )

    def parse(self, path: str) -> tuple[Node, Captures]:
        root, found = super().parse(path)
        add_context(found.sites, root)
        self._qualifiers = {name for site in found.sites for name in site.qualifiers}
        return root, found

    def read(self, path: str, text: str) -> None:
        super().read(path, text)
        # `class Rack::Lint` opens `Rack` as `module Rack` does.
        self.namespaces |= self._qualifiers - self.definitions.keys()
