"""How often `History` finds the commit that answers a question, beside git and BM25.

    uv run benchmarks/history_answers.py QUESTIONS CLONES [NAME ...] [--misses]

QUESTIONS is a folder with `index.json`, which gives each repository's `name` and `commit`, and a
`NAME.jsonl` whose lines have a `question`, the `commits` that answer it, and the `path`, `line` and
`symbol` of its code. CLONES/NAME is a full clone at that commit, and is only read.

`git log --grep` is run for each word of the question. Commits that match more words come first,
and then the newest. BM25 is SQLite's, on whole messages with Porter stems.
"""

import json
import re
import sqlite3
import subprocess
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from stilltrue import History, StilltrueError
from stilltrue.prose import is_filler

Method = Callable[[dict[str, Any]], list[str]]


def git(root: Path, *arguments: str) -> str:
    done = subprocess.run(["git", *arguments], cwd=root, capture_output=True, check=True)
    return done.stdout.decode(errors="replace")


def words(question: str) -> list[str]:
    return [word for word in set(re.findall(r"\w+", question.lower())) if not is_filler(word)]


def peers(root: Path) -> dict[str, Method]:
    log = [each.split("\n", 1) for each in git(root, "log", "-z", "--format=%H%n%B").split("\0")]
    age = {id: position for position, (id, _) in enumerate(log[:-1])}
    database = sqlite3.connect(":memory:")
    database.execute("CREATE VIRTUAL TABLE log USING fts5(id UNINDEXED, text, tokenize=porter)")
    database.executemany("INSERT INTO log VALUES (?, ?)", log[:-1])

    @cache
    def with_word(word: str) -> list[str]:
        # The same commits as `git log -iF --grep`, without a process for each word.
        return [id for id, message in log[:-1] if word in message.lower()]

    def grep(case: dict[str, Any]) -> list[str]:
        counts = Counter(id for word in words(case["question"]) for id in with_word(word))
        return sorted(counts, key=lambda id: (-counts[id], age[id]))

    def bm25(case: dict[str, Any]) -> list[str]:
        asked = " OR ".join(f'"{word}"' for word in words(case["question"]))
        query = "SELECT id FROM log WHERE log MATCH ? ORDER BY rank LIMIT 3"
        return [id for (id,) in database.execute(query, (asked,))]

    def blame(case: dict[str, Any]) -> list[str]:
        return git(root, "blame", "-wp", f"-L{case['line']},+1", "--", case["path"]).split()[:1]

    return {"git log --grep": grep, "BM25 on messages": bm25, "git blame -w": blame}


def ours(root: Path) -> dict[str, Method]:
    history = History(root)
    asks = {
        "By question": lambda c: history.search(c["question"]),
        "By definition and question": lambda c: history.of(
            c["path"], c["symbol"], query=c["question"]
        ),
        "By definition": lambda c: history.of(c["path"], c["symbol"]),
        "By line": lambda c: history.of(c["path"], line=c["line"]),
    }
    return {
        name: lambda case, ask=ask: [commit["commit"] for commit in ask(case)]
        for name, ask in asks.items()
    }


def rank_of(method: Method, case: dict[str, Any]) -> int:
    """Return the place of the first right commit, or 4 if it is not among the first three."""
    try:
        found = method(case)[:3]
    except StilltrueError as error:
        print(f"  {error}")
        found = []
    return next((place for place, id in enumerate(found, 1) if id in case["commits"]), 4)


def main() -> None:
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("questions", type=Path)
    parser.add_argument("clones", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--misses", action="store_true", help="list the questions that we miss")
    given = parser.parse_args()
    ranks = defaultdict(list)
    for subject in json.loads((given.questions / "index.json").read_text("utf-8")):
        name, root = subject["name"], given.clones / subject["name"]
        if given.names and name not in given.names:
            continue
        if git(root, "rev-parse", "HEAD").strip() != subject["commit"]:
            parser.error(f"{root} is not at {subject['commit']}")
        lines = (given.questions / f"{name}.jsonl").read_text("utf-8").splitlines()
        cases = [case for case in map(json.loads, lines) if case.get("commits")]
        for label, method in (peers(root) | ours(root)).items():
            for case in cases:
                ranks[label].append(rank := rank_of(method, case))
                if given.misses and rank > 2 and label.startswith("By"):
                    print(f"{label}: {rank} {name} {case['path']}:{case['line']}")
    print("| | Questions | First | In the first two | In the first three |\n|---|---|---|---|---|")
    for label, found in ranks.items():
        shares = (f"{sum(rank <= top for rank in found) / len(found):.0%}" for top in (1, 2, 3))
        print(f"| {label} | {len(found)} | {' | '.join(shares)} |")


if __name__ == "__main__":
    main()
