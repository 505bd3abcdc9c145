import os
import sqlite3
import stat
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from stilltrue.errors import StorageError, collect_warnings
from stilltrue.search.index import SearchIndex
from tests.codebase_memory.stores.support import contents, opened

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and limits")


@pytest.fixture
def file(tmp_path):
    """A database with 100 findings."""
    with opened(path := tmp_path / "data" / "findings.db") as memory:
        memory.store_many({"content": f"kept_{n} finding"} for n in range(100))
    return path


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def assert_refused_and_untouched(path, message):
    before = path.read_bytes()
    with pytest.raises(StorageError, match=message) as caught, opened(path) as memory:
        memory.store(f"There are {len(memory.list_all())}.")
    assert str(path) in str(caught.value)
    assert {each.name: each.read_bytes() for each in path.parent.iterdir()} == {path.name: before}


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: data[:4096] + b"\xff" * (len(data) - 4096), "damaged"),
        (lambda data: bytes(100) + data[100:], "damaged"),
        (lambda data: b"x", "not a stilltrue database"),
        (lambda data: b"My own notes.\n" * 500, "not a stilltrue database"),
    ],
)
def test_a_damaged_or_foreign_file_is_refused(file, damage, message):
    file.write_bytes(damage(file.read_bytes()))
    assert_refused_and_untouched(file, message)


def test_another_programs_database_is_refused(tmp_path):
    run_sql(path := tmp_path / "theirs.db", "CREATE TABLE findings (text)")
    assert_refused_and_untouched(path, "not a stilltrue database")


def test_a_newer_format_is_refused(file):
    run_sql(file, "PRAGMA user_version = 99")
    assert_refused_and_untouched(file, "format 99, from a newer stilltrue")


@pytest.mark.parametrize("change", ["vectors SET vector = x'00'", "keywords SET terms = 'text'"])
def test_a_damaged_index_is_reported_and_can_be_rebuilt(file, change):
    run_sql(file, f"UPDATE {change} WHERE seq = 7")
    with opened(file) as memory:
        with pytest.raises(StorageError, match="--from-scratch"):
            memory.recall("kept_7")
        assert memory.reindex(from_scratch=True) == 100
        assert contents(memory.recall("kept_7", top_k=1)) == ["kept_7 finding"]


@contextmanager
def no_file_past(size):
    """Writes past it fail, as on a full disk."""
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@posix_only
def test_a_full_disk_loses_nothing_and_is_got_over(file):
    with opened(file) as memory, collect_warnings():
        stored = {each["id"] for each in memory.list_all()}
        with no_file_past(400_000):
            with pytest.raises(StorageError, match=r"disk is (not )?full"):
                stored.update(memory.store(f"more_{n} " * 500) for n in range(100))
            assert contents(memory.recall("kept_7", top_k=1)) == ["kept_7 finding"]
        stored.add(memory.store("There is room again."))
    with opened(file) as memory:
        assert {each["id"] for each in memory.list_all()} == stored
        assert len(stored) > 101


@contextmanager
def unprivileged():
    """Root may write anywhere."""
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)


@posix_only
def test_a_read_only_folder_is_named_as_the_cause(file):
    with tempfile.TemporaryDirectory() as name:  # pytest's own folders are closed to other users
        (copy := Path(name, file.name)).write_bytes(file.read_bytes())
        os.chdir(name)
        copy.chmod(0o444)
        copy.parent.chmod(0o555)
        with unprivileged():
            assert_refused_and_untouched(copy, "writable")
            with pytest.raises(StorageError, match="a folder that you can write to"):
                opened(copy.with_name("new.db"))


@posix_only
def test_the_file_its_log_and_its_folder_are_private(file):
    with opened(file) as memory:
        memory.store("The log is in use now.")
        modes = {each.name: stat.S_IMODE(each.stat().st_mode) for each in file.parent.iterdir()}
    assert modes == {f"findings.db{ending}": 0o600 for ending in ("", "-wal", "-shm")}
    assert stat.S_IMODE(file.parent.stat().st_mode) == 0o700


def test_each_commit_waits_for_the_disk(file):
    with opened(file) as memory:
        settings = [memory._store.execute(f"PRAGMA {n}") for n in ("synchronous", "fullfsync")]
    assert settings == [[(2,)], [(1,)]]


@pytest.mark.parametrize("step", ["update", "add_vectors"])
def test_only_what_another_wrote_is_read_again(file, monkeypatch, step):
    real, read = getattr(SearchIndex, step), []

    def counting(index, entries):
        read.append(len(entries))
        real(index, entries)

    monkeypatch.setattr(SearchIndex, step, counting)
    with opened(file) as reader, opened(file) as writer:
        reader.recall("kept_7")
        writer.store("brand_new")
        assert contents(reader.recall("brand_new", top_k=1)) == ["brand_new"]
        reader.recall("kept_7")
    assert read == [100, 1]
