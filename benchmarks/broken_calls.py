"""How well `broken` agrees with mypy and tsc, on seeded changes of signatures in real projects.

    uv run benchmarks/broken_calls.py
    uv run benchmarks/broken_calls.py click --rounds 1 --failures 20

Targets: the checker rejects 97% of the lines that are `broken`, and 80% of the calls that it
rejects are `broken`. docs/benchmarks.md has the method. The exit status is 1 if one is missed.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

from broken_checks import checkers
from broken_checks.checkers import Fault
from broken_checks.seeds import Seed, calls_at, choose, plant, possible_seeds
from corpora import npm_package, sdist

from stilltrue.guard.broken import BrokenSearch
from stilltrue.guard.change import change_since


class Subject(NamedTuple):
    """A project. Functions are changed in its first folder, and all its folders are checked."""

    fetch: Callable[[], Path]
    folders: list[str]
    extension: str


SUBJECTS = {
    "click": Subject(lambda: sdist("click", "8.1.8"), ["src", "tests"], "py"),
    "urllib3": Subject(lambda: sdist("urllib3", "2.5.0"), ["src", "test", "dummyserver"], "py"),
    "rxjs": Subject(lambda: npm_package("rxjs", "7.8.1"), ["src"], "ts"),
    "mobx": Subject(lambda: npm_package("mobx", "6.13.5"), ["src"], "ts"),
}
# Run only when named, to check a change on code that it was not tuned on.
EXTRA_SUBJECTS = {
    "jinja2": Subject(lambda: sdist("jinja2", "3.1.6"), ["src", "tests"], "py"),
    "query-core": Subject(lambda: npm_package("@tanstack/query-core", "5.59.0"), ["src"], "ts"),
}


class Tally:
    """The counts of one project, and the lines on which the two sides differ."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.wrong: list[str] = []
        self.missed: list[str] = []

    def compare(self, root: Path, seeds: list[Seed], faults: set[Fault]) -> None:
        with change_since(root) as change:
            remarks = {(it["path"], it["line"]): it for it in BrokenSearch(change).remarks()}
        calls = cache(lambda path: calls_at(root / path))
        names = {each.name for each in seeds}
        renamed = {each.name for each in seeds if each.kind == "rename"}
        confirmed: set[tuple[str, int]] = set()
        unimported: set[str] = set()
        rejected: dict[tuple[str, int], tuple[bool, str]] = {}
        for path, line, message, code in sorted(faults):
            callees = calls(path).get(line, set())
            places = {(path, line), *((path, number) for number, _ in callees)}
            quoted = set(re.findall(r"""["']([\w#$]+)["']""", message))
            is_gone = code in checkers.MISSING_NAME and bool(renamed & quoted)
            is_misfit = code in checkers.WRONG_ARGUMENTS or (
                code in checkers.WRONG_CALL and any(name in names for _, name in callees)
            )
            if is_gone or is_misfit or code in checkers.WRONG_OVERRIDE:
                confirmed |= places
            if is_gone and checkers.OF_AN_IMPORT.search(message):
                unimported |= renamed & quoted
            if is_misfit or (is_gone and any(name in renamed for _, name in callees)):
                rejected[path, line] = not places.isdisjoint(remarks), f"{message} [{code}]"
        # A checker that has rejected an import says nothing of that name's uses.
        gone = tuple(f"`{name}` is gone" for name in unimported)
        for place in remarks.keys() - confirmed:
            if remarks[place]["message"].startswith(gone):
                self.counts["unjudged"] += 1
                del remarks[place]
        self.counts.update(seeds=len(seeds), remarks=len(remarks), rejected=len(rejected))
        self.wrong += (
            _shown(root, *it, remarks[it]["message"]) for it in remarks.keys() - confirmed
        )
        self.missed += (
            _shown(root, *it, why) for it, (found, why) in rejected.items() if not found
        )

    @property
    def right(self) -> float:
        return 1 - len(self.wrong) / max(self.counts["remarks"], 1)

    @property
    def found(self) -> float:
        return 1 - len(self.missed) / self.counts["rejected"]


def _shown(root: Path, path: str, line: int, why: str) -> str:
    code = (root / path).read_text("utf-8").split("\n")[line - 1].strip()
    return f"{path}:{line}: {code[:90]}  <- {why[:110]}"


def measure(subject: Subject, root: Path, options: argparse.Namespace) -> Tally:
    def git(*arguments: str) -> None:
        author = "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"
        subprocess.run(["git", *author, *arguments], cwd=root, check=True, capture_output=True)

    shutil.copytree(subject.fetch(), root, ignore=shutil.ignore_patterns("dist", "build"))
    for step in (["init"], ["add", "--all"], ["commit", "--message=Start"]):
        git(*step)
    check = checkers.mypy if subject.extension == "py" else checkers.tsc
    files = sorted((root / subject.folders[0]).rglob(f"*.{subject.extension}"))
    functions = [each for path in files for each in possible_seeds(path)]
    earlier, tally, random = check(root, subject.folders), Tally(), Random(options.seed)
    for _ in range(options.rounds):
        plant(seeds := choose(functions, options.changes, random))
        tally.compare(root, seeds, check(root, subject.folders) - earlier)
        git("checkout", ".")
    return tally


def main() -> int:
    subjects = SUBJECTS | EXTRA_SUBJECTS
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("projects", nargs="*", metavar="PROJECT", default=list(SUBJECTS))
    parser.add_argument("--rounds", type=int, default=2, help="runs of the checker")
    parser.add_argument("--changes", type=int, default=100, help="functions changed in each round")
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--failures", type=int, metavar="N", default=0, help="print N of each kind")
    options = parser.parse_args()
    if not set(options.projects) <= set(subjects):
        parser.error(f"the projects are: {', '.join(subjects)}")
    is_short = False
    for name in options.projects:
        with TemporaryDirectory() as scratch:
            os.environ["STILLTRUE_CACHE"] = f"{scratch}/cache"
            tally = measure(subjects[name], Path(scratch, name), options)
        counts = tally.counts
        print(
            f"{name}: {counts['seeds']} changes; {tally.right:.1%} of {counts['remarks']} broken "
            f"lines are right; {tally.found:.1%} of {counts['rejected']} rejected calls are found; "
            f"the checker could not judge {counts['unjudged']} more lines",
            flush=True,
        )
        for kind, lines in (("wrong", tally.wrong), ("missed", tally.missed)):
            for line in Random(0).sample(sorted(lines), min(options.failures, len(lines))):
                print(f"    {kind}: {line}")
        is_short |= tally.right < 0.97 or tally.found < 0.8
    return int(is_short)


if __name__ == "__main__":
    sys.exit(main())
