"""Go's tokens: the same before and after gofmt."""

from tree_sitter import Node

from stilltrue.languages.parsing.syntax import (
    Item,
    Tokens,
    literal,
    number,
    operands,
    ranked,
    text_of,
    unescape,
)


class GoTokens(Tokens):
    precedences = ranked(
        "||",
        "&&",
        "== != < <= > >=",
        "+ - | ^",
        "* / % << >> & &^",
        "unary_expression",
        "call_expression selector_expression index_expression slice_expression "
        "type_assertion_expression",
    )
    right_to_left = frozenset({"unary_expression"})
    blocks = frozenset(
        {"block", "statement_list", "field_declaration_list", "interface_type", "var_spec_list",
         "import_spec_list", "const_declaration", "type_declaration"}
    )  # fmt: skip
    entries = frozenset({"keyed_element"})

    def _interpreted_string_literal(self, node: Node) -> list[Item]:
        return [literal(unescape(text_of(node)[1:-1]))]

    def _raw_string_literal(self, node: Node) -> list[Item]:
        return [literal(text_of(node)[1:-1])]

    def _int_literal(self, node: Node) -> list[Item]:
        return [number(text_of(node))]

    _float_literal = _int_literal

    def _import_spec_list(self, node: Node) -> list[Item]:
        specs = sorted(operands(node), key=lambda spec: text_of(spec).split()[::-1])
        return [item for spec in specs for item in self.statement(spec)]  # gofmt sorts them
