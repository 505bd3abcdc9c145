"""Whole processes, timed in turn with their peers. Needs Linux or macOS."""

import compileall
import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import corpora

import stilltrue
from graph_checks.accuracy import node_tools, rxjs

ROUNDS = int(os.environ.get("ROUNDS", "15"))
PEERS = ("ruff==0.17.8", "grimp==3.21")
BUILD = "import sys, stilltrue; graph = stilltrue.ImportGraph.from_directory(sys.argv[1])"
GRIMP = "import grimp; grimp.build_graph('homeassistant', cache_dir=None)"


def python() -> None:
    root = corpora.wheel("homeassistant", "2026.12.2")
    with TemporaryDirectory() as scratch:
        peers = Path(scratch, "peers")
        subprocess.run(["uv", "venv", "--quiet", "--python", sys.executable, peers], check=True)
        install = ["uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", peers]
        subprocess.run([*install, *PEERS], check=True)
        impact = "; graph.format_impact('homeassistant/components/light/__init__.py')"
        commands = {
            "ruff": [peers / "bin/ruff", "analyze", "graph", "--quiet", "--isolated"],
            "grimp": [peers / "bin/python", "-c", GRIMP],
            "cold": _ours(root),
            "unchanged": _ours(root),
            "unchanged, with one impact": _ours(root, impact),
        }
        _table("homeassistant", _race(commands, root), ["ruff", "grimp"])
    if sys.platform == "linux":
        print(f"    peak memory, cold, workers included: {_peak_memory(_ours(root)):.0f} MB")


def scaling() -> None:
    """One copy of sympy against ten, each a project of its own."""
    package = corpora.sdist("sympy", "1.14.0") / "sympy"
    with TemporaryDirectory() as scratch:
        for folder in ["one/0", *(f"ten/{n}" for n in range(10))]:
            shutil.copytree(package, Path(scratch, folder, "sympy"))
        commands = {f"cold, {size}": _ours(Path(scratch, size)) for size in ("one", "ten")}
        _table("copies of sympy", _race(commands, Path(scratch)), ["cold, one"])


def typescript() -> None:
    cruiser = node_tools() / "dependency-cruiser/bin/dependency-cruise.mjs"
    options = ["--no-config", "--ts-pre-compilation-deps", "--output-type=json"]
    commands = {"dependency-cruiser": ["node", cruiser, *options, "."], "cold": _ours(rxjs())}
    _table("rxjs", _race(commands, rxjs()), ["dependency-cruiser"])


def _ours(root: Path, then: str = "") -> list:
    return [sys.executable, "-I", "-c", BUILD + then, root]


def _race(commands: dict[str, list], folder: Path) -> dict[str, float]:
    """Each command's median seconds. One whose name starts with "cold" has no cache."""
    compileall.compile_dir(Path(stilltrue.__file__).parent, quiet=1)
    seconds: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(1 + ROUNDS):  # the first fills the operating system's file cache
        for name, command in commands.items():
            if name.startswith("cold"):
                _forget()
            start = time.perf_counter()
            subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
            seconds[name].append(time.perf_counter() - start)
    return {name: statistics.median(times[1:]) for name, times in seconds.items()}


def _table(title: str, seconds: dict[str, float], peers: list[str]) -> None:
    print(f"{title} (load {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores)")
    for name, time_taken in seconds.items():
        ratios = [f"{time_taken / seconds[p]:.2f}x {p}" for p in peers if name not in peers]
        print(f"    {name}: {time_taken:.3f} s", *ratios, sep="; ")


def _peak_memory(command: list) -> float:
    """The highest resident sizes of a process and its children, added up."""
    _forget()
    peaks: dict[str, int] = {}
    with subprocess.Popen(command) as process:
        while process.poll() is None:
            try:
                lists = Path(f"/proc/{process.pid}/task").glob("*/children")
                for pid in [str(process.pid), *" ".join(f.read_text() for f in lists).split()]:
                    words = Path(f"/proc/{pid}/status").read_text().split()
                    peaks[pid] = int(words[words.index("VmHWM:") + 1])
            except (OSError, ValueError):  # it has just ended
                pass
            time.sleep(0.002)
    return sum(peaks.values()) / 1024


def _forget() -> None:
    shutil.rmtree(os.environ["STILLTRUE_CACHE"], ignore_errors=True)
