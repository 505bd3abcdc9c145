"""A Python file's definitions and names, according to the standard library's `ast`."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class PythonSource:
    def __init__(self, file: Path) -> None:
        tree = ast.parse(file.read_bytes())
        self._definitions = list(_definitions(tree, "", False))
        self._functions = [node for node in ast.walk(tree) if isinstance(node, FUNCTIONS)]
        self.names: dict[int, set[str]] = defaultdict(set)  # what each line's code spells
        for node in ast.walk(tree):
            if isinstance(node, ast.Name | ast.Attribute):
                name = node.id if isinstance(node, ast.Name) else node.attr
                self.names[node.end_lineno].add(name)

    def functions(self) -> list[tuple[str, ast.AST]]:
        """Functions and methods by dotted name, without those that are local to a function."""
        return [
            (symbol, node)
            for symbol, node, is_local in self._definitions
            if isinstance(node, FUNCTIONS) and not is_local
        ]

    def classes(self, symbol: str) -> list[ast.ClassDef]:
        named = (node for name, node, _ in self._definitions if name == symbol)
        return [node for node in named if isinstance(node, ast.ClassDef)]

    def definition_at(self, line: int) -> tuple[str, ast.AST] | None:
        """The dotted name and the node of the definition whose decorators or keyword are here."""
        return next((it for it in self.functions() if _starts_at(it[1], line)), None)

    def function_around(self, line: int) -> tuple[int, int]:
        """The lines of the innermost function whose body holds this one, or else the line alone."""
        around = [f for f in self._functions if _first_line(f.body[0]) <= line <= f.end_lineno]
        return max(((f.lineno, f.end_lineno) for f in around), default=(line, line))

    def function_from(self, line: int) -> tuple[int, int]:
        """The lines of the function that starts here, with its decorators."""
        starting = (f for f in self._functions if _starts_at(f, line))
        return line, next((f.end_lineno for f in starting), line)


@cache
def source_of(file: Path) -> PythonSource:
    return PythonSource(file)


def _definitions(node: ast.AST, prefix: str, is_local: bool) -> Iterator[tuple[str, ast.AST, bool]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, (*FUNCTIONS, ast.ClassDef)):
            symbol = prefix + child.name
            yield symbol, child, is_local
            yield from _definitions(child, symbol + ".", is_local or isinstance(child, FUNCTIONS))
        elif not isinstance(child, ast.expr):
            yield from _definitions(child, prefix, is_local)


def _starts_at(node: ast.AST, line: int) -> bool:
    return _first_line(node) <= line <= node.lineno


def _first_line(node: ast.AST) -> int:
    return min(it.lineno for it in [node, *getattr(node, "decorator_list", [])])
