"""How well a reader settles findings with known outcomes, from their cases alone.

    uv run benchmarks/settling.py prepare FINDINGS CLONES FOLDER
    uv run benchmarks/settling.py score FINDINGS FOLDER [--cases FILE...] [--corrections FILE]

FINDINGS and CLONES are those of freshness_checks/verdicts.py. `prepare` leaves each repository at
its new commit in FOLDER/NAME, with the findings of its old commit in FOLDER/NAME.db, and no label.
Between the two commands, settle each with `--codebase NAME --database FOLDER/NAME.db`.
"""

import json
import warnings
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from freshness_checks.verdicts import Case, labelled, memory_in, names_in, prepare

from stilltrue import Finding, StilltrueWarning

SETTLED = ("confirmed", "corrected", "retired")
OUTCOMES = (*SETTLED, "still flagged", "never flagged")


class Result(NamedTuple):
    case: Case
    outcome: str
    correction: Finding | None


def main() -> None:
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    preparing, scoring = commands.add_parser("prepare"), commands.add_parser("score")
    for name in ("findings", "clones", "folder"):
        preparing.add_argument(name, type=Path)
    for name in ("findings", "folder"):
        scoring.add_argument(name, type=Path)
    scoring.add_argument("--cases", nargs="+", type=Path, help="what `settle --cases` printed")
    scoring.add_argument("--corrections", type=Path, help="write them here, for a second reading")
    given = parser.parse_args()
    if given.command == "prepare":
        prepare(given.findings, given.clones, given.folder.resolve())
        return
    found = list(results(given.findings, given.folder.resolve()))
    report(found)
    if given.cases:
        rows = (row for file in given.cases for row in file.read_text("utf-8").splitlines())
        sizes = [len(json.loads(row)["text"]) for row in rows]
        print(f"{len(sizes)} cases of {sum(sizes):,} characters in all")
    if given.corrections:
        write_corrections(found, given.corrections)


def results(findings: Path, folder: Path) -> Iterator[Result]:
    for name in names_in(findings):
        with memory_in(folder, name) as memory:
            for case in labelled(findings, folder, name, memory):
                finding = case.finding
                if finding["retired"]:
                    yield Result(case, "retired", None)
                elif finding["replaced_by"]:
                    yield Result(case, "corrected", memory.get(finding["replaced_by"]))
                elif finding["status"] in ("suspect", "stale"):
                    yield Result(case, "still flagged", None)
                else:
                    outcome = "confirmed" if finding["settled_by"] else "never flagged"
                    yield Result(case, outcome, None)


def report(found: list[Result]) -> None:
    print(" " * 10 + "".join(f"{outcome:>15}" for outcome in OUTCOMES))
    for label in ("true", "false"):
        counts = Counter(it.outcome for it in found if label in it.case.labels)
        print(f"{counts.total():>4} {label:<5}" + "".join(f"{counts[it]:>15}" for it in OUTCOMES))
    flagged = [it for it in found if it.outcome != "never flagged"]
    true = [it for it in found if it.case.still_true]
    shares = {
        "Flagged findings that were settled": [it.outcome in SETTLED for it in flagged],
        "True findings that are fresh, with their own text": [
            it.case.finding["status"] == "fresh" and not it.case.finding["replaced_by"]
            for it in true
        ],
    }
    for title, each in shares.items():
        print(f"{title}: {sum(each)} of {len(each)} ({sum(each) / len(each):.0%})")
    confirmed = [it.case for it in found if it.outcome == "confirmed"]
    ended = [it.case for it in found if it.outcome in ("corrected", "retired")]
    print("False ones confirmed:", [it.name for it in confirmed if not it.still_true] or "none")
    print("True ones corrected or retired:", [it.name for it in ended if it.still_true] or "none")


def write_corrections(found: list[Result], file: Path) -> None:
    """Write each correction as a line of JSON, with no label."""
    rows = (
        {"name": case.name, "file_path": correction["file_path"], "content": correction["content"]}
        for case, _, correction in found
        if correction
    )
    file.write_text("".join(f"{json.dumps(row)}\n" for row in rows), "utf-8")


if __name__ == "__main__":
    warnings.simplefilter("ignore", StilltrueWarning)  # test suites are full of made-up passwords
    main()
