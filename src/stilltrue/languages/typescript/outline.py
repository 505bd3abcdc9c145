"""The definitions, imports and exports of a TypeScript or JavaScript file."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from tree_sitter import Node, Range

from stilltrue.languages.outline import (
    Binding,
    Kind,
    Outline,
)
from stilltrue.languages.parsing.syntax import (
    Piece,
    Unparsed,
    children,
    field,
    line_span,
    operands,
    text_of,
    unbracketed,
)
from stilltrue.languages.typescript import salvage
from stilltrue.languages.typescript.bindings import (
    DOTTED,
    REQUIRE,
    bound_names,
    dotted,
    read_import,
    read_require,
)
from stilltrue.languages.typescript.names import DECLARATION
from stilltrue.languages.typescript.semantics import TypeScriptSemantics
from stilltrue.languages.typescript.tokens import TypeScriptTokens

if TYPE_CHECKING:
    from stilltrue.languages.usage import Usage


_FUNCTION_VALUES = ("arrow_function", "function_expression", "generator_function")
_KINDS: dict[str, Kind] = {
    "function_declaration": "function",
    "generator_function_declaration": "function",
    "function_signature": "function",
    "class_declaration": "class",
    "abstract_class_declaration": "class",
    "interface_declaration": "class",
    "enum_declaration": "constant",
    "internal_module": "class",
    "type_alias_declaration": "constant",
}
_METHODS = ("method_definition", "method_signature", "abstract_method_signature")
_HEADER = re.compile(rf"^{DECLARATION}", re.MULTILINE)
_CHANGES = re.compile(r"([\w$]+)\s*+(?:[.\[]|\?\.|[-+*/|&?]{0,2}=(?![=>]))")
_COMPOUND = ("if_statement", "else_clause", "try_statement", "catch_clause", "finally_clause",
             "for_statement", "for_in_statement", "statement_block")  # fmt: skip


class TypeScriptOutline(Outline):
    constructor = "constructor"
    own_constructor = "super"
    semantics = TypeScriptSemantics()

    def read(self, path: str, text: str) -> None:
        grammar = self.grammar = salvage.grammar_of(path)
        source = text.encode()
        program = self.syntax_tree = salvage.parse(grammar, source)
        if not program.has_error:
            self._read_program(program)
            return
        for statement in salvage.statements(text):
            program = salvage.parse(grammar, source, statement)
            if program.has_error:
                self._read_broken(program, source, statement)
            else:
                self._read_program(program)

    def _read_program(self, program: Node) -> None:
        self.whole.pieces += children(program)
        self._read_block(children(program), prefix="")

    def _read_broken(self, program: Node, source: bytes, statement: Range) -> None:
        """Its members may have parsed. Where the grammar ends the whole is not to be trusted."""
        self.has_errors = True
        self._read_block(children(program), prefix="")
        end = (children(program) or [program])[-1].end_byte
        text, line = source[statement.start_byte : end].decode(), statement.start_point.row + 1
        self.whole.pieces.append(piece := Unparsed(text, line, line + text.count("\n")))
        if header := _HEADER.search(text):
            is_class = re.search(r"\b(?:class|interface|namespace) ", header[0])
            definition = self.define(header[1], "class" if is_class else "constant")
            earlier = [each for each in definition.pieces if line_span(each)[0] < line]
            definition.pieces, definition.spans = [], []
            self.define(header[1], definition.kind, *earlier, piece)

    @cached_property
    def usage(self) -> "Usage":
        from stilltrue.languages.typescript.usage import TypeScriptUsage

        return TypeScriptUsage(self, self.grammar)

    def tokens(self, pieces: Sequence[Piece]) -> list[str]:
        return TypeScriptTokens().of(pieces)

    def _read_block(self, statements: Iterable[Node], prefix: str) -> None:
        statements = list(statements)
        for statement, following in zip(statements, [*statements[1:], None], strict=False):
            node = statement
            while node.type in ("export_statement", "ambient_declaration", "expression_statement"):
                if node.type == "export_statement" and not prefix:
                    self._read_export(node)
                if not operands(node):
                    break
                node = node.child_by_field_name("declaration") or operands(node)[-1]
            # What the grammar could not place may well be the rest of this statement.
            pieces = [statement, following] if following and following.is_error else [statement]
            self._read_changes(statement, prefix)
            if node.type == "import_statement":
                read_import(node, self.imports)
            elif node.type in _KINDS:
                self._read_declaration(prefix + field(node, "name"), node, pieces)
            elif node.type in ("lexical_declaration", "variable_declaration"):
                self._read_variables(node, prefix, pieces)
            elif node.type == "assignment_expression":
                self._read_assignment(node, pieces)
            elif statement.child_by_field_name("value") and node.type != "identifier":
                self._read_declaration("default", node, pieces)

    def _read_changes(self, statement: Node, prefix: str) -> None:
        """A statement such as `routes.set(...)` is a part of the constant that it changes."""
        stack = [statement]
        while stack:
            node = stack.pop()
            if node.type in _COMPOUND:
                stack += operands(node)
            elif node.type == "expression_statement" and (name := _CHANGES.match(text_of(node))):
                changed = self.definitions.get(prefix + name[1])
                if changed and changed.kind == "constant":
                    self.define(changed.name, "constant", statement)

    def _read_declaration(self, name: str, node: Node, pieces: list[Node]) -> None:
        while node.type in ("as_expression", "satisfies_expression"):
            node = unbracketed(operands(node)[0]) or node
        definition = self.define(name, _kind(node), *pieces)
        body = node.child_by_field_name("body")
        if body and node.type == "internal_module":
            self._read_block(operands(body), f"{name}.")
        elif body and body.type == "class_body":
            self._read_members(name, body)
        elif node.type == "object":
            self._read_members(name, node)
        for part in operands(node):
            if part.type in ("class_heritage", "extends_type_clause"):
                definition.heritage.append(part)
                definition.bases += dotted(text_of(part).removeprefix("extends").lstrip())[:1]

    def _read_members(self, owner: str, body: Node) -> None:
        decorators: list[Node] = []
        for member in operands(body):
            if member.type == "decorator":
                decorators.append(member)
                continue
            kind = _kind(member.child_by_field_name("value") or member)
            name = (field(member, "name") or field(member, "key")).strip("\"'")
            is_property = kind != "function" and body.type == "object" and owner
            value = member.child_by_field_name("value")
            if name.strip("#$").isidentifier() and not is_property and text_of(value) != name:
                name = f"{owner}.{name}" if owner else name
                self.define(name, kind, *decorators, member)
            decorators = []

    def _read_variables(self, declaration: Node, prefix: str, pieces: list[Node]) -> None:
        for declarator in operands(declaration):
            target = declarator.child_by_field_name("name")
            if target and not read_require(declarator, self.imports):
                value = unbracketed(declarator.child_by_field_name("value")) or declarator
                for name in bound_names(target):
                    self._read_declaration(prefix + name, value, pieces)

    def _read_assignment(self, node: Node, pieces: list[Node]) -> None:
        """CommonJS exports, and methods set on a prototype or an object."""
        value = operands(node)[-1]
        name = re.sub(r"^(module\.)?exports\b\.?|\.prototype\b", "", field(node, "left"))
        if name and name == text_of(value):
            return
        if name and DOTTED.fullmatch(name):
            self._read_declaration(name, value, pieces)
        elif value.type == "object" and not name:
            self._read_members("", value)
        elif required := REQUIRE.fullmatch(text_of(value)):
            self.wildcards.append(required[1])
        elif value.type == "identifier":
            self.imports.setdefault("default", []).append(Binding("", (text_of(value),)))
        elif not name:
            self._read_declaration(field(value, "name") or "default", value, pieces)

    def _read_export(self, node: Node) -> None:
        module = field(node, "source")[1:-1]
        declared = node.child_by_field_name("declaration")
        for part in children(node):
            if part.type == "*":
                self.wildcards.append(module)
            elif part.type == "namespace_export":
                self.imports[text_of(children(part)[-1])] = [Binding(module)]
            elif part.type == "=":
                self.imports["default"] = [Binding("", (text_of(operands(node)[-1]),))]
            elif part.type == "default":
                name = field(declared, "name") if declared else field(node, "value")
                self.imports["default"] = [Binding("", (name,))]
            for specifier in operands(part) if part.type == "export_clause" else ():
                name = field(specifier, "name")
                exported = field(specifier, "alias") or name
                if module or exported != name:
                    self.imports.setdefault(exported, []).append(Binding(module, (name,)))


def _kind(node: Node) -> Kind:
    if node.type in (*_FUNCTION_VALUES, *_METHODS):
        return "function"
    return "class" if node.type == "class" else _KINDS.get(node.type, "constant")
