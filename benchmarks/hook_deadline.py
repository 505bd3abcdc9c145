"""The time and peak memory of every hook, under two loads in a clone of sympy.

    git clone https://github.com/sympy/sympy /tmp/sympy
    uv run benchmarks/hook_deadline.py /tmp/sympy

One load is 100 hand-written findings, each from a commit of its own. The other is an edit that
changes eight signatures in `core/basic.py`. Both start with empty caches, in copies of the clone.
It needs a POSIX system.
"""

import ast
import compileall
import json
import os
import random
import re
import shutil
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple
from uuid import uuid4

from startup import PROGRAM

import stilltrue
from stilltrue.agent_tools.hook_runs import last_hook_run

FINDINGS = 100
MOST_SECONDS, MOST_MEGABYTES, MOST_RATIO = 10, 400, 1.5
MOST_TRIES = 30
EDITED = "sympy/core/basic.py"
METHODS = ("atoms", "subs", "xreplace", "has", "replace", "match", "doit", "rewrite")
NO_TIME = "There was no time"


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    text: str


class Project:
    """A copy of the clone, with a database and caches of its own."""

    def __init__(self, clone: Path, folder: Path) -> None:
        self.root, self.runs = folder / "sympy", list[Run]()
        self.cache = folder / "cache"
        self.variables = {"STILLTRUE_DATABASE": f"{folder}/db", "STILLTRUE_CACHE": str(self.cache)}
        subprocess.run(["git", "clone", "--quiet", "--shared", clone, self.root], check=True)

    def git(self, *arguments: str) -> None:
        author = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
        subprocess.run(["git", *author, "-c", "gc.auto=0", *arguments], cwd=self.root, check=True)

    def write_by_hand(self, findings: list[dict[str, str]]) -> None:
        (folder := self.root / ".stilltrue/findings").mkdir(parents=True)
        for number, finding in enumerate(findings):
            file = folder / f"note-{number}.md"
            file.write_text(f"---\nfile: {finding['file_path']}\n---\n{finding['content']}\n")
            self.git("add", str(file))
            self.git("commit", "--quiet", f"--message=Add note {number}")

    def store(self, findings: list[dict[str, str]]) -> None:
        """Store in another process, since a child's peak memory starts at its parent's."""
        code = "import json, sys, stilltrue\n"
        code += "stilltrue.CodebaseMemory(root='.').store_many(json.load(sys.stdin))"
        given, variables = json.dumps(findings).encode(), os.environ | self.variables
        command = [sys.executable, "-c", code]
        subprocess.run(command, input=given, cwd=self.root, env=variables, check=True)

    def hook(self, label: str, name: str, session: str = "", **fields: object) -> Run:
        """Run one hook, and print its row if it has a label."""
        os.environ.update(self.variables)
        event = {"hook_event_name": name, "session_id": session or str(uuid4()), **fields}
        with TemporaryFile("w+") as given, TemporaryFile("w+") as printed:
            json.dump(event | {"cwd": str(self.root)}, given)
            given.seek(0)
            start = time.perf_counter()
            process = subprocess.Popen([PROGRAM, "hook"], stdin=given, stdout=printed)
            _, process.returncode, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            printed.seek(0)
            output = json.loads(printed.read() or "{}").get("hookSpecificOutput", {})
        assert not last_hook_run(self.root).error, last_hook_run(self.root)
        megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        text = output.get("additionalContext", "")
        self.runs.append(run := Run(seconds, usage.ru_utime + usage.ru_stime, megabytes, text))
        if label:
            unreached = text.partition(NO_TIME)[2].strip()
            figures = f"{seconds:.1f} s | {run.cpu_seconds:.1f} s | {megabytes:.0f} MB"
            print(f"| {label} | {figures} | {unreached} |", flush=True)
        return run

    def tool(self, label: str, name: str, tool: str, path: str, session: str = "") -> Run:
        arguments = {"file_path": str(self.root / path)}
        return self.hook(label, name, session, tool_name=tool, tool_input=arguments)

    def read(self, label: str, path: str) -> Run:
        return self.tool(label, "PostToolUse", "Read", path)

    def turn(self, label: str) -> None:
        """Run each hook of a turn in which the agent changes eight signatures."""
        session, file = str(uuid4()), self.root / EDITED
        self.hook(f"{label}: start", "SessionStart", session)
        prompt = f"Why does `Basic.subs` in @{EDITED} sort its arguments?"
        self.hook(f"{label}: prompt", "UserPromptSubmit", session, prompt=prompt)
        self.tool(f"{label}: before the edit", "PreToolUse", "Edit", EDITED, session)
        original = file.read_text("utf-8")
        pattern = rf"(?m)^(    def (?:{'|'.join(METHODS)})\(self)\b"
        file.write_text(re.sub(pattern, r"\1, context", original), "utf-8")
        edit = self.tool(f"{label}: after the edit", "PostToolUse", "Edit", EDITED, session)
        assert "- broken " in edit.text or NO_TIME in edit.text, edit
        self.hook(f"{label}: stop", "Stop", session)
        file.write_text(original, "utf-8")


def findings_on(root: Path) -> Iterator[dict[str, str]]:
    """Yield a finding on a method of the edited file, then one for each of many other files."""
    yield {"file_path": EDITED, "content": "`Basic.subs` sorts unordered arguments first."}
    files = sorted(each for each in root.glob("sympy/**/*.py") if "tests" not in each.parts)
    random.Random(0).shuffle(files)
    for file in files:
        classes = (n for n in ast.parse(file.read_bytes()).body if isinstance(n, ast.ClassDef))
        methods = [(c, m) for c in classes for m in c.body if isinstance(m, ast.FunctionDef)]
        if methods:
            owner, method = methods[len(methods) // 2]
            content = f"`{owner.name}.{method.name}` is slow on large expressions."
            yield {"file_path": file.relative_to(root).as_posix(), "content": content}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--rounds", type=int, default=11)
    arguments = parser.parse_args()
    compileall.compile_dir(Path(stilltrue.__file__).parent, quiet=1)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.pop("CLAUDE_PROJECT_DIR", None)

    with TemporaryDirectory() as scratch:
        by_hand, stored = (Project(arguments.clone, Path(scratch, n).resolve()) for n in "ab")
        found = findings_on(by_hand.root)
        findings = [next(found) for _ in range(FINDINGS)]
        by_hand.write_by_hand(findings)
        time.sleep(2)  # until then, a file's time stamp is not trusted
        print("| Hook | Time | CPU time | Peak memory | There was no time |\n|---|---|---|---|---|")

        stored.turn("No findings")
        by_hand.turn("Hand-written")
        shutil.rmtree(by_hand.cache)
        for number in range(1, MOST_TRIES):
            if NO_TIME not in by_hand.read(f"Hand-written: read {number}", EDITED).text:
                break
        by_hand.turn("Taken in")

        stored.store(findings)
        time.sleep(2)
        sides = by_hand, stored
        reads = [[side.read("", EDITED) for side in sides] for _ in range(arguments.rounds)]
        assert all(findings[0]["content"] in run.text for pair in reads for run in pair), reads
        ours, base = (median(run.cpu_seconds for run in side) for side in zip(*reads, strict=True))

    runs = by_hand.runs + stored.runs
    seconds, megabytes = max(run.seconds for run in runs), max(run.megabytes for run in runs)
    print(f"\nSlowest hook: {seconds:.1f} s (goal {MOST_SECONDS})")
    print(f"Largest hook: {megabytes:.0f} MB (goal {MOST_MEGABYTES})")
    print(
        f"Read hook: {ours * 1000:.0f} ms by hand, {base * 1000:.0f} ms in the database, ", end=""
    )
    print(f"{ours / base:.2f}x (goal {MOST_RATIO})")
    sys.exit(seconds > MOST_SECONDS or megabytes > MOST_MEGABYTES or ours / base > MOST_RATIO)


if __name__ == "__main__":
    main()
