"""The SQLite file is read as if it were code, moved or deleted while a memory has it open."""

import json
import os
import subprocess
import sys

import pytest

from stilltrue import CodebaseMemory, StilltrueWarning
from stilltrue.agent_tools import make_code_tools
from stilltrue.errors import InvalidInputError, StorageError
from tests.codebase_memory.stores.support import Words, contents, opened

pytestmark = pytest.mark.skipif(os.name != "posix", reason="Windows keeps an open file in place")


def in_another_process(database, *arguments):
    options = ["--database", database, "--codebase", "codebase", "--json"]
    command = [sys.executable, "-m", "stilltrue", *arguments, *options]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def name_it(memory):
    memory.forget(memory.store("The memory is in data.db, beside data.db-shm."))
    memory.forget(memory.store("Shared memory.", file_path="data.db-shm"))


def search_it(memory):
    make_code_tools(memory.root).get("search_code").execute_sync({"text": "anything"})


def name_a_link_to_it(memory):
    os.link(memory.database, memory.root / "link.txt")
    memory.forget(memory.store("A hard link.", file_path="link.txt"))


def export_over_it(memory):
    with pytest.raises(InvalidInputError, match="is the database"):
        memory.export_file(memory.database)


@pytest.mark.parametrize("touch", [name_it, search_it, name_a_link_to_it, export_over_it])
def test_a_database_inside_the_repository_keeps_its_locks(repo, touch):
    database = repo.root / "data.db"
    with CodebaseMemory("codebase", root=repo.root, database=database, embedder=Words()) as memory:
        memory.store("One.")
        touch(memory)
        in_another_process(database, "list")
        assert database.with_name("data.db-wal").exists()
        memory.store("Two.")
        in_another_process(database, "remember", "Three.")
        memory.store("Four.")
    assert contents(in_another_process(database, "list")) == ["Four.", "Three.", "Two.", "One."]


@pytest.mark.parametrize("another_comes_first", [False, True])
@pytest.mark.parametrize("how", ["move", "delete", "move the folder"])
@pytest.mark.filterwarnings("ignore:.*not embedded yet")
def test_a_store_goes_to_the_file_that_is_at_the_path(tmp_path, how, another_comes_first):
    database, moved = tmp_path / "data" / "findings.db", tmp_path / "moved" / "findings.db"
    with opened(database) as memory:
        memory.store("before_word")
        assert memory.recall("before_word")
        if how == "move":
            moved.parent.mkdir()
            database.rename(moved)
        elif how == "delete":
            database.unlink()
        else:
            database.parent.rename(moved.parent)
        if another_comes_first:
            in_another_process(database, "remember", "Theirs.")
        with pytest.warns(StilltrueWarning, match="moved, deleted or replaced"):
            memory.store("after_word")
        assert contents(memory.recall("before_word after_word")) == ["after_word"]
        expected = ["after_word", "Theirs."] if another_comes_first else ["after_word"]
        assert contents(in_another_process(database, "list")) == expected
    if how != "delete":
        assert contents(in_another_process(moved, "list")) == ["before_word"]


def test_nothing_is_stored_while_another_file_has_taken_the_path(tmp_path):
    with opened(database := tmp_path / "findings.db") as memory:
        memory.store("Before.")
        database.rename(tmp_path / "moved.db")
        database.write_text("My own notes.")
        for _ in range(2):
            with pytest.raises(StorageError, match="not a stilltrue database"):
                memory.store("Refused.")
        (tmp_path / "moved.db").replace(database)
        with pytest.warns(StilltrueWarning, match="moved, deleted or replaced"):
            memory.store("After.")
        assert contents(memory.list_all()) == ["After.", "Before."]
