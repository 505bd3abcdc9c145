"""Which brackets in a PHP expression change nothing. Formatters add some and remove others."""

from tree_sitter import Node

from stilltrue.languages.engine.grammar import words
from stilltrue.languages.engine.tokens import Tokenizer
from stilltrue.languages.parsing.syntax import TIGHTEST, Item, field, operands, ranked

_PRECEDENCES = ranked(
    "conditional_expression",
    "??",
    "||",
    "&&",
    "|",
    "^",
    "&",
    "== != === !== <> <=>",
    "< <= > >=",
    ".",
    "<< >>",
    "+ -",
    "* / %",
    "unary_op_expression cast_expression",
    "instanceof",
    "variable_name name qualified_name integer float boolean null string encapsed_string "
    "array_creation_expression object_creation_expression parenthesized_expression "
    "subscript_expression function_call_expression member_call_expression member_access_expression "
    "nullsafe_member_call_expression nullsafe_member_access_expression scoped_call_expression "
    "scoped_property_access_expression class_constant_access_expression",
)
_UNKNOWN = -1
"""The precedence of the rest, such as `=` and `throw`. Their brackets always count."""
_TAKE_ANY_VALUE = words(
    "return_statement assignment_expression augmented_assignment_expression arrow_function "
    "echo_statement match_conditional_expression array_element_initializer"
)
_PREFIXED = words("unary_op_expression cast_expression")
_ARITHMETIC = words("+ - << >>")
_LEFT_TO_RIGHT = words("|| && | ^ & . << >> + - * / %")


def without_idle_brackets(tokenizer: Tokenizer, node: Node) -> list[Item]:
    """A rewrite for a bracketed expression."""
    inside, parent = operands(node), node.parent
    if len(inside) == 1 and parent and _are_idle(inside[0], node, parent):
        return [inside[0]]
    return tokenizer.parts(node)


def with_assignment_bracketed(tokenizer: Tokenizer, node: Node) -> list[Item]:
    """A rewrite for an operator: `$a && $b = f()` is `$a && ($b = f())`."""
    *items, last = tokenizer.parts(node)
    is_assignment = isinstance(last, Node) and last.type == "assignment_expression"
    return [*items, "(", last, ")"] if is_assignment else [*items, last]


def _are_idle(inner: Node, brackets: Node, parent: Node) -> bool:
    own, operator = _loosest(inner), _operator(parent)
    is_first = brackets.start_byte == parent.start_byte
    if own == _UNKNOWN:
        return False
    if parent.type == "argument":
        return own != TIGHTEST  # in brackets, a variable is not passed by reference
    if parent.type in _TAKE_ANY_VALUE:
        return True
    if parent.type in ("member_call_expression", "member_access_expression"):
        return is_first and inner.type == "object_creation_expression"
    if parent.type == "function_call_expression":
        return inner.type in ("subscript_expression", "variable_name")
    if operator == "." and _operator(inner) in _ARITHMETIC:  # PHP 7 and 8 disagree on these
        return False
    if parent.type in _PREFIXED and _operator(inner) == "instanceof":
        return parent.children[0].type == "!"  # the others bind more tightly
    if operator == "instanceof" and not is_first:  # `B` is a class, and `(B)` a constant
        return False
    around = _PRECEDENCES.get(operator, TIGHTEST)
    return own > around or (own == around and is_first and operator in _LEFT_TO_RIGHT)


def _loosest(expression: Node) -> int:
    """Return the lowest precedence among an expression's operators that are in no brackets."""
    loosest, stack = TIGHTEST, [expression]
    while stack:
        node = stack.pop()
        precedence = _PRECEDENCES.get(_operator(node), _UNKNOWN)
        loosest = min(loosest, precedence)
        if precedence not in (TIGHTEST, _UNKNOWN):
            stack += (each for each in operands(node) if each.type != "cast_type")
    return loosest


def _operator(node: Node) -> str:
    return field(node, "operator").lower() if node.type == "binary_expression" else node.type
