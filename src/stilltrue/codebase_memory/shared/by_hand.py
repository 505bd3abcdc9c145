"""Shared findings that a person wrote, which come without anchors.

Each is anchored to the code of the commit that last changed its text, so every clone judges it
alike whenever it first reads it. One that is not committed yet is anchored to the work tree.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from datetime import UTC, datetime
from typing import Any

from stilltrue.checkout.git import run_git
from stilltrue.codebase_memory.record import Record
from stilltrue.codebase_memory.shared.contents import Entry, Shared
from stilltrue.codebase_memory.stores import Store
from stilltrue.errors import InvalidInputError, collect_warnings
from stilltrue.freshness import Code, Snapshot

_DERIVED = ("file_path", "finding_type", "anchors", "created_at", "replaces", "replaced_statuses")
_BLAMED = re.compile(r"^([0-9a-f]{40,64}) .*\n(?:[a-z].*\n)*?committer-time (\d+)$", re.MULTILINE)


def complete(shared: Shared, entries: list[Entry], code: Code, store: Store) -> Shared:
    """Return `shared` with these entries anchored. Those that cannot be become problems."""
    result, cache = copy(shared), code.checkout.cache("by-hand-1")
    result.records = dict(shared.records)
    known, derived = cache.load() or {}, {}
    for entry in entries:
        id = entry.record.id
        key = repr((id, entry.fields))
        where = f"{entry.path}: line {entry.line}" if entry.line else entry.path
        try:
            derived[key] = known.get(key) or _derive(entry, shared, code, store)
        except InvalidInputError as error:
            result.problems.append(f"{where}: {error}")
            result.records.pop(id, None)
            continue
        fields, problems = derived[key]
        result.problems += (f"{where}: {problem}" for problem in problems)
        record = shared.records[id]._replace(**fields)
        if shared.records[id].anchors:
            record = record._replace(anchors=shared.records[id].anchors)
        else:
            result.written_by_hand.add(id)
        result.records[id] = record
        if id in result.in_folder:
            result.in_folder[id] = record._replace(anchors=result.in_folder[id].anchors)
        if id in result.written_by_hand and _repeats_another(record, store):
            result.repeats[id] = result.records.pop(id)
    if derived.keys() - known.keys():
        cache.save(known | derived)  # another branch's entries stay, as they were first anchored
    return result


def _repeats_another(record: Record, store: Store) -> bool:
    others = (each for each in store.with_content(record.content) if each.id != record.id)
    return not record.replaces and any(
        each.file_path == record.file_path and not each.replaced_by for each in others
    )


def _derive(
    entry: Entry, shared: Shared, code: Code, store: Store
) -> tuple[dict[str, Any], list[str]]:
    """Work out the fields that `store` would have, and the warnings that it would have given."""
    from stilltrue.codebase_memory.reading import Reader
    from stilltrue.codebase_memory.view import View
    from stilltrue.codebase_memory.writing import completed

    fields = entry.fields or {}
    commit, time = _last_change(code, entry)
    with collect_warnings() as problems, _code_at(code, commit) as then:
        reader = Reader(View(store, copy(shared)), Snapshot(then))
        record = completed(reader, entry.record, fields)
    if record.replaces and not record.replaced_statuses:
        problems.append(f"it replaces {record.replaces}, but there is no such finding here.")
    if time and "created_at" not in fields:
        record = record._replace(created_at=time)
    return {name: getattr(record, name) for name in _DERIVED}, problems


def _last_change(code: Code, entry: Entry) -> tuple[str | None, str | None]:
    """Give the commit that last changed an entry and its time, or None if it is uncommitted."""
    lines = ["-L", f"{entry.line},{entry.line}"] if entry.line else []
    arguments = ["blame", "--porcelain", "--ignore-revs-file=", "-w", *lines, "--", entry.path]
    blamed = _BLAMED.findall(run_git(code.checkout.root, *arguments, offline=True) or "")
    if not blamed or any(not commit.strip("0") for commit, _ in blamed):
        return None, None
    commit, seconds = max(blamed, key=lambda each: int(each[1]))
    return commit, datetime.fromtimestamp(int(seconds), UTC).isoformat(timespec="microseconds")


@contextmanager
def _code_at(code: Code, commit: str | None) -> Iterator[Code]:
    if commit is None:
        yield code
        return
    from stilltrue.checkout.revision import Revision

    with Revision(code.checkout.root, commit) as revision:
        yield Code(revision, code.redact)
