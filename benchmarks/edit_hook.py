"""What the hook after an edit costs beside another release's, and how `guard` grows with a change.

    uv run benchmarks/edit_hook.py CLONE... --beside SRC [--commits 40]
    uv run benchmarks/edit_hook.py --growth

Each of a clone's latest commits is replayed as one edit of its first source file, with a finding
on each of 30 functions in the files that those commits change. SRC is the `src` folder of the
other release. Times are processor times, taken in turn.
"""

import json
import os
import resource
import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from stilltrue.languages.reading import outline_of
from stilltrue.languages.registry import language_of

OURS = Path(__file__).parents[1] / "src"
FINDINGS, GOAL, GROWTH_GOAL = 30, 1.5, 1.25
STORE = """
import json, sys
from stilltrue import CodebaseMemory
CodebaseMemory(embedder=lambda texts: [[1.0]] * len(texts)).store_many(json.load(sys.stdin))
"""


def git(root: Path, *arguments: str) -> str:
    command = ["git", "-c", "user.name=a", "-c", "user.email=a@example.com", *arguments]
    return subprocess.check_output(command, cwd=root, text=True, errors="replace")


class Side:
    """One release, with a database and a cache of its own."""

    def __init__(self, source: Path, root: Path, data: Path) -> None:
        data.mkdir()
        self.root = root
        self.variables = os.environ | {
            "PYTHONPATH": str(source),
            "PYTHONPYCACHEPREFIX": str(data / "bytecode"),
            "STILLTRUE_DATABASE": str(data / "findings.db"),
            "STILLTRUE_CACHE": str(data / "cache"),
        }
        self.variables.pop("PYTHONDONTWRITEBYTECODE", None)

    def run(self, *arguments: str, given: object = "") -> tuple[float, str]:
        """Return the processor time and the output of Python with these arguments."""
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        output = subprocess.check_output(
            [sys.executable, *arguments],
            input=json.dumps(given),
            cwd=self.root,
            env=self.variables,
            text=True,
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, output

    def hook(self, name: str, session: str, path: str) -> tuple[float, str]:
        event = {"hook_event_name": name, "session_id": session, "cwd": str(self.root)}
        event |= {"tool_name": "Edit", "tool_input": {"file_path": str(self.root / path)}}
        return self.run("-m", "stilltrue", "hook", given=event)


def edits(root: Path, count: int) -> list[tuple[str, str]]:
    """Return the latest commits that edit a source file, each with that file, oldest first."""
    found = []
    for commit in git(root, "rev-list", "--first-parent", f"-{count * 10}", "HEAD").split()[:-1]:
        paths = git(root, "diff", "--name-only", "-z", "--diff-filter=M", f"{commit}~", commit)
        if path := next(filter(language_of, paths.split("\0")), None):
            found.append((commit, path))
    return found[:count][::-1]


def findings_on(root: Path, paths: list[str]) -> list[dict[str, object]]:
    functions = [
        (path, each.name)
        for path in dict.fromkeys(paths)
        if (root / path).is_file()
        for each in outline_of(path, (root / path).read_text("utf-8")).definitions.values()
        if each.kind == "function" and each.name.replace(".", "").isidentifier()
    ]
    return [
        {"content": f"`{name}` must not be retried.", "file_path": path, "symbols": [name]}
        for path, name in functions[:: max(len(functions) // FINDINGS, 1)][:FINDINGS]
    ]


def replay(clone: Path, other: Path, count: int, folder: Path) -> float:
    root = folder / "clone"
    git(folder, "clone", "--quiet", "--shared", str(clone.resolve()), str(root))
    chosen = edits(root, count)
    git(root, "checkout", "--quiet", f"{chosen[0][0]}~")
    sides = Side(OURS, root, folder / "ours"), Side(other, root, folder / "theirs")
    for side in sides:
        side.run("-c", STORE, given=findings_on(root, [path for _, path in chosen]))
    times: tuple[list[float], list[float]] = [], []
    for commit, path in chosen:
        git(root, "checkout", "--quiet", "--force", f"{commit}~")
        before = [side.hook("PreToolUse", commit, path)[0] for side in sides]
        git(root, "restore", "--source", commit, "--", path)
        for side, taken in zip(sides, times, strict=True):
            seconds, said = side.hook("PostToolUse", commit, path)
            assert "stilltrue failed" not in said, said
            taken.append(seconds)
    ours, theirs = map(median, times)
    slow = " and ".join(f"{quantiles(each, n=10)[-1] * 1000:.0f}" for each in times)
    print(
        f"{clone.name}: {len(chosen)} edits, {ours * 1000:.0f} ms beside {theirs * 1000:.0f} ms: "
        f"{ours / theirs:.2f}x. Ninth deciles: {slow} ms. The last hooks before an edit: "
        f"{before[0] * 1000:.0f} and {before[1] * 1000:.0f} ms"
    )
    return ours / theirs


def growth(files: int, folder: Path) -> float:
    """Time `guard` where each file gains a parameter and a call, and one in ten has a finding."""
    root = folder / "project"
    root.mkdir()

    def write(parameter: str, call: str) -> None:
        for n in range(files):
            head = f"from m{n // 2} import work_{n // 2}, other_{n // 2}\n\n\n" if n else ""
            body = (
                f"def work_{n}(a{parameter}):\n    return work_{n // 2}(a){call.format(n // 2)}\n"
            )
            (root / f"m{n}.py").write_text(f"{head}{body}\n\ndef other_{n}():\n    return {n}\n")

    write("", "")
    for command in ("init --quiet", "add .", "commit --quiet -m Start"):
        git(root, *command.split())
    side = Side(OURS, root, folder / "data")
    notes = [
        {"content": f"`{name}_{n}` is slow.", "file_path": f"m{n}.py"}
        for n in range(0, files, 10)
        for name in ("work", "other")
    ]
    side.run("-c", STORE, given=notes)
    side.run("-m", "stilltrue", "guard", "--json")  # which compiles the bytecode
    write(", b", " + other_{}()")
    seconds, output = side.run("-m", "stilltrue", "guard", "--json")
    kinds = [each["kind"] for each in json.loads(output)]
    assert kinds.count("broken") == files, kinds.count("broken")
    assert {"touches", "calls"} <= set(kinds)
    print(f"{files:,} files: {seconds:.1f} s, {len(kinds):,} remarks")
    return seconds / files


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="*", type=Path)
    parser.add_argument("--beside", type=Path)
    parser.add_argument("--commits", type=int, default=40)
    parser.add_argument("--growth", action="store_true")
    options = parser.parse_args()
    if bool(options.clones) != bool(options.beside) or not (options.clones or options.growth):
        parser.error("Give clones and --beside, or --growth.")
    ratios, per_file = [], []
    for clone in options.clones:
        with TemporaryDirectory() as folder:
            ratios.append(replay(clone, options.beside.resolve(), options.commits, Path(folder)))
    for files in (500, 2000) if options.growth else ():
        with TemporaryDirectory() as folder:
            per_file.append(growth(files, Path(folder)))
    is_slow = max(ratios, default=0) > GOAL
    sys.exit(is_slow or bool(per_file and per_file[1] > GROWTH_GOAL * per_file[0]))


if __name__ == "__main__":
    main()
