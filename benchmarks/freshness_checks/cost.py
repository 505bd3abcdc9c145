"""What verdicts add to a warm recall, in a repository of more than 10,000 files."""

import os
import random
import subprocess
import time
from collections.abc import Callable
from statistics import median
from unittest.mock import patch

import corpora

from freshness_checks.workspace import memory_of, tally
from stilltrue import CodebaseMemory
from stilltrue.freshness import Verdict
from stilltrue.languages.reading import outline_of

FINDINGS, QUERIES, ROUNDS = 1000, 100, 15
UNJUDGED = Verdict("fresh", "", [])


def run() -> None:
    with memory_of(corpora.wheel("homeassistant", "2026.12.2"), real_model=True) as memory:
        subprocess.run(["git", "init", "-q"], cwd=memory.root, check=True)
        commit(memory)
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
        time_stale_results(memory, notes[-1][2])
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


def time_stale_results(memory: CodebaseMemory, query: str) -> None:
    """Time a query, then change the functions behind its five results and time it again."""

    def warm_recall() -> float:
        time.sleep(2)
        return median(seconds(memory.recall, query, top_k=5) for _ in range(20 * ROUNDS))

    unchanged = warm_recall()
    # All that could take their place too, since stale findings may rank lower.
    for finding in memory.recall(query, top_k=40):
        file, (place, *_) = memory.root / finding["file_path"], finding["anchors"]
        lines = file.read_text("utf-8").split("\n")
        last = lines[(place["end_line"] or 1) - 1]
        lines.insert(place["end_line"] or 0, last.removesuffix(last.lstrip()) + "audit()")
        file.write_text("\n".join(lines), "utf-8")
    commit(memory)
    first, stale = seconds(memory.recall, query, top_k=5), warm_recall()
    results = memory.recall(query, top_k=5)
    explained = [each for each in results if each["evidence"] and each["changed_by"]]
    print(
        f"recall of {tally(results)} ({len(explained)} with evidence and commit): "
        f"{first * 1e3:.0f} ms, then {stale * 1e3:.2f} ms, "
        f"{stale / unchanged:.2f} times as long as on unchanged code"
    )


def commit(memory: CodebaseMemory) -> None:
    settings = ["-c", "user.name=Benchmark", "-c", "user.email=a@example.com", "-c", "gc.auto=0"]
    for command in (["add", "--all"], ["commit", "--quiet", "--message=Change"]):
        subprocess.run(["git", *settings, *command], cwd=memory.root, check=True)


def seconds(action: Callable[..., object], *args: object, **options: object) -> float:
    start = time.perf_counter()
    action(*args, **options)
    return time.perf_counter() - start
