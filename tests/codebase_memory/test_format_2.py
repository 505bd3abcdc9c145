"""What format 2 stored opens whole, for ever. The files in format_2/ are never regenerated."""

import json

import pytest

from tests.codebase_memory.format_2 import make as old
from tests.codebase_memory.stores.support import contents
from tests.codebase_memory.test_migration import is_postgres, restored

pytestmark = pytest.mark.filterwarnings("error::stilltrue.StilltrueWarning")

EXPORT, SHARED = old.FOLDER / "findings.jsonl", old.FOLDER / "shared"


def seen(form):
    """Return what the release that wrote a form read from it."""
    return json.loads((old.FOLDER / "seen.json").read_text("utf-8"))[form]


def assert_whole(repo, memory, form):
    now, then = old.observe(repo, memory), seen(form)
    for each in (now, then):  # an edit may become a correction, with an id and a time of its own
        for key in ("id", "created_at", "history"):
            each["findings"].get(old.EDITED, {}).pop(key, None)
        for content in (old.BY_HAND, old.BY_HAND_AND_SHARED):  # their time is their commit's
            each["findings"].get(content, {}).pop("created_at", None)
        # That release missed this callee, and a later one need not.
        del each["verdicts"]["callees changed"]["`Till.ringUp` is not safe across threads."]
    assert now["findings"] == then["findings"]
    assert now["verdicts"] == then["verdicts"]
    assert memory.recall("which key does evict drop")[0]["content"] == old.RIGHT


def tombstones(memory, file):
    memory.export_file(file)
    assert old.FORGOTTEN not in file.read_text("utf-8")
    return sum("forgotten" in json.loads(line) for line in file.read_bytes().splitlines())


def test_a_database_opens_whole_and_keeps_its_vectors(database, tmp_path):
    repo = old.clone(tmp_path / "clone")
    with old.opened(repo, restored(old.FOLDER, database)) as memory:
        assert memory.reindex() == 0
        assert_whole(repo, memory, "postgres" if is_postgres(database) else "sqlite")
        assert tombstones(memory, tmp_path / "again.jsonl") == 1
    with old.opened(repo, database, "other") as memory:
        assert contents(memory.list_all()) == [old.ELSEWHERE]


def test_an_export_opens_whole_and_loses_nothing_on_the_way_out(database, tmp_path):
    repo = old.clone(tmp_path / "clone")
    with old.opened(repo, database) as memory:
        memory.import_file(EXPORT)
        assert_whole(repo, memory, "sqlite")
        assert tombstones(memory, tmp_path / "again.jsonl") == 1
        assert memory.import_file(tmp_path / "again.jsonl") == 0
        memory.clear()
        memory.import_file(tmp_path / "again.jsonl")
        assert_whole(repo, memory, "sqlite")


def test_a_folder_opens_whole(database, tmp_path):
    repo = old.clone(tmp_path / "clone", SHARED)
    with old.opened(repo, database) as memory:
        assert_whole(repo, memory, "folder")
        assert tombstones(memory, tmp_path / "again.jsonl") == 1


def test_a_folder_stays_whole_when_its_author_shares_again(database, tmp_path):
    repo = old.clone(tmp_path / "clone", SHARED)
    is_restored = not is_postgres(database)  # the dump's findings have other ids than the folder's
    with old.opened(repo, restored(old.FOLDER, database) if is_restored else database) as memory:
        if not is_restored:
            memory.import_file(EXPORT)
        assert_whole(repo, memory, "folder")
        memory.share()
    repo.commit()
    with old.opened(repo, ":memory:") as colleague:
        assert_whole(repo, colleague, "folder")
