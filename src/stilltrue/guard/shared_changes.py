"""What a change does to the findings that a team keeps in `.stilltrue/`."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

from stilltrue.checkout import Tree
from stilltrue.codebase_memory.given import record_from
from stilltrue.codebase_memory.record import Record
from stilltrue.codebase_memory.shared import ANCHORS, EXPORT, FINDINGS
from stilltrue.codebase_memory.shared.entries import id_in_name, parse_finding
from stilltrue.errors import InvalidInputError, StilltrueError, collect_warnings
from stilltrue.guard.change import Change

if TYPE_CHECKING:
    from stilltrue.codebase_memory import CodebaseMemory

Action = Literal["corrected", "retired", "removed", "added", "confirmed"]


class ChangedFinding(NamedTuple):
    """A shared finding that a change adds, rewrites, ends or vouches for."""

    action: Action
    id: str
    path: str
    """The file that it is about, or ""."""
    text: str
    """It is "" for a removed finding, which may have gone because nobody should read it."""


def changed_findings(
    change: Change, paths: list[str], memory: "CodebaseMemory"
) -> list[ChangedFinding]:
    """Compare the shared files at `paths`, and put what takes knowledge away first."""
    olds, news = _records(change.before, paths), _records(change.after, paths)
    found: dict[str, ChangedFinding] = {}
    replaced = {record.replaces for record in news.values()}
    for key, new in news.items():
        old = olds.get(key)
        if new.is_retirement and new.replaces and not old:
            found[new.id] = _looked_up("retired", new.replaces, memory)
        elif new.content and new.id not in replaced and not (old and old.content == new.content):
            action: Action = "corrected" if old or new.replaces else "added"
            found[new.id] = ChangedFinding(action, new.id, new.file_path, new.content)
    kept = {record.id for record in news.values() if record.content}
    for key, old in olds.items():
        if old.content and old.id in kept:
            if old.id in found and found[old.id].action == "added":  # its file was only renamed
                del found[old.id]
        elif old.content and not (key in news and news[key].content):
            found[old.id] = ChangedFinding("removed", old.id, old.file_path, "")
    for path in paths:
        is_new_anchor = path.startswith(ANCHORS) and not change.before.exists(path)
        if is_new_anchor and (id := id_in_name(path)) and id not in {*found, *replaced}:
            found[id] = _looked_up("confirmed", id, memory)
    return sorted(found.values(), key=lambda each: (get_args(Action).index(each.action), each.path))


def _looked_up(action: Action, id: str, memory: "CodebaseMemory") -> ChangedFinding:
    with suppress(StilltrueError):
        if not (finding := memory.get(id))["private"]:
            return ChangedFinding(action, id, finding["file_path"], finding["content"])
    return ChangedFinding(action, id, "", "")


def _records(tree: Tree, paths: list[str]) -> dict[str, Record]:
    """Read findings by id, or by path if written by hand, since an edit gives those a new id."""
    records: dict[str, Record] = {}
    with collect_warnings():  # reading the memory has reported what is wrong with a file
        for path in paths:
            is_finding = path.startswith(FINDINGS + "/") and path.lower().endswith(".md")
            if path == EXPORT:
                records |= {each.id: each for each in _exported(tree.read_text(path) or "")}
            elif is_finding and not path.lower().endswith("/readme.md"):
                with suppress(InvalidInputError):
                    record = parse_finding(path, tree.read_text(path) or "")[0]
                    records[id_in_name(path) or path] = record
    return records


def _exported(text: str) -> Iterator[Record]:
    for line in text.split("\n"):
        with suppress(InvalidInputError, ValueError, RecursionError):
            if isinstance(fields := json.loads(line), dict):
                yield record_from(fields)
