"""The export format: one finding on each line of JSON, in order of id."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from stilltrue.checkout.open_databases import is_open_database
from stilltrue.codebase_memory import limits
from stilltrue.codebase_memory.record import FORMAT, Record
from stilltrue.codebase_memory.redaction import redact
from stilltrue.codebase_memory.writing import GIVEN_KEYS, checked
from stilltrue.errors import InvalidInputError
from stilltrue.freshness.foreign import checked_sets

_KEYS = (*GIVEN_KEYS, "format", "id", "created_at", "replaced_by", "forgotten", "anchors")
_ID = re.compile(r"[\w-]{1,64}", re.ASCII)


class Line(NamedTuple):
    number: int
    record: Record
    fields: Mapping[str, Any]
    """As they were written."""

    @property
    def needs_anchors(self) -> bool:
        return "anchors" not in self.fields and self.record.state == "active"


def read(path: Path) -> list[Line]:
    if is_open_database(path):
        raise InvalidInputError(f"{path} is the database, not an export. Give another file.")
    lines = []
    with (
        _reporting(path, "read"),
        path.open(encoding="utf-8-sig", errors="surrogateescape") as file,
    ):
        texts = iter(lambda: file.readline(limits.MAX_LINE_CHARACTERS + 1), "")
        for number, text in enumerate(texts, 1):
            with blaming(path, number):
                if len(text) > limits.MAX_LINE_CHARACTERS:
                    raise InvalidInputError(
                        f"it is over {limits.MAX_LINE_CHARACTERS:,} characters."
                    )
                if text.strip():
                    fields = _fields(text)
                    lines.append(Line(number, _record(fields), fields))
    return lines


def write(path: Path, lines: Iterable[Mapping[str, Any]]) -> None:
    """The old file stays whole until the new one is."""
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}")
    with _reporting(path, "written"):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("w", encoding="utf-8", newline="\n") as file:
                file.writelines(f"{json.dumps(line, ensure_ascii=False)}\n" for line in lines)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def fields_of(record: Record) -> dict[str, Any]:
    """Anchors come last: they are long, and not what a reviewer reads."""
    fields = {"format": FORMAT, **record._asdict(), "forgotten": record.state == "forgotten"}
    del fields["anchors"]
    fields = {key: value for key, value in fields.items() if value}
    return fields if record.state == "forgotten" else {**fields, "anchors": record.anchors}


@contextmanager
def blaming(path: Path, number: int) -> Iterator[None]:
    try:
        yield
    except InvalidInputError as error:
        raise InvalidInputError(f"{path}, line {number}: {error} Nothing was changed.") from error


@contextmanager
def _reporting(path: Path, verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InvalidInputError(f"{path} cannot be {verb}: {error.strerror}.") from error


def _fields(text: str) -> Mapping[str, Any]:
    if text.startswith(("<<<<<<<", "=======", ">>>>>>>", "|||||||")):
        raise InvalidInputError("it marks a merge conflict. Delete the markers; keep both sides.")
    try:
        fields = json.loads(text.encode().decode())
    except UnicodeError as error:
        raise InvalidInputError("it is not UTF-8. Save the file as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise InvalidInputError(f"it is not JSON ({getattr(error, 'msg', error)}).") from error
    if isinstance(fields, dict):
        fields = {key: value for key, value in fields.items() if value is not None}
        if fields.get("format", FORMAT) != FORMAT:
            raise InvalidInputError(f"it is not in format {FORMAT}. Upgrade stilltrue.")
    return limits.check_keys(fields, _KEYS)


def _record(fields: Mapping[str, Any]) -> Record:
    ids = {key: _id(key, fields[key]) for key in ("id", "replaces", "replaced_by") if key in fields}
    if not isinstance(is_forgotten := fields.get("forgotten", False), bool):
        raise InvalidInputError("forgotten must be true or false.")
    if is_forgotten and "id" not in ids:
        raise InvalidInputError("a forgotten finding needs its id.")
    record = checked({"content": "none"}).tombstone() if is_forgotten else checked(fields)
    # The same line must get the same id each time, or importing it again would revive it.
    derived = sha256(f"{record.file_path}\0{record.content}".encode()).hexdigest()[:12]
    return record._replace(
        id=ids.get("id", derived),
        anchors=[] if is_forgotten else checked_sets(fields.get("anchors", []), redact),
        created_at=_time(fields.get("created_at", record.created_at)),
        replaces=ids.get("replaces"),
        replaced_by=ids.get("replaced_by"),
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
