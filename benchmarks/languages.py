"""Anchors and verdicts on one real repository for each language, against independent tools.

    uv run --with lizard benchmarks/languages.py                   # every language
    uv run benchmarks/languages.py rust java --failures 20         # with the cases that fail
    uv run benchmarks/languages.py rust --checkouts ~/code         # on ~/code/rust instead

Anchored     Functions that Universal Ctags 6 finds (for Swift, lizard) which, stored by name, are
             anchored at their lines, or at those of an overload. Target: 97%.
Edits        Seeded edits of meaning inside a function that leave it not fresh. Target: all.
Siblings     Functions that stay fresh when one they do not name is edited. Target: all.
Reformatted  Functions in the files that a formatter rewrote which stay fresh. Target: 99.5%.

Tests, examples and vendored code are left out. Edits are made with Pygments' lexers, one at a time.
ctags, rustfmt, clang-format, ktfmt, dotnet-csharpier, rubocop and npm are taken from PATH. A
formatter that is missing is reported as such. The exit status is 1 if a target is missed.
"""

import argparse
import shutil
import sys
from pathlib import Path
from random import Random

import corpora
from freshness_checks.workspace import memory_of
from language_checks import checks
from language_checks.checks import Score
from language_checks.functions import functions_in
from language_checks.subjects import SUBJECTS, Subject, reformatted, sources_of

COLUMNS = ("Language", "Repository", "Anchored", "Edits", "Siblings", "Reformatted", "Formatter")


def measure(subject: Subject, project: Path, options: argparse.Namespace) -> dict[str, Score]:
    edits, seed = options.edits, options.seed
    sources = sources_of(subject, project)
    functions = functions_in(subject, sources)
    if not functions:
        sys.exit(f"Found no {subject.title} functions in {project}.")
    if options.sample and options.sample < len(functions):
        sample = set(Random(seed).sample(functions, options.sample))
        functions = [each for each in functions if each in sample]
    with memory_of(project) as memory:
        anchored, findings = checks.anchor_all(memory, functions)
        scores = {
            "Anchored": anchored,
            "Edits": checks.edit_meaning(memory, findings, edits, seed),
            "Siblings": checks.edit_siblings(memory, findings, functions, edits // 2, seed),
        }
        if findings and subject.formatter and shutil.which(subject.formatter.program):
            rewritten = reformatted(subject.formatter, sources)
            scores["Reformatted"] = checks.reformat(memory, findings, rewritten)
    return scores


def row(subject: Subject, repository: str, scores: dict[str, Score]) -> list[str]:
    formatter = subject.formatter.label if subject.formatter else "none"
    if subject.formatter and not shutil.which(subject.formatter.program):
        formatter = f"{subject.formatter.program} is not on PATH"
    cells = [str(scores.get(column, "not measured")) for column in COLUMNS[2:-1]]
    return [subject.title, repository, *cells, formatter]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("languages", nargs="*", help=f"any of {', '.join(SUBJECTS)}")
    parser.add_argument("--checkouts", type=Path, help="a folder with one checkout per language")
    parser.add_argument("--failures", type=int, default=0, help="cases to print for each column")
    parser.add_argument("--edits", type=int, default=210, help="edits of meaning per language")
    parser.add_argument("--sample", type=int, help="take only this many functions, to be quick")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if unknown := set(options.languages) - set(SUBJECTS):
        parser.error(f"no such language: {', '.join(sorted(unknown))}")

    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    details, is_met = [], True
    for name in options.languages or SUBJECTS:
        subject = SUBJECTS[name]
        if options.checkouts:
            project = options.checkouts / name
            repository = str(project)
        else:
            project = corpora.git_clone(f"https://github.com/{subject.repository}", subject.commit)
            repository = f"{subject.repository} {subject.commit[:7]}"
        scores = measure(subject, project, options)
        print(f"| {' | '.join(row(subject, repository, scores))} |", flush=True)
        for column, score in scores.items():
            is_met &= score.is_met
            shown = score.failures[: options.failures]
            details += [f"{subject.title}, {column}: {failure}" for failure in shown]
    for detail in details:
        print(f"\n{detail}", end="")
    print()
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
