"""The definitions and tokens of a Kotlin file."""

import tree_sitter_kotlin
from tree_sitter import Language, Node

from stilltrue.languages.engine.grammar import Grammar, words
from stilltrue.languages.engine.strings import verbatim, without_margin
from stilltrue.languages.engine.tokens import Tokenizer, code_in, sole_statement
from stilltrue.languages.jvm.outline import JvmOutline
from stilltrue.languages.outline import END
from stilltrue.languages.syntax import Item

_TRIMMED = (b".trimIndent()", b".trimMargin()")


def _raw_string(tokenizer: Tokenizer, node: Node) -> list[Item]:
    """Indentation is part of a raw string, unless the string is trimmed at once."""
    parts = tokenizer.string_parts(node)
    following = tokenizer.source[node.end_byte : node.end_byte + 200].lstrip()
    if following.startswith(_TRIMMED) and str(parts[0]).startswith('"""\n'):
        is_closed_alone = not str(parts[-1]).rpartition("\n")[2].strip(' \t"')
        return without_margin(parts, last_line_counts=not is_closed_alone)
    return verbatim(parts)


def _branches(tokenizer: Tokenizer, node: Node) -> list[Item]:
    """ktlint puts braces around a branch that it wraps. These are always given them."""
    items: list[Item] = []
    for item in tokenizer.parts(node):
        is_branch = isinstance(item, Node) and items[-1:] in ([")"], ["else"], ["->"])
        if item in (";", ","):
            continue
        if is_branch and isinstance(item, Node):
            inner = sole_statement(item) if item.type == "block" else None
            items += ("{", inner or item, "}") if inner or item.type != "block" else (item,)
        else:
            items.append(item)
    return items


def _binary(tokenizer: Tokenizer, node: Node) -> list[Item]:
    """A line that starts with a sign is a new statement, though the grammar joins the two."""
    items = tokenizer.parts(node)
    left, operator, *_ = code_in(node)
    if operator.type in ("+", "-") and operator.start_point.row > left.end_point.row:
        items.insert(1, END)
    return items


class KotlinOutline(JvmOutline):
    constructor = "constructor"
    grammar = Grammar(
        Language(tree_sitter_kotlin.language()),
        "stilltrue.languages.kotlin",
        blocks=words("source_file block class_body enum_class_body lambda_literal"),
        entries=words("when_entry"),
        imports=words("import package_header"),
        atoms=words("character_literal"),
        numbers=words("number_literal float_literal"),
        strings=words("string_literal multiline_string_literal"),
        interpolations=words("interpolation"),
        string_joiner="+",
        optional=dict.fromkeys(("import", "package_header", "property_declaration"), words(";")),
        rewrites={
            "multiline_string_literal": _raw_string,
            "binary_expression": _binary,
            "if_expression": _branches,
            "when_entry": _branches,
        },
        separators=words(". ?. ::"),
    )
