"""Findings with known outcomes, stored at one release and judged at a later one.

The folder of findings has an `index.json`, which lists each repository's `name` and its `old` and
`new` commits, and a NAME.jsonl of `content`, `file_path`, `still_true` and perhaps `why` and
`proof`. The folder of clones has a clone of each, with its history, under the same name.
"""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import indent
from typing import Any, NamedTuple

from stilltrue import CodebaseMemory, Finding
from stilltrue.freshness.stored.statuses import BEST_FIRST

COLUMNS = (*BEST_FIRST, "contradicted")


class Case(NamedTuple):
    name: str
    """The repository and the line in its file, such as `gin:12`."""
    still_true: bool
    why: str
    proof: str
    """A piece of the line in the new code that decides; "" for an absence, or if none is given."""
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
    with TemporaryDirectory() as scratch:
        prepare(findings, clones, Path(scratch))
        for name in names_in(findings):
            with memory_in(Path(scratch), name) as memory:
                yield from labelled(findings, Path(scratch), name, memory)


def prepare(findings: Path, clones: Path, folder: Path) -> None:
    """Leave each repository in `folder` at its new commit, with the findings of its old one."""
    for repository in json.loads((findings / "index.json").read_text("utf-8")):
        name, root = repository["name"], folder / repository["name"]
        if (folder / f"{name}.ids").exists():
            continue
        _git("clone", "--quiet", "--shared", "--no-checkout", clones / name, root)
        _git("-C", root, "checkout", "--quiet", repository["old"])
        with memory_in(folder, name) as memory:
            written = _written(findings, name)
            ids = [memory.store(it["content"], file_path=it["file_path"]) for it in written]
        _git("-C", root, "checkout", "--quiet", repository["new"])
        (folder / f"{name}.ids").write_text("\n".join(ids), "utf-8")


def names_in(findings: Path) -> list[str]:
    return [each["name"] for each in json.loads((findings / "index.json").read_text("utf-8"))]


def memory_in(folder: Path, name: str) -> CodebaseMemory:
    return CodebaseMemory(name, root=folder / name, database=folder / f"{name}.db")


def labelled(findings: Path, folder: Path, name: str, memory: CodebaseMemory) -> Iterator[Case]:
    """Yield a prepared repository's findings as they are now, each with its label."""
    ids = (folder / f"{name}.ids").read_text("utf-8").split()
    listed = {finding["id"]: finding for finding in memory.list_all()}
    for number, (each, id) in enumerate(zip(_written(findings, name), ids, strict=True), 1):
        finding = listed.get(id) or memory.get(id)
        why, proof = each.get("why", ""), each.get("proof", "")
        yield Case(f"{name}:{number}", each["still_true"], why, proof, finding)


def _written(findings: Path, name: str) -> list[dict[str, Any]]:
    lines = (findings / f"{name}.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


def _show(case: Case) -> None:
    finding = case.finding
    print(f"{case.name} is {str(case.still_true).lower()}: {case.why}")
    print(f"  > {finding['content']}\n  {finding['status']}: {finding['reason']}")
    for key in ("contradiction", "changed_by", "evidence"):
        if finding[key]:
            print(f"  {key}:\n{indent(finding[key], '    ')}")
    print()


def _git(*arguments: str | Path) -> None:
    subprocess.run(["git", *arguments], check=True)
