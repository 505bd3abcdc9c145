"""Shared findings that a person wrote, which come without anchors.

Each is anchored once, to the code that its author saw, and that is kept on disk. One whose commit
lies beyond a shallow clone's history gets no anchors, and is `unverified`.
"""

import math
import time
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from typing import Any, NamedTuple

from stilltrue import deadline
from stilltrue.checkout.cache import Cache
from stilltrue.checkout.git import work_tree
from stilltrue.checkout.git_folder import head_stamp
from stilltrue.codebase_memory.record import Record
from stilltrue.codebase_memory.shared.contents import Shared, SharedVersion
from stilltrue.codebase_memory.stores import Store
from stilltrue.errors import InvalidInputError
from stilltrue.freshness import Code
from stilltrue.freshness.stored.lookup_keys import keys_of_finding

_DERIVED = ("file_path", "finding_type", "anchors", "created_at", "replaces", "replaced_statuses")
_SHARE_OF_TIME = 0.6
"""Of what a hook has left. The rest is for its answer."""
_SECONDS_BETWEEN_SAVES = 1
_MOST_TRIES = 3
"""How many hooks may spend all their time on one entry. It then waits for a tool or a command."""
_TOO_SHALLOW = (
    "this clone lacks the history of the code that it was written about, so it is unverified. "
    "Run `git fetch --unshallow`, or run `stilltrue share` in a full clone."
)


class Derived(NamedTuple):
    """What storing an entry would have come to, in plain values that can be cached."""

    fields: dict[str, Any] | None
    """None if it would have been refused."""
    keys: list[tuple[str, str]]
    warnings: list[str]
    lacks_history: bool
    head: str
    """Of one that could not be anchored: the state of git in which trying again is no use."""


def complete(shared: Shared, entries: list[SharedVersion], code: Code, store: Store) -> Shared:
    """Return `shared` with these entries anchored. Those that cannot be become problems.

    Those that a hook has no time for stay without anchors, and the next call goes on with them.
    """
    result = copy(shared)
    result.records = dict(shared.records)
    known = _taken_in(entries, shared, code, store)
    for entry in entries:
        if (derived := known.get(_key(entry))) is None:
            deadline.note_unreached("check all of the findings written by hand")
        elif derived.fields is None:
            result.problems += (f"{entry.place}: {warning}" for warning in derived.warnings)
            result.records.pop(entry.record.id, None)
        else:
            _fill_in(result, shared.records[entry.record.id], entry, derived, store)
    return result


def _key(entry: SharedVersion) -> str:
    return repr((entry.record.id, entry.fields))


def _tries(code: Code) -> Cache:
    """Give the count, for each entry, of the hooks that started with it and did not finish it."""
    return code.tree.cache("by-hand-tries-1")


def _taken_in(
    entries: list[SharedVersion], shared: Shared, code: Code, store: Store
) -> dict[str, Derived]:
    """Give what is known of each entry, adding as many new ones as there is time for."""
    on_disk = code.tree.cache("by-hand-4")
    head = head_stamp(work_tree(code.tree.root) or code.tree.root)
    saved = {key: Derived(*each) for key, each in (on_disk.load() or {}).items()}
    # Another branch's entries stay, as they were first anchored.
    known = {key: each for key, each in saved.items() if each.head in ("", head)}
    new = [entry for entry in entries if _key(entry) not in known]
    if new and math.isfinite(deadline.seconds_left()):
        tries = _tries(code).load() or {}
        new = [entry for entry in new if tries.get(_key(entry), 0) < _MOST_TRIES]
    if not new:
        return known

    def save() -> None:
        kept = {key: tuple(each) for key, each in known.items() if each.fields is not None}
        on_disk.save((on_disk.load() or {}) | kept)  # another hook may have saved some meanwhile

    last_saved = time.monotonic()
    with deadline.within(deadline.seconds_left() * _SHARE_OF_TIME), suppress(deadline.OutOfTime):
        for entry, derived in _derive(new, shared, code, store, head):
            known[_key(entry)] = derived
            if time.monotonic() - last_saved > _SECONDS_BETWEEN_SAVES:
                save()
                last_saved = time.monotonic()
    save()
    return known


def _derive(
    entries: list[SharedVersion], shared: Shared, code: Code, store: Store, head: str
) -> Iterator[tuple[SharedVersion, Derived]]:
    from stilltrue.codebase_memory.shared.described_code import DescribedCode

    deadline.check()
    with DescribedCode(entries, shared, code, store) as described:
        for done, entry in enumerate(described.in_best_order(entries)):
            try:
                record, warnings, lacks_history = described.anchor(entry)
            except deadline.OutOfTime:
                if not done:
                    tries = _tries(code).load() or {}
                    _tries(code).save(tries | {_key(entry): tries.get(_key(entry), 0) + 1})
                raise
            except InvalidInputError as error:
                yield entry, Derived(None, [], [str(error)], lacks_history=False, head=head)
                continue
            fields = {name: getattr(record, name) for name in _DERIVED}
            keys = list(keys_of_finding(record.file_path, record.anchors))
            yield (
                entry,
                Derived(fields, keys, warnings, lacks_history, head if lacks_history else ""),
            )


def _fill_in(
    result: Shared, written: Record, entry: SharedVersion, derived: Derived, store: Store
) -> None:
    """Put a completed record in place of the written one. Anchors that were shared stand."""
    id, record = written.id, written._replace(**(derived.fields or {}))
    result.problems += (f"{entry.place}: {warning}" for warning in derived.warnings)
    if written.anchors:
        record = record._replace(anchors=written.anchors)
    else:
        result.written_by_hand.add(id)
        if derived.lacks_history:
            result.problems.append(f"{entry.place}: {_TOO_SHALLOW}")
    result.records[id] = record
    result.keys[id] = [*result.keys.get(id, ()), *derived.keys] if written.anchors else derived.keys
    if id in result.in_folder:
        result.in_folder[id] = record._replace(anchors=result.in_folder[id].anchors)
    if id in result.written_by_hand and _repeats_another(record, store):
        result.repeats[id] = result.records.pop(id)


def _repeats_another(record: Record, store: Store) -> bool:
    others = (each for each in store.with_content(record.content) if each.id != record.id)
    return not record.replaces and any(
        each.file_path == record.file_path and not each.replaced_by for each in others
    )
