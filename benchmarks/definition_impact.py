"""How well `users` and `tests_for` answer for one function, against real runs of test suites.

    uv run benchmarks/definition_impact.py                        # every part and project
    uv run benchmarks/definition_impact.py callers certain --projects click --failures 20
    uv run benchmarks/definition_impact.py tests --sample 100     # on 100 functions of each

callers  Real callers that spell a function's name and are listed (target: 98%), as certain (60%).
tests    Functions with a test that runs them among the first five. Target: 85%.
certain  Certain users that jedi or TypeScript's find-references confirms. Target: 97%.
speed    In homeassistant, against jedi: a new process (target: 0.5x), a repeated call (0.1x).

Traces and the oracles' answers are kept with the corpora. docs/benchmarks.md defines each figure.
The exit status is 1 if a target is missed.
"""

import argparse
import os
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from definition_checks import speed
from definition_checks.accuracy import Comparison, Share
from definition_checks.python_project import PythonProject
from definition_checks.typescript_project import TypeScriptProject

PROJECTS = {
    "click": PythonProject("click", "8.1.8", "src/click"),
    "jinja2": PythonProject("jinja2", "3.1.6", "src/jinja2", ("markupsafe==3.0.2", "trio==0.27.0")),
    "marshmallow": PythonProject(
        "marshmallow", "3.26.1", "src/marshmallow", ("simplejson==3.19.3", "tzdata==2025.1")
    ),
    "zod": TypeScriptProject(
        "zod", "3.25.76", "@zod/source", ("recheck@4.5.0", "@web-std/file@3.0.3")
    ),
}
# Run only when named, to check a change on code that it was not tuned on.
EXTRA_PROJECTS = {"tomlkit": PythonProject("tomlkit", "0.13.2", "tomlkit", ("pyyaml==6.0.2",))}
COMPARISONS = {
    "callers": Comparison.callers,
    "tests": Comparison.tests,
    "certain": Comparison.certain,
}


def main() -> int:
    projects = PROJECTS | EXTRA_PROJECTS
    parts = [*COMPARISONS, "speed"]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART", default=parts)
    parser.add_argument("--projects", nargs="+", choices=projects, default=list(PROJECTS))
    parser.add_argument("--sample", type=int, metavar="N", help="ask about N seeded functions")
    parser.add_argument("--failures", type=int, metavar="N", default=0, help="print N misses")
    options = parser.parse_args()
    if not set(options.parts) <= set(parts):
        parser.error(f"the parts are: {', '.join(parts)}")

    is_short = False
    with TemporaryDirectory() as scratch:
        os.environ["STILLTRUE_CACHE"] = scratch
        chosen = [COMPARISONS[part] for part in options.parts if part in COMPARISONS]
        for name in options.projects if chosen else []:
            print(name, flush=True)
            comparison = Comparison(projects[name], options.sample)
            for figure in (it for compare in chosen for it in compare(comparison)):
                print(f"    {figure}", flush=True)
                if isinstance(figure, Share) and figure.target:
                    is_short |= figure.is_short
                    print_some(figure.misses, options.failures)
            if refusals := comparison.refusals():
                print(f"    functions refused with an error: {len(refusals)}")
                print_some(refusals, options.failures)
        if "speed" in options.parts:
            is_short |= not speed.compare(options.sample or speed.FUNCTIONS, Path(scratch))
    return int(is_short)


def print_some(misses: list[str], count: int) -> None:
    """Print a seeded sample, since the first few would all come from one file."""
    for miss in sorted(Random(0).sample(misses, min(count, len(misses)))):
        print(f"        - {miss}")


if __name__ == "__main__":
    sys.exit(main())
