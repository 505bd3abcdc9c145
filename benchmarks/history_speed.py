"""What indexing history costs beside `git log -p`, and a question beside a `recall`.

    uv run benchmarks/history_speed.py CLONE [--questions 10]

CLONE is only read. Indexing runs in a new process with an empty cache. The questions are the
subjects of commits, drawn with seed 0, and each has a finding about a file that it changed. The
sides take turns. CPU time includes git's, and memory is that of the largest process.
"""

import os
import random
import resource
import statistics
import subprocess
import sys
import time
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from stilltrue import CodebaseMemory, History

INDEX = """
import stilltrue, time
times = []
count = stilltrue.History().build_index(lambda *_: times.append(time.process_time()))
quarters = [times[(len(times) - 1) * n // 4] for n in range(5)]
spent = (f"{b - a:.1f}" for a, b in zip(quarters, quarters[1:]))
print(count, "commits; own CPU seconds for each quarter:", *spent)
"""
SEARCH = "import stilltrue, sys; stilltrue.History().search(sys.argv[1])"
RECALL = """
import stilltrue, sys
stilltrue.CodebaseMemory("bench", root=".", database=sys.argv[2]).recall(sys.argv[1])
"""


def cost(work: Callable[[], object]) -> tuple[float, float]:
    """Return the seconds that some work takes on the clock, and of CPU."""

    def cpu() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    start, used = time.perf_counter(), cpu()
    work()
    return time.perf_counter() - start, cpu() - used


def compare(label: str, pairs: list[tuple[Callable[[], object], Callable[[], object]]]) -> None:
    costs = [(*cost(peer), *cost(ours)) for ours, peer in pairs]
    peer_clock, peer_cpu, clock, cpu = map(statistics.median, zip(*costs, strict=True))
    print(
        f"{label}: {clock:.3f} s against {peer_clock:.3f} s ({clock / peer_clock:.2f}x); "
        f"CPU {cpu:.3f} s against {peer_cpu:.3f} s ({cpu / peer_cpu:.2f}x)"
    )


def main() -> None:
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--questions", type=int, default=10)
    given = parser.parse_args()
    run = partial(subprocess.run, cwd=given.clone, check=True)

    def python(*arguments: str) -> Callable[[], object]:
        return partial(run, [sys.executable, "-W", "ignore", "-c", *arguments])

    with TemporaryDirectory() as scratch:
        os.environ["STILLTRUE_CACHE"] = f"{scratch}/cache"
        database = f"{scratch}/findings.db"
        memory = CodebaseMemory("bench", root=given.clone, database=database)
        seconds, cpu = cost(python(INDEX))
        megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
        on_disk = sum(file.stat().st_size for file in Path(scratch).glob("cache/*/history-*"))
        log, log_cpu = cost(partial(run, ["git", "log", "-p"], stdout=subprocess.DEVNULL))
        print(
            f"Indexing: {seconds:.1f} s against {log:.1f} s ({seconds / log:.2f}x); "
            f"CPU {cpu:.1f} s against {log_cpu:.1f} s; "
            f"{megabytes:.0f} MB of memory, {on_disk / 1e6:.0f} MB on disk"
        )
        options = "-300", "--no-merges", "--diff-filter=M", "--name-only", "--format=%x00%s"
        text = run(["git", "log", *options], capture_output=True, text=True).stdout
        commits = [each.strip().split("\n") for each in text.split("\0")[1:]]
        commits = [each for each in commits if (given.clone / each[-1]).is_file()]
        drawn = random.Random(0).sample(commits, given.questions)
        history, questions = History(given.clone), [each[0] for each in drawn]
        for subject, *_, path in drawn:
            memory.store(subject, file_path=path)
        for question in questions:
            history.search(question)
            memory.recall(question)
        warm = [(partial(history.search, q), partial(memory.recall, q)) for q in questions]
        compare("A question in a running process", warm)
        new = [(python(SEARCH, q), python(RECALL, q, database)) for q in questions[:5]]
        compare("A question in a new process", new)


if __name__ == "__main__":
    main()
