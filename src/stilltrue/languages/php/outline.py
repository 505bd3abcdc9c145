"""The definitions and tokens of a PHP file."""

import tree_sitter_php
from tree_sitter import Language, Node

from stilltrue.languages.engine.grammar import Grammar, words
from stilltrue.languages.engine.outline import QueryOutline
from stilltrue.languages.engine.strings import single_quoted, unquoted, verbatim, without_margin
from stilltrue.languages.engine.tokens import Tokenizer
from stilltrue.languages.syntax import Item


def _single_quoted(tokenizer: Tokenizer, node: Node) -> list[Item]:
    text = tokenizer.text(node)
    if not text.startswith("'"):
        return verbatim([text])
    return [single_quoted(text).replace("$", "\\$")]


def _double_quoted(tokenizer: Tokenizer, node: Node) -> list[Item]:
    return unquoted(tokenizer.string_parts(node), escaped_quotes='"')


def _heredoc(tokenizer: Tokenizer, node: Node) -> list[Item]:
    return without_margin(tokenizer.string_parts(node))


def _array(tokenizer: Tokenizer, node: Node) -> list[Item]:
    """`array(1)` and `list($a)` are `[1]` and `[$a]`."""
    items = tokenizer.parts(node)
    return items if items[0] == "[" else ["[", *items[2:-1], "]"]


def _new(tokenizer: Tokenizer, node: Node) -> list[Item]:
    """`new Cart()` is `new Cart`."""
    items = tokenizer.parts(node)
    last = items[-1]
    is_empty = isinstance(last, Node) and last.type == "arguments" and not last.named_child_count
    return items[:-1] if is_empty else items


def _lowercase(tokenizer: Tokenizer, node: Node) -> list[Item]:
    return ["".join(tokenizer.text(node).lower().split())]


class PhpOutline(QueryOutline):
    constructor = "__construct"
    grammar = Grammar(
        Language(tree_sitter_php.language_php()),
        "stilltrue.languages.php",
        blocks=words(
            "program compound_statement declaration_list enum_declaration_list switch_block "
            "case_statement default_statement colon_block match_block"
        ),
        entries=words("array_element_initializer"),
        imports=words("namespace_use_declaration"),
        numbers=words("integer float"),
        strings=words("string encapsed_string heredoc nowdoc shell_command_expression"),
        interpolations=words("member_call_expression scoped_call_expression"),
        string_joiner=".",
        rewrites={
            "string": _single_quoted,
            "encapsed_string": _double_quoted,
            "object_creation_expression": _new,
            **dict.fromkeys(("heredoc", "nowdoc"), _heredoc),
            **dict.fromkeys(("array_creation_expression", "list_literal"), _array),
            **dict.fromkeys(("null", "boolean", "cast_type"), _lowercase),
        },
        names=words("name variable_name"),
        separators=words("-> ?-> :: \\"),
        receivers=words("$this self static"),
        base_receivers=words("parent"),
        has_implicit_receiver=False,
    )
