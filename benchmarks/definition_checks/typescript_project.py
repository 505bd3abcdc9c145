"""A TypeScript project whose npm package holds its source and its vitest suite, which is traced."""

import json
import os
import shutil
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import corpora

from definition_checks.remembered import remembered
from definition_checks.trace import ALIAS, SAME, Function, Span, Trace, Use

HERE = Path(__file__).parent
NOT_FOUND = "not among its references"


@dataclass(frozen=True)
class TypeScriptProject:
    name: str
    version: str
    condition: str  # the one in its package.json's `exports` that leads to the source
    requirements: tuple[str, ...] = ()  # what its tests need besides vitest

    oracle = "TypeScript"
    suffixes = (".ts",)

    def root(self) -> Path:
        return corpora.cached(f"{self.name}-{self.version}-source", self._without_build)

    def trace(self) -> Trace:
        folder = corpora.cached(f"{self.name}-{self.version}-trace", self._run_tests)
        return Trace.load(folder / "trace.json")

    def judge(self, uses: list[Use]) -> list[str]:
        references = remembered(
            f"{self.name}-{self.version}-find-references",
            {str(use.function): (use.function.path, use.function.symbol) for use in uses},
            lambda functions: _node("typescript_references.cjs", self.root(), functions),
        )
        return [_verdict(use, references[str(use.function)]) for use in uses]

    def _without_build(self, scratch: Path) -> Path:
        """The package as a checkout has it: with a tsconfig.json, and without compiled files."""
        package, root = corpora.npm_package(self.name, self.version), scratch / "source"
        shutil.copytree(package / "src", root / "src")
        shutil.copy(package / "package.json", root)
        options = {
            "strict": True,
            "target": "es2022",
            "module": "nodenext",
            "customConditions": [self.condition],
        }
        (root / "tsconfig.json").write_text(json.dumps({"compilerOptions": options}))
        return root

    def _run_tests(self, scratch: Path) -> Path:
        copy = shutil.copytree(self.root(), scratch / "project").resolve()
        paths = sorted(file.relative_to(copy).as_posix() for file in copy.rglob("*.ts"))
        probes = _node("typescript_probes.cjs", copy, paths)
        (copy / "node_modules").symlink_to(_node_modules("vitest@3.2.4", *self.requirements))
        shutil.copy(HERE / "vitest_tracer.mjs", copy)
        configuration = {
            "cacheDir": "cache",
            "ssr": {"resolve": {"conditions": [self.condition]}},
            "test": {
                "setupFiles": ["vitest_tracer.mjs"],
                "includeTaskLocation": True,
                "testTimeout": 120_000,
                "silent": True,
            },
        }
        (copy / "vitest.config.mjs").write_text(f"export default {json.dumps(configuration)}")
        # A test that fails has still run its code.
        subprocess.run(
            ["node", "node_modules/vitest/vitest.mjs", "run", "--reporter=dot"], cwd=copy
        )
        runs = [json.loads(file.read_bytes()) for file in copy.glob("calls/*.json")]
        if not runs:
            raise SystemExit(f"The tests of {self.name} could not be run.")
        (result := scratch / "result").mkdir()
        _trace_of(probes, runs).save(result / "trace.json")
        return result


def _verdict(use: Use, references: dict[str, list]) -> str:
    if [use.path, use.line] in references["direct"]:
        return SAME
    return ALIAS if [use.path, use.line] in references["aliased"] else NOT_FOUND


def _trace_of(probes: dict, runs: list[dict]) -> Trace:
    # A getter and its setter have two probes, but are one definition.
    keys = [(it["span"][0], it["symbol"]) for it in probes["functions"]]
    callers: dict[tuple[str, str], dict[Span, int]] = defaultdict(dict)
    for number, site_number in sorted(pair for run in runs for pair in run["sites"]):
        function, site = probes["functions"][number], probes["sites"][site_number]
        found = callers[keys[number]]
        line = site["lines"].get(function["symbol"].rpartition(".")[2])
        if line and not Span(*function["span"]).holds(site["path"], line):
            found[Span(*site["caller"] or (site["path"], line, line))] = line

    last_lines = {(path, first): last for path, first, last in sorted(probes["calls"])}
    running, spans = defaultdict(set), {}
    tests = [test for run in runs for test in run["tests"]]
    for test in sorted(tests, key=lambda it: (it["path"], it["line"])):
        path, line = test["path"], test["line"]
        name = "::".join([path, *test["titles"]])
        spans[name] = Span(path, line, last_lines.get((path, line), line))
        for number in test["functions"]:
            running[keys[number]].add(name)

    functions = [
        Function(*key, callers[key], frozenset(running[key]))
        for key in sorted({*callers, *running})
        if "tests" not in Path(key[0]).parts
    ]
    return Trace(functions, spans)


def _node(script: str, folder: Path, question: list):
    """What one of the scripts beside this file prints, as JSON, when it is given JSON."""
    run = subprocess.run(
        ["node", HERE / script],
        input=json.dumps(question).encode(),
        cwd=folder,
        env=os.environ | {"NODE_PATH": str(_node_modules("typescript@5.9.3"))},
        stdout=subprocess.PIPE,
        check=True,
    )
    return json.loads(run.stdout)


def _node_modules(*requirements: str) -> Path:
    return corpora.npm_tools(*requirements) / "node_modules"
