"""A Python project from PyPI, whose pytest suite is traced."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import corpora

from definition_checks import jedi_oracle
from definition_checks.python_source import source_of
from definition_checks.trace import Function, Span, Trace, Use


@dataclass(frozen=True)
class PythonProject:
    name: str
    version: str
    package: str  # its folder in the source distribution
    requirements: tuple[str, ...] = ()  # what its tests need besides pytest

    oracle = "jedi"
    suffixes = (".py", ".pyi")

    def root(self) -> Path:
        return corpora.sdist(self.name, self.version)

    def trace(self) -> Trace:
        folder = corpora.cached(f"{self.name}-{self.version}-trace", self._run_tests)
        return Trace.load(folder / "trace.json")

    def judge(self, uses: list[Use]) -> list[str]:
        return jedi_oracle.judge(self.root(), self._import_path(self.root()), uses)

    def _import_path(self, root: Path) -> list[str]:
        libraries = corpora.python_tools("pytest==8.3.4", *self.requirements)
        return [str(it) for it in ((root / self.package).parent, root, libraries)]

    def _run_tests(self, scratch: Path) -> Path:
        copy = shutil.copytree(self.root(), scratch / "project").resolve()
        (plugins := scratch / "plugins").mkdir()
        shutil.copy(Path(__file__).with_name("pytest_tracer.py"), plugins)
        path = os.pathsep.join([*self._import_path(copy), str(plugins)])
        # -S hides this environment's packages, among which are other versions of the projects.
        command = [sys.executable, "-S", "-m", "pytest", "-p", "pytest_tracer", "-q", "--tb=line"]
        run = subprocess.run([*command, "tests"], cwd=copy, env=os.environ | {"PYTHONPATH": path})
        if run.returncode > 1:  # a test that fails has still run its code
            raise SystemExit(f"The tests of {self.name} could not be run.")
        (result := scratch / "result").mkdir()
        self._trace_of(json.loads((copy / "calls.json").read_bytes())).save(result / "trace.json")
        return result

    def _trace_of(self, calls: dict) -> Trace:
        root = self.root()
        functions: dict[tuple[str, str], Function] = {}
        for called in calls["functions"]:
            path, line = called["place"]
            if not path.startswith(self.package + "/"):
                continue
            if not (definition := source_of(root / path).definition_at(line)):
                continue
            symbol, node = definition
            itself = Span(path, node.lineno, node.end_lineno)
            callers = {
                Span(file, *source_of(root / file).function_around(at)): at
                for file, at in called["callers"]
                if not itself.holds(file, at) and _spells(root / file, at, node.name)
            }
            tests = frozenset(called["tests"])
            if getter := functions.get((path, symbol)):  # a property's setter has the same name
                callers, tests = getter.callers | callers, getter.tests | tests
            functions[path, symbol] = Function(path, symbol, callers, tests)
        spans = {
            test: Span(path, *source_of(root / path).function_from(line))
            for test, (path, line) in calls["tests"].items()
        }
        return Trace(list(functions.values()), spans)


def _spells(file: Path, line: int, name: str) -> bool:
    # Code that is compiled as the tests run, such as a template, may claim to be any file.
    if file.suffix != ".py" or not file.is_file():
        return False
    return name in source_of(file).names[line]
