"""Whether a flagged finding's evidence and its case hold the line that decides it, and their sizes.

    uv run benchmarks/evidence.py FINDINGS CLONES [--keep FOLDER] [--misses evidence|case]

The folders are those of freshness_checks/verdicts.py. The deciding line is a finding's `proof`.
For findings that have none, freshness_checks/deciding_lines.csv has 40 of the flagged ones, drawn
with seed 0 and counted from 1, each with one model-labelled line.
"""

import csv
import os
import warnings
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from freshness_checks.verdicts import Case, labelled, memory_in, names_in, prepare

from stilltrue import StilltrueWarning
from stilltrue.settling.cases import WIDER_CHARACTERS, make_case

DECIDING_LINES = Path(__file__).parent / "freshness_checks" / "deciding_lines.csv"
FORMS = ("evidence", "case", "wider case")


def main(scratch: Path) -> None:
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("findings", type=Path)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--keep", type=Path, help="keep the findings here for the next run")
    parser.add_argument("--misses", choices=FORMS, help="show where the line is missing")
    given = parser.parse_args()
    folder = (given.keep or scratch).resolve()
    os.environ["STILLTRUE_CACHE"] = str(folder / "cache")
    prepare(given.findings, given.clones, folder)
    shown = list(flagged(given.findings, folder))
    rows = csv.DictReader(DECIDING_LINES.read_text("utf-8").splitlines())
    numbered = {f"{row['repository']}:{row['index']}": (row["path"], row["line"]) for row in rows}
    for form in FORMS:
        texts = [(case, forms[form]) for case, forms in shown]
        proofs = {it.name: has_proof(it, text) for it, text in texts if it.proof}
        lines = {
            it.name: numbered[it.name] in lines_shown(it, text)
            for it, text in texts
            if it.name in numbered
        }
        for case, text in texts if given.misses == form else ():
            if not (proofs | lines).get(case.name, True):
                wanted = case.proof or numbered[case.name]
                print(f"{case.name} lacks {wanted}\n> {case.finding['content']}\n{text}\n")
        sizes = [len(text) for _, text in texts]
        print(f"{form}: proof in {share(proofs)}, the labelled line in {share(lines)}", end="; ")
        print(f"{mean(sizes):.0f} characters for each of {len(sizes)}, at most {max(sizes)}")


def flagged(findings: Path, folder: Path) -> Iterator[tuple[Case, dict[str, str]]]:
    """Yield each suspect or stale finding with what is shown of it in each form."""
    for name in names_in(findings):
        with memory_in(folder, name) as memory:
            cases = list(labelled(findings, folder, name, memory))
            reader = memory.review().reader
            for case in cases:
                if (finding := case.finding)["status"] in ("suspect", "stale"):
                    usual = make_case(reader, finding).text
                    wider = make_case(reader, finding, WIDER_CHARACTERS).text
                    yield case, dict(zip(FORMS, (finding["evidence"], usual, wider), strict=True))


def has_proof(case: Case, text: str) -> bool:
    """Return whether a line of today's code has the proof, white space aside."""
    today = (row for row in text.splitlines() if row[:1].isdigit())
    return any("".join(case.proof.split()) in "".join(row.split()) for row in today)


def lines_shown(case: Case, text: str) -> set[tuple[str, str]]:
    shown, path = set(), case.finding["file_path"]
    for row in text.splitlines():
        margin = row.partition(" ")[0]
        if margin[:-1].isdigit():
            shown.add((path, margin[:-1]))
        elif margin not in ("-", "..."):
            path = row
    return shown


def share(held: dict[str, bool]) -> str:
    count = sum(held.values())
    return f"{count} of {len(held)} ({count / max(len(held), 1):.0%})"


if __name__ == "__main__":
    warnings.simplefilter("ignore", StilltrueWarning)  # test suites are full of made-up passwords
    with TemporaryDirectory() as temporary:
        main(Path(temporary))
