"""How long an agent waits for stilltrue to start, as a ratio to the least that it could wait.

    uv run benchmarks/startup.py

Every time is a whole process, taken in turn with its baseline, with bytecode cached.
"""

import compileall
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import time
from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from uuid import uuid4

import stilltrue

PROGRAM = shutil.which("stilltrue", path=sysconfig.get_path("scripts"))
PACKAGES, MODULES, FINDINGS = 100, 100, 1000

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


def make_repository(root: Path) -> None:
    """10,000 committed files that import one another, a tenth of them tests, and 1,000 findings."""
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
    with stilltrue.CodebaseMemory(root=root) as memory:
        memory.store_many(
            {
                "content": f"`step_{n // 200}` overflows on batch {n}.",
                "file_path": f"package_{n % 100}/module_{n // 100 % 2 + 1}.py",
            }
            for n in range(FINDINGS)
        )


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


def read_hook(root: Path, path: str, expected: str = "") -> float:
    from stilltrue.agent_tools.hook_runs import last_hook_run

    event = {
        "hook_event_name": "PostToolUse",
        "session_id": str(uuid4()),  # or the second briefing would be skipped
        "cwd": str(root),
        "tool_name": "Read",
        "tool_input": {"file_path": str(root / path)},
    }
    elapsed = run(root, [PROGRAM, "hook"], json.dumps(event), expected)
    assert not last_hook_run(root).error  # a hook that failed is silent too
    return elapsed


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
    rounds = parser.parse_args().rounds
    compileall.compile_dir(Path(stilltrue.__file__).parent, quiet=1)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

    with TemporaryDirectory() as scratch:
        root = Path(scratch).resolve() / "repository"
        os.environ.update(STILLTRUE_DATABASE=f"{scratch}/db", STILLTRUE_CACHE=f"{scratch}/cache")
        make_repository(root)

        def python() -> float:
            return run(root, [sys.executable, "-c", "pass"])

        cases = [
            (
                "MCP handshake",
                1.3,
                lambda: handshake(root, PROGRAM, "serve"),
                lambda: handshake(root, sys.executable, "-c", EMPTY_SERVER),
            ),
            ("Read hook, no findings", 8, lambda: read_hook(root, "package_9/module_9.py"), python),
            (
                "Read hook, 5 findings",
                40,
                lambda: read_hook(root, "package_9/module_1.py", "Nearest tests: package_"),
                python,
            ),
        ]
        print("| | stilltrue | Baseline | Ratio | Goal | First run |\n|---|---|---|---|---|---|")
        met = [compare(*case, rounds) for case in cases]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
