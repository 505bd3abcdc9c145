"""Finds the bracketed list after a name, and spells its entries so that a pattern can read them."""

from collections.abc import Collection, Iterable, Iterator

from tree_sitter import Node

from stilltrue.languages.parsing.syntax import text_of

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_BETWEEN = ("?.", "optional_chain", "::", "?", "!")
_GENERIC = ("type_argument", "type_parameter", "template_argument")
_MAX_DEPTH = 20


def following(node: Node) -> Node | None:
    """Return the largest node that starts next after this one, comments aside."""
    current: Node | None = node
    while current:
        after = current.next_sibling
        while after and after.is_extra:
            after = after.next_sibling
        if after:
            return after
        current = current.parent
    return None


def list_after(name: Node, types: Collection[str]) -> Node | None:
    """Return the node of one of `types` that follows a name and its type arguments."""
    after = following(name)
    while after and (after.type in _BETWEEN or after.type.startswith(_GENERIC)):
        after = following(after)
    return after if after and after.type in types else None


def entries(brackets: Node) -> list[str] | None:
    """Spell each entry of a list, or return None if the grammar or an `#if` leaves a doubt.

    An entry is its words with a space between them. Brackets and strings in it are left empty, so
    `a: List[int] = f(b=1)` is `a : List [] = f ()`.

    Args:
        brackets: The list, or its `(` where the grammar has no node for the whole.
    """
    nodes = _between_brackets(brackets)
    if brackets.has_error or any(n.has_error or n.type.startswith("preproc") for n in nodes):
        return None
    groups: list[list[Node]] = [[]]
    for node in nodes:
        if node.type == ",":
            groups.append([])
        elif not node.is_extra:
            groups[-1].append(node)
    return [words(group) for group in groups if group]


def words(nodes: Iterable[Node]) -> str:
    """Spell some nodes as `entries` does."""
    return " ".join(_words(nodes, 0))


def _between_brackets(brackets: Node) -> list[Node]:
    if brackets.type == "(" and brackets.parent:
        nodes = brackets.parent.children
        nodes = nodes[nodes.index(brackets) :]
    else:
        nodes = brackets.children
    if not nodes or nodes[0].type != "(":
        return nodes
    return nodes[1 : next((n for n, node in enumerate(nodes) if node.type == ")"), None)]


def _words(nodes: Iterable[Node], depth: int) -> Iterator[str]:
    closer = ""
    for node in nodes:
        if closer:
            closer = "" if node.type == closer else closer
        elif node.type in _CLOSERS:
            closer = _CLOSERS[node.type]
            yield node.type + closer
        elif (node.is_named and "string" in node.type) or depth > _MAX_DEPTH:
            yield '""'
        elif node.child_count and not node.is_extra:
            yield from _words(node.children, depth + 1)
        elif not node.is_extra:
            yield text_of(node)
