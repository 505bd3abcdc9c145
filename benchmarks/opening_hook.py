"""What the hooks at the start and the stop cost as the memory grows, and what `lint` adds.

    uv run benchmarks/opening_hook.py

Every time is the processor time of a whole process and its children, taken in turn with its
baseline, with bytecode cached. It needs a POSIX system.
"""

import compileall
import json
import os
import subprocess
import sys
import time
from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from startup import PROGRAM, children_seconds, compare

import stilltrue

FINDINGS_PER_FILE = 5
STATEMENTS = 100
HOOKS_TO_READ_ALL = 2
"""One hook has no time to parse every shared file, and the next carries on."""


class Project:
    """A repository with findings on every file. One finding in fifty is on the whole of it."""

    def __init__(self, root: Path, files: int, findings: int, *, has_instructions: bool) -> None:
        self.root, self.files = root, files
        for number in range(files):
            self.write(number, "+")
        (root / "release.py").write_text("def release():\n    return 1\n")
        if has_instructions:
            named = (number % files for number in range(STATEMENTS))
            lines = (f"- `step_{number}_0` is in `{self.path(number)}`." for number in named)
            (root / "CLAUDE.md").write_text("\n".join([*lines, "- Run `release.py`.\n"]))
        self.git("init", "--quiet")
        self.commit()
        (root / "release.py").unlink()
        self.commit()
        with self.memory() as memory:
            memory.store_many(self.finding(number) for number in range(findings))

    def memory(self) -> stilltrue.CodebaseMemory:
        # No hook that is timed here searches, so the vectors do not matter.
        return stilltrue.CodebaseMemory(root=self.root, embedder=lambda texts: [[1]] * len(texts))

    def share(self) -> None:
        with self.memory() as memory:
            memory.share()
        self.git("add", ".stilltrue")
        self.git("commit", "--quiet", "--message=Share")

    def path(self, number: int) -> str:
        return f"package_{number // 50}/module_{number}.py"

    def finding(self, number: int) -> dict[str, str]:
        if number % 50 == 49:
            return {"content": f"Rule {number}: releases are cut on Fridays."}
        file, step = number % self.files, number // self.files
        return {"content": f"`step_{file}_{step}` overflows.", "file_path": self.path(file)}

    def write(self, number: int, operator: str) -> None:
        (file := self.root / self.path(number)).parent.mkdir(parents=True, exist_ok=True)
        steps = (f"def step_{number}_{n}(x):\n    return x {operator} {n}\n" for n in range(20))
        file.write_text("\n".join(steps))

    def change_a_fifth(self) -> None:
        for number in range(0, self.files, 5):
            self.write(number, "-")

    def git(self, *arguments: str) -> None:
        author = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
        subprocess.run(["git", *author, "-c", "gc.auto=0", *arguments], cwd=self.root, check=True)

    def commit(self) -> None:
        self.git("add", "--all")
        self.git("commit", "--quiet", "--message=Change")

    def hook(self, name: str, session: str, expected: str = "", **fields: object) -> float:
        event = {"hook_event_name": name, "session_id": session, "cwd": str(self.root), **fields}
        before = children_seconds()
        done = subprocess.run(
            [PROGRAM, "hook"], input=json.dumps(event), capture_output=True, text=True, check=True
        )
        assert expected in done.stdout, done
        return children_seconds() - before

    def opening(self, expected: str = "CLAUDE.md:101 stale") -> float:
        return self.hook("SessionStart", str(uuid4()), expected)

    def stop_after_a_shell_edit(self) -> float:
        session = str(uuid4())
        self.hook("SessionStart", session)
        self.write(1, "*")
        self.hook("PostToolUse", session, tool_name="Bash", tool_input={"command": "./fix"})
        seconds = self.hook("Stop", session, "> `step_1_")
        self.write(1, "+")
        return seconds


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    rounds = parser.parse_args().rounds
    compileall.compile_dir(Path(stilltrue.__file__).parent, quiet=1)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.pop("CLAUDE_PROJECT_DIR", None)

    with TemporaryDirectory() as scratch:
        os.environ.update(STILLTRUE_DATABASE=f"{scratch}/db", STILLTRUE_CACHE=f"{scratch}/cache")

        def project(name: str, findings: int, *, has_instructions: bool = True) -> Project:
            root, files = Path(scratch, name).resolve(), max(findings // FINDINGS_PER_FILE, 20)
            return Project(root, files, findings, has_instructions=has_instructions)

        small, large = project("small", 100), project("large", 10_000)
        small.change_a_fifth()
        large.change_a_fifth()
        # With no findings the hook is at its quickest, and so lint's share at its greatest.
        linted, bare = project("linted", 0), project("bare", 0, has_instructions=False)
        time.sleep(2)  # until then, a file's time stamp is not trusted
        cases = [
            ("Opening: 10,000 findings, beside 100", 3, large.opening, small.opening),
            ("Opening: lint, beside none", 1.2, linted.opening, partial(bare.opening, "recall")),
            (
                "Stop: 10,000 findings, beside 100",
                3,
                large.stop_after_a_shell_edit,
                small.stop_after_a_shell_edit,
            ),
        ]
        print("| | stilltrue | Baseline | Ratio | Goal | First run |\n|---|---|---|---|---|---|")
        met = [compare(*case, rounds) for case in cases]
        large.share()
        small.share()
        time.sleep(2)
        for _ in range(HOOKS_TO_READ_ALL):
            large.opening("")
        shared = (partial(each.opening, "Fridays") for each in (large, small))
        met.append(compare("Opening: 10,000 shared findings, beside 100", 3, *shared, rounds))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
