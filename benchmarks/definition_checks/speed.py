"""`users` in homeassistant, timed in turn with jedi's references. Needs Linux."""

import compileall
import itertools
import json
import os
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from statistics import median
from typing import NamedTuple

import corpora

import stilltrue
from definition_checks.jedi_oracle import JEDI
from definition_checks.python_source import PythonSource

FUNCTIONS = 20
PEER = "jedi, new process"
NEW = "users, new process"
AGAIN = "refresh and users, repeated call"
FIRST = "impact_analysis in serve, first call"
REPEATED = "impact_analysis in serve, repeated call"
TARGETS = {NEW: 0.5, REPEATED: 0.1}
USERS = """
import sys, stilltrue
stilltrue.ImportGraph.from_directory(".").users(*sys.argv[1:])
"""
REFERENCES = """
import sys
tools, cache, path, line, column = sys.argv[1:]
sys.path.append(tools)
import jedi
jedi.settings.cache_directory = cache
script = jedi.Script(path=path, project=jedi.Project("."))
script.get_references(int(line), int(column), scope="project")
"""


class Subject(NamedTuple):
    """A function, and the place of its name."""

    path: str
    symbol: str
    line: int
    column: int


class Seconds(NamedTuple):
    elapsed: float
    processor: float


def compare(count: int, scratch: Path) -> bool:
    """Print the median times over `count` seeded functions, and say whether the targets are met."""
    root = corpora.wheel("homeassistant", "2026.12.2")
    compileall.compile_dir(Path(stilltrue.__file__).parent, quiet=1)
    jedi = [REFERENCES, corpora.python_tools(JEDI), scratch / "jedi"]
    times: dict[str, list[Seconds]] = defaultdict(list)
    graph = stilltrue.ImportGraph.from_directory(root)
    with _server(root, scratch) as ask_server:
        for it in itertools.islice(_subjects(root), 1 + count):
            times[PEER].append(_run(root, *jedi, it.path, it.line, it.column))
            times[NEW].append(_run(root, USERS, it.path, it.symbol))
            times[AGAIN].append(_repeat(graph, it))
            times[FIRST].append(ask_server(it))
            times[REPEATED].append(ask_server(it))
            row = ", ".join("{:.2f} ({:.2f})".format(*its[-1]) for its in times.values())
            print(f"{it.symbol}: {row}", file=sys.stderr)
    # The first function is left out: it fills each side's caches.
    medians = {
        name: Seconds(*map(median, zip(*its[1:], strict=True))) for name, its in times.items()
    }
    print(f"homeassistant, median of {count} functions (load {os.getloadavg()[0]:.1f})")
    is_met = True
    for name, (elapsed, processor) in medians.items():
        ratios = elapsed / medians[PEER].elapsed, processor / medians[PEER].processor
        is_short = name in TARGETS and ratios[0] > TARGETS[name]
        is_met &= not is_short
        print(
            f"    {name}: {elapsed:.3f} s ({ratios[0]:.3f}x),",
            f"processor {processor:.3f} s ({ratios[1]:.3f}x)"
            + (f", SHORT of {TARGETS[name]}x" if is_short else ""),
        )
    return is_met


def _subjects(root: Path) -> Iterator[Subject]:
    """A seeded function from each of the files, in a seeded order, without special methods."""
    random, files = Random(0), sorted(root.rglob("*.py"))
    for file in random.sample(files, len(files)):
        try:
            functions = PythonSource(file).functions()
        except SyntaxError:  # written for a newer Python than this one
            continue
        if named := [it for it in functions if not it[1].name.startswith("__")]:
            symbol, node = random.choice(named)
            line = file.read_text("utf-8").split("\n")[node.lineno - 1]
            column = line.index(f"def {node.name}") + len("def ")
            yield Subject(file.relative_to(root).as_posix(), symbol, node.lineno, column)


def _run(root: Path, program: str, *arguments: object) -> Seconds:
    command = [sys.executable, "-I", "-c", program, *map(str, arguments)]
    return _time(lambda: subprocess.run(command, cwd=root, check=True), os.getpid())


def _repeat(graph: stilltrue.ImportGraph, subject: Subject) -> Seconds:
    """The part of the server's repeated call that is not the ranking of tests."""
    graph.users(subject.path, subject.symbol)
    return _time(lambda: graph.refresh().users(subject.path, subject.symbol), os.getpid())


@contextmanager
def _server(root: Path, scratch: Path) -> Iterator[Callable[[Subject], Seconds]]:
    """A function that times one call of the tool in a running `stilltrue serve`."""
    command = [sys.executable, "-I", "-m", "stilltrue", "serve", "--root", root]
    command += ["--database", scratch / "findings.db"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=root, **pipes) as server:
        numbers = itertools.count(1)

        def send(**message: object) -> None:
            print(json.dumps({"jsonrpc": "2.0"} | message), file=server.stdin, flush=True)

        def request(method: str, **parameters: object) -> dict:
            send(id=next(numbers), method=method, params=parameters)
            return json.loads(server.stdout.readline())["result"]

        def call(subject: Subject) -> None:
            arguments = {"file_path": subject.path, "symbol": subject.symbol}
            result = request("tools/call", name="impact_analysis", arguments=arguments)
            if result.get("isError"):
                raise SystemExit(f"impact_analysis refused {arguments}: {result['content']}")

        client = {"name": "benchmark", "version": "1"}
        request("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=client)
        send(method="notifications/initialized")
        yield lambda subject: _time(lambda: call(subject), server.pid)


def _time(action: Callable[[], object], pid: int) -> Seconds:
    before, started = _processor_seconds(pid), time.perf_counter()
    action()
    return Seconds(time.perf_counter() - started, _processor_seconds(pid) - before)


def _processor_seconds(pid: int) -> float:
    """What a process and its finished children have used, in user and system mode."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
