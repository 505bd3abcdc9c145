"""How often the prompt hook shows the right finding, and how often it speaks when it should not.

    uv run benchmarks/prompt_hook.py DATA [--findings N]

DATA is that of recall_quality.py. Each query is sent as it is, and again inside a request.
"""

import argparse
import random
from collections import defaultdict
from itertools import cycle
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from recall_quality import read

from stilltrue import CodebaseMemory
from stilltrue.agent_tools.prompts import matches

REQUESTS = (
    "Can you look into this for me? {} Please fix it and add a test.",
    "A user reported the following: {}. Work out why, and tell me before you change anything.",
    "I need help with something that came up in review today: {}",
)
CHORES = (
    "Go on.",
    "yes",
    "Thanks, that works.",
    "Run the tests.",
    "Fix it.",
    "Commit this and push.",
    "Try again",
    "What did you change?",
    "Undo the last change.",
    "Open a pull request for this.",
    "Make it shorter.",
    "Explain that more simply.",
    "Fix the lint errors.",
    "Add a test for it.",
    "No, the other one.",
    "Rebase on main and resolve the conflicts.",
    "Looks good. Please tidy up and finish.",
    "Summarise what you found.",
    "Update the docs too.",
    "Why did that fail?",
)
COLUMNS = ("hit", "hit if recall's first", "other findings", "false alarm", "on a chore")


def shown_by_each_rule(memory: CodebaseMemory, prompt: str) -> dict[str, list[str]]:
    recalled = memory.recall(prompt, top_k=3)
    shown = {"the hook": matches(memory, prompt), "recall's first three": recalled}
    for least in (0.4, 0.45):
        found = memory.recall(prompt, top_k=3, score_threshold=least)
        shown[f"similarity >= {least}"] = [each for each in found if each["similarity"] >= least]
    return {rule: [each["metadata"]["id"] for each in found] for rule, found in shown.items()}


def measure(folder: Path, size: int | None, results: dict) -> None:
    findings, queries = read(folder / "findings.jsonl"), read(folder / "queries.jsonl")
    findings = random.Random(0).sample(findings, size or len(findings))
    kept = {each["id"] for each in findings}
    queries = [each for each in queries if kept.intersection(each["relevant"])]
    queries += read(folder / "unanswerable.jsonl")
    with (
        TemporaryDirectory() as empty,
        CodebaseMemory(root=empty, database=Path(empty, "findings.db")) as memory,
    ):
        memory.store_many(
            {"content": f["content"], "file_path": f["file_path"], "metadata": {"id": f["id"]}}
            for f in findings
        )
        for query, request in zip(queries, cycle(REQUESTS)):
            relevant = set(query.get("relevant", ()))
            prompts = {"title": query["query"], "request": request.format(query["query"])}
            for form, prompt in prompts.items():
                shown = shown_by_each_rule(memory, prompt)
                is_first = relevant.intersection(shown["recall's first three"][:1])
                for rule, ids in shown.items():
                    row, is_hit = results[form, rule], not relevant.isdisjoint(ids)
                    if not relevant:
                        row["false alarm"].append(bool(ids))
                        continue
                    row["hit"].append(is_hit)
                    row["other findings"].append(len(set(ids) - relevant))
                    if is_first:
                        row["hit if recall's first"].append(is_hit)
        for chore in CHORES:
            for rule, ids in shown_by_each_rule(memory, chore).items():
                results["title", rule]["on a chore"].append(bool(ids))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--findings", type=int, help="Keep only so many of each codebase's.")
    arguments = parser.parse_args()
    results = defaultdict(lambda: defaultdict(list))
    for file in sorted(arguments.data.glob("*/findings.jsonl")):
        measure(file.parent, arguments.findings, results)
    print({column: len(values) for column, values in results["title", "the hook"].items()})
    print(f"| prompt | rule | {' | '.join(COLUMNS)} |\n|---|---|{'---|' * len(COLUMNS)}")
    for (form, rule), row in results.items():
        cells = (f"{mean(row[column]):.3f}" if row[column] else "" for column in COLUMNS)
        print(f"| {form} | {rule} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
