"""What verdicts add to a warm recall, in a repository of more than 10,000 files."""

import os
import random
import subprocess
import time
from collections.abc import Callable
from statistics import median
from unittest.mock import patch

import corpora

from freshness_checks.workspace import memory_of
from stilltrue import CodebaseMemory
from stilltrue.freshness import Verdict
from stilltrue.languages.reading import outline_of

FINDINGS, QUERIES, ROUNDS = 1000, 100, 15
UNJUDGED = Verdict("fresh", "", [])


def run() -> None:
    with memory_of(corpora.wheel("homeassistant", "2026.12.2"), real_model=True) as memory:
        for command in (["init", "-q"], ["add", "--all"]):
            subprocess.run(["git", *command], cwd=memory.root, check=True)
        files = sorted(memory.root.rglob("*.py"))
        time.sleep(2)  # until then a file's time is not trusted, and it is read on every call
        notes = []
        for file in random.Random(0).sample(files, 2 * FINDINGS):
            defined = outline_of(file.name, file.read_text("utf-8")).definitions.values()
            if names := [each.name for each in defined if each.kind == "function"]:
                about = f"{file.parent.name} {names[-1]}".replace("_", " ").replace(".", " ")
                notes.append((f"`{names[-1]}` is where we handle {about}.", file, about))
        notes = notes[:FINDINGS]
        memory.store_many({"content": text, "file_path": file} for text, file, _ in notes)
        print(f"{len(files):,} Python files, {len(notes):,} findings")
        time_recalls(memory, [about for _, _, about in notes[:QUERIES]])
        stores = [seconds(memory.store, text, file_path=file) for text, file, _ in notes[:9]]
        print(f"store: {median(stores) * 1e3:.0f} ms")

        text, file, _ = notes[0]
        id = memory.store(text, file_path=file)
        file.rename(file.with_name("moved_away.py"))
        first, *later = (seconds(memory.get, id) for _ in range(6))
        print(
            f"search for moved code: {first * 1e3:.0f} ms, then {median(later) * 1e3:.0f} ms",
            end="; ",
        )
        print(f"{memory.get(id)['status']} in {memory.get(id)['file_path'].rpartition('/')[2]}")

        text, file, _ = notes[1]
        id, was = memory.store(text, file_path=file), file.stat()
        file.write_bytes(file.read_bytes().replace(b"(", b"["))
        os.utime(file, ns=(was.st_atime_ns, was.st_mtime_ns))
        print(f"an edit of the same size and time, at the next call: {memory.get(id)['status']}")


def time_recalls(memory: CodebaseMemory, queries: list[str]) -> None:
    """Each query in turn with verdicts and with a judge that does nothing."""
    judged, bare = [], []
    for _ in range(ROUNDS + 1):
        # Far apart in the list, so that neither call warms anything for the other.
        for query, other in zip(queries, queries[50:] + queries[:50], strict=True):
            judged.append(seconds(memory.recall, query))
            with patch("stilltrue.codebase_memory.reading.judge", lambda *_: UNJUDGED):
                bare.append(seconds(memory.recall, other))
    with_verdicts, without = (median(times[len(queries) :]) for times in (judged, bare))
    print(
        f"warm recall: {with_verdicts * 1e3:.2f} ms with verdicts, {without * 1e3:.2f} ms without "
        f"({with_verdicts / without - 1:+.0%})"
    )


def seconds(action: Callable[..., object], *args: object, **options: object) -> float:
    start = time.perf_counter()
    action(*args, **options)
    return time.perf_counter() - start
