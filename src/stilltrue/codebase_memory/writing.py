"""From what a caller gives to what is stored: checked, redacted, anchored, and never twice."""

import os
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from typing import Any

from stilltrue.checkout.folders import caches_folder
from stilltrue.checkout.paths import listed
from stilltrue.codebase_memory import limits
from stilltrue.codebase_memory.finding import Finding
from stilltrue.codebase_memory.reading import SHORTEST_PREFIX, FindingReader
from stilltrue.codebase_memory.record import Record, Settling
from stilltrue.codebase_memory.retirements import code_in_hand
from stilltrue.errors import CodeGoneError, InvalidInputError, UnknownFindingError, warn
from stilltrue.freshness.anchoring.capture import (
    anchor,
    anchor_again,
    anchor_correction,
    gone_definitions,
    refuse_deleted_names,
)
from stilltrue.freshness.sharing.foreign import with_redacted_sources
from stilltrue.freshness.stored.anchor import AnchorSet, Status, anchors_of, is_damaged, merged, now
from stilltrue.redaction import MARK, redact, redact_json, redact_new

GIVEN_KEYS = ("content", "file_path", "finding_type", "metadata", "symbols", "replaces", "private")
DEFAULT_TYPE = "note"


def checked(
    given: Mapping[str, Any],
    max_metadata: int = limits.MAX_METADATA_CHARACTERS,
    redact_text: Callable[[str], str] = redact,
) -> Record:
    """A new record of the caller's text, without secrets and not yet anchored."""
    kind = DEFAULT_TYPE if given.get("finding_type") is None else given["finding_type"]
    fields = [
        limits.check_text("content", given["content"]),
        limits.check_path(given.get("file_path")),
        limits.check_text("finding_type", kind, limits.MAX_TYPE_CHARACTERS),
        limits.check_metadata(given.get("metadata"), max_metadata),
    ]
    content, file_path, kind, metadata = redacted = redact_json(fields, redact_text)
    if redacted != fields:
        # The mark can be longer than the secret, and an export must fit the limits of import.
        limits.check_text("With its secrets redacted, content", content)
        limits.check_text("finding_type", kind, limits.MAX_TYPE_CHARACTERS)
        limits.check_path(file_path)
        limits.check_metadata(metadata, max_metadata)
        warn(f"What looked like a secret was replaced by {MARK} before the finding was stored.")
    private = given.get("private") is not None and limits.check_flag("private", given["private"])
    return Record(_new_id(), content, file_path, kind, metadata, [], now(), private=private)


def _new_id() -> str:
    return os.urandom(6).hex()


def redacted_again(record: Record) -> Record:
    """Make a record fit for a file. It may have been stored under rules that missed a secret."""
    if record.is_forgotten:
        return record.tombstone()  # a retirement's metadata hashes code that git may never get
    content, metadata = redact_json([record.content, record.metadata])
    if (content, metadata) != (record.content, record.metadata):
        warn(f"Finding {record.id} holds what looks like a secret. The file has {MARK} for it.")
    anchors = [with_redacted_sources(each) for each in record.anchors]
    return record.without_quotes()._replace(content=content, metadata=metadata, anchors=anchors)


def anchored(reader: FindingReader, record: Record, symbols: object) -> Record:
    path = reader.snapshot.tree.resolve(record.file_path) if record.file_path else ""
    path = "" if path == "." else path
    anchors = anchor(reader.snapshot, record.content, path, limits.check_symbols(symbols))
    return record._replace(file_path=path, anchors=_with_anchors([], anchors))


def draft(reader: FindingReader, given: object) -> Record:
    """Everything slow or likely to be refused, done before the database is locked."""
    given = limits.check_keys(given, GIVEN_KEYS)
    record = checked(given, redact_text=_redact_new)
    if given.get("replaces"):
        record = as_correction(reader, record, given)
        old = reader.finding(reader.record(given["replaces"]))
        refuse_deleted_names(reader.snapshot, record.content, old["anchors"])
    return _at_one_time(anchored(reader, record, given.get("symbols")))


def draft_correction(reader: FindingReader, old: Finding, content: str, path: str) -> Record:
    """Draft new text for a finding, on exactly this file or on none, keeping all else about it."""
    given = {**old, "content": content, "file_path": path, "replaces": old["id"]}
    record = checked(given, limits.MAX_EXPORTED_METADATA_CHARACTERS, _redact_new)
    places = old["anchors"] if path == old["file_path"] else []
    refuse_deleted_names(reader.snapshot, record.content, old["anchors"])
    anchors = anchor_correction(reader.snapshot, record.content, path, old["content"], places)
    record = as_correction(reader, record, given)._replace(file_path=record.file_path)
    return _at_one_time(record._replace(anchors=_with_anchors([], anchors)))


def _at_one_time(record: Record) -> Record:
    """Give a new record one time throughout, so an export need not say when it was revised."""
    anchors: list[AnchorSet] = [{**each, "at": record.created_at} for each in record.anchors]
    return record._replace(revised_at=record.created_at, anchors=anchors)


def completed(reader: FindingReader, record: Record, given: Mapping[str, Any]) -> Record:
    """Link and anchor a finding that was written in a file by hand, as `draft` would.

    An unknown id in `replaces` is no error: its finding may never have left a teammate's database.
    """
    if record.replaces:
        with suppress(UnknownFindingError):
            record = as_correction(reader, record, given)
    return anchored(reader, record, given.get("symbols"))


def as_correction(reader: FindingReader, record: Record, given: Mapping[str, Any]) -> Record:
    """Link a record to the finding that it replaces, which gives its file, type and privacy."""
    old = reader.finding(reader.record(given["replaces"]))
    if not record.file_path and reader.snapshot.tree.exists(old["file_path"]):
        record = record._replace(file_path=old["file_path"])
    if given.get("finding_type") is None:
        record = record._replace(finding_type=old["finding_type"])
    if given.get("private") is None:
        record = record._replace(private=old["private"])
    return record._replace(replaces=old["id"], replaced_statuses=_with_twins(reader, old))


def _with_twins(reader: FindingReader, old: Finding) -> dict[str, Status]:
    """Give the statuses of what is replaced. Others may have only a twin, so each is named."""
    twins = reader.twins.of(reader.record(old["id"]))
    return dict.fromkeys([old["id"], *(t.id for t in twins if not t.private)], old["status"])


def keep(reader: FindingReader, new: Record, private: bool | None = None) -> Record:
    """Store a draft, inside the caller's transaction. The same text on a file keeps its id.

    It also keeps its privacy, unless `private` says what the caller asked for.
    """
    reader, record = reader.renewed(), new
    if same := twin_of(reader, new):
        own = reader.view.own_copy(same)
        kind = same.finding_type if new.finding_type == DEFAULT_TYPE else new.finding_type
        metadata = {**same.metadata, **new.metadata}
        record = own._replace(anchors=merged(_checkable(own.anchors), new.anchors))
        record = record.with_settling(new.created_at, None)
        record = _with_privacy(reader, record, private)
        if (kind, metadata) != (same.finding_type, same.metadata):
            metadata = limits.check_metadata(metadata)
            record = record._replace(finding_type=kind, metadata=metadata, revised_at=now())
    if new.replaces and new.replaces != record.id:
        if reader.corrections.replaced_by(new.replaces) != record.id:
            _require_open(reader, new.replaces, "Replace")
        old = reader.store.get([new.replaces]).get(new.replaces)
        if old and not record.private:  # others may be given the earlier finding
            reader.store.save([old._replace(replaced_by=old.replaced_by or record.id)])
        statuses = {**new.replaced_statuses, **record.replaced_statuses}
        record = record._replace(replaces=new.replaces, replaced_statuses=statuses)
    reader.store.save([record])
    return record


def _with_privacy(reader: FindingReader, record: Record, private: bool | None) -> Record:
    """Make a stored finding private or not. One that the team has cannot be taken back."""
    if private is None or private == record.private:
        return record
    if private and (record.id in reader.view.shared.records or reader.store.is_for_a_team):
        warn(f"Finding {record.id} is shared already, so it is not private. Forget it to erase it.")
        return record
    return record._replace(private=private)


def twin_of(reader: FindingReader, record: Record) -> Record | None:
    """Find the applying finding with the same text on the same file, wherever that was at first."""
    for other in reader.applying(reader.view.with_content(record.content)):
        if other.file_path == record.file_path:
            return other
        if reader.finding(other)["file_path"] == record.file_path:
            return other
    return None


def confirm(reader: FindingReader, id: str, settling: Settling | None = None) -> str:
    """Anchor a finding to today's code too, and return its whole id."""
    record = reader.record(id)
    finding = reader.finding(record)
    path = finding["file_path"]
    if path and finding["status"] == "stale" and not reader.snapshot.tree.exists(path):
        raise CodeGoneError(
            f"{path} is gone, so there is no code to confirm {finding['id']} against.",
            "Store it on another file with replaces, or retire it.",
        )
    gone = gone_definitions(reader.snapshot, finding["anchors"])
    own = [each for each in finding["anchors"] if each["path"] == path]
    names = listed([each["symbol"] for each in gone])
    if own and all(each in gone for each in own):
        raise CodeGoneError(
            f"{path} no longer defines {names}, so there is no code to confirm {finding['id']} "
            "against.",
            "Store it again with replaces, naming the code that it is about now, or retire it.",
        )
    anchors = anchor_again(
        reader.snapshot, record.content, path, finding["anchors"], record.anchors
    )
    if not anchors["anchors"]:
        anchors = anchor(reader.snapshot, finding["content"], path)
    if not anchors["anchors"] and finding["status"] == "stale":
        raise CodeGoneError(
            f"All the code that {finding['id']} was about is gone.", "Replace it or retire it."
        )
    with reader.store.transaction():
        reader = reader.renewed()
        record = reader.view.own_copy(_require_open(reader, finding["id"], "Confirm"))
        record = record._replace(anchors=_with_anchors(record.anchors, anchors))
        reader.store.save([record.with_settling(anchors["at"], settling)])
    if gone:
        warn(f"Finding {record.id} no longer rests on {names}, which could not be found.")
    return record.id


def retire(reader: FindingReader, id: str, settling: Settling | None = None) -> str:
    """End a finding where the code is as it is here, and return its whole id."""
    finding = reader.finding(reader.record(id))  # parses the code before the database is locked
    id = finding["id"]
    is_outdated = finding["status"] in ("suspect", "stale")
    code = code_in_hand(reader.snapshot, finding["anchors"]) if is_outdated else {}
    retirement = Record(_new_id(), "", "", "", code, [], now(), is_retirement=True)._replace(
        replaces=id,
        replaced_statuses=_with_twins(reader, finding),
        private=finding["private"],
    )
    with reader.store.transaction():
        reader = reader.renewed()
        if not reader.corrections.retirement(id):
            if reader.corrections.replaced_by(id):
                raise _displaced(reader, reader.record(id), "Retire")
            reader.store.save([retirement.with_settling(retirement.created_at, settling)])
    return id


def to_forget(reader: FindingReader, id: str) -> Record:
    """Find a finding to erase. It may be the team's copy of one that was forgotten elsewhere."""
    try:
        return reader.record(id)
    except UnknownFindingError:
        kept = [each for each in reader.view.starting_with(id) if reader.is_kept_by_team(each)]
        if len(kept) != 1 or len(id) < SHORTEST_PREFIX:
            raise
        return reader.view.shared.records[kept[0].id]


def forget(reader: FindingReader, records: Collection[Record]) -> None:
    """Erase records with their twins and hand-written repeats, inside the caller's transaction."""
    texts = {(record.file_path, record.content) for record in records}
    by_hand = reader.view.shared.repeats.values()
    repeats = [each for each in by_hand if (each.file_path, each.content) in texts]
    twins = [twin for record in records for twin in reader.twins.of(record)]
    reader.store.save(_tombstone(reader, each) for each in (*records, *repeats, *twins))


def _tombstone(reader: FindingReader, record: Record) -> Record:
    status = reader.verdict(record).status
    when: Status = "fresh" if status == "unverified" else status  # no code outdated it
    return reader.view.own_copy(record).tombstone()._replace(forgotten_when=when)


def _with_anchors(earlier: list[AnchorSet], new: AnchorSet) -> list[AnchorSet]:
    if any(MARK in each.source for each in anchors_of(new)):
        warn(f"The copy of the code that is kept for diffs has {MARK} for what may be a secret.")
    return merged(_checkable(earlier), [new])


def _checkable(sets: list[AnchorSet]) -> list[AnchorSet]:
    """Without the sets that are damaged or held nothing to check, which a newer one replaces."""
    whole = (each for each in sets if not is_damaged(each))
    return [each for each in whole if any(a.get("kind") != "unreadable" for a in each["anchors"])]


def _require_open(reader: FindingReader, id: str, verb: str) -> Record:
    record = reader.record(id)
    if not reader.corrections.is_open(record):
        raise _displaced(reader, record, verb)
    return record


def _displaced(reader: FindingReader, record: Record, verb: str) -> InvalidInputError:
    id, other = record.id, reader.corrections.replaced_by(record.id)
    if reader.corrections.retirement(id):
        return InvalidInputError(f"Finding {id} has been retired. Store a new finding instead.")
    if reader.corrections.is_for_other_code(record):
        return InvalidInputError(
            f"Finding {id} is a correction for other code than this checkout's, where {other} "
            f"still applies. {verb} that one."
        )
    return InvalidInputError(f"Finding {id} has been replaced by {other}. {verb} that one.")


def _redact_new(text: str) -> str:
    return redact_new(text, caches_folder())
