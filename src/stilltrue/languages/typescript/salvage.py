"""Parsing that survives the grammar's errors, each of which then spoils only its own statement."""

import re
from collections.abc import Iterator

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser, Range

from stilltrue.languages.typescript.literals import Lexer
from stilltrue.languages.typescript.names import DECLARATION

_TYPESCRIPT = Language(tree_sitter_typescript.language_typescript())
_TSX = Language(tree_sitter_typescript.language_tsx())  # reads JavaScript too
_STATEMENT_START = re.compile(rf"^(?:(@)|(?:import|export)\s|{DECLARATION})", re.MULTILINE)
# Without semicolons, the grammar takes an interface's next `<T>(x: T): T` for type arguments.
_CALL_SIGNATURE = re.compile(rb"(?<=\n)(?:\t| {2}| {4})(?=<[\s\w])")


def grammar_of(path: str) -> Language:
    return _TYPESCRIPT if path.endswith((".ts", ".mts", ".cts")) else _TSX


def parse(grammar: Language, source: bytes, only: Range | None = None) -> Node:
    parser = Parser(grammar, included_ranges=[only] if only else None)
    program = parser.parse(source).root_node
    if not program.has_error:
        return program
    start, end = (only.start_byte, only.end_byte) if only else (0, len(source))
    part, changes = _CALL_SIGNATURE.subn(lambda it: it[0][:-1] + b";", source[start:end])
    mended = parser.parse(source[:start] + part + source[end:]).root_node if changes else program
    return program if mended.has_error else mended


def statements(text: str) -> Iterator[Range]:
    """`text`, cut before each declaration that starts a line."""
    lexer, starts, is_decorated = Lexer(text), [0], False
    for match in _STATEMENT_START.finditer(text):
        if lexer.is_code(match.start()):
            if match.start() and not is_decorated:
                starts.append(match.start())
            is_decorated = bool(match[1])
    row = byte = 0
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        end_row, end_byte = row + text.count("\n", start, end), byte + len(text[start:end].encode())
        yield Range((row, 0), (end_row, 0), byte, end_byte)
        row, byte = end_row, end_byte
