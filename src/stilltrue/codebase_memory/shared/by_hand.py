"""Shared findings that a person wrote, which come without anchors.

Each is anchored to the code of the commit that last changed its text, so every clone judges it
alike whenever it first reads it. One that is not committed yet is anchored to the work tree.
One whose commit lies beyond a shallow clone's history gets no anchors, and is `unverified`.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from stilltrue.checkout.git import run_git
from stilltrue.codebase_memory.record import Record
from stilltrue.codebase_memory.shared.contents import Entry, Shared
from stilltrue.codebase_memory.stores import Store
from stilltrue.errors import InvalidInputError, collect_warnings
from stilltrue.freshness import Code, Snapshot
from stilltrue.freshness.lookup_keys import keys_of_finding

_DERIVED = ("file_path", "finding_type", "anchors", "created_at", "replaces", "replaced_statuses")
_BLAMED = re.compile(r"^([0-9a-f]{40,64}) .*\n(?:[a-z].*\n)*?committer-time (\d+)$", re.MULTILINE)
_TOO_SHALLOW = (
    "this shallow clone lacks the code that it was written about, so it is unverified. "
    "Run `git fetch --unshallow`, or run `stilltrue share` in a full clone."
)


class Derived(NamedTuple):
    """What storing an entry would have come to."""

    fields: dict[str, Any]
    warnings: list[str]
    cut_off_at: str | None
    """The commit at which a shallow clone's history ended before the entry's own was found."""


def complete(shared: Shared, entries: list[Entry], code: Code, store: Store) -> Shared:
    """Return `shared` with these entries anchored. Those that cannot be become problems."""
    result, on_disk = copy(shared), code.tree.cache("by-hand-2")
    result.records = dict(shared.records)
    is_cut_off = cache(lambda commit: _lacks_parents(code.tree.root, commit))
    saved = on_disk.load() or {}
    known = dict(saved)  # another branch's entries stay, as they were first anchored
    for entry in entries:
        key = repr((entry.record.id, entry.fields))
        derived = Derived(*known[key]) if key in known else None
        if derived is None or (derived.cut_off_at and not is_cut_off(derived.cut_off_at)):
            try:
                derived = _derive(entry, shared, code, store, is_cut_off)
            except InvalidInputError as error:
                result.problems.append(f"{entry.place}: {error}")
                result.records.pop(entry.record.id, None)
                continue
            known[key] = tuple(derived)
        _fill_in(result, shared.records[entry.record.id], entry, derived, store)
    if known != saved:
        on_disk.save(known)
    return result


def _fill_in(result: Shared, written: Record, entry: Entry, derived: Derived, store: Store) -> None:
    """Put a completed record in place of the written one. Anchors that were shared stand."""
    id, record = written.id, written._replace(**derived.fields)
    result.problems += (f"{entry.place}: {warning}" for warning in derived.warnings)
    if written.anchors:
        record = record._replace(anchors=written.anchors)
    else:
        result.written_by_hand.add(id)
        if derived.cut_off_at:
            result.problems.append(f"{entry.place}: {_TOO_SHALLOW}")
    result.records[id] = record
    result.keys[id] = list(keys_of_finding(record.file_path, record.anchors))
    if id in result.in_folder:
        result.in_folder[id] = record._replace(anchors=result.in_folder[id].anchors)
    if id in result.written_by_hand and _repeats_another(record, store):
        result.repeats[id] = result.records.pop(id)


def _repeats_another(record: Record, store: Store) -> bool:
    others = (each for each in store.with_content(record.content) if each.id != record.id)
    return not record.replaces and any(
        each.file_path == record.file_path and not each.replaced_by for each in others
    )


def _derive(
    entry: Entry, shared: Shared, code: Code, store: Store, is_cut_off: Callable[[str], bool]
) -> Derived:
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
    cut_off_at = commit if commit and record.anchors and is_cut_off(commit) else None
    if cut_off_at:
        record = record._replace(anchors=[])
    return Derived({name: getattr(record, name) for name in _DERIVED}, problems, cut_off_at)


def _lacks_parents(root: Path, commit: str) -> bool:
    """Tell whether a shallow clone ends at a commit. Git then blames it for all that is older."""
    if run_git(root, "rev-parse", "--verify", "--quiet", f"{commit}^", offline=True):
        return False
    header = (run_git(root, "cat-file", "commit", commit, offline=True) or "").partition("\n\n")[0]
    return "\nparent " in header


def _last_change(code: Code, entry: Entry) -> tuple[str | None, str | None]:
    """Give the commit that last changed an entry and its time, or None if it is uncommitted."""
    lines = ["-L", f"{entry.line},{entry.line}"] if entry.line else []
    arguments = ["blame", "--porcelain", "--ignore-revs-file=", "-w", *lines, "--", entry.path]
    blamed = _BLAMED.findall(run_git(code.tree.root, *arguments, offline=True) or "")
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

    with Revision(code.tree.root, commit) as revision:
        yield Code(revision)
