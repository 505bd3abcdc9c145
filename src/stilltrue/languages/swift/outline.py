"""The definitions and tokens of a Swift file."""

import re

import tree_sitter_swift
from tree_sitter import Language, Node

from stilltrue.languages.engine.conditions import add_conditions
from stilltrue.languages.engine.grammar import Grammar, words
from stilltrue.languages.engine.outline import QueryOutline
from stilltrue.languages.engine.sites import Captures
from stilltrue.languages.engine.strings import without_margin
from stilltrue.languages.engine.tokens import Tokenizer
from stilltrue.languages.parsing.syntax import Item

_LEXEME = re.compile(
    r"""
      (?P<comment>//[^\n]*+ | /\*(?:(?!/\*).)*?\*/)
    | "(?!"")(?:[^"\\\n]|\\[^(]|\\\((?:[^()"]|"[^"\\]*+"|\([^()"]*+\))*+\))*+"
    | (?:\#++["/]|"|/(?=[^\s=])).*  # where this text ends is not known, so all the rest counts
    | [\w$]++ | [-+*/%&|^<=!?~]++>?(?:(?<=-)\w++)? | \S | \n
    """,
    re.VERBOSE | re.DOTALL,
)


def _raw_string(tokenizer: Tokenizer, node: Node) -> list[Item]:
    return without_margin(tokenizer.string_parts(node))


class SwiftOutline(QueryOutline):
    constructor = "init"
    grammar = Grammar(
        Language(tree_sitter_swift.language()),
        "stilltrue.languages.swift",
        imports_files=("imports.scm",),
        fact_depth=3,
        blocks=words(
            "source_file statements class_body enum_class_body protocol_body function_body "
            "computed_property"
        ),
        entries=words("switch_entry"),
        imports=words("import_declaration"),
        numbers=words("integer_literal real_literal hex_literal bin_literal oct_literal"),
        strings=words(
            "line_string_literal multi_line_string_literal raw_string_literal regex_literal"
        ),
        interpolations=words("interpolated_expression"),
        rewrites={"raw_string_literal": _raw_string},
        lexeme=_LEXEME,
        has_local_functions=True,
        names=words("simple_identifier type_identifier"),
        receivers=words("self Self"),
    )

    def parse(self, path: str) -> tuple[Node, Captures]:
        root, found = super().parse(path)
        add_conditions(found.sites, self.source)
        return root, found
