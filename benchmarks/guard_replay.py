"""What `guard` and the hooks say of real commits, and whether `undoes` catches real reverts.

    uv run benchmarks/guard_replay.py CLONE... [--commits 100]
    uv run benchmarks/guard_replay.py CLONE... --reverts

Each of a clone's latest commits that edit a source file is replayed as an uncommitted change, for
`guard` with no findings. Every fifth also goes through the hooks, with a finding on each of 30
functions in those files: its first file is one edit, and the whole of it is the turn.

Each `broken` and `undoes` is printed, for a reader to judge.
The goals count every `broken` as wrong, and every `undoes` of a commit that is not called a revert.
"""

import os
import re
import sys
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from edit_hook import edits, findings_on, git

from stilltrue import CodebaseMemory
from stilltrue.agent_tools.hook_runs import last_hook_run
from stilltrue.checkout.revision import Revision
from stilltrue.guard import guard
from stilltrue.guard.change import Change
from stilltrue.guard.undoes import undone_fixes
from stilltrue.history.changes import is_product_code
from stilltrue.history.messages import describe, is_fix, reverted_by_name
from stilltrue.integrations.claude_hooks import ClaudeEvent
from stilltrue.symbols.index import SymbolIndex

MOST_BROKEN, MOST_UNDOES, LEAST_CAUGHT = 0.01, 0.02, 0.8
HOOKS_EVERY, MOST_REVERTS_READ = 5, 250


def hook(root: Path, name: str, session: str, path: str = "") -> str:
    """Return what one hook says. It runs in this process, since `edit_hook.py` does the timing."""
    event = {"hook_event_name": name, "session_id": session, "cwd": str(root)}
    if path:
        event |= {"tool_name": "Edit", "tool_input": {"file_path": str(root / path)}}
    answer = ClaudeEvent(event).respond(None, None, None)
    assert not last_hook_run(root).error, last_hook_run(root)
    said = answer.get("reason") or answer.get("hookSpecificOutput", {}).get("additionalContext", "")
    assert "stilltrue failed" not in said, said
    return said


def replay(clone: Path, count: int, folder: Path, lengths: dict[str, list[int]]) -> Counter[str]:
    """Count the commits of a clone, and those that get each kind of remark."""
    root, counts = folder / "clone", Counter[str]()
    os.environ.update(STILLTRUE_DATABASE=f"{folder}/db", STILLTRUE_CACHE=f"{folder}/cache")
    git(folder, "clone", "--quiet", "--shared", str(clone.resolve()), str(root))
    chosen = edits(root, count)
    git(root, "checkout", "--quiet", f"{chosen[0][0]}~")
    with CodebaseMemory(root=root, embedder=lambda texts: [[1.0]] * len(texts)) as memory:
        memory.store_many(findings_on(root, [path for _, path in chosen]))
    with CodebaseMemory(root=root, database=folder / "empty") as no_findings:
        for number, (commit, path) in enumerate(chosen):
            git(root, "checkout", "--quiet", "--force", f"{commit}~")
            if has_hooks := number % HOOKS_EVERY == 0:
                hook(root, "PreToolUse", commit, path)
                git(root, "restore", "--source", commit, "--", path)
                lengths["edit"].append(len(hook(root, "PostToolUse", commit, path)))
            git(root, "read-tree", "--reset", "-u", commit)
            if has_hooks:
                lengths["stop"].append(len(hook(root, "Stop", commit)))
            remarks = guard(root, memory=no_findings)
            counts.update(["commits", *{each["kind"] for each in remarks}])
            if judged := [each for each in remarks if each["kind"] in ("broken", "undoes")]:
                message = git(root, "log", "-1", "--format=%B", commit)
                is_undoing = any(each["kind"] == "undoes" for each in judged)
                counts["undoes, not called a revert"] += is_undoing and not is_revert(message)
                print(f"{clone.name} {commit:.8} {message.splitlines()[0]}")
                for each in judged[:3]:
                    print("    {kind} {path}:{line} {message:.200}".format_map(each), flush=True)
    return counts


def is_revert(message: str) -> bool:
    return bool(re.search(r"(?i)\brevert", message))


def reverts_of_fixes(clone: Path) -> Iterator[tuple[str, str, list[str]]]:
    """Yield each commit that says it reverts a fix, with that fix and the code that both edit."""
    options = "--no-merges", "-i", "--grep=revert", f"-{MOST_REVERTS_READ}", "--format=%H %B%x00"
    by_subject = {
        line.partition(" ")[2]: line.partition(" ")[0]
        for line in git(clone, "log", "--no-merges", "--format=%H %s").split("\n")
    }
    known = set(git(clone, "rev-list", "--no-merges", "HEAD").split())
    for record in git(clone, "log", *options).split("\0")[:-1]:
        commit, message = record.strip().split(" ", 1)
        name = next(iter(reverted_by_name(message)), None)
        fix = name and (by_subject.get(name) or next((c for c in known if c.startswith(name)), ""))
        if fix and is_fix(describe(git(clone, "log", "-1", "--format=%B", fix))):
            both = set(paths_of(clone, commit)) & set(paths_of(clone, fix))
            if code := sorted(filter(is_product_code, both)):
                yield commit, fix, code


def paths_of(clone: Path, commit: str) -> list[str]:
    options = "--no-commit-id", "--name-only", "--no-renames", "-r", "-z"
    return git(clone, "diff-tree", *options, commit).split("\0")[:-1]


def tokens_of(index: SymbolIndex, paths: list[str]) -> list[list[str]]:
    return [outline.whole.tokens for outline in map(index.outline, paths) if outline]


def catch_reverts(clone: Path) -> Counter[str]:
    """Count the reverts, and those whose diff alone gets `undoes` for the right commit."""
    counts = Counter[str]()
    for commit, fix, code in reverts_of_fixes(clone):
        with Revision(clone, f"{commit}~") as before, Revision(clone, commit) as after:
            change = Change(before, after, paths_of(clone, commit), before.commit)
            if tokens_of(change.index_before, code) == tokens_of(change.index_after, code):
                continue  # it reverts only comments or layout
            named = {each["commit"] for each in undone_fixes(change)}
        counts.update(["reverts", *["caught"] * (fix in named)])
        if fix not in named:
            print(f"{clone.name}: {commit:.8} reverts {fix:.8}; named {named or ''}", flush=True)
    return counts


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=100)
    parser.add_argument("--reverts", action="store_true")
    options = parser.parse_args()
    total, lengths = Counter[str](), {"edit": list[int](), "stop": list[int]()}
    for clone in options.clones:
        with TemporaryDirectory() as folder:
            if options.reverts:
                counts = catch_reverts(clone.resolve())
            else:
                counts = replay(clone, options.commits, Path(folder).resolve(), lengths)
        print(f"{clone.name}: {dict(counts)}", flush=True)
        total += counts
    print(f"All: {dict(total)}")
    if options.reverts:
        sys.exit(total["caught"] < LEAST_CAUGHT * total["reverts"])
    for name, sizes in lengths.items():
        spoken = [size for size in sizes if size]
        print(
            f"The {name} hook spoke {len(spoken)} times in {len(sizes)}. Median characters: "
            f"{median(sizes):.0f}, or {median(spoken or [0]):.0f} when it spoke. Most: {max(sizes)}"
        )
    sys.exit(
        total["broken"] > MOST_BROKEN * total["commits"]
        or total["undoes, not called a revert"] > MOST_UNDOES * total["commits"]
    )


if __name__ == "__main__":
    main()
