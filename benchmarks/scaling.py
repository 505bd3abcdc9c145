"""How the cost of anchors and verdicts grows with the size of a file, and a server's memory.

    uv run benchmarks/scaling.py [classes] [renames] [nesting] [server]

Times are processor time. It exits with 1 if a goal is missed. It needs Linux or macOS.
"""

import gc
import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

from stilltrue import CodebaseMemory

STILLTRUE = (sys.executable, "-m", "stilltrue")
MAX_GROWTH = 12
MAX_SERVER_MEGABYTES = 300
EDITS, EDITED_BYTES, DEPTH = 200, 229_000, 3000
CLASSES = {
    "py": "class Model#:\n    def run(self):\n        return #\n",
    "rs": "struct Model#;\nimpl Model# {\n    fn run(&self) -> i32 { # }\n}\n",
    "cpp": "class Model# {\n  int run();\n};\nint Model#::run() { return #; }\n",
    "rb": "class Model#\n  def run\n    #\n  end\nend\n",
}
"""One class in each language, with `#` for its number."""


def open_memory(root: Path) -> CodebaseMemory:
    """Open a memory whose embedder costs nothing, since no verdict depends on a vector."""
    return CodebaseMemory(root=root, embedder=lambda texts: [[1.0]] * len(texts))


def new_repository(scratch: Path) -> Path:
    root = scratch / uuid4().hex
    subprocess.run(["git", "init", "--quiet", root], check=True)
    return root


def functions(count: int, prefix: str) -> str:
    return "".join(
        f"def {prefix}_{n}(value):\n    return scale(value, {n}) + len(str(value))\n\n\n"
        for n in range(count)
    )


def anchor_classes(extension: str, scratch: Path, count: int) -> float:
    root = new_repository(scratch)
    file = root / f"models.{extension}"
    file.write_text("".join(CLASSES[extension].replace("#", str(n)) for n in range(count)), "utf-8")
    with open_memory(root) as memory:
        gc.collect()  # or this run would pay for the garbage of the one before
        start = time.process_time()
        memory.store("These are generated.", file_path=file.name)
        return time.process_time() - start


def hook_after_renames(scratch: Path, count: int) -> float:
    root = new_repository(scratch)
    file = root / "steps.py"
    file.write_text(functions(count, "step"), "utf-8")
    with open_memory(root) as memory:
        memory.store_many(
            {"content": f"`step_{n}` overflows.", "file_path": file.name} for n in range(count)
        )
    file.write_text(functions(count, "stage"), "utf-8")
    event = {
        "hook_event_name": "PostToolUse",
        "session_id": str(uuid4()),
        "cwd": str(root),
        "tool_name": "Read",
        "tool_input": {"file_path": str(file)},
    }
    start = children_time()
    hook = subprocess.run(
        [*STILLTRUE, "hook"], cwd=root, input=json.dumps(event), capture_output=True, text=True
    )
    assert "suspect note on steps.py" in hook.stdout, hook
    return children_time() - start


def children_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def growth(scratch: Path, name: str, measure: Callable[[Path, int], float], count: int) -> bool:
    measure(scratch, 5)  # loads the grammar
    rounds = [(measure(scratch, count), measure(scratch, count * 10)) for _ in range(5)]
    small, large = map(median, zip(*rounds, strict=True))
    print(
        f"{name}: {small * 1000:.0f} ms for {count:,} and {large * 1000:.0f} ms for "
        f"{count * 10:,}, which is {large / small:.1f}x (goal: {MAX_GROWTH}x)"
    )
    return large / small <= MAX_GROWTH


def classes(scratch: Path) -> bool:
    results = [
        growth(scratch, f"Anchoring .{extension} classes", partial(anchor_classes, extension), 500)
        for extension in CLASSES
    ]
    return all(results)


def nesting(scratch: Path) -> bool:
    root = new_repository(scratch)
    files = {
        "brackets.py": "[" * DEPTH + "name" + "]" * DEPTH + " = 1\n",
        "blocks.py": "".join(" " * n + "if ready:\n" for n in range(600)) + " " * 600 + "x = 1\n",
        "calls.py": "def run():\n    return " + "f(" * DEPTH + "1" + ")" * DEPTH + "\n",
        "pattern.ts": "const " + "[" * DEPTH + "name" + "]" * DEPTH + " = 1\n",
        "namespaces.ts": "namespace A {" * DEPTH + "const x = 1" + "}" * DEPTH + "\n",
        "blocks.go": "package a\nfunc run() " + "{" * DEPTH + "x(1)" + "}" * DEPTH + "\n",
    }
    start, flagged = time.process_time(), 0
    with open_memory(root) as memory:
        for name, text in files.items():
            (root / name).write_text(text, "utf-8")
            id = memory.store(f"It nests deeply ({len(text)}).", file_path=name)
            (root / name).write_text(text.replace("1", "2"), "utf-8")
            flagged += memory.get(id)["status"] in ("suspect", "stale")
    seconds = time.process_time() - start
    print(f"Deep nesting: {flagged} of {len(files)} edits were flagged, in {seconds:.1f} s")
    return flagged == len(files)


def server_memory(scratch: Path) -> bool:
    root = new_repository(scratch)
    text = functions(4000, "step")
    text = text[: text.rindex("def ", 0, EDITED_BYTES)]
    (root / "steps.py").write_text(text, "utf-8")
    pipe = subprocess.PIPE
    server = subprocess.Popen([*STILLTRUE, "serve"], cwd=root, stdin=pipe, stdout=pipe, text=True)

    def send(method: str, **message: Any) -> None:
        print(json.dumps({"jsonrpc": "2.0", "method": method, **message}), file=server.stdin)
        server.stdin.flush()

    def call(tool: str, **arguments: str) -> str:
        send("tools/call", id=uuid4().hex, params={"name": tool, "arguments": arguments})
        return server.stdout.readline()

    client = {"name": "benchmark", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    send("initialize", id=0, params=hello)
    server.stdout.readline()
    send("notifications/initialized")
    call("store_finding", content="`step_7` overflows on large values.", file_path="steps.py")
    for edit in range(EDITS):
        (root / "steps.py").write_text(text.replace(", 7)", f", -{edit})"), "utf-8")
        answer = call("recall_findings", query="step_7 overflows")
        assert "step_7 changed" in answer, answer
    server.stdin.close()
    _, _, usage = os.wait4(server.pid, 0)
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"serve: at most {peak:.0f} MB through {EDITS} edits (goal: {MAX_SERVER_MEGABYTES} MB)")
    return peak < MAX_SERVER_MEGABYTES


CHECKS: dict[str, Callable[[Path], bool]] = {
    # First, since a child's peak memory counts that of this process when it was started.
    "server": server_memory,
    "classes": classes,
    "renames": lambda scratch: growth(scratch, "Hook, renamed functions", hook_after_renames, 50),
    "nesting": nesting,
}


def main() -> None:
    with TemporaryDirectory() as scratch:
        os.environ.update(STILLTRUE_DATABASE=f"{scratch}/db", STILLTRUE_CACHE=f"{scratch}/cache")
        results = [CHECKS[name](Path(scratch).resolve()) for name in sys.argv[1:] or CHECKS]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
