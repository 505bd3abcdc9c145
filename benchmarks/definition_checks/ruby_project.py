"""A Ruby project from git, whose test-unit suite is traced."""

import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import corpora

from definition_checks.editing import Functions
from definition_checks.trace import Function, Span, Trace


@dataclass(frozen=True)
class RubyProject:
    url: str
    commit: str

    def root(self) -> Path:
        return corpora.git_clone(self.url, self.commit)

    def trace(self) -> Trace:
        folder = corpora.cached(f"{self.root().name}-trace", self._run_tests)
        return Trace.load(folder / "trace.json")

    def _run_tests(self, scratch: Path) -> Path:
        copy = shutil.copytree(self.root(), scratch / "project").resolve()
        tracer = Path(__file__).with_name("ruby_tracer.rb").resolve()
        # A test that fails has still run its code.
        subprocess.run(["ruby", tracer], cwd=copy, env=os.environ | {"HOME": str(scratch)})
        if not (copy / "calls.json").exists():
            raise SystemExit(f"The tests of {self.url} could not be run.")
        (result := scratch / "result").mkdir()
        self._trace_of(json.loads((copy / "calls.json").read_bytes())).save(result / "trace.json")
        return result

    def _trace_of(self, calls: list[list]) -> Trace:
        root, functions = self.root(), {}
        source = Functions(root)
        for path, line, caller, at in sorted(calls):
            symbol = path.startswith("lib/") and source.at(path, line)
            if not symbol or not (root / caller).is_file():
                continue
            function = functions.setdefault((path, symbol), Function(path, symbol, {}, frozenset()))
            code = (root / caller).read_text("utf-8").split("\n")[at - 1]
            if function.name in re.findall(r"\w+[?!]?", code):
                function.callers[Span(caller, at, at)] = at
        return Trace(list(functions.values()), {})
