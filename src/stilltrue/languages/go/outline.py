"""The definitions and imports of a Go file."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import tree_sitter_go
from tree_sitter import Language, Node, Parser

from stilltrue.languages.go.semantics import GoSemantics
from stilltrue.languages.go.tokens import GoTokens
from stilltrue.languages.outline import Binding, Chain, Definition, Outline
from stilltrue.languages.parsing.syntax import (
    Piece,
    Unparsed,
    children,
    descendants,
    field,
    line_span,
    operands,
    text_of,
)

if TYPE_CHECKING:
    from stilltrue.languages.usage import Usage

_GRAMMAR = Language(tree_sitter_go.language())
_TYPE_NAME = re.compile(r"[&*]?(\w+(?:\.\w+)?)")
_PACKAGE_NAME = re.compile(r"(?:go-)?(\w+)[^/]*(?:/v\d+)?$")
_SPECS = ("type_spec", "type_alias", "const_spec", "var_spec", "import_spec")


class GoOutline(Outline):
    semantics = GoSemantics()

    def read(self, path: str, text: str) -> None:
        source = Parser(_GRAMMAR).parse(f"{text}\n".encode()).root_node
        self.syntax_tree = source
        self.has_errors = source.has_error
        nodes = [node for node in children(source) if node.is_named]
        kept = [node for node in source.named_children if not node.is_extra or _counts(node)]
        self.whole.pieces = [source] if source.is_error else [*kept]
        for node, following in zip(nodes, [*nodes[1:], None], strict=False):
            if node.type in ("function_declaration", "method_declaration"):
                # What the grammar could not place may well be the rest of this function.
                rest = [following] if following and following.is_error else []
                self.define(_function_name(node), "function", node, *rest)
            elif node.type.endswith("_declaration"):
                self._read_declaration(node)

    @cached_property
    def usage(self) -> "Usage":
        from stilltrue.languages.go.usage import GoUsage

        return GoUsage(self, _GRAMMAR)

    def tokens(self, pieces: Sequence[Piece]) -> list[str]:
        return GoTokens().of(pieces)

    def _read_declaration(self, declaration: Node) -> None:
        parts = operands(declaration)
        parts = operands(parts[0]) if parts and parts[0].type.endswith("_list") else parts
        valued = declaration
        for place, spec in enumerate(part for part in parts if part.type in _SPECS):
            if spec.type == "import_spec":
                self._read_import(spec)
            elif spec.type.startswith("type_"):
                _read_embedded(self.define(field(spec, "name"), "class", spec), spec)
            else:
                valued = spec if spec.child_by_field_name("value") else valued
                implied = _implied(spec, valued, place) if spec.type == "const_spec" else []
                directives = _directives(declaration, spec)
                for name in _declared(spec):
                    self.define(name, "constant", *directives, spec).pieces += implied

    def _read_import(self, spec: Node) -> None:
        module, alias = field(spec, "path")[1:-1], field(spec, "name")
        if alias == ".":
            self.wildcards.append(module)
        elif guess := _PACKAGE_NAME.search(module):
            self.imports[alias or guess[1]] = [Binding(module)]


def _counts(extra: Node) -> bool:
    """Unlike other comments, a directive such as //go:embed changes the program."""
    return extra.is_error or text_of(extra).startswith("//go:")


def _directives(*declarations: Node) -> list[Node]:
    found: list[Node] = []
    for node in declarations:
        while (above := node.prev_named_sibling) and above.type == "comment":
            found += [above] if _counts(above) else []
            node = above
    return sorted(found, key=lambda node: node.start_byte)


def _implied(spec: Node, valued: Node, place: int) -> list[Piece]:
    """What else decides a constant: the value that it repeats, and its place if that has iota."""
    implied: list[Piece] = [] if valued == spec else [valued]
    if any(node.type == "iota" for node in descendants([valued])):
        implied.append(Unparsed(f"iota = {place}", *line_span(spec)))
    return implied


def _function_name(node: Node) -> str:
    receiver = node.child_by_field_name("receiver")
    parameters = operands(receiver) if receiver else []
    owners = _type_name(field(parameters[0], "type")) if parameters else []
    return ".".join((*(owners[0] if owners else ()), field(node, "name")))


def _declared(node: Node) -> list[str]:
    names = (text_of(name) for name in node.children_by_field_name("name") if name.is_named)
    return [name for name in names if name != "_"]


def _type_name(text: str) -> list[Chain]:
    return [tuple(match[1].split("."))] if (match := _TYPE_NAME.match(text)) else []


def _read_embedded(definition: Definition, spec: Node) -> None:
    """A struct has the methods of the types it embeds, as a class has those of its bases."""
    for node in descendants([spec]):
        if node.type == "field_declaration" and not node.child_by_field_name("name"):
            definition.heritage.append(node)
            definition.bases += _type_name(field(node, "type"))
