"""How long an agent waits for stilltrue to start, as a ratio to the least that it could wait.

    uv run benchmarks/startup.py [--beside PROGRAM]

Every time is a whole process, taken in turn with its baseline, with bytecode cached. PROGRAM is
the `stilltrue` of another release. The read hooks are then compared, in processor time.
"""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import time
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch
from uuid import uuid4

from stilltrue.agent_tools.hook_runs import last_hook_run

PROGRAM = shutil.which("stilltrue", path=sysconfig.get_path("scripts"))
PACKAGES, MODULES, FINDINGS = 100, 100, 1000
READS = {  # the goal as a multiple of Python's own start, the file, and what the hook has to say
    "Read hook, no findings": (8, "package_9/module_9.py", ""),
    "Read hook, 5 findings": (40, "package_9/module_1.py", "Nearest tests: package_"),
}

EMPTY_SERVER = """
import asyncio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

async def list_tools(context, params):
    return types.ListToolsResult(tools=[])

async def main():
    server = Server("empty", on_list_tools=list_tools)
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())

asyncio.run(main())
"""

STORE = """
import compileall, json, sys, stilltrue
compileall.compile_dir(stilltrue.__path__[0], quiet=1)
with stilltrue.CodebaseMemory(root=".") as memory:
    memory.store_many(json.load(sys.stdin))
"""


def make_repository(root: Path) -> None:
    """10,000 committed files that import one another, a tenth of them tests."""
    for package in range(PACKAGES):
        (folder := root / f"package_{package}").mkdir(parents=True)
        (folder / "__init__.py").touch()
        for module in range(1, MODULES):
            name = f"test_{module}.py" if module > MODULES * 0.9 else f"module_{module}.py"
            imports = [
                f"from package_{package} import module_{module // 2 or 2}",
                f"from package_{package // 2}.module_{module % 7 + 1} import step_0 as base",
            ]
            steps = [f"def step_{n}(value):\n    return base(value) + {n}\n" for n in range(20)]
            (folder / name).write_text("\n".join([*imports, "", *steps]), "utf-8")
    git = ["git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    for command in (["init", "--quiet"], ["add", "--all"], ["commit", "--quiet", "--message=All"]):
        subprocess.run([*git, "-c", "gc.auto=0", *command], cwd=root, check=True)
    time.sleep(2)  # until then, a file's time stamp is not trusted


def store_findings(root: Path, program: str) -> None:
    """Store 1,000 findings with the release that is to read them."""
    findings = [
        {
            "content": f"`step_{n // 200}` overflows on batch {n}.",
            "file_path": f"package_{n % 100}/module_{n // 100 % 2 + 1}.py",
        }
        for n in range(FINDINGS)
    ]
    python = shutil.which("python", path=Path(program).parent)
    run(root, [python, "-c", STORE], json.dumps(findings))


def handshake(root: Path, *command: str) -> float:
    """From starting a server until it has listed its tools."""
    client = {"name": "benchmark", "version": "1"}
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
    started = time.perf_counter()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=root, **pipes) as server:
        for message in (
            {"id": 1, "method": "initialize", "params": hello},
            {"method": "notifications/initialized"},
            {"id": 2, "method": "tools/list"},
        ):
            print(json.dumps({"jsonrpc": "2.0"} | message), file=server.stdin, flush=True)
            if "id" in message:
                assert "result" in json.loads(server.stdout.readline())
        return time.perf_counter() - started


def run(root: Path, command: list[str], stdin: str = "", expected: str = "") -> float:
    started = time.perf_counter()
    done = subprocess.run(
        command, cwd=root, input=stdin, capture_output=True, text=True, check=True
    )
    elapsed = time.perf_counter() - started
    assert expected in done.stdout if expected else not done.stdout, done
    return elapsed


def read_hook(root: Path, path: str, expected: str, program: str = PROGRAM) -> float:
    event = {
        "hook_event_name": "PostToolUse",
        "session_id": str(uuid4()),  # or the second briefing would be skipped
        "cwd": str(root),
        "tool_name": "Read",
        "tool_input": {"file_path": str(root / path)},
    }
    elapsed = run(root, [program, "hook"], json.dumps(event), expected)
    assert not last_hook_run(root).error  # a hook that failed is silent too
    return elapsed


def data_in(folder: Path) -> dict[str, str]:
    return {"STILLTRUE_DATABASE": str(folder / "db"), "STILLTRUE_CACHE": str(folder / "cache")}


def children_seconds() -> float:
    """Return the processor time of the child processes that have ended. It needs POSIX."""
    import resource

    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def beside_release(root: Path, program: str) -> list[tuple]:
    """Pair each read hook with that of another release, which gets its own database and cache."""
    theirs = data_in(root.parent / "other")
    with patch.dict(os.environ, theirs):
        store_findings(root, program)

    def seconds(read: tuple[str, str], program: str, environment: dict[str, str]) -> float:
        before = children_seconds()
        with patch.dict(os.environ, environment):
            read_hook(root, *read, program)
        return children_seconds() - before

    return [
        (name, 1, partial(seconds, read, PROGRAM, {}), partial(seconds, read, program, theirs))
        for name, (_, *read) in READS.items()
    ]


def compare(
    name: str, goal: float, ours: Callable[[], float], baseline: Callable[[], float], rounds: int
) -> bool:
    first, _ = ours(), baseline()
    times = [(ours(), baseline()) for _ in range(rounds)]
    mine, theirs = (median(column) for column in zip(*times, strict=True))
    print(
        f"| {name} | {mine * 1000:.0f} ms | {theirs * 1000:.0f} ms | {mine / theirs:.2f}x "
        f"| {goal}x | {first * 1000:.0f} ms |"
    )
    return mine / theirs <= goal


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--beside", metavar="PROGRAM", type=os.path.abspath)
    options = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

    with TemporaryDirectory() as scratch:
        root = Path(scratch).resolve() / "repository"
        os.environ.update(data_in(root.parent))
        make_repository(root)
        store_findings(root, PROGRAM)

        def python() -> float:
            return run(root, [sys.executable, "-c", "pass"])

        cases = [
            (
                "MCP handshake",
                1.3,
                lambda: handshake(root, PROGRAM, "serve"),
                lambda: handshake(root, sys.executable, "-c", EMPTY_SERVER),
            ),
            *(
                (name, goal, partial(read_hook, root, *read), python)
                for name, (goal, *read) in READS.items()
            ),
        ]
        if options.beside:
            cases = beside_release(root, options.beside)
        print("| | stilltrue | Baseline | Ratio | Goal | First run |\n|---|---|---|---|---|---|")
        met = [compare(*case, options.rounds) for case in cases]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
