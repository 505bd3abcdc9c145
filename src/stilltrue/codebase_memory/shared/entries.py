"""Parsing one shared file into plain values, which can be cached."""

import json
import re
from posixpath import basename, dirname
from typing import Any

from stilltrue.checkout import Checkout, decode
from stilltrue.codebase_memory import export_file
from stilltrue.codebase_memory.disk import inside
from stilltrue.codebase_memory.given import record_from
from stilltrue.codebase_memory.record import Record
from stilltrue.codebase_memory.shared import ANCHORS, EXPORT, finding_file
from stilltrue.codebase_memory.shared.edits import HandEdit, name_hash, unwrapped
from stilltrue.errors import InvalidInputError, collect_warnings
from stilltrue.freshness.sharing.foreign import checked_sets
from stilltrue.freshness.stored.lookup_keys import keys_of_finding

MAX_FINDING_BYTES = 2_000_000

_GENERATED_NAME = re.compile(r"([\w-]{1,64})\.([0-9a-f]{6})\.(?:md|json)", re.ASCII)


def parse(checkout: Checkout, path: str) -> dict[str, Any]:
    """Give a file's `problems`, and either its `entries` or its `sets`, their `keys` and `id`."""
    with collect_warnings() as problems:
        try:
            if path == EXPORT:
                lines = export_file.read(inside(checkout.root, path), problems.append)
                parsed = {"entries": [_entry(line) for line in lines]}
            else:
                parsed = _parse_text(path, _text(checkout, path))
        except InvalidInputError as error:
            parsed = {}
            problems.append(str(error))
    return {**parsed, "problems": problems}


def id_in_name(path: str) -> str | None:
    """Give the id of the finding that `share` wrote a file for, or None for another name."""
    match = _GENERATED_NAME.fullmatch(basename(path))
    return match[1] if match else None


def hash_in_name(path: str) -> str | None:
    """Give the hash of what `share` wrote in a file, or None for another name."""
    match = _GENERATED_NAME.fullmatch(basename(path))
    return match[2] if match else None


def parse_finding(path: str, text: str) -> tuple[Record, dict[str, Any], HandEdit | None]:
    """Give a finding's record, its fields as written, and the edit if a reviewer made one."""
    if len(text) > MAX_FINDING_BYTES:
        raise InvalidInputError(f"it is over {MAX_FINDING_BYTES:,} characters.")
    id, hashed, fields = id_in_name(path), hash_in_name(path), finding_file.fields_of(text)
    if not id or not hashed or "created_at" not in fields:
        return record_from(fields), fields, None
    fields = {"id": id, "revised_at": fields["created_at"], **fields}
    record = record_from(fields)
    if record.is_forgotten or name_hash(text) == hashed:
        return record, fields, None
    front_matter = finding_file.text_of(record._replace(content="-")).removesuffix("-\n")
    bodies = fields["content"], unwrapped(fields["content"])
    if any(name_hash(f"{front_matter}{body}\n") == hashed for body in bodies):
        return record, fields, None  # only a formatter has been over it
    return record, fields, HandEdit(id, record.content, front_matter, hashed)


def _text(checkout: Checkout, path: str) -> str:
    data = checkout.read_bytes(path)
    if data is None:
        is_folder = checkout.is_folder(path)
        raise InvalidInputError(f"it is {'a folder' if is_folder else checkout.why_unread(path)}.")
    try:
        data.decode()
    except UnicodeError as error:
        raise InvalidInputError("it is not UTF-8. Save it as UTF-8.") from error
    return decode(data)


def _parse_text(path: str, text: str) -> dict[str, Any]:
    id = id_in_name(path)
    if not text.strip():  # a forgotten finding's
        return {}
    if dirname(path) == ANCHORS:
        try:
            sets = checked_sets([json.loads(text)])
        except (ValueError, RecursionError):
            sets = []
        if not sets or not id:
            raise InvalidInputError("it is not as `stilltrue share` wrote it. Restore or empty it.")
        clues_of_anchors = keys_of_finding("", sets) - keys_of_finding("", [])
        return {"id": id, "sets": sets, "keys": list(clues_of_anchors)}
    if not path.lower().endswith(".md"):
        raise InvalidInputError("only files that end in .md are read as findings.")
    record, fields, edit = parse_finding(path, text)
    is_about_code = "id" not in fields or bool(record.file_path)
    fields = fields if is_about_code else {**fields, "anchors": []}
    entry = _entry(export_file.ExportLine(0, record, fields))
    return {"entries": [{**entry, "edit": edit and tuple(edit)}]}


def _entry(line: export_file.ExportLine) -> dict[str, Any]:
    """Keep the fields as written only of an entry that may still have to be anchored."""
    fields = dict(line.fields) if line.needs_anchors else None
    if fields:
        fields.pop("content")  # it may hold a secret, which the record no longer does
        fields.pop("metadata", None)
    keys = list(keys_of_finding(line.record.file_path, line.record.anchors))
    return {"line": line.number, "record": tuple(line.record), "fields": fields, "keys": keys}
