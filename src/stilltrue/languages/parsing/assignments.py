"""What each string in a syntax tree is assigned to.

It goes by what the grammars have in common, so a new language needs nothing here.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from stilltrue.languages.parsing.syntax import operands, text_of

_OPERATORS = frozenset({"=", ":=", "+=", "??=", "||=", "=>", ":"})
_SEPARATORS = frozenset({",", ";", "("})
_NAME_FIELDS = ("name", "declarator", "key", "left", "pattern")

# These are found in the type of a node.
_STRING = re.compile(r"(?:^|_)string(?:_literal|_expression)?$|^(?:here|now)doc$|^preproc_arg$")
_JOINED_STRINGS = re.compile(r"concatenated|chained")
_HAS_ITS_OWN_CODE = re.compile(r"block|body|statement|lambda|closure|arrow_function")
_ASSIGNS_NOTHING = re.compile(r"conditional|ternary|lambda|arrow_function|_arm|case|slice")
_INDIRECT = re.compile(r"argument|call_suffix|token_tree|subscript|index|element_(?:access|ref)")
_LIST = re.compile(r"_list$|^tuple")
_COMPARISONS = frozenset({"==", "!=", "===", "!==", "in"})

_INDEX_OR_TYPE = re.compile(r"""\[[^\]"':]*\]|(?<=[\w?]) ?: .*""")
_WORD = re.compile(r"[\w-]+(?:[.][\w-]+)*")


class AssignedString(NamedTuple):
    """A string, and the name of the variable, field, parameter or key that it is given to."""

    node: Node
    name: str
    is_direct: bool
    """Whether it is the value itself. An argument or an index may only say where to find that."""


def assigned_strings(root: Node, rows: Sequence[int]) -> Iterator[AssignedString]:
    """Yield the assigned strings that touch some rows, which are sorted and counted from 0."""
    stack = [(root, "", True)]  # not recursion: generated code nests very deeply
    while stack:
        node, name, is_direct = stack.pop()
        index = bisect_left(rows, node.start_point.row)
        if index == len(rows) or rows[index] > node.end_point.row:
            continue
        if _STRING.search(node.type) and not _JOINED_STRINGS.search(node.type):
            if name:
                yield AssignedString(node, name, is_direct)
        elif name and node.type == "heredoc_beginning":
            if body := _heredoc_below(root, node):
                yield AssignedString(body, name, is_direct)
        elif node.child_count:
            stack += _children(node, "" if _HAS_ITS_OWN_CODE.search(node.type) else name, is_direct)


def _heredoc_below(root: Node, beginning: Node) -> Node | None:
    """Find the text of a heredoc where the grammar puts it after the statement that opens it."""
    below = beginning.end_point.row + 1, 0
    node = root.descendant_for_point_range(below, below)
    while node and node.type != "heredoc_body":
        node = node.parent
    return node


def _children(node: Node, outer_name: str, is_direct: bool) -> Iterator[tuple[Node, str, bool]]:
    """Yield each child with the name that it is assigned to, here or further out."""
    children = node.children
    is_compared = any(child.type in _COMPARISONS for child in children)
    is_direct = is_direct and not is_compared and not _INDIRECT.search(node.type)
    can_assign = not _ASSIGNS_NOTHING.search(node.type)
    declared = next(filter(None, map(node.children_by_field_name, _NAME_FIELDS)), [])
    value = node.child_by_field_name("value")
    targets: list[Node] = []
    previous = None
    for child in children:
        if child.type in _SEPARATORS:
            targets = []
        elif child.type in _OPERATORS and can_assign:
            # The first operator counts, since `name: Type = value` has two.
            targets = targets or _targets(declared, previous)
        elif child.is_named and not child.is_extra:
            if given_to := targets or (declared if child == value else []):
                yield from _paired(given_to, child)
            else:
                yield child, outer_name, is_direct
            previous = child


def _targets(declared: list[Node], previous: Node | None) -> list[Node]:
    if previous is None:
        return []
    # Some grammars put a parameter's default beside the parameter, and not in it.
    is_parameter = previous.type == "parameter"
    return declared if declared and not is_parameter else [previous]


def _paired(targets: list[Node], value: Node) -> Iterator[tuple[Node, str, bool]]:
    """Give `value` to the first target, or in `a, b = 1, 2` each part to its own."""
    if len(targets) == 1 and _LIST.search(targets[0].type):
        targets = operands(targets[0]) or targets
    targets = [target for target in targets if target.is_named] or targets
    values = operands(value) if _LIST.search(value.type) else []
    if len(values) != len(targets):
        targets, values = targets[:1], [value]
    for target, each in zip(targets, values, strict=True):
        yield each, _name_of(target), True


def _name_of(target: Node) -> str:
    """Return the last name in a target such as `*name[8]`, `name: Type` or `settings["name"]`."""
    words = _WORD.findall(_INDEX_OR_TYPE.sub("", text_of(target)[:200]))
    return words[-1] if words else ""
