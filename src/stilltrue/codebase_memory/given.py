"""Records from the fields that a file gives, which a person may have written."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any

from stilltrue.codebase_memory import limits
from stilltrue.codebase_memory.record import Record, Settling
from stilltrue.codebase_memory.writing import checked
from stilltrue.errors import InvalidInputError
from stilltrue.freshness.stored.anchor import Status
from stilltrue.freshness.stored.statuses import BEST_FIRST
from stilltrue.redaction import redact

_ID = re.compile(r"[\w-]{1,64}", re.ASCII)


def record_from(fields: Mapping[str, Any]) -> Record:
    """Check and redact the fields, which are named as a record's are. It has no anchors yet."""
    ids = {key: _id(key, fields[key]) for key in ("id", "replaces", "replaced_by") if key in fields}
    is_retirement = limits.check_flag("is_retirement", fields.get("is_retirement", False))
    is_forgotten = limits.check_flag("forgotten", fields.get("forgotten", False)) or is_retirement
    if is_forgotten and "id" not in ids:
        raise InvalidInputError("a forgotten finding needs its id.")
    if is_forgotten:
        record = checked({"content": "none"}).tombstone()
    elif "id" in ids:
        record = checked(fields, limits.MAX_EXPORTED_METADATA_CHARACTERS)
    else:
        record = checked(fields)
    # The same text must get the same id each time, or reading it again would revive it.
    derived = sha256(f"{record.file_path}\0{record.content}".encode()).hexdigest()[:12]
    created_at = _time(fields.get("created_at", record.created_at))
    by_hand = {created_at: {"by": fields["settled_by"]}} if fields.get("settled_by") else {}
    return record._replace(
        id=ids.get("id", derived),
        created_at=created_at,
        revised_at=_time(fields["revised_at"]) if "revised_at" in fields else "",
        replaces=ids.get("replaces"),
        replaced_by=ids.get("replaced_by"),
        replaced_statuses=_statuses(fields.get("replaced_statuses", {})),
        private=limits.check_flag("private", fields.get("private", False)),
        settlings=_settlings(fields.get("settlings", by_hand)),
        is_retirement=is_retirement,
        forgotten_when=_status(fields["forgotten_when"]) if "forgotten_when" in fields else None,
    )


def _id(key: str, value: object) -> str:
    if not isinstance(value, str) or not _ID.fullmatch(value):
        raise InvalidInputError(f"{key} must be text of up to 64 letters, digits, - and _.")
    return value


def _time(value: Any) -> str:
    try:
        time = datetime.fromisoformat(value)
        time = time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (TypeError, ValueError, OverflowError) as error:
        raise InvalidInputError("created_at must be an ISO 8601 time.") from error
    return time.isoformat(timespec="microseconds")


def _settlings(value: object) -> dict[str, Settling]:
    if not isinstance(value, dict) or not all(isinstance(each, dict) for each in value.values()):
        raise InvalidInputError("settlings is not as stilltrue wrote it.")
    return {_time(at): _settling(each) for at, each in value.items()}


def _settling(given: dict[str, Any]) -> Settling:
    by = given.get("by") or ""
    settling: Settling = {"by": by and redact(limits.check_text("settled_by", by))}
    if given.get("undone"):
        settling["undone"] = _time(given["undone"])
    return settling


def _status(value: object) -> Status:
    for status in BEST_FIRST:
        if status == value:
            return status
    raise InvalidInputError("the status of a forgotten finding is not as stilltrue wrote it.")


def _statuses(value: object) -> dict[str, Status]:
    if not isinstance(value, dict) or not all(each in BEST_FIRST for each in value.values()):
        raise InvalidInputError("the status of a replaced finding is not as stilltrue wrote it.")
    return {_id("replaces", id): status for id, status in value.items()}
