"""What a cold `check` costs beside the verdicts alone, and making cases beside it, a year later.

    uv run benchmarks/check_speed.py CLONE [--findings 470] [--keep FOLDER] [--rounds 3]

CLONE is a full clone of a Python project, such as sympy, and is only read. Each finding is about
a function drawn with seed 0. Each side is a new process with an empty cache, and its CPU time
includes git's. The verdicts and `check` take turns, and the quickest round of each counts.
"""

import ast
import os
import random
import resource
import subprocess
import sys
import time
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from stilltrue import CodebaseMemory

RSS_UNITS_IN_MB = 1e6 if sys.platform == "darwin" else 1e3
YEAR = 365 * 24 * 3600
VERDICTS = """
import collections, gc, sys, stilltrue
gc.set_threshold(100_000)  # as `check` does
with stilltrue.CodebaseMemory("bench", root=".", database=sys.argv[1]) as memory:
    print(dict(collections.Counter(it["status"] for it in memory.list_all(evidence=False))))
"""


def main() -> None:
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--findings", type=int, default=470)
    parser.add_argument("--keep", type=Path, help="keep the findings here for the next run")
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    with TemporaryDirectory() as scratch:
        os.environ["STILLTRUE_CACHE"] = f"{scratch}/storing"
        folder = (given.keep or Path(scratch)).resolve()
        root, database = folder / "project", folder / "findings.db"
        if not root.exists():
            store_a_year_ago(given.clone, root, database, given.findings)
        store = ["--codebase=bench", f"--database={database}"]
        check = ["-m", "stilltrue", "check", *store]
        settle = ["-m", "stilltrue", "settle", "--cases", f"--limit={given.findings}", *store]
        sides = {"verdicts": ["-c", VERDICTS, str(database)], "check": check}
        rounds = [
            [seconds(name, arguments, root, scratch) for name, arguments in sides.items()]
            for _ in range(given.rounds)
        ]
        verdicts, whole = map(min, zip(*rounds, strict=True))
        cases = seconds("cases", settle, root, scratch)
    print(f"`check` takes {whole / verdicts:.2f} times the CPU time of the verdicts")
    print(f"`settle --cases` takes {cases / whole:.2f} times the CPU time of `check`")


def store_a_year_ago(clone: Path, root: Path, database: Path, count: int) -> None:
    git(Path(), "clone", "--quiet", "--shared", "--no-checkout", str(clone), str(root))
    now, committed = git(root, "log", "-1", "--format=%H %ct").split()
    then = git(root, "rev-list", "-1", "--first-parent", f"--before={int(committed) - YEAR}", now)
    git(root, "checkout", "--quiet", then)
    paths = [path for path in git(root, "ls-files", "*.py").split("\n") if "test" not in path]
    functions = [
        (path, node.name)
        for path in paths
        for node in ast.parse((root / path).read_bytes()).body
        if isinstance(node, ast.FunctionDef)
    ]
    with CodebaseMemory("bench", root=root, database=database) as memory:
        memory.store("`warm_up` loads the model, and the rules for secrets.")
        start = time.process_time()
        for path, name in random.Random(0).sample(functions, count):
            memory.store(f"`{name}` leaves its arguments as they were.", file_path=path)
        print(f"storing: {time.process_time() - start:.1f} s of CPU")
    git(root, "checkout", "--quiet", now)


def seconds(name: str, arguments: list[str], root: Path, scratch: str) -> float:
    environment = os.environ | {"STILLTRUE_CACHE": mkdtemp(dir=scratch)}
    before, start = os.times(), time.perf_counter()
    command = [sys.executable, *arguments]
    done = subprocess.run(command, cwd=root, env=environment, capture_output=True, check=True)
    after, wall = os.times(), time.perf_counter() - start
    cpu = sum(after[2:4]) - sum(before[2:4])
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / RSS_UNITS_IN_MB
    summary = (done.stderr or done.stdout).decode().partition("\n")[0][:100]
    print(f"{name}: {cpu:.1f} s of CPU, {wall:.1f} s in all, {peak:.0f} MB at most. {summary}")
    return cpu


def git(folder: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=folder, text=True).strip()


if __name__ == "__main__":
    main()
