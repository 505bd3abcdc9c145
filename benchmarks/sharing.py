"""What shared findings cost: bytes in the repository, and CPU time in a hook and a recall.

    uv run benchmarks/sharing.py

The sizes are of findings in prose about flask 3.0.0, which a model wrote from its source.
"""

import compileall
import json
import os
import shutil
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from uuid import uuid4

import corpora

import stilltrue
from stilltrue import CodebaseMemory

WRITTEN = Path(__file__).parent / "freshness_checks" / "flask_findings.jsonl"
DOZEN = 12
MOST_REVIEWED_PER_BYTE_OF_TEXT, MOST_BYTES_PER_FINDING = 3, 3000
MODULES, FINDINGS_PER_MODULE = 200, 5


def commit(root: Path) -> None:
    git = ["git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    for command in (["init", "--quiet"], ["add", "--all"], ["commit", "--quiet", "--message=All"]):
        subprocess.run([*git, "-c", "gc.auto=0", *command], cwd=root, check=True)


def bytes_under(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def measure_sizes(scratch: Path) -> bool:
    """Share each dozen of the written findings by itself. Return whether all met the goals."""
    written = [json.loads(line) for line in WRITTEN.read_text("utf-8").splitlines()]
    print("| Findings | Text | A reviewer sees | Times the text | All, a finding | As an export |")
    print("|---|---|---|---|---|---|")
    met = []
    for start in range(0, len(written) - DOZEN + 1, DOZEN):
        dozen = written[start : start + DOZEN]
        root = shutil.copytree(corpora.sdist("flask", "3.0.0"), scratch / f"flask-{start}")
        commit(root)
        with CodebaseMemory(root=root, database=root.with_suffix(".db")) as memory:
            memory.store_many(
                {key: each[key] for key in ("content", "file_path")} for each in dozen
            )
            memory.share()
            memory.export_file(export := root.with_suffix(".jsonl"))
        text = sum(len(each["content"].encode()) for each in dozen)
        whole = bytes_under(root / ".stilltrue")
        reviewed = whole - bytes_under(root / ".stilltrue" / "anchors")
        print(
            f"| {start + 1} to {start + DOZEN} | {text:,} B | {reviewed:,} B "
            f"| {reviewed / text:.2f}x | {whole // DOZEN:,} B "
            f"| {export.stat().st_size // DOZEN:,} B |"
        )
        met.append(reviewed <= MOST_REVIEWED_PER_BYTE_OF_TEXT * text)
        met.append(whole <= MOST_BYTES_PER_FINDING * DOZEN)
    return all(met)


def make_checkouts(scratch: Path) -> tuple[Path, Path]:
    """Return a checkout with 1,000 findings in its database, and one that has them as files."""
    own, shared = scratch / "own", scratch / "shared"
    own.mkdir()
    steps = "\n".join(f"def step_{n}(value):\n    return value + {n}\n" for n in range(20))
    for module in range(MODULES + 1):
        (own / f"module_{module}.py").write_text(f"NUMBER = {module}\n\n{steps}", "utf-8")
    commit(own)
    with CodebaseMemory(root=own, database=own.with_suffix(".db")) as memory:
        memory.store_many(
            {"content": f"`step_{n}` overflows on batch {m}.", "file_path": f"module_{m}.py"}
            for m in range(MODULES)
            for n in range(FINDINGS_PER_MODULE)
        )
        memory.in_checkout(shutil.copytree(own, shared)).share()
    commit(shared)
    time.sleep(2)  # until then, a file's time stamp is not trusted
    return own, shared


def hook_seconds(root: Path, path: str, expected: str) -> float:
    event = {
        "hook_event_name": "PostToolUse",
        "session_id": str(uuid4()),  # or the second briefing would be skipped
        "cwd": str(root),
        "tool_name": "Read",
        "tool_input": {"file_path": str(root / path)},
    }
    before = os.times()
    output = subprocess.check_output(
        [sys.executable, "-m", "stilltrue", "hook"],
        input=json.dumps(event),
        text=True,
        cwd=root,
        env=os.environ | {"STILLTRUE_DATABASE": str(root.with_suffix(".db"))},
    )
    after = os.times()
    assert expected in output if expected else not output, output
    user = after.children_user - before.children_user
    return user + after.children_system - before.children_system


def recall_seconds(memory: CodebaseMemory) -> float:
    started = time.process_time()
    assert memory.recall("what overflows on batch 7")
    return time.process_time() - started


def compare(name: str, own: Callable[[], float], shared: Callable[[], float], rounds: int) -> None:
    own(), shared()  # to fill the caches
    times = [(own(), shared()) for _ in range(rounds)]
    stored, checked_out = (median(column) * 1000 for column in zip(*times, strict=True))
    print(f"| {name} | {stored:.0f} ms | {checked_out:.0f} ms | {checked_out / stored:.2f}x |")


def measure_times(scratch: Path, rounds: int) -> None:
    own, shared = make_checkouts(scratch)
    print("\n| CPU time | In the database | In shared files | Ratio |\n|---|---|---|---|")
    for name, path, expected in (
        ("Read hook, no findings", f"module_{MODULES}.py", ""),
        ("Read hook, five findings", "module_7.py", "overflows on batch 7"),
    ):
        hooks = (partial(hook_seconds, root, path, expected) for root in (own, shared))
        compare(name, *hooks, rounds)
    with (
        CodebaseMemory(root=own, database=own.with_suffix(".db")) as stored,
        CodebaseMemory(root=shared, database=shared.with_suffix(".db")) as checked_out,
    ):
        checked_out.reindex()
        recalls = (partial(recall_seconds, memory) for memory in (stored, checked_out))
        compare("Warm recall", *recalls, rounds)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    rounds = parser.parse_args().rounds
    compileall.compile_dir(Path(stilltrue.__file__).parent, quiet=1)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        os.environ["STILLTRUE_CACHE"] = str(scratch / "cache")
        met = measure_sizes(scratch)
        measure_times(scratch, rounds)
    sys.exit(not met)


if __name__ == "__main__":
    main()
