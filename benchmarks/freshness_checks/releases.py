"""A finding on every function of one release, judged in a later one."""

import ast
import random
import re
from pathlib import Path

import corpora

from freshness_checks.oracle import FUNCTIONS, Key, Project
from freshness_checks.workspace import memory_of, switch, tally
from stilltrue import CodebaseMemory

PAIRS = (("flask", "3.0.0", "3.1.2"), ("requests", "2.31.0", "2.32.3"))
CALLEE_EDITS = 100


def run() -> None:
    for name, older, newer in PAIRS:
        print(f"\n{name} {older} to {newer}")
        compare(corpora.sdist(name, older), corpora.sdist(name, newer))


def compare(older: Path, newer: Path) -> None:
    old, new = Project(older), Project(newer)
    with memory_of(older) as memory:
        ids = {
            (path, name): memory.store(f"About {name}.", file_path=path, symbols=[name])
            for path, name in old.functions
        }
        caught, edits = edit_callees(memory, old, ids)
        switch(memory, newer)
        judged = {key: memory.get(id) for key, id in ids.items()}

    newcomers = {tuple(new.tree(*key)) for key in new.functions if not old.tree(*key)}
    changed = {
        key
        for key in old.functions
        if old.tree(*key) != new.tree(*key)
        and (new.tree(*key) or tuple(old.tree(*key)) not in newcomers)  # else moved or renamed
    }
    same = [key for key in old.functions if key not in changed]
    print(f"  {len(changed)} changed: {tally(judged[key] for key in changed)}")
    print(f"  {len(same)} unchanged: {tally(judged[key] for key in same)}")
    peers = {
        "text hash": lambda key: old.text(*key) != new.text(*key),
        "file hash": lambda key: old.texts[key[0]] != new.texts.get(new.path_for(key[0])),
    }
    for label, discards in peers.items():
        missed, wronged = sum(not discards(key) for key in changed), sum(map(discards, same))
        print(f"  {label}: misses {missed} changed, discards {wronged / len(same):.1%} of the rest")
    suspects = {key: judged[key]["reason"] for key in same if judged[key]["status"] == "suspect"}
    causes = {key: cause(old, new, key, reason) for key, reason in suspects.items()}
    for kind in dict.fromkeys(causes.values()):
        count = sum(each == kind for each in causes.values())
        print(f"  suspect, {kind}: {count} of {len(suspects)} ({count / len(suspects):.1%})")
    print(f"  seeded edits to a callee that gave suspect and named it: {caught} of {edits}")
    for key, finding in judged.items():
        is_wrong = finding["status"] == ("fresh" if key in changed else "stale")
        if is_wrong or causes.get(key) == "not borne out":
            print(f"    {key}: {finding['status']}: {finding['reason']}")


def cause(old: Project, new: Project, key: Key, reason: str) -> str:
    """What `ast` makes of the reason for a suspect verdict."""
    path, name = key
    words = old.words(key)
    for used, home in re.findall(r"([\w.]+) \(([^)]+)\), which (?:changed|is gone)", reason):
        owner, _, member = used.rpartition(".")
        is_used = member in words or (member == "__init__" and words & {owner, "cls", "super"})
        if is_used and old.tree(home, used) != new.tree(home, used):
            return "names a used definition that changed"
    for owner in re.findall(r"the bases of ([\w.]+) changed", reason):
        if old.bases(path, owner) != new.bases(path, owner):
            return "names its class, whose bases changed"
    for used in re.findall(r"([\w.]+), which (?:now|no longer) comes from", reason):
        if used in words and old.imports_of(path, used) != new.imports_of(path, used):
            return "names a used name whose import changed"
    if "was renamed to" in reason and not new.tree(path, name):
        return "gives its new name"
    return "not borne out"


def edit_callees(memory: CodebaseMemory, project: Project, ids: dict[Key, str]) -> tuple[int, int]:
    """Put a statement in each of some callees in turn, and ask about the caller."""
    pairs = sorted({(caller, callee) for caller in ids for callee in callees(project, caller)})
    pairs = random.Random(0).sample(pairs, min(CALLEE_EDITS, len(pairs)))
    caught = 0
    for caller, (path, name) in pairs:
        last = project.nodes[path, name][-1].body[-1]
        lines = project.texts[path].split("\n")
        lines.insert(last.end_lineno, " " * last.col_offset + "print('edited')")
        (memory.root / path).write_text("\n".join(lines), "utf-8")
        finding = memory.get(ids[caller])
        (memory.root / path).write_text(project.texts[path], "utf-8")
        if finding["status"] == "suspect" and name in finding["reason"]:
            caught += 1
        else:
            print(f"    {caller} calls {name}: {finding['status']}: {finding['reason']}")
    return caught, len(pairs)


def callees(project: Project, caller: Key) -> list[Key]:
    """Functions that it calls: of its file, on `self`, or imported from a module beside it."""
    path, name = caller
    nodes = list(ast.walk(project.nodes[caller][-1]))
    shadowed = {node.arg for node in nodes if isinstance(node, ast.arg)}
    shadowed |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    shadowed |= {node.name for node in nodes if isinstance(node, FUNCTIONS)}
    found = []
    for called in (node.func for node in nodes if isinstance(node, ast.Call)):
        if isinstance(called, ast.Attribute) and getattr(called.value, "id", "") == "self":
            found.append((path, f"{name.rpartition('.')[0]}.{called.attr}"))
        elif isinstance(called, ast.Name) and called.id not in shadowed:
            found.append((path, called.id))
            for level, module, imported in project.imports_of(path, called.id):
                if level == 1 and module:
                    found.append((f"{path.rpartition('/')[0]}/{module}.py", imported))
    return [key for key in found if key in project.functions and key != caller]
