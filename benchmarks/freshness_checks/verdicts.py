"""Findings with known outcomes, stored at one release and judged at a later one.

The folder of findings has an `index.json`, which lists each repository's `name` and its `old` and
`new` commits, and a NAME.jsonl of `content`, `file_path`, `still_true` and perhaps `why`. The
folder of clones has a clone of each, with its history, under the same name.
"""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import indent
from typing import NamedTuple

from stilltrue import CodebaseMemory, Finding
from stilltrue.freshness.stored.statuses import BEST_FIRST

COLUMNS = (*BEST_FIRST, "contradicted")


class Case(NamedTuple):
    name: str
    """The repository and the line in its file, such as `gin:12`."""
    still_true: bool
    why: str
    finding: Finding

    @property
    def labels(self) -> set[str]:
        """The words that select it for listing."""
        labels = {"all", self.name, self.name.split(":")[0], self.finding["status"]}
        labels.add("true" if self.still_true else "false")
        labels.add("contradicted" if self.finding["contradiction"] else "uncontradicted")
        return labels


def run(findings: Path, clones: Path, listed: list[str]) -> None:
    cases = list(judged(findings, clones))
    for case in cases:
        if listed and case.labels.issuperset(listed):
            _show(case)
    print(" " * 10 + "".join(f"{column:>14}" for column in COLUMNS))
    for label in ("true", "false"):
        group = [case for case in cases if label in case.labels]
        counts = (sum(column in case.labels for case in group) for column in COLUMNS)
        print(f"{len(group):>4} {label:<5}" + "".join(f"{count:>14}" for count in counts))
    if contradicted := [case for case in cases if case.finding["contradiction"]]:
        right = sum(not case.still_true for case in contradicted)
        print(f"Contradictions that are on false findings: {right / len(contradicted):.0%}")


def judged(findings: Path, clones: Path) -> Iterator[Case]:
    """Store each repository's findings at its old commit, and read them at its new one."""
    for repository in json.loads((findings / "index.json").read_text("utf-8")):
        name = repository["name"]
        lines = (findings / f"{name}.jsonl").read_text("utf-8").splitlines()
        written = [json.loads(line) for line in lines]
        with TemporaryDirectory() as scratch:
            root, database = Path(scratch, name), Path(scratch, "findings.db")
            _git("clone", "--quiet", "--shared", "--no-checkout", clones / name, root)
            _git("-C", root, "checkout", "--quiet", repository["old"])
            with CodebaseMemory(name, root=root, database=database, embedder=_no_vectors) as memory:
                ids = [memory.store(it["content"], file_path=it["file_path"]) for it in written]
                _git("-C", root, "checkout", "--quiet", repository["new"])
                by_id = {finding["id"]: finding for finding in memory.list_all()}
        for number, (each, id) in enumerate(zip(written, ids, strict=True), 1):
            yield Case(f"{name}:{number}", each["still_true"], each.get("why", ""), by_id[id])


def _show(case: Case) -> None:
    finding = case.finding
    print(f"{case.name} is {str(case.still_true).lower()}: {case.why}")
    print(f"  > {finding['content']}\n  {finding['status']}: {finding['reason']}")
    for key in ("contradiction", "changed_by", "evidence"):
        if finding[key]:
            print(f"  {key}:\n{indent(finding[key], '    ')}")
    print()


def _no_vectors(texts: list[str]) -> list[list[float]]:
    return [[1.0]] * len(texts)


def _git(*arguments: str | Path) -> None:
    subprocess.run(["git", *arguments], check=True)
