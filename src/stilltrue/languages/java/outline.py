"""The definitions and tokens of a Java file."""

import tree_sitter_java
from tree_sitter import Language, Node

from stilltrue.languages.engine.grammar import Grammar, words
from stilltrue.languages.engine.tokens import Tokenizer
from stilltrue.languages.jvm.outline import JvmOutline
from stilltrue.languages.syntax import Item


def _modifiers(tokenizer: Tokenizer, node: Node) -> list[Item]:
    """google-java-format puts the keywords in order."""
    items = tokenizer.parts(node)
    annotations = [item for item in items if isinstance(item, Node)]
    return [*annotations, *sorted(item for item in items if isinstance(item, str))]


def _lambda_parameters(tokenizer: Tokenizer, node: Node) -> list[Item]:
    items = tokenizer.parts(node)
    return items[1:2] if len(items) == 3 else items


class JavaOutline(JvmOutline):
    grammar = Grammar(
        Language(tree_sitter_java.language()),
        "stilltrue.languages.java",
        blocks=words(
            "program block class_body interface_body enum_body enum_body_declarations "
            "annotation_type_body constructor_body switch_block switch_block_statement_group"
        ),
        imports=words("import_declaration package_declaration"),
        atoms=words("character_literal"),
        numbers=words(
            "decimal_integer_literal hex_integer_literal binary_integer_literal "
            "decimal_floating_point_literal"
        ),
        strings=words("string_literal"),
        string_joiner="+",
        rewrites={"modifiers": _modifiers, "inferred_parameters": _lambda_parameters},
        is_free_form=True,
        names=words("identifier type_identifier"),
        separators=words(". ::"),
    )
