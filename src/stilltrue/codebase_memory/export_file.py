"""The export format: one finding on each line of JSON, in order of id."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from stilltrue.checkout.open_databases import is_open_database
from stilltrue.codebase_memory import limits
from stilltrue.codebase_memory.disk import reporting, write_whole
from stilltrue.codebase_memory.given import record_from
from stilltrue.codebase_memory.record import Record
from stilltrue.codebase_memory.writing import GIVEN_KEYS
from stilltrue.errors import InvalidInputError
from stilltrue.freshness.sharing.foreign import checked_sets
from stilltrue.freshness.stored.anchor import is_damaged

_FORMAT = 2
_FORMAT_2_KEYS = ("replaced_statuses", "revised_at")
"""A line in format 1 may hold these in its first set of anchors, under `finding`."""
_KEYS: tuple[str, ...] = (*GIVEN_KEYS, "format", "forgotten", "settled_by")
_KEYS += tuple(key for key in Record._fields if key not in GIVEN_KEYS)


class ExportLine(NamedTuple):
    number: int
    record: Record
    fields: Mapping[str, Any]
    """As they were written."""

    @property
    def needs_anchors(self) -> bool:
        return "anchors" not in self.fields and not (
            self.record.is_forgotten or self.record.replaced_by
        )


def read(path: Path, report: Callable[[str], None] | None = None) -> list[ExportLine]:
    """Read an export. A bad line raises, or with `report` is passed to that and left out."""
    if is_open_database(path):
        raise InvalidInputError(f"{path} is the database, not an export. Give another file.")
    lines = []
    with (
        reporting(path, "read"),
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
                with blaming(path, number, report):
                    fields = _fields(text)
                    lines.append(ExportLine(number, _record(fields), fields))
    return lines


def write(path: Path, lines: Iterable[Mapping[str, Any]]) -> None:
    write_whole(path.resolve(), (f"{json.dumps(line, ensure_ascii=False)}\n" for line in lines))


def fields_of(record: Record) -> dict[str, Any]:
    """Anchors come last: they are long, and not what a reviewer reads."""
    fields = {"format": _FORMAT, **record._asdict(), "forgotten": record.is_forgotten}
    fields["settled_by"] = record.settled_by
    fields = {key: value for key, value in fields.items() if value and key != "anchors"}
    sets = [each for each in record.anchors if not is_damaged(each)]  # or no import would take it
    return fields if record.is_forgotten else {**fields, "anchors": sets}


@contextmanager
def blaming(path: Path, number: int, report: Callable[[str], None] | None = None) -> Iterator[None]:
    try:
        yield
    except InvalidInputError as error:
        if report is None:
            raise InvalidInputError(
                f"{path}, line {number}: {error} Nothing was changed."
            ) from error
        report(f"line {number}: {error}")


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
        if fields.get("format", _FORMAT) not in range(1, _FORMAT + 1):
            raise InvalidInputError(f"it is not in format 1 to {_FORMAT}. Upgrade stilltrue.")
    return limits.check_keys(fields, _KEYS)


def _record(fields: Mapping[str, Any]) -> Record:
    if fields.get("forgotten") is True:
        return record_from(fields)
    sets, added = fields.get("anchors", []), {}
    if isinstance(sets, list) and sets and isinstance(first := sets[0], dict):
        given = first.pop("finding", None)
        added = {k: given[k] for k in _FORMAT_2_KEYS if isinstance(given, dict) and k in given}
    return record_from({**fields, **added})._replace(anchors=checked_sets(sets))
