"""The definitions and tokens of a Kotlin file."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property

import tree_sitter_kotlin
from tree_sitter import Language, Node, Parser

from stilltrue.languages.engine.brackets import Brackets
from stilltrue.languages.engine.grammar import Grammar, words
from stilltrue.languages.engine.rejected import rejected_tokens
from stilltrue.languages.engine.sites import Captures, Site, capture
from stilltrue.languages.engine.strings import unquoted, verbatim, without_margin
from stilltrue.languages.engine.tokens import Tokenizer, code_in, sole_statement
from stilltrue.languages.jvm.outline import JvmOutline
from stilltrue.languages.kotlin.parsing import LEXEME, parse_repaired
from stilltrue.languages.outline import END
from stilltrue.languages.parsing.syntax import Item, descendants, text_of
from stilltrue.languages.semantics import Semantics

_TRIMMED = (b".trimIndent()", b".trimMargin()")
# The grammar misjudges too many precedences to drop the parentheses of an operand.
_BRACKETS = Brackets(
    {},
    delimited=words("value_argument property_declaration function_body return_expression"),
)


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


def _annotation(tokenizer: Tokenizer, node: Node) -> list[Item]:
    """An annotation is a logical line, since the grammar sometimes reads it as a statement."""
    if tokenizer.source[node.start_byte] != ord("@"):  # a modifier that was disguised as one
        return [tokenizer.text(node)]
    if node.text != tokenizer.source[node.start_byte : node.end_byte]:  # its arguments were fused
        return [*_lexed(tokenizer.text(node)), END]
    has_arguments_apart = tokenizer.source.startswith(b"(", node.end_byte)
    return tokenizer.parts(node) if has_arguments_apart else [*tokenizer.parts(node), END]


def _annotated(tokenizer: Tokenizer, node: Node) -> list[Item]:
    """The grammar may take the arguments of `@Timeout(LIMIT)` for a value in parentheses."""
    annotation, *_, value = code_in(node)
    if value.type == "parenthesized_expression" and value.start_byte == annotation.end_byte:
        return [annotation, value, END]
    return tokenizer.parts(node)


def _modifiers_as_written(tokenizer: Tokenizer, node: Node) -> list[Item]:
    """The parser may have been given other modifiers than the source has."""
    first, *rest = code_in(node)
    if first.type != "modifiers" or not rest:
        return tokenizer.parts(node)
    written = tokenizer.source[node.start_byte : rest[0].start_byte].decode(errors="replace")
    return [*_lexed(written), *rest]


def _lexed(text: str) -> Iterator[Item]:
    for word in rejected_tokens(text, LEXEME):
        if word != END:
            yield from unquoted([word]) if word.startswith('"') else (word,)


class _KotlinSemantics(Semantics):
    construction_hooks = ("init",)


class KotlinOutline(JvmOutline):
    constructor = "constructor"
    grammar = Grammar(
        Language(tree_sitter_kotlin.language()),
        "stilltrue.languages.kotlin",
        attributes=words("annotated_expression"),
        has_local_functions=True,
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
            "annotation": _annotation,
            "annotated_expression": _annotated,
            **dict.fromkeys(
                words("primary_constructor secondary_constructor getter setter"),
                _modifiers_as_written,
            ),
            "binary_expression": _binary,
            "if_expression": _branches,
            "when_entry": _branches,
        },
        brackets=_BRACKETS,
        lexeme=LEXEME,
        name_in_string=re.compile(rb"(?<=\$)(?<!\\\$)"),
        separators=words(". ?. ::"),
    )

    @cached_property
    def semantics(self) -> Semantics:
        return _KotlinSemantics()

    def parse(self, path: str) -> tuple[Node, Captures]:
        root = parse_repaired(Parser(self.grammar.language), self.source)
        found = capture(self.grammar, root)
        for site in found.sites:
            if site.nodes[-1].type == "primary_constructor":
                site.end = site.start + 1  # the properties in it are the class's, and not its own
        _add_captured(found.sites)
        if root.has_error:
            self._add_rejected_ends(found.sites)
        return root, found

    def _add_rejected_ends(self, sites: list[Site]) -> None:
        """Nothing closes `val a = b`, so rejected code after a definition may be its end."""
        starts = [*sorted(site.start for site in sites), len(self.source)]
        for site in sites:
            following = site.nodes[-1].next_sibling
            if following and following.is_error:
                start = following.start_byte
                end = starts[min(bisect_left(starts, start), len(starts) - 1)]
                site.context.append(self.excerpt(start, end))


def _add_captured(sites: list[Site]) -> None:
    """A local function's context is the declarations of the variables around it that it names."""
    outermost_end = 0
    variables: dict[str, Site] = {}
    for site in sorted(sites, key=lambda site: (site.start, -site.end)):
        if site.start >= outermost_end:
            variables.clear()
            outermost_end = site.end if site.role in ("function", "constant") else 0
        elif site.role == "constant":
            variables[site.name] = site
        elif site.role == "function":
            named = dict.fromkeys(_identifiers(site.nodes[-1]))
            captured = (variables[name] for name in named if name in variables)
            site.context += [each.nodes[-1] for each in captured if each.end <= site.start]


def _identifiers(function: Node) -> Iterator[str]:
    for node in descendants([function]):
        if node.type == "identifier":
            yield text_of(node)
        elif node.type == "string_content":  # which may hold a `$name`
            yield from re.findall(r"\w+", text_of(node))
