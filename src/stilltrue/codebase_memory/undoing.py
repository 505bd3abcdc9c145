"""Listing what `settle` did, and taking back that or what a person did on the review page.

Nothing is deleted for that. The settling is marked as undone, which reaches every copy of the
finding, and the anchors or the correction that it added are passed over from then on.
"""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from stilltrue.codebase_memory.reading import FindingReader
from stilltrue.codebase_memory.record import Record
from stilltrue.errors import InvalidInputError
from stilltrue.freshness.stored.anchor import now

_Change = tuple[Record, str]
"""The record that was written to, and when."""
_Find = Callable[[FindingReader, Record], _Change | None]


class Settled(NamedTuple):
    """The latest thing that `settle` did to a finding."""

    id: str
    """The finding that it was asked about."""
    action: Literal["confirmed", "corrected", "retired"]
    content: str
    correction: str
    file_path: str
    by: str
    quote: str
    """It is "" for what was settled on another machine."""
    at: str


def all_settled(reader: FindingReader) -> list[Settled]:
    """List what stands of `settle`'s work in this checkout, the latest first."""
    records = [record for record in reader.view.everything() if record.settled_by]
    reader.corrections.load(record.id for record in records)
    found = (_described(reader, record) for record in records if _stands(reader, record))
    return sorted(filter(None, found), key=lambda each: each.at, reverse=True)


def undo(reader: FindingReader, ids: Sequence[str], *, dry_run: bool = False) -> list[Settled]:
    """Take back the latest thing that `settle` did to each finding, for all of them or none.

    For a correction, the id may be its own or that of the finding which it replaced.
    """
    return _undo(reader, ids, _to_undo, dry_run)


def last_change(reader: FindingReader, id: str) -> str:
    """Give the time of anyone's latest change to a finding, or "" if it cannot be taken back."""
    try:
        return _undo(reader, [id], _last_change, dry_run=True)[0].at
    except InvalidInputError:
        return ""


def undo_change(reader: FindingReader, id: str, at: str) -> None:
    """Take back the confirmation, correction or retirement made at a time, if it is the latest."""

    def find(reader: FindingReader, record: Record) -> _Change:
        for found in _to_undo(reader, record), _last_change(reader, record):
            if found and found[1] == at:
                return found
        raise InvalidInputError("This finding has been changed again since. Nothing was done.")

    _undo(reader, [id], find, dry_run=False)


def _undo(reader: FindingReader, ids: Sequence[str], find: _Find, dry_run: bool) -> list[Settled]:
    planned = [_undone(reader, id, find) for id in ids]  # parses the code before the lock is taken
    if not dry_run:
        with reader.store.transaction():
            reader = reader.renewed()
            planned = [_undone(reader, id, find) for id in ids]
            reader.store.save([reader.view.own_copy(record) for record, _ in planned])
    return list(dict.fromkeys(settled for _, settled in planned))


def _undone(reader: FindingReader, id: str, find: _Find) -> tuple[Record, Settled]:
    """Give the record that was written to, with its settling marked as undone."""
    asked = reader.record(id)
    found = find(reader, asked)
    if not found or not (settled := _described(reader, *found)):
        raise InvalidInputError(
            f"Finding {asked.id} has nothing to undo: `settle` was not the last to change it."
        )
    record, at = found
    record = record._replace(
        settlings={**record.settlings, at: {**record.settlings[at], "undone": now()}}
    )
    if record.anchors and not record.standing(record.anchors):
        raise InvalidInputError(
            f"The earlier code of finding {record.id} is not known here. Correct or retire it."
        )
    return record, settled


def _to_undo(reader: FindingReader, record: Record) -> _Change | None:
    """Find the record that `settle` wrote to, and the time of that settling."""
    other = reader.corrections.replaced_by(record.id)
    if other is None:
        return (record, record.settled_at) if record.settled_by else None
    later = _own_successor(reader, record, other)
    if not later or not later.settled_by or later.created_at not in later.settlings:
        return None
    return later, later.created_at


def _last_change(reader: FindingReader, record: Record) -> _Change | None:
    """Find the latest change, whoever made it.

    A person's gets its settling only here. Were each noted when made, two teammates who confirm
    one finding would both edit its shared file, and get a merge conflict.
    """
    if other := reader.corrections.replaced_by(record.id):
        if not (later := _own_successor(reader, record, other)):
            return None
        record, at = later, later.created_at
    else:
        at = max((each["at"] for each in record.standing(record.anchors)), default="")
        if at <= record.created_at:
            return None
    return record._replace(settlings={at: {"by": ""}, **record.settlings}), at


def _own_successor(reader: FindingReader, record: Record, other: str) -> Record | None:
    """Give the record that displaces a finding, if it was written to end that one, and stands."""
    if not (later := reader.view.get([other]).get(other)):
        return None
    is_its_own = any(each.id == record.id for each in reader.corrections.predecessors(later))
    return later if is_its_own and _stands(reader, later) else None


def _stands(reader: FindingReader, record: Record) -> bool:
    if record.is_retirement:
        retirement = reader.corrections.retirement(record.replaces or "")
        return retirement is not None and retirement.id == record.id
    return not record.is_forgotten and not reader.corrections.replaced_by(record.id)


def _described(reader: FindingReader, record: Record, at: str = "") -> Settled | None:
    """Describe a settling, unless the finding that it ended has been forgotten."""
    at = at or record.settled_at
    how = record.settlings[at]["by"], record.settlings[at].get("quote", ""), at
    if at != record.created_at:
        return Settled(record.id, "confirmed", record.content, "", record.file_path, *how)
    old = reader.view.get([record.replaces or ""]).get(record.replaces or "")
    if not old or old.is_forgotten:
        return None
    if record.is_retirement:
        return Settled(old.id, "retired", old.content, "", old.file_path, *how)
    return Settled(old.id, "corrected", old.content, record.content, record.file_path, *how)
