"""Finds the function around a line of a project, and makes a function raise."""

from functools import cache
from pathlib import Path

from tree_sitter import Node

from stilltrue.languages.outline import Outline
from stilltrue.languages.reading import outline_of


class Functions:
    """The functions of a project's files, as they were when each file was first read."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._outline = cache(self._read)

    def _read(self, path: str) -> Outline:
        return outline_of(path, (self._root / path).read_text("utf-8"))

    def names(self, path: str) -> list[str]:
        return [it.name for it in self._outline(path).definitions.values() if it.kind == "function"]

    def at(self, path: str, line: int) -> str:
        """The name of the innermost function that holds a line, or ""."""
        definitions = self._outline(path).definitions
        around = (
            name
            for name in self.names(path)
            if any(first <= line <= last for first, last in definitions[name].spans)
        )
        return max(around, key=len, default="")

    def raising(self, path: str, symbol: str) -> bytes | None:
        """A file in which one function raises at once, or None if that function has no body."""
        pieces = self._outline(path).definitions[symbol].pieces
        # The last piece is the implementation, where overloads come before it.
        body = next(filter(None, map(_body_of, reversed(pieces))), None)
        if body is None:
            return None
        source = (self._root / path).read_text("utf-8").encode()
        before, code, after = source[: body.start_byte], body.text, source[body.end_byte :]
        if path.endswith(".ts"):
            rest = code[1:] if body.type == "statement_block" else b"return %b }" % code
            return before + b"{ throw new Error(); " + rest + after
        indent = before.rpartition(b"\n")[2]
        separator = b"; " if indent.strip() else b"\n" + indent
        return before + b"raise RuntimeError" + separator + code + after


def _body_of(piece: object) -> Node | None:
    nodes = [piece] if isinstance(piece, Node) else []
    for node in nodes:
        if body := node.child_by_field_name("body"):
            return body
        nodes += node.named_children
    return None
