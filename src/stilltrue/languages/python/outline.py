"""The definitions and imports of a Python file."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import tree_sitter_python
from tree_sitter import Language, Node, Parser, Range

from stilltrue.languages.outline import Definition, Outline
from stilltrue.languages.parsing.syntax import (
    Piece,
    Unparsed,
    field,
    operands,
    text_of,
)
from stilltrue.languages.python import salvage
from stilltrue.languages.python.bindings import bound_names, dotted, read_import
from stilltrue.languages.python.semantics import PythonSemantics
from stilltrue.languages.python.tokens import PythonTokens

if TYPE_CHECKING:
    from stilltrue.languages.usage import Usage

_GRAMMAR = Language(tree_sitter_python.language())
_HEADER = re.compile(r"^\s*(?:async\s+)?(def|class)\s+(\w+)|\A\s*(\w+)\s*[:=]", re.MULTILINE)

_COMPOUND = ("if_statement", "try_statement", "with_statement", "for_statement", "while_statement",
             "match_statement", "case_clause", "elif_clause", "else_clause", "except_clause",
             "finally_clause", "block")  # fmt: skip


class PythonOutline(Outline):
    constructor = "__init__"
    own_constructor = "cls"
    semantics = PythonSemantics()

    def read(self, path: str, text: str) -> None:
        self._source = text.encode()
        module = Parser(_GRAMMAR).parse(self._source).root_node
        self.syntax_tree = module
        self.has_errors = module.has_error
        if module.has_error:
            everything = salvage.Chunk(0, len(self._source), 0)
            self.whole.pieces = list(self._salvage(everything, owner=""))
        else:
            self.whole.pieces = [*operands(module)]
            self._read_block(operands(module), owner="")

    @cached_property
    def usage(self) -> "Usage":
        from stilltrue.languages.python.usage import PythonUsage

        return PythonUsage(self, _GRAMMAR)

    def tokens(self, pieces: Sequence[Piece]) -> list[str]:
        return PythonTokens().of(pieces)

    def submodule(self, module: str, name: str) -> str:
        return f"{module}{name}" if module.endswith(".") else f"{module}.{name}"

    def _salvage(self, within: salvage.Chunk, owner: str) -> Iterator[Piece]:
        for chunk in salvage.statements(self._source, within, indented=bool(owner)):
            text = self._source[chunk.start : chunk.end].decode()
            end = (chunk.row + text.count("\n"), 0)
            only = Range((chunk.row, 0), end, chunk.start, chunk.end)
            module = Parser(_GRAMMAR, included_ranges=[only]).parse(self._source).root_node
            if not module.has_error:
                self._read_block(operands(module), owner)
                yield from operands(module)
                continue
            text = text.rstrip()
            yield (piece := Unparsed(text, chunk.row + 1, chunk.row + 1 + text.count("\n")))
            if header := _HEADER.search(text):
                keyword, name = header[1], _qualified(owner, header[2] or header[3])
                if keyword == "class":
                    self.define(name, "class", piece)
                    list(self._salvage(chunk, name))
                else:
                    self.define(name, "function" if keyword else "constant", piece)

    def _read_block(self, nodes: Iterable[Node], owner: str, guard: Node | None = None) -> None:
        """`guard` is the `if` or `try` around the block, which decides a constant's value too."""
        for node in nodes:
            declared = node.child_by_field_name("definition") or node
            name = _qualified(owner, field(declared, "name"))
            if declared.type == "function_definition":
                self.define(name, "function", node)
            elif declared.type == "class_definition":
                self._read_class(self.define(name, "class", node), declared)
            elif node.type in _COMPOUND:
                self._read_block(operands(node), owner, guard or node)
            elif node.type in ("import_statement", "import_from_statement") and not owner:
                self.wildcards += read_import(node, self.imports)
            else:
                for constant in self._assigned(node, owner):
                    self.define(constant, "constant", guard or node)

    def _read_class(self, definition: Definition, node: Node) -> None:
        arguments = node.child_by_field_name("superclasses")
        for base in operands(arguments) if arguments else ():
            definition.heritage.append(base)
            if base.type != "keyword_argument":
                definition.bases += dotted(text_of(base))
        self._read_block(operands(operands(node)[-1]), definition.name)

    def _assigned(self, statement: Node, owner: str) -> Iterator[str]:
        """The names that a statement sets, or changes as in `TABLE.update(...)`."""
        node = operands(statement)[0] if operands(statement) else statement
        if statement.type == "type_alias_statement" and not text_of(node).startswith("("):
            yield from (_qualified(owner, chain[0]) for chain in dotted(text_of(node)))
        if statement.type not in ("expression_statement", "delete_statement"):
            return
        for chain in dotted(text_of(node)):
            changed = self.definitions.get(_qualified(owner, chain[0]))
            if changed and changed.kind == "constant":
                yield changed.name
        while node.type in ("assignment", "augmented_assignment"):
            yield from (_qualified(owner, name) for name in bound_names(operands(node)[0]))
            node = operands(node)[-1]


def _qualified(owner: str, name: str) -> str:
    return f"{owner}.{name}" if owner else name
