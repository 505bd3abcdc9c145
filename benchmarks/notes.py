"""How often `lint` is right about agents' instructions, and how long it takes, beside ctxlint.

    uv run benchmarks/notes.py CASES.json [--clones FOLDER] [--only accuracy|fixes|rewrap|time]

CASES.json is a list of repositories, each with `github` ("owner/name"), `commit`, and two lists:

- `cases`: `file`, `statement_lines` (first and last) and `outdated`. A statement is outdated if
  any of its cases is. An alarm on a line that no case covers is printed, to be read.
- `maintainer_fixes`: `file`, `line`, `note_commit`, `code_commit` and `timing`. The file at the
  first commit is judged against the code at the second. `timing` is "same-commit" if that commit
  corrected the line, and else "late".

Each repository is cloned from GitHub, unless FOLDER has a clone with its name.
"""

import compileall
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import textwrap
import time
from argparse import ArgumentParser
from collections import Counter, defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import corpora
from markdown_it import MarkdownIt

import stilltrue
from stilltrue.notes import cached_lint, lint
from stilltrue.notes.linter import run_linter

PROGRAM = shutil.which("stilltrue", path=sysconfig.get_path("scripts"))
CTXLINT = "@yawlabs/ctxlint", "0.14.1"
CACHED = """
import sys, time
start = time.process_time()
from stilltrue.notes import cached_lint
cached_lint(sys.argv[1])
assert "stilltrue.notes.linter" not in sys.modules
print(time.process_time() - start)
"""


class Subject(NamedTuple):
    root: Path
    data: dict[str, Any]


class Flag(NamedTuple):
    """An alarm of either tool."""

    file: str
    line: int
    end_line: int
    message: str


def git(root: Path, *arguments: str, check: bool = True) -> bytes:
    author = "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"
    command = ["git", *author, *arguments]
    return subprocess.run(command, cwd=root, capture_output=True, check=check).stdout


def check_out(root: Path, commit: str) -> None:
    # An archived clone may lack its largest files, which makes git complain after doing the rest.
    git(root, "checkout", "--quiet", "--force", "--detach", commit, check=False)
    git(root, "clean", "--quiet", "-fdx")
    assert git(root, "rev-parse", "HEAD").decode().strip() == commit


def prepare(data: dict[str, Any], clones: Path | None, scratch: Path) -> Subject:
    name = data["github"].partition("/")[2]

    def fetch(folder: Path) -> Path:
        git(folder, "clone", "--quiet", "--bare", f"https://github.com/{data['github']}", name)
        return folder / name

    is_at_hand = clones and (clones / name).exists()
    source = clones / name if is_at_hand else corpora.cached(f"{name}-history", fetch)
    git(scratch, "clone", "--quiet", "--shared", "--no-checkout", str(source.resolve()), name)
    check_out(scratch / name, data["commit"])
    return Subject(scratch / name, data)


def run_ctxlint(root: Path) -> list[Flag]:
    """Return ctxlint's errors. It runs with its defaults, and an empty home folder."""
    script = corpora.npm_tools("@".join(CTXLINT)) / "node_modules" / CTXLINT[0] / "dist/index.js"
    with TemporaryDirectory() as home, open(Path(home, "report"), "w+b") as report:
        environment = {"PATH": os.environ["PATH"], "HOME": home, "DO_NOT_TRACK": "1"}
        command = ["node", str(script), str(root), "--format", "json"]
        subprocess.run(command, stdout=report, env=environment)  # a pipe cuts a long report short
        report.seek(0)
        files = json.load(report)["files"]
    return [
        Flag(file["path"], issue["line"], issue["line"], issue["message"])
        for file in files
        for issue in file["issues"]
        if issue["severity"] == "error"
    ]


def statement_at(subject: Subject, flag: Flag) -> tuple[tuple[str, int, int], bool | None]:
    """Return the labelled statement that an alarm is on, and whether it is outdated."""
    file = (subject.root / flag.file).resolve()
    cases = [
        case
        for case in subject.data["cases"]
        if (subject.root / case["file"]).resolve() == file
        and case["statement_lines"][0] <= flag.end_line
        and flag.line <= case["statement_lines"][1]
    ]
    if not cases:
        return (str(file), flag.line, flag.end_line), None
    case = max(cases, key=lambda each: each["outdated"])
    return (str(file), *case["statement_lines"]), case["outdated"]


def accuracy(subjects: list[Subject]) -> None:
    flagged: dict[str, dict[tuple[str, int, int], bool | None]] = defaultdict(dict)
    for subject in subjects:
        for alarm in lint(subject.root):
            flag = Flag(alarm["file"], alarm["line"], alarm["end_line"], alarm["reason"])
            statement, is_outdated = statement_at(subject, flag)
            flagged[f"stilltrue, {alarm['status']}"][statement] = is_outdated
            flagged["stilltrue, any status"][statement] = is_outdated
            if not is_outdated:
                label = "No label" if is_outdated is None else "Wrong"
                print(f"{label}: {subject.root.name}/{flag.file}:{flag.line} {flag.message}")
        for flag in run_ctxlint(subject.root):
            statement, is_outdated = statement_at(subject, flag)
            flagged["ctxlint, errors"][statement] = is_outdated
    outdated = {
        (subject.root, case["file"], *case["statement_lines"])
        for subject in subjects
        for case in subject.data["cases"]
        if case["outdated"]
    }
    print(f"\n| Statements flagged | Outdated, of {len(outdated)} | Not outdated | No label |")
    for name, statements in sorted(flagged.items(), reverse=True):
        tally = Counter(statements.values())
        print(f"| {name} | {tally[True]} | {tally[False]} | {tally[None]} |")


def fixes(subjects: list[Subject]) -> None:
    found, total = Counter(), Counter()
    for root, data in subjects:
        groups = defaultdict(set)
        for fix in data["maintainer_fixes"]:
            key = fix["timing"], fix["note_commit"], fix["code_commit"], fix["file"]
            groups[key].add((fix["line"], fix["reference"]))
        for (timing, note_commit, code_commit, file), places in groups.items():
            check_out(root, code_commit)
            (root / file).parent.mkdir(parents=True, exist_ok=True)
            (root / file).unlink(missing_ok=True)  # it may have become a link
            (root / file).write_bytes(git(root, "show", f"{note_commit}:{file}"))
            alarms = lint(root, [file], since=note_commit if timing == "same-commit" else None)
            for line, reference in sorted(places):
                is_found = any(each["line"] <= line <= each["end_line"] for each in alarms)
                found[timing] += is_found
                total[timing] += 1
                if not is_found:
                    print(f"Missed, {timing}: {root.name}/{file}:{line} {reference}")
        check_out(root, data["commit"])
    for timing in total:
        print(f"Maintainers' {timing} fixes flagged: {found[timing]} of {total[timing]}")


def rewrapped(text: str, width: int) -> str:
    """Return Markdown with its paragraphs and list items filled to another width."""
    lines = text.split("\n")
    front_matter = re.match(r"---\n.*?\n---\n", text, re.DOTALL)
    first_line = front_matter[0].count("\n") if front_matter else 0
    for token in reversed(MarkdownIt().enable("table").parse(text)):
        if token.type != "paragraph_open" or token.map[0] < first_line:
            continue
        start, end = token.map
        marker = re.match(r"\s*(?:(?:[-*+]|\d+[.)]) +)*", lines[start])[0]
        words = " ".join(" ".join(lines[start:end]).removeprefix(marker).split())
        if not words.startswith(">"):
            # A word such as "-" must not start a line, where it would start a list.
            words = re.sub(r" (?=[-+*>#=<|]|\d+[.)]|```)", "\0", words)
            indents = {"initial_indent": marker, "subsequent_indent": " " * len(marker)}
            filled = textwrap.wrap(
                words, width, break_long_words=False, break_on_hyphens=False, **indents
            )
            lines[start:end] = [line.replace("\0", " ") for line in filled]
    return "\n".join(lines)


def rewrap(subjects: list[Subject]) -> None:
    def essence(alarms: list[Any]) -> Counter[tuple[str, ...]]:
        return Counter((each["file"], each["status"], each["reason"]) for each in alarms)

    total = changed = 0
    for root, data in subjects:
        report = run_linter(root)
        for file in report.files:
            (root / file).write_text(rewrapped((root / file).read_text("utf-8"), 57), "utf-8")
        # Without --missing-ok, a clone that lacks some large file could not commit.
        git(root, "add", "--", *report.files)
        tree = git(root, "write-tree", "--missing-ok").decode().strip()
        commit = git(root, "commit-tree", "-p", "HEAD", "-m", "Rewrap", tree).decode().strip()
        git(root, "update-ref", "HEAD", commit)
        before, after = essence(report.alarms), essence(lint(root))
        for alarm in (before - after) + (after - before):
            print("Changed:", root.name, *alarm)
        total += before.total()
        changed += (before - after).total() + (after - before).total()
        check_out(root, data["commit"])
    print(f"Rewrapping and committing every file changed {changed} of {total} alarms")


def timed(action: Any, *arguments: Any) -> tuple[float, float]:
    """Return the seconds that an action takes, and the CPU seconds of the processes it starts."""
    before, start = os.times(), time.perf_counter()
    action(*arguments)
    after = os.times()
    cpu = after.children_user + after.children_system
    return time.perf_counter() - start, cpu - before.children_user - before.children_system


def speed(subjects: list[Subject]) -> None:
    def run_command(root: Path) -> None:
        subprocess.run([PROGRAM, "lint", "--json"], cwd=root, capture_output=True, check=True)

    # An installed program has its bytecode, and so have its dependencies after one run.
    compileall.compile_dir(Path(stilltrue.__file__).parent, quiet=1)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    run_command(subjects[0].root)
    run_ctxlint(subjects[0].root)
    rows, hits = [], []
    print("| Seconds | stilltrue | its CPU | ctxlint | its CPU |")
    for root, _ in subjects:
        rows.append((*timed(run_command, root), *timed(run_ctxlint, root)))
        print(f"| {root.name} |", " | ".join(f"{each:.2f}" for each in rows[-1]), "|")
        time.sleep(2)  # until then, a file's time stamp is not trusted
        cached_lint(root)
        hits.append(float(subprocess.check_output([sys.executable, "-c", CACHED, str(root)])))
    totals = [sum(column) for column in zip(*rows, strict=True)]
    print("| All |", " | ".join(f"{each:.2f}" for each in totals), "|")
    print(f"Ratio: {totals[0] / totals[2]:.2f}x, or {totals[1] / totals[3]:.2f}x in CPU time")
    print(
        f"Cached, imports included: median {median(hits) * 1e3:.0f}, most {max(hits) * 1e3:.0f} ms"
    )


def main() -> None:
    parts = {"accuracy": accuracy, "fixes": fixes, "rewrap": rewrap, "time": speed}
    parser = ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("cases", type=Path)
    parser.add_argument("--clones", type=Path)
    parser.add_argument("--only", choices=parts, action="append")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        os.environ["STILLTRUE_CACHE"] = os.path.join(scratch, "cache")
        repositories = json.loads(options.cases.read_text("utf-8"))
        subjects = [prepare(data, options.clones, Path(scratch)) for data in repositories]
        for name in options.only or parts:
            parts[name](subjects)


if __name__ == "__main__":
    main()
