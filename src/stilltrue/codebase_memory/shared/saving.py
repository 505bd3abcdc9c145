"""Writing into the shared folder what it lacks of a codebase's findings."""

import json
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from posixpath import basename
from typing import NamedTuple

from stilltrue.checkout.git import run_git
from stilltrue.codebase_memory.disk import inside, write_whole
from stilltrue.codebase_memory.reading import Reader
from stilltrue.codebase_memory.record import Record
from stilltrue.codebase_memory.shared import ANCHORS, EXPORT, FINDINGS, FOLDER
from stilltrue.codebase_memory.shared.contents import corrections_in
from stilltrue.errors import warn
from stilltrue.freshness.anchor import AnchorSet, is_damaged
from stilltrue.freshness.portable import compact, set_key

_ATTRIBUTES = f"{FOLDER}/.gitattributes"
_COLLAPSED_IN_REVIEW = f"{basename(ANCHORS)}/** linguist-generated=true\n"


class Lack(NamedTuple):
    """What some files do not say yet about one finding."""

    record: Record
    needs_version: bool
    sets: list[AnchorSet]


def unshared(reader: Reader) -> list[str]:
    """List the ids of the findings that a clone of this checkout would lack or see differently.

    A correction that was made for another branch's code is left for that branch to share.
    """
    records = [lack.record for lack in _lacking(reader, reader.view.shared.records)]
    reader.corrections.load(record.id for record in records)
    return [
        record.id
        for record in records
        if record.is_forgotten or not reader.corrections.is_for_other_code(record)
    ]


def share(reader: Reader) -> list[str]:
    """Write what the folder lacks, and return the ids of the findings that this concerned."""
    from stilltrue.codebase_memory.shared.finding_file import text_of
    from stilltrue.codebase_memory.writing import redacted_again
    from stilltrue.freshness.foreign import with_redacted_sources
    from stilltrue.redaction import redact

    root, shared = reader.snapshot.tree.root, reader.view.shared
    lacks = _lacking(reader, shared.in_folder)
    if lacks and not (attributes := inside(root, _ATTRIBUTES)).exists():
        write_whole(attributes, [_COLLAPSED_IN_REVIEW])
    for record, needs_version, sets in lacks:
        for each in sets:  # first, so that an interruption leaves no finding without them
            compacted = with_redacted_sources(compact(reader.snapshot, each), redact)
            text = json.dumps(compacted, separators=(",", ":"))
            _add(root, f"{ANCHORS}/{record.id}", f"{text}\n", "json")
        if needs_version:
            _add(root, f"{FINDINGS}/{record.id}", text_of(redacted_again(record)), "md")
        for path in shared.files.get(record.id, ()) if record.is_forgotten else ():
            write_whole(inside(root, path), [])
    if any(lack.record.is_forgotten for lack in lacks) and reader.snapshot.tree.exists(EXPORT):
        warn(f"{EXPORT} may still hold a forgotten text. Run `stilltrue export`, or remove it.")
    return [lack.record.id for lack in lacks]


def _add(root: Path, stem: str, text: str, suffix: str) -> None:
    name = f"{stem}.{sha256(text.encode()).hexdigest()[:6]}.{suffix}"
    write_whole(inside(root, name), [text])


def _lacking(reader: Reader, present: Mapping[str, Record]) -> list[Lack]:
    records = reader.view.everything()
    # A correction is told by its later side where it can be, so the earlier one's files stay.
    told = corrections_in(present.values())
    told |= corrections_in(record._replace(replaced_by=None) for record in records)
    worth_a_tombstone = _known_to_others(reader, records)
    lacks = []
    for record in records:
        there = present.get(record.id)
        if record.is_forgotten and record.id not in worth_a_tombstone:
            continue
        known = {set_key(each) for each in there.anchors} if there else set()
        sets = [s for s in record.anchors if set_key(s) not in known and not is_damaged(s)]
        needs_version = not there or _version(there) != _version(record)
        needs_version |= bool(record.corrections - told)
        holds_forgotten_text = record.is_forgotten and reader.view.shared.files.get(record.id)
        if needs_version or sets or holds_forgotten_text:
            lacks.append(Lack(record, needs_version, sets))
    return lacks


def _version(record: Record) -> tuple[object, ...]:
    replaced = record._replace(replaced_by=None).corrections
    return record.is_forgotten, record.finding_type, record.metadata, replaced


def _known_to_others(reader: Reader, records: list[Record]) -> set[str]:
    """Find the forgotten findings that a teammate may have, or that retired one which they may."""
    forgotten = {record.id: record for record in records if record.is_forgotten}
    ids = {id for id, record in forgotten.items() if record.corrections}
    ids |= forgotten.keys() & reader.view.shared.records.keys()
    if unsure := forgotten.keys() - ids:
        root = reader.snapshot.tree.root
        history = ["log", "--all", "--format=", "--no-renames", "--name-only", "--"]
        paths = (run_git(root, *history, FINDINGS, EXPORT, offline=True) or "").splitlines()
        if any(path.endswith(EXPORT) for path in paths):  # its name does not tell which it held
            return ids | unsure
        ids |= unsure & {basename(path).partition(".")[0] for path in paths}
    return ids
