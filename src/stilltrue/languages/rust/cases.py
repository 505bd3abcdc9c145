"""The test functions of a Rust file."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from stilltrue.languages.cases import Case, CaseSupport, whole_file
from stilltrue.languages.outline import Outline
from stilltrue.languages.parsing.syntax import field, line_span, text_of
from stilltrue.languages.rust.testing import TEST_ATTRIBUTE

_SKIP = re.compile(r"#\[(?:ignore|cfg)\b")


def find(path: str, outline: Outline) -> list[Case]:
    functions = {
        piece: None
        for definition in outline.definitions.values()
        for piece in definition.pieces
        if isinstance(piece, Node) and piece.type == "function_item"
    }
    cases = []
    for function in sorted(functions, key=line_span):
        attributes = list(_attributes_of(function))
        written = "".join(map(text_of, attributes))
        if TEST_ATTRIBUTE.search(written):
            names = (*_modules_around(function), field(function, "name"))
            span = line_span(attributes[-1])[0], line_span(function)[1]
            cases.append(Case(path, names, (span,), may_be_skipped=bool(_SKIP.search(written))))
    return cases or [whole_file(path, outline)]


def _attributes_of(node: Node) -> Iterator[Node]:
    """Yield the attributes above an item, from the nearest upwards."""
    above = node.prev_named_sibling
    while above and (above.is_extra or above.type == "attribute_item"):
        if not above.is_extra:
            yield above
        above = above.prev_named_sibling


def _modules_around(node: Node) -> list[str]:
    names = []
    while node.parent:
        node = node.parent
        if node.type == "mod_item":
            names.append(field(node, "name"))
    return names[::-1]


# What calling a type's usual traits runs: for `{}`, `?`, `for`, `==`, `.parse()` and the like.
_IMPLICIT = (
    r"fmt|drop|from|try_from|from_str|next|into_iter|deref(?:_mut)?|eq|(?:partial_)?cmp|hash"
)
SUPPORT = CaseSupport(find, _IMPLICIT)
