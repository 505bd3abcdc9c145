"""What the names on a line stand for, according to jedi."""

import ast
import sys
import sysconfig
from functools import cache
from pathlib import Path

import corpora

from definition_checks.python_source import source_of
from definition_checks.remembered import remembered
from definition_checks.trace import DIFFERENT, OVERRIDE, SAME, UNRESOLVED, Use

JEDI = "jedi==0.20.0"


def judge(root: Path, import_path: list[str], uses: list[Use]) -> list[str]:
    """A verdict on each use. Those of earlier runs are remembered."""
    keys = [f"{use.function} {use.path}:{use.line}" for use in uses]
    verdicts = remembered(
        f"{root.name}-{JEDI}-verdicts",
        dict(zip(keys, uses, strict=True)),
        lambda new: list(map(_Oracle(root, import_path).verdict, new)),
    )
    return [verdicts[key] for key in keys]


class _Oracle:
    def __init__(self, root: Path, import_path: list[str]) -> None:
        sys.path.append(str(corpora.python_tools(JEDI)))
        import jedi

        project = jedi.Project(root, sys_path=[*import_path, sysconfig.get_path("stdlib")])
        options = {"project": project, "environment": jedi.InterpreterEnvironment()}
        self._root = root
        self._script = cache(lambda path: jedi.Script(path=root / path, **options))

    def verdict(self, use: Use) -> str:
        function = use.function
        # A script has a budget for inference, and resolves nothing once it has spent it.
        self._script.cache_clear()
        names = self._script(use.path).get_names(all_scopes=True, references=True)
        on_line = [name for name in names if name.line == use.line]
        spelled = [name for name in on_line if name.name == function.name]
        # A line that does not spell the name may hold an alias, or call a constructor.
        targets = [t for name in spelled or on_line for t in name.goto(follow_imports=True)]
        found = {definition for target in targets if (definition := self._definition(target))}
        if (function.path, function.symbol) in found:
            return SAME
        owner = function.path, function.symbol.rpartition(".")[0]
        if function.name in ("__init__", "__new__") and not spelled:
            classes = found | self._inferred([*on_line, *targets])  # as in `Str = String`
            if any(owner in self._lineage(*it) for it in classes):
                return SAME
        for path, symbol in found:
            other, _, name = symbol.rpartition(".")
            if name == function.name and other and self._are_related(owner, (path, other)):
                return OVERRIDE
        return DIFFERENT if targets else UNRESOLVED

    def _definition(self, name) -> tuple[str, str] | None:
        """The path and dotted name of a class or function of the project."""
        file = name.module_path
        if not file or not name.line or not file.is_relative_to(self._root):
            return None
        if name.type not in ("class", "function", "property"):
            return None
        symbol, scope = name.name, name.parent()
        while scope and scope.type != "module":
            symbol, scope = f"{scope.name}.{symbol}", scope.parent()
        return file.relative_to(self._root).as_posix(), symbol

    def _inferred(self, names: list) -> set[tuple[str, str]]:
        return {it for name in names for value in name.infer() if (it := self._definition(value))}

    def _are_related(self, one: tuple[str, str], other: tuple[str, str]) -> bool:
        return one in self._lineage(*other) or other in self._lineage(*one)

    def _lineage(self, path: str, symbol: str) -> set[tuple[str, str]]:
        """A class and those of the project that it inherits from."""
        lineage = {(path, symbol)}
        for node in source_of(self._root / path).classes(symbol):
            for base in node.bases:
                base = base.value if isinstance(base, ast.Subscript) else base
                for value in self._script(path).infer(base.end_lineno, base.end_col_offset):
                    if (parent := self._definition(value)) and parent not in lineage:
                        lineage |= self._lineage(*parent)
        return lineage
