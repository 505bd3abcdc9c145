"""Whether a finding on a function is flagged when a function that it really calls is changed.

    uv run benchmarks/traced_freshness.py                       # every project
    uv run benchmarks/traced_freshness.py rake --sample 20 --failures 10

A project's test suite is traced, and a finding is stored on each of its functions. Then one callee
at a time is made to raise. Of its real callers that spell its name, at most 2% may stay fresh. Of
the other functions, at most 1% may be flagged. The exit status is 1 if a target is missed.
"""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from definition_checks.accuracy import Share
from definition_checks.editing import Functions
from definition_checks.ruby_project import RubyProject
from definition_checks.trace import Trace
from definition_impact import EXTRA_PROJECTS, PROJECTS, print_some
from freshness_checks.workspace import memory_of

TRACED = {
    **PROJECTS,
    **EXTRA_PROJECTS,
    "rake": RubyProject("https://github.com/ruby/rake", "474500ab2eec41ef28068e18e30f84fa412a098f"),
}
USUAL = ["jinja2", "marshmallow", "zod", "rake"]

Key = tuple[str, str]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("projects", nargs="*", metavar="PROJECT", default=USUAL)
    parser.add_argument("--sample", type=int, metavar="N", default=100, help="change N callees")
    parser.add_argument("--others", type=int, metavar="N", default=50, help="judge N for each")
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
    with memory_of(root) as memory:
        ids: dict[Key, str] = {}
        cases = []
        for callee in random.sample(callees, min(sample, len(callees))):
            rest = [it for it in functions if it != callee and it not in callers_of[callee]]
            cases.append((callee, random.sample(rest, min(others, len(rest)))))
            for path, name in (callee, *callers_of[callee], *cases[-1][1]):
                if (path, name) not in ids:
                    text = f"About function {len(ids)}."
                    ids[path, name] = memory.store(text, file_path=path, symbols=[name])
        for callee, unrelated in cases:
            with _replaced(memory.root / callee[0], source.raising(*callee)):
                changed = "::".join(callee)
                itself.add(memory.get(ids[callee])["status"] != "fresh", changed)
                for caller, line in callers_of[callee].items():
                    miss = f"{changed} <- {'::'.join(caller)}, line {line}"
                    flagged.add(memory.get(ids[caller])["status"] != "fresh", miss)
                for other in unrelated:
                    found = memory.get(ids[other])
                    miss = f"{changed}, {'::'.join(other)}: {found['reason'][:120]}"
                    spared.add(found["status"] == "fresh", miss)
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
