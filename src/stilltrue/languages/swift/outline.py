"""The definitions and tokens of a Swift file."""

import tree_sitter_swift
from tree_sitter import Language

from stilltrue.languages.engine.grammar import Grammar, words
from stilltrue.languages.engine.outline import QueryOutline


class SwiftOutline(QueryOutline):
    constructor = "init"
    grammar = Grammar(
        Language(tree_sitter_swift.language()),
        "stilltrue.languages.swift",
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
        names=words("simple_identifier type_identifier"),
        receivers=words("self Self"),
    )
