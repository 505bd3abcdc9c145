"""Which findings exist, read quickly and apart from their verdicts, which may take a while."""

from collections.abc import Iterable
from typing import NamedTuple

from stilltrue.codebase_memory.reading import FindingReader
from stilltrue.freshness import Snapshot
from stilltrue.symbols.digests import Digests

UNCHECKED = "unchecked"
"""Stands for the status of a finding that has not been judged yet."""


class Summary(NamedTuple):
    """As much of a finding as a list shows."""

    id: str
    content: str
    file_path: str
    finding_type: str
    created_at: str
    paths: tuple[str, ...]
    """Its own file, or "" for none, and every other that it is known to be anchored in."""
    status: str = UNCHECKED
    reason: str = ""
    contradiction: str = ""
    line: int | None = None
    settled_by: str = ""


class Listed(NamedTuple):
    """A finding that applies in this checkout."""

    id: str
    content: str
    file_path: str
    finding_type: str
    created_at: str
    version: object
    """Differs once the finding has been edited or confirmed."""

    def unchecked(self) -> Summary:
        return Summary(*self[:5], paths=(self.file_path,))


class Judged(NamedTuple):
    """A finding with its verdict, and what tells whether that is outdated."""

    summary: Summary
    version: object
    digests: Digests
    """Of the files that the verdict rests on."""
    all_files: int | None
    """If some of its code is gone, the state of every file, since it may turn up in any."""


def list_findings(reader: FindingReader) -> list[Listed]:
    """List the findings that apply. Only those with corrections are read whole, or judged."""
    shared = reader.view.shared
    rows = {row[0]: row for row in reader.store.without_anchors()}
    found = []
    for id in rows.keys() | shared.records.keys():
        row, theirs = rows.get(id), shared.records.get(id)
        if (row and not row[1]) or (theirs and theirs.is_forgotten):
            continue
        if theirs and (id in shared.files or not row):
            path = theirs.file_path
            fields = id, theirs.content, path, theirs.finding_type, theirs.created_at
        else:
            _, content, path, kind, created_at = rows[id][:5]
            fields = id, shared.edited_elsewhere.get(id) or content, path, kind, created_at
        found.append(Listed(*fields, (row, theirs, fields[1])))
    reader.corrections.load(each.id for each in found)
    return [each for each in found if reader.is_listed(each.id)]


def judge_listed(reader: FindingReader, listed: Iterable[Listed]) -> list[Judged]:
    """Judge those of the findings that have not been forgotten since they were listed."""
    versions = {each.id: each.version for each in listed}
    records = [each for each in reader.view.get(versions).values() if not each.is_forgotten]
    judged = []
    for record, finding in zip(records, reader.findings(records), strict=True):
        paths = (finding["file_path"], *(place["path"] for place in finding["anchors"]))
        summary = Summary(
            record.id,
            record.content,
            finding["file_path"],
            record.finding_type,
            record.created_at,
            tuple(dict.fromkeys(paths)),
            finding["status"],
            finding["reason"],
            finding["contradiction"],
            finding["line"],
            finding["settled_by"],
        )
        digests = {
            path: reader.snapshot.digest(path) for path in reader.files_behind(record, finding)
        }
        is_gone = finding["status"] == "stale" and not all(it["line"] for it in finding["anchors"])
        all_files = state_of_files(reader.snapshot) if is_gone else None
        judged.append(Judged(summary, versions[record.id], digests, all_files))
    return judged


def state_of_files(snapshot: Snapshot) -> int:
    """Give a number that differs once any file of the project is added, edited or deleted."""

    def state() -> int:
        stamp = snapshot.tree.stamp  # it has none for a file that was written a moment ago
        return hash(tuple((path, stamp(path) or snapshot.digest(path)) for path in snapshot.files))

    return snapshot.once("state of files", state)
