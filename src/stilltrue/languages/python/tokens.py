"""Python's tokens: the same for two programs that differ only in how they are written."""

from contextlib import suppress

from tree_sitter import Node

from stilltrue.languages.outline import END
from stilltrue.languages.parsing.syntax import (
    Item,
    Tokens,
    children,
    field,
    literal,
    number,
    operands,
    ranked,
    text_of,
    unescape,
)

_TUPLES = ("tuple", "tuple_pattern", "expression_list", "pattern_list")
# In these a lone item's comma makes a tuple.
_COMMA_COUNTS = (*_TUPLES, "subscript", "type_parameter", "expression_statement", "case_clause",
                 "match_statement")  # fmt: skip
# A tuple or `yield` that stands alone in one of these needs no brackets.
_BARE_IN = ("assignment", "augmented_assignment", "return_statement", "expression_statement",
            "yield", "for_statement", "for_in_clause", "subscript", "type_parameter",
            "delete_statement", "except_clause", "match_statement", "case_clause")  # fmt: skip
_DISPLAYS = (*_TUPLES, "argument_list", "list", "set", "dictionary", "subscript")
_WRAPPERS = ("parenthesized_expression", "case_pattern", "type")


class PythonTokens(Tokens):
    precedences = ranked(
        "named_expression",
        "lambda",
        "conditional_expression",
        "or",
        "and",
        "not_operator",
        "comparison_operator",
        "| union_type",
        "^",
        "&",
        "<< >>",
        "+ -",
        "* / // % @",
        "unary_operator",
        "**",
        "await list_splat dictionary_splat",
        "call attribute subscript member_type",
    )
    right_to_left = frozenset(
        {"**", "conditional_expression", "lambda", "not_operator", "unary_operator"}
    )
    blocks = frozenset({"block"})
    entries = frozenset({"pair"})

    def statement(self, node: Node) -> list[Item]:
        return [] if _is_docstring(node) else [node, END]

    def is_filler(self, parent: Node, nodes: list[Node], index: int) -> bool:
        kind = nodes[index].type
        if kind in ("(", ")"):
            return parent.type in (
                "with_clause",
                "import_from_statement",
                "future_import_statement",
            )
        if kind != ",":
            return False
        is_last = index + 1 == len(nodes) or nodes[index + 1].type in (")", "]", "}", ":")
        return is_last and not (
            parent.type in _COMMA_COUNTS and sum(node.type == "," for node in nodes) == 1
        )

    def needs_brackets(self, inner: Node, brackets: Node, parent: Node) -> bool:
        if inner.type == "yield":
            return not _may_be_bare(brackets)
        if inner.type == parent.type == "comparison_operator":  # a < b < c is one comparison
            return True
        if inner.type == "as_pattern":
            return False
        if parent.type.endswith("_splat") and parent.parent and parent.parent.type in _DISPLAYS:
            return False  # elsewhere the grammar has read `*(a + b) * c` as `(*(a + b)) * c`
        if self.operator(parent) == "**" and inner.type == "unary_operator":
            return brackets.start_byte == parent.start_byte
        return super().needs_brackets(inner, brackets, parent)

    def _block(self, node: Node) -> list[Item]:
        return [END, "{", END, *self.parts(node), "}", END]

    def _decorator(self, node: Node) -> list[Item]:
        return [*self.parts(node), END]

    def _tuple(self, node: Node) -> list[Item]:
        inside = self.parts(node)[1:-1]
        is_group = len(inside) == 1  # a target or a pattern in brackets
        if is_group and node.parent and node.parent.type == "union_pattern":
            return ["(", *inside, ")"] if "as" in text_of(node).split() else inside
        return inside if is_group or (inside and _may_be_bare(node)) else ["(", *inside, ")"]

    _tuple_pattern = _tuple

    def _argument_list(self, node: Node) -> list[Item]:
        arguments = operands(node)
        if not arguments and node.parent and node.parent.type == "class_definition":
            return []
        if [argument.type for argument in arguments] == ["generator_expression"]:
            return [*arguments]
        return self.parts(node)

    def _keyword_argument(self, node: Node) -> list[Item]:
        return [f"{field(node, 'name')}=", children(node)[-1]]

    def _integer(self, node: Node) -> list[Item]:
        text = number(text_of(node))
        with suppress(ValueError):  # imaginary, or too long to spell in decimal
            return [str(int(text, 0) if node.type == "integer" else float(text))]
        return [text]

    _float = _integer

    def _import_prefix(self, node: Node) -> list[Item]:
        return ["."] * text_of(node).count(".")

    def _concatenated_string(self, node: Node) -> list[Item]:
        return _joined(operands(node))

    def _string(self, node: Node) -> list[Item]:
        return _joined([node])

    def _interpolation(self, node: Node) -> list[Item]:
        parts = children(node)
        if any(part.type == "=" for part in parts):  # f"{x = }" prints its own source
            return [literal(text_of(node))]
        return [*parts]

    _format_expression = _interpolation

    def _format_specifier(self, node: Node) -> list[Item]:
        return [literal(text_of(node)), *operands(node)]


def _joined(strings: list[Node]) -> list[Item]:
    """Neighbouring literals as the one string that they make."""
    items: list[Item] = []
    value, kind = "", ""
    for string in strings:
        start, *parts, end = string.children
        prefix = text_of(start).lower()
        kind = "".join(letter for letter in "bt" if letter in prefix)
        source, position = string.text or b"", start.end_byte
        for part in (*(part for part in parts if part.type == "interpolation"), end):
            # The grammar sometimes gives a raw string's last characters to its closing quote.
            stop = part.start_byte if part is not end else end.end_byte - _quote_length(prefix)
            text = source[position - string.start_byte : stop - string.start_byte].decode()
            if "f" in prefix or "t" in prefix:
                text = text.replace("{{", "{").replace("}}", "}")
            value += text if "r" in prefix else unescape(text, unicode="b" not in prefix)
            if part is not end:
                items += (literal(value), part)
                value, position = "", part.end_byte
    return [*([f"<{kind}>"] if kind else []), *items, literal(value)]


def _quote_length(opening: str) -> int:
    return len(opening.lstrip("bfrtu"))


def _may_be_bare(node: Node) -> bool:
    while node.parent and node.parent.type in _WRAPPERS:
        node = node.parent
    parent = node.parent
    if parent is None or parent.type not in _BARE_IN:
        return False
    if parent.type == "subscript" and node.start_byte == parent.start_byte:
        return False
    return not any(child.type in (",", "from") for child in parent.children)


def _is_docstring(statement: Node) -> bool:
    if statement.type != "expression_statement" or len(children(statement)) != 1:
        return False
    node = children(statement)[0]
    while node.type == "parenthesized_expression":
        node = operands(node)[0]
    strings = operands(node) if node.type == "concatenated_string" else [node]
    return all(
        string.type == "string" and all(part.type != "interpolation" for part in string.children)
        for string in strings
    )
