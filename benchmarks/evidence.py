"""Whether a flagged finding's evidence holds the line that decides it, and what it costs to read.

    uv run benchmarks/evidence.py FINDINGS CLONES [--misses] [--blind TEXT KEY]

The folders are those of freshness_checks/verdicts.py. freshness_checks/deciding_lines.csv has 40
of the flagged findings, drawn with seed 0 and counted from 1, each with one model-labelled line.
"""

import csv
import json
import os
import random
import warnings
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from freshness_checks.verdicts import Case, judged

from stilltrue import Finding, StilltrueWarning
from stilltrue.codebase_memory.rendering import format_finding

DECIDING_LINES = Path(__file__).parent / "freshness_checks" / "deciding_lines.csv"


def main() -> None:
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("findings", type=Path)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--misses", action="store_true", help="show where the line is missing")
    parser.add_argument(
        "--blind",
        nargs=2,
        type=Path,
        metavar=("TEXT", "KEY"),
        help="write the flagged findings as a model gets them, shuffled, and the answers apart",
    )
    given = parser.parse_args()
    cases = {case.name: case for case in judged(given.findings, given.clones)}
    flagged = [case for case in cases.values() if case.finding["status"] in ("suspect", "stale")]
    report_deciding_lines(cases, show_misses=given.misses)
    sizes = [len(as_text(case.finding)) for case in flagged]
    print(f"{len(flagged)} flagged: {mean(sizes):.0f} characters each, at most {max(sizes)}")
    for key in ("evidence", "changed_by"):
        filled = [len(case.finding[key]) for case in flagged if case.finding[key]]
        print(f"{len(filled)} have {key}, of {mean(filled):.0f} characters")
    if given.blind:
        write_blind(flagged, *given.blind)


def report_deciding_lines(cases: dict[str, Case], *, show_misses: bool) -> None:
    labels = list(csv.DictReader(DECIDING_LINES.read_text("utf-8").splitlines()))
    held = fresh = 0
    for label in labels:
        case = cases[f"{label['repository']}:{label['index']}"]
        if (label["path"], label["line"]) in lines_shown(case.finding):
            held += 1
        elif case.finding["status"] == "fresh":
            fresh += 1
        elif show_misses:
            print(f"{case.name} lacks {label['path']}:{label['line']}\n{as_text(case.finding)}\n")
    print(f"The evidence holds the deciding line for {held} of {len(labels)}", end="; ")
    print(f"{fresh} of the others are fresh, and so have none")


def lines_shown(finding: Finding) -> set[tuple[str, str]]:
    shown, path = set(), finding["file_path"]
    for row in finding["evidence"].splitlines():
        margin = row.partition(" ")[0]
        if margin[:-1].isdigit():
            shown.add((path, margin[:-1]))
        elif margin != "-":
            path = row
    return shown


def as_text(finding: Finding) -> str:
    return format_finding(finding, limit=4000)


def write_blind(flagged: list[Case], text: Path, key: Path) -> None:
    numbered = dict(enumerate(random.Random(0).sample(flagged, len(flagged)), 1))
    entries = [f"{number}.\n{as_text(case.finding)}\n" for number, case in numbered.items()]
    text.parent.mkdir(parents=True, exist_ok=True)
    text.write_text("\n".join(entries), "utf-8")
    answers = {number: case.still_true for number, case in numbered.items()}
    key.write_text(json.dumps(answers), "utf-8")


if __name__ == "__main__":
    warnings.simplefilter("ignore", StilltrueWarning)  # test suites are full of made-up passwords
    with TemporaryDirectory() as cache:
        os.environ["STILLTRUE_CACHE"] = cache
        main()
