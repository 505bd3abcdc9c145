"""The tokens of TypeScript and JavaScript: the same however a formatter has laid them out."""

import re

from tree_sitter import Node

from stilltrue.languages.outline import END
from stilltrue.languages.parsing.syntax import (
    Item,
    Tokens,
    children,
    literal,
    number,
    operands,
    ranked,
    text_of,
    unescape,
)

_CONDITIONS = ("if_statement", "while_statement", "do_statement", "switch_statement")
_LINKS = ("call_expression", "member_expression", "subscript_expression")
_SEMICOLONS_COUNT = ("for_statement", "empty_statement")
_JSX_LINE_BREAK = re.compile(r"[ \t]*\n[ \t\n]*")


class TypeScriptTokens(Tokens):
    precedences = ranked(
        "assignment_expression augmented_assignment_expression arrow_function yield_expression "
        "function_type constructor_type conditional_type",
        "ternary_expression",
        "|| ??",
        "&&",
        "| union_type",
        "^",
        "& intersection_type",
        "== != === !==",
        "< > <= >= in instanceof as_expression satisfies_expression",
        "<< >> >>>",
        "+ -",
        "* / %",
        "**",
        "unary_expression await_expression type_assertion index_type_query readonly_type "
        "infer_type",
        "update_expression",
        "call_expression member_expression subscript_expression non_null_expression "
        "array_type lookup_type",
    )
    right_to_left = frozenset(
        {"**", "ternary_expression", "assignment_expression", "arrow_function", "unary_expression",
         "await_expression", "function_type", "conditional_type"}
    )  # fmt: skip
    blocks = frozenset(
        {"statement_block", "class_body", "interface_body", "object_type", "enum_body"}
    )
    entries = frozenset({"pair"})

    def statement(self, node: Node) -> list[Item]:
        return [] if node.type == "empty_statement" else [node, END]

    def is_filler(self, parent: Node, nodes: list[Node], index: int) -> bool:
        kind = nodes[index].type
        if kind == ";":
            return parent.type not in _SEMICOLONS_COUNT
        return (index == 0 and kind in ("|", "&")) or super().is_filler(parent, nodes, index)

    def operator(self, node: Node) -> str:
        # The grammar reads `a + b!` as `(a + b)!`, and `| a` as a union.
        while node.type in ("non_null_expression", "union_type") and len(operands(node)) == 1:
            if operands(node)[0].type.startswith("parenthesized"):
                break
            node = operands(node)[0]
        return super().operator(node)

    def needs_brackets(self, inner: Node, brackets: Node, parent: Node) -> bool:
        if parent.type in _CONDITIONS or inner.type == "sequence_expression":
            return True
        if parent.type == "as_expression" and inner.type == "function_type":
            return False
        if parent.type == "new_expression":
            return inner.type not in ("identifier", "member_expression") or "(" in text_of(inner)
        is_continued = parent.type in _LINKS and brackets.start_byte == parent.start_byte
        if is_continued and _is_optional_chain(inner) and not _is_optional(parent):
            return True  # `(a?.b).c` fails where `a?.b.c` gives undefined
        return super().needs_brackets(inner, brackets, parent)

    def _parenthesized_type(self, node: Node) -> list[Item]:
        return self._parenthesized_expression(node)

    def _switch_case(self, node: Node) -> list[Item]:
        body = node.children_by_field_name("body")
        head = [child for child in children(node) if child not in body]
        return [*head, END, *(item for child in body for item in self.statement(child))]

    _switch_default = _switch_case

    def _object(self, node: Node) -> list[Item]:
        return ["{:", *self.parts(node)[1:]]  # or `() => ({})` would read as `() => {}`

    def _arrow_function(self, node: Node) -> list[Item]:
        lone = node.child_by_field_name("parameter")
        return [item for part in children(node) for item in _bracketed(part, part == lone)]

    def _new_expression(self, node: Node) -> list[Item]:
        return self.parts(node) + ([] if node.child_by_field_name("arguments") else ["(", ")"])

    def _pair(self, node: Node) -> list[Item]:
        """A key is the same with quotes and without."""
        return [
            literal(text_of(part)) if part.type == "property_identifier" else part
            for part in children(node)
        ]

    _property_signature = _pair

    def _number(self, node: Node) -> list[Item]:
        return [re.sub(r"\.0(?!\d)", "", number(text_of(node)))]

    def _regex(self, node: Node) -> list[Item]:
        return [text_of(node)]

    def _string(self, node: Node) -> list[Item]:
        return [literal(unescape(text_of(node)[1:-1]))]

    def _template_string(self, node: Node) -> list[Item]:
        return [
            part if part.type in ("template_substitution", "`") else literal(text_of(part))
            for part in node.children
        ]

    def _jsx_element(self, node: Node) -> list[Item]:
        """Text as React shows it: a line break is a space inside text, and nothing beside a tag."""
        opening, *inside, closing = children(node)
        items: list[Item] = [opening]
        source, position, text = node.text or b"", opening.end_byte, ""
        for child in (*inside, closing):
            if child.type in ("jsx_text", "html_character_reference"):
                continue
            written = source[position - node.start_byte : child.start_byte - node.start_byte]
            text += " ".join(filter(None, _JSX_LINE_BREAK.split(written.decode())))
            position = child.end_byte
            held = operands(child) if child.type == "jsx_expression" else [child]
            if [text_of(each)[1:-1] for each in held if each.type == "string"] == [" "]:
                text += " "
            elif held:
                items += [literal(re.sub(" +", " ", text)), child] if text else [child]
                text = ""
        return items


def _is_optional(link: Node) -> bool:
    return any(child.type in ("optional_chain", "?.") for child in link.children)


def _is_optional_chain(node: Node) -> bool:
    while node.type in _LINKS and not _is_optional(node):
        node = node.children[0]
    return node.type in _LINKS


def _bracketed(node: Node, wanted: bool) -> list[Item]:
    return ["(", node, ")"] if wanted else [node]
