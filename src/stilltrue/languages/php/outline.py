"""The definitions and tokens of a PHP file."""

import re

import tree_sitter_php
from tree_sitter import Language, Node

from stilltrue.languages.engine.facts import Fact
from stilltrue.languages.engine.grammar import Grammar, words
from stilltrue.languages.engine.outline import QueryOutline
from stilltrue.languages.engine.strings import single_quoted, unquoted, verbatim, without_margin
from stilltrue.languages.engine.tokens import Tokenizer
from stilltrue.languages.outline import Binding
from stilltrue.languages.parsing.syntax import Item, operands
from stilltrue.languages.php.brackets import with_assignment_bracketed, without_idle_brackets

_ESCAPE_OR_PLAIN = re.compile(
    r"""
      \\(?:[nrtvef\\$"0-7] | x[\da-fA-F] | u\{ | \{(?=\$|\Z))
    | (?P<plain>\\ | (?<!\{)\$(?=[^\w{$\x80-\U0010ffff]))
    """,
    re.VERBOSE,
)
_LEXEME = re.compile(
    r"""
      (?P<comment>(?://|\#(?!\[))(?:(?!\?>)[^\n])*+ | /\*.*?(?:\*/|\Z))
    | '(?:[^'\\]|\\.)*+' | "(?:[^"\\{]|\\.|\{(?!\$)|\{\$[^"{}]*+\})*+"
    | (?:<<<|\?>|["'`]).*  # where this text ends is not known, so all the rest counts
    | [\w$]++ | [-+*/%&|^<>=!?:.]++ | \S
    """,
    re.VERBOSE | re.DOTALL,
)


def _single_quoted(tokenizer: Tokenizer, node: Node) -> list[Item]:
    text = tokenizer.text(node)
    if not text.startswith("'"):
        return verbatim([text])
    return [single_quoted(text).replace("$", "\\$")]


def _double_quoted(tokenizer: Tokenizer, node: Node) -> list[Item]:
    """A backslash or dollar that stands for itself is the same as an escaped one."""

    def escaped(match: re.Match[str]) -> str:
        return f"\\{match[0]}" if match["plain"] else match[0]

    parts = [
        _ESCAPE_OR_PLAIN.sub(escaped, part) if isinstance(part, str) else part
        for part in tokenizer.string_parts(node)
    ]
    return unquoted(parts, escaped_quotes='"')


def _heredoc(tokenizer: Tokenizer, node: Node) -> list[Item]:
    first, *rest = tokenizer.string_parts(node)
    return without_margin([str(first).removeprefix("<<<").lstrip(" \t"), *rest])


def _array(tokenizer: Tokenizer, node: Node) -> list[Item]:
    """`array(1)` and `list($a)` are `[1]` and `[$a]`."""
    items = tokenizer.parts(node)
    return items if items[0] == "[" else ["[", *items[2:-1], "]"]


def _new(tokenizer: Tokenizer, node: Node) -> list[Item]:
    """`new Cart` is `new Cart()`."""
    is_bare = operands(node)[-1].type not in ("arguments", "anonymous_class")
    return [*tokenizer.parts(node), "(", ")"] if is_bare else tokenizer.parts(node)


def _anonymous_class(tokenizer: Tokenizer, node: Node) -> list[Item]:
    """`new class() {}` is `new class {}`."""
    empty = [each for each in operands(node) if each.type == "arguments" and not operands(each)]
    return [item for item in tokenizer.parts(node) if item not in empty]


def _lowercase(tokenizer: Tokenizer, node: Node) -> list[Item]:
    return ["".join(tokenizer.text(node).lower().split())]


class PhpOutline(QueryOutline):
    constructor = "__construct"
    grammar = Grammar(
        Language(tree_sitter_php.language_php()),
        "stilltrue.languages.php",
        imports_files=("imports.scm",),
        fact_depth=6,
        blocks=words(
            "program compound_statement declaration_list enum_declaration_list switch_block "
            "case_statement default_statement colon_block match_block"
        ),
        entries=words("array_element_initializer"),
        imports=words("namespace_use_declaration"),
        numbers=words("integer float"),
        strings=words("string encapsed_string heredoc nowdoc shell_command_expression"),
        interpolations=words(
            "member_call_expression member_access_expression scoped_call_expression "
            "subscript_expression"
        ),
        lexeme=_LEXEME,
        rewrites={
            "string": _single_quoted,
            "encapsed_string": _double_quoted,
            "object_creation_expression": _new,
            **dict.fromkeys(
                ("binary_expression", "unary_op_expression"), with_assignment_bracketed
            ),
            "anonymous_class": _anonymous_class,
            "parenthesized_expression": without_idle_brackets,
            **dict.fromkeys(("heredoc", "nowdoc"), _heredoc),
            **dict.fromkeys(("array_creation_expression", "list_literal"), _array),
            **dict.fromkeys(("null", "boolean", "cast_type"), _lowercase),
        },
        names=words("name variable_name"),
        separators=words("-> ?-> :: \\"),
        receivers=words("$this self static"),
        base_receivers=words("parent"),
        has_implicit_receiver=False,
        before_callback=r"""(?P<owner>\$this|\b\w+(?=::class))(?:::class)?,\s*["']""",
    )

    def bind(self, facts: list[Fact]) -> None:
        for fact in facts:
            if fact.kind == "use":
                full = dotted(fact.prefix, fact.text)
                name = full.rpartition(".")[2]
                # The leading dot makes the name absolute, as a backslash does in PHP.
                self.imports.setdefault(fact.alias or name, []).append(Binding(f".{full}", (name,)))


def dotted(*parts: str) -> str:
    """Join the parts of a name, and write it with dots for backslashes."""
    return ".".join(name for part in parts for name in part.split("\\") if name)
