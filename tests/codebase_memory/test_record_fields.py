"""Every field of a record survives each place where records are kept."""

import pytest

from stilltrue.checkout.identity import Identity
from stilltrue.codebase_memory import export_file
from stilltrue.codebase_memory.given import record_from
from stilltrue.codebase_memory.record import Record, reconciled
from stilltrue.codebase_memory.shared import finding_file
from stilltrue.codebase_memory.stores import open_store

TIME = "2026-01-02T03:04:05.000000+00:00"
LATER = "2026-02-02T03:04:05.000000+00:00"
NOTE = Record("note", "Deploy on Tuesdays.", "", "note", {}, [], TIME)
SETTLED = NOTE._replace(id="settled", settlings={TIME: {"by": "my-model --fast"}})
PRIVATE = NOTE._replace(id="private", private=True)
FORGOTTEN = NOTE.tombstone()._replace(id="forgotten", forgotten_when="stale")
RETIREMENT = SETTLED.tombstone()._replace(
    id="retirement", is_retirement=True, replaces="note", replaced_statuses={"note": "stale"}
)
RECORDS = [NOTE, SETTLED, PRIVATE, FORGOTTEN, RETIREMENT]


def test_a_store_keeps_every_field(database):
    store = open_store(database, Identity("shop"))
    store.save(RECORDS)
    assert sorted(store.everything()) == sorted(RECORDS)
    store.close()


def test_an_export_keeps_every_field(tmp_path):
    export_file.write(tmp_path / "all.jsonl", map(export_file.fields_of, RECORDS))
    assert [line.record for line in export_file.read(tmp_path / "all.jsonl")] == RECORDS


@pytest.mark.parametrize("record", [SETTLED, RETIREMENT])
def test_a_shared_file_keeps_what_a_team_needs(record):
    fields = finding_file.fields_of(finding_file.text_of(record))
    assert record_from({**fields, "id": record.id}) == record


def test_the_later_of_two_copies_says_who_settled_it():
    by_a_person = SETTLED._replace(settlings={LATER: {"by": ""}})
    assert reconciled(SETTLED, by_a_person).settled_by == ""
    assert reconciled(by_a_person, SETTLED).settled_by == ""
