"""Findings to and from an export. Either way the two sides are joined, and neither loses."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from stilltrue.checkout.git import is_ignored, work_tree
from stilltrue.codebase_memory import export_file
from stilltrue.codebase_memory.export_file import ExportLine
from stilltrue.codebase_memory.reading import FindingReader
from stilltrue.codebase_memory.record import Record, reconciled, without_private
from stilltrue.codebase_memory.shared import FOLDER
from stilltrue.codebase_memory.shared.contents import Shared
from stilltrue.codebase_memory.shared.edit_history import removed_by_reviewers
from stilltrue.codebase_memory.writing import completed, redacted_again, twin_of
from stilltrue.errors import InvalidInputError, warn
from stilltrue.freshness.sharing.screening import Screen
from stilltrue.freshness.stored.anchor import in_full, merged, set_key
from stilltrue.redaction import redact


def export(reader: FindingReader, path: Path, lines: list[ExportLine], private: bool) -> int:
    """Write the findings over a file that had `lines`. What those add or retire stays so."""
    records = {record.id: record for record in _to_export(reader, path, private)}
    own = reader.store.get([line.record.id for line in lines])
    known = records.keys() | own.keys()
    by_hand: dict[str, Mapping[str, Any]] = {}
    for line in lines:
        id = line.record.id
        if id in records and reader.outlasts(line.record, records[id]):
            del records[id]  # the file's copy stands
        is_in_folder = id in records and id in reader.view.shared.files
        if is_in_folder and not (records[id].is_forgotten or line.record.is_forgotten):
            # A reviewer may edit the text in the folder, but an export's text never changes.
            records[id] = records[id]._replace(content=line.record.content)
        if id in own and (advice := _on_edited_text(records, line)):
            raise InvalidInputError(f"{path} was not overwritten. {advice}")
        if id in records or not line.needs_anchors:
            records[id] = reconciled(records.get(id), line.record)
        elif "id" in line.fields or not twin_of(reader, line.record):
            by_hand[id] = line.fields
    _mark_replaced(records)
    if path.resolve().is_relative_to((reader.snapshot.tree.root / FOLDER).resolve()):
        _drop_removed_texts(reader, records)
    if _may_be_committed(path, reader.snapshot.tree.root):
        records = _screened(reader, records, lines)
    written = by_hand | {id: export_file.fields_of(redacted_again(r)) for id, r in records.items()}
    if lacking := {line.record.id for line in lines if line.record.id in written} - known:
        warn(f"{path} keeps {len(lacking):,} findings that you lack. Run `stilltrue import`.")
    export_file.write(path, (written[id] for id in sorted(written)))
    return len(written)


def _to_export(reader: FindingReader, path: Path, private: bool) -> list[Record]:
    records = [each for each in reader.view.everything() if not reader.is_kept_by_team(each)]
    if private:
        if path.resolve().is_relative_to(reader.snapshot.tree.root / FOLDER):
            raise InvalidInputError(f"Private findings never go in {FOLDER}. Give another file.")
        return records
    if count := sum(record.private and not record.is_forgotten for record in records):
        warn(f"Private findings are left out: {count:,}. To back them up too, add --private.")
    return without_private(records)


def _drop_removed_texts(reader: FindingReader, records: dict[str, Record]) -> None:
    """Keep out of the shared folder what a reviewer took out of it, on whichever branch."""
    root, shared = reader.snapshot.tree.root, reader.view.shared
    for id in sorted(removed_by_reviewers(root, shared, records.values())):
        edited = shared.in_folder.get(id)
        if edited and not removed_by_reviewers(root, shared, [edited]):
            records[id] = records[id]._replace(content=edited.content)
        else:
            del records[id]
            warn(f"The export leaves out {id}, whose text a reviewer edited or deleted.")


def _may_be_committed(path: Path, root: Path) -> bool:
    file = path.resolve()
    top = work_tree(file.parent)
    if top is None:
        return file.is_relative_to(root)
    is_ours = root.is_relative_to(top) or top.is_relative_to(root)
    return is_ours and not is_ignored(top, file.relative_to(top).as_posix())


def _screened(
    reader: FindingReader, records: dict[str, Record], lines: list[ExportLine]
) -> dict[str, Record]:
    """Leave in each record's anchors only what git may have. Harmless ones in the file stay."""
    screen = Screen(reader.snapshot)
    in_file = {line.record.id: line.record.anchors for line in lines}
    screened = {}
    for id, record in records.items():
        kept = [each for each in record.standing(in_file.get(id, ())) if not screen.exposed(each)]
        added = [in_full(screen.for_git(each)) for each in screen.lacking(record.anchors, kept)]
        latest = {set_key(each): each["at"] for each in record.anchors}
        kept = [{**each, "at": latest.get(set_key(each), each["at"])} for each in kept]
        screened[id] = record._replace(anchors=merged(kept, added))
    return screened


def import_file(reader: FindingReader, path: Path, checked_out: Shared) -> list[Record]:
    """Save an export's findings in the database, and return those that were added or changed."""
    lines = _with_anchors(reader, path, export_file.read(path), checked_out)
    forgotten = {line.record.id: line.record for line in lines if line.record.is_forgotten}
    own = reader.store.get(forgotten)
    standing = {id for id in own if reader.outlasts(own[id], forgotten[id])}
    with reader.store.transaction():
        before = {record.id: record for record in reader.store.everything()}
        records = dict(before)
        for line in lines:
            if advice := _on_edited_text(records, line):
                warn(advice)
            if line.record.id in standing:
                warn(f"Finding {line.record.id} was forgotten on other code, so you keep it.")
                continue
            records[line.record.id] = reconciled(records.get(line.record.id), line.record)
        _mark_replaced(records)
        changed = [record for id, record in records.items() if record != before.get(id)]
        reader.store.save(changed)
    return changed


def _with_anchors(
    reader: FindingReader, path: Path, lines: list[ExportLine], checked_out: Shared
) -> list[ExportLine]:
    """Anchor the lines that were written by hand, the first time that they are imported.

    One that is checked out keeps the anchors by which it is already judged, or importing it would
    make a stale finding fresh. Any other is anchored to today's code.
    """
    known = reader.store.get([line.record.id for line in lines if line.needs_anchors])
    in_file, ready = {line.record.id for line in lines}, []
    for line in lines:
        if line.needs_anchors and line.record.id not in known:
            with export_file.blaming(path, line.number):
                record = completed(reader, line.record, line.fields)
            if (judged := checked_out.records.get(record.id)) and not judged.is_forgotten:
                record = record._replace(
                    file_path=judged.file_path,
                    anchors=judged.anchors,
                    replaced_statuses={**record.replaced_statuses, **judged.replaced_statuses},
                )
            if record.replaces not in (None, *record.replaced_statuses, *in_file):
                warn(
                    f"Line {line.number} replaces {record.replaces}, but there is no such finding."
                )
            if "id" not in line.fields and (twin := twin_of(reader, record)):
                record = twin._replace(
                    replaces=record.replaces, replaced_statuses=record.replaced_statuses
                )
            line = line._replace(record=record)
        ready.append(line)
    return ready


def _mark_replaced(records: dict[str, Record]) -> None:
    """Name a correction on each finding that has one, so that its own line says so."""
    for earlier, later in sorted({each for r in records.values() for each in r.corrections}):
        is_private = later in records and records[later].private
        if earlier in records and not records[earlier].replaced_by and not is_private:
            records[earlier] = records[earlier]._replace(replaced_by=later)


def _on_edited_text(records: dict[str, Record], line: ExportLine) -> str:
    """An export's text never changes, or an older export could not be told from a newer one."""
    ours = records.get(line.record.id)
    if not ours or ours.is_forgotten or line.record.is_forgotten:
        return ""
    if ours.content == line.fields["content"] or redact(ours.content) == line.record.content:
        return ""
    return (
        f"The file's line {line.number} gives finding {ours.id} another text; the stored one "
        f'stands. To correct it, import {{"content": "...", "replaces": "{ours.id}"}}.'
    )
