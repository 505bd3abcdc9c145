"""How many characters `recall_findings` answers with.

    uv run benchmarks/recall_size.py QUESTIONS FINDINGS CLONES [--only NAME...]

QUESTIONS has an `index.json` of `name` and `commit`, and for each a NAME.jsonl of `question` and
the `commits` that answer it. They are asked of an empty memory. FINDINGS and CLONES are the folders
of freshness_checks/verdicts.py. Those findings are asked for by their first eight words, and are
also asked their repository's questions, which they mostly do not answer.
"""

import json
import os
import subprocess
import warnings
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import NamedTuple

from stilltrue import CodebaseMemory, History, StilltrueWarning, make_tools


class Answer(NamedTuple):
    size: int
    holds_what_was_sought: bool | None


def read(path: Path) -> list[dict]:
    lines = path.read_text("utf-8").splitlines() if path.exists() else []
    return [json.loads(line) for line in lines]


def check_out(root: Path, commit: str) -> None:
    subprocess.run(["git", "-C", root, "checkout", "--quiet", commit], check=True)


@contextmanager
def memory_at(clone: Path, commit: str) -> Iterator[CodebaseMemory]:
    with TemporaryDirectory() as scratch:
        root = Path(scratch, clone.name)
        subprocess.run(["git", "clone", "--quiet", "--shared", "-n", clone, root], check=True)
        check_out(root, commit)
        with CodebaseMemory(clone.name, root=root, database=Path(scratch, "findings.db")) as memory:
            yield memory


def ask(memory: CodebaseMemory, questions: list[tuple[str, list[str]]]) -> Iterator[Answer]:
    """Ask each question, which comes with the texts of which its answer should hold one."""
    History(memory.root).build_index()
    tool = make_tools(memory).get("recall_findings")
    for question, sought in questions:
        result = tool.execute_sync({"query": question})
        assert not result.is_error, result.output
        is_held = any(text in result.output for text in sought) if sought else None
        yield Answer(len(result.output), is_held)


def repositories(folder: Path, only: list[str]) -> list[dict]:
    listed = json.loads((folder / "index.json").read_text("utf-8"))
    return [each for each in listed if not only or each["name"] in only]


def measure(
    questions: Path, findings: Path, clones: Path, only: list[str]
) -> dict[str, list[Answer]]:
    answers = defaultdict(list)
    for repository in repositories(questions, only):
        lines = read(questions / f"{repository['name']}.jsonl")
        asked = [(it["question"], [id[:8] for id in it.get("commits", ())]) for it in lines]
        with memory_at(clones / repository["name"], repository["commit"]) as memory:
            answers["questions, no findings"] += ask(memory, asked)
    for repository in repositories(findings, only):
        name = repository["name"]
        written = read(findings / f"{name}.jsonl")
        with memory_at(clones / name, repository["old"]) as memory:
            memory.store_many({key: it[key] for key in ("content", "file_path")} for it in written)
            check_out(memory.root, repository["new"])
            asked = [(" ".join(it["content"].split()[:8]), [it["content"]]) for it in written]
            answers["findings by their first words"] += ask(memory, asked)
            asked = [(it["question"], []) for it in read(questions / f"{name}.jsonl")]
            answers["questions, other findings"] += ask(memory, asked)
    return answers


def main() -> None:
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    for folder in ("questions", "findings", "clones"):
        parser.add_argument(folder, type=Path)
    parser.add_argument("--only", nargs="+", default=[], metavar="NAME")
    print(f"{'':30}answers  mean   most  hold what was sought")
    for name, answers in measure(**vars(parser.parse_args())).items():
        sizes = [answer.size for answer in answers]
        held = [is_held for _, is_held in answers if is_held is not None]
        line = f"{name:30}{len(sizes):7}{mean(sizes):6,.0f}{max(sizes):7,}"
        print(line + (f"  {sum(held)} of {len(held)}" if held else ""))


if __name__ == "__main__":
    warnings.simplefilter("ignore", StilltrueWarning)  # test suites are full of made-up passwords
    with TemporaryDirectory() as cache:
        os.environ["STILLTRUE_CACHE"] = cache
        main()
