"""Whether a finding on a function is flagged when a function that it really calls is changed.

    uv run benchmarks/traced_freshness.py                       # every project
    uv run benchmarks/traced_freshness.py rake --sample 20 --failures 10

A project's test suite is traced, and findings are anchored to its functions. Then one callee
at a time is made to raise. Of its real callers that spell its name, at most 2% may stay fresh. Of
the other functions, at most 1% may be flagged. The exit status is 1 if a target is missed.
"""

import argparse
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from definition_checks.accuracy import Share
from definition_checks.editing import Functions
from definition_checks.ruby_project import RubyProject
from definition_checks.trace import Trace
from definition_impact import EXTRA_PROJECTS, PROJECTS, print_some

from stilltrue.checkout import Checkout
from stilltrue.freshness import Code, Snapshot, judge
from stilltrue.freshness.anchoring.capture import anchor

TRACED = {
    **PROJECTS,
    **EXTRA_PROJECTS,
    "rake": RubyProject("https://github.com/ruby/rake", "474500ab2eec41ef28068e18e30f84fa412a098f"),
}
USUAL = ["jinja2", "marshmallow", "zod", "rake"]
_WITHOUT_GIT = shutil.ignore_patterns(".git")

Key = tuple[str, str]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("projects", nargs="*", metavar="PROJECT", default=USUAL)
    parser.add_argument("--sample", type=int, metavar="N", default=200, help="change N callees")
    parser.add_argument("--others", type=int, metavar="N", default=10, help="judge N for each")
    parser.add_argument("--failures", type=int, metavar="N", default=0, help="print N misses")
    options = parser.parse_args()
    if not set(options.projects) <= set(TRACED):
        parser.error(f"the projects are: {', '.join(TRACED)}")

    is_short = False
    with TemporaryDirectory() as scratch:
        os.environ["STILLTRUE_CACHE"] = scratch
        for name in options.projects:
            print(name, flush=True)
            project = TRACED[name]
            for share in measure(project.root(), project.trace(), options.sample, options.others):
                print(f"    {share}", flush=True)
                print_some(share.misses, options.failures)
                is_short |= share.is_short
    return int(is_short)


def measure(root: Path, trace: Trace, sample: int, others: int) -> list[Share]:
    source, random = Functions(root), Random(0)
    paths = sorted({function.path for function in trace.functions})
    functions = [(path, name) for path in paths for name in source.names(path)]
    callers_of = _real_callers(trace, source, set(functions))
    callees = [callee for callee in callers_of if source.raising(*callee)]
    itself = Share("changed functions flagged", 1.0)
    flagged = Share("real callers flagged", 0.98)
    spared = Share("other functions left fresh", 0.99)
    with TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(root, Path(scratch, "project"), ignore=_WITHOUT_GIT))
        code = Code(Checkout(copy))
        original = Snapshot(code)
        # What `store` and `get` do, less the database and the evidence, which are slow.
        anchored = cache(lambda key: anchor(original, "About it.", key[0], [key[1]]))
        cases = []
        for callee in random.sample(callees, min(sample, len(callees))):
            rest = [it for it in functions if it != callee and it not in callers_of[callee]]
            keys = callee, *callers_of[callee], *random.sample(rest, min(others, len(rest)))
            cases.append((callee, {key: anchored(key) for key in keys}))
        for callee, findings in cases:
            changed = "::".join(callee)
            with _replaced(copy / callee[0], source.raising(*callee)):
                edited = Snapshot(code)
                verdicts = {key: judge(edited, [anchors]) for key, anchors in findings.items()}
            for key, verdict in verdicts.items():
                is_fresh, name = verdict.status == "fresh", "::".join(key)
                if key == callee:
                    itself.add(not is_fresh, changed)
                elif line := callers_of[callee].get(key):
                    flagged.add(not is_fresh, f"{changed} <- {name}, line {line}")
                else:
                    spared.add(is_fresh, f"{changed}, {name}: {verdict.reason[:120]}")
    return [itself, flagged, spared]


def _real_callers(
    trace: Trace, source: Functions, functions: set[Key]
) -> dict[Key, dict[Key, int]]:
    """For each function, the others that called it by name, with a line on which each did."""
    paths = {path for path, _ in functions}
    found: dict[Key, dict[Key, int]] = {}
    for function in trace.functions:
        callee = function.path, function.symbol
        for span, line in function.callers.items():
            caller = span.path, source.at(span.path, line) if span.path in paths else ""
            if callee in functions and caller in functions and caller != callee:
                found.setdefault(callee, {})[caller] = line
    return found


@contextmanager
def _replaced(file: Path, content: bytes) -> Iterator[None]:
    original = file.read_bytes()
    file.write_bytes(content)
    yield
    file.write_bytes(original)


if __name__ == "__main__":
    sys.exit(main())
