"""The definitions and tokens of a C# file."""

import re

import tree_sitter_c_sharp
from tree_sitter import Language, Node, Parser

from stilltrue.languages.engine.grammar import Grammar, words
from stilltrue.languages.engine.outline import QueryOutline
from stilltrue.languages.engine.sites import Captures, capture

_REGION = re.compile(rb"^[ \t]*+#[ \t]*+(?:end)?region\b.*+", re.MULTILINE)


class CSharpOutline(QueryOutline):
    grammar = Grammar(
        Language(tree_sitter_c_sharp.language()),
        "stilltrue.languages.csharp",
        numbered=words("enum_member_declaration"),
        blocks=words(
            "compilation_unit file_scoped_namespace_declaration block declaration_list "
            "accessor_list enum_member_declaration_list switch_body switch_section"
        ),
        entries=words("switch_expression_arm"),
        imports=words("using_directive"),
        atoms=words("character_literal"),
        numbers=words("integer_literal real_literal"),
        strings=words(
            "string_literal verbatim_string_literal raw_string_literal "
            "interpolated_string_expression"
        ),
        interpolations=words("interpolation"),
        string_joiner="+",
        is_free_form=True,
        type_arguments=words("type_argument_list"),
        base_receivers=words("base"),
    )

    def parse(self, path: str) -> tuple[Node, Captures]:
        parser = Parser(self.grammar.language)
        root = parser.parse(self.source).root_node

        def without_region(match: re.Match[bytes]) -> bytes:
            node = root.descendant_for_byte_range(match.end() - 1, match.end())
            is_text = node and "string" in node.type
            return match[0] if is_text else b" " * len(match[0])

        # A region is only a comment for editors, but the grammar reads it as code.
        self.source, regions = _REGION.subn(without_region, self.source)
        root = parser.parse(self.source).root_node if regions else root
        return root, capture(self.grammar, root)
