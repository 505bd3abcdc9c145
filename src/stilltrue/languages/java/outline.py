"""The definitions and tokens of a Java file."""

import tree_sitter_java
from tree_sitter import Language, Node

from stilltrue.languages.engine.brackets import Brackets
from stilltrue.languages.engine.grammar import Grammar, words
from stilltrue.languages.engine.tokens import Tokenizer
from stilltrue.languages.jvm.outline import JvmOutline
from stilltrue.languages.parsing.syntax import Item, ranked

_BRACKETS = Brackets(
    ranked(
        "assignment_expression lambda_expression",
        "ternary_expression",
        *("||", "&&", "|", "^", "&", "== !=", "< > <= >= instanceof_expression"),
        *("<< >> >>>", "+ -", "* / %"),
        "unary_expression cast_expression",
        "update_expression",
        "method_invocation field_access array_access object_creation_expression class_literal "
        "string_literal",
    ),
    delimited=words(
        "argument_list array_initializer variable_declarator assignment_expression "
        "lambda_expression parenthesized_expression return_statement throw_statement "
        "yield_statement assert_statement for_statement enhanced_for_statement "
        "expression_statement array_access dimensions_expr element_value_pair"
    ),
)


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
        brackets=_BRACKETS,
        is_free_form=True,
        names=words("identifier type_identifier"),
        separators=words(". ::"),
    )
