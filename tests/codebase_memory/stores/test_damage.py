"""Damage is named, by `doctor` if no other command meets it, and never gives a traceback."""

import random
import sqlite3
from contextlib import closing

import pytest

from stilltrue import CodebaseMemory
from stilltrue.clients.doctor import examine
from stilltrue.errors import StilltrueError, StorageError, collect_warnings
from tests.codebase_memory.stores.support import Words, contents, opened

NOTES = [f"`add_{n}` adds {n}." for n in range(5)]


@pytest.fixture
def open_memory(repo):
    repo.write({"a.py": "".join(f"def add_{n}(x):\n    return x + {n}\n" for n in range(5))})
    repo.git("add", "a.py")
    embedder = Words(dimensions=4)
    return lambda at: CodebaseMemory("shop", root=repo.root, database=at, embedder=embedder)


def fill(memory):
    return [memory.store(note, file_path="a.py") for note in NOTES]


def flip_bit(file, index, offset, bit):
    """Damage the first page of an index."""
    with closing(sqlite3.connect(file)) as connection:
        sql = "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = ?"
        page, size = connection.execute(sql, [index]).fetchone()
    data = bytearray(file.read_bytes())
    data[(page - 1) * size + offset % size] ^= bit
    file.write_bytes(data)


def test_an_ordinary_life_leaves_no_damage(open_memory, database):
    with opened(database, "other") as other:
        other.store("From another codebase.")
    with open_memory(database) as memory:
        first, second, *_ = fill(memory)
        memory.store("`add_0` adds nothing.", file_path="a.py", replaces=first)
        memory.forget(second)
        memory.join_codebase("other")
        memory.share()
        assert memory.find_damage() == []
        memory.clear()
        assert memory.recall("adds")  # from the shared files
        assert memory.find_damage() == []


@pytest.mark.parametrize(
    "anchors",
    [
        "[{",
        "null",
        "[1]",
        "[{}]",
        '{"version": 2}',
        '[{"version": 2, "at": 5, "anchors": []}]',
        '[{"version": 2, "at": "", "anchors": [7]}]',
        '[{"version": 2, "at": "", "anchors": [{"path": "a.py"}]}]',
    ],
)
def test_a_damaged_anchor_costs_one_verdict_until_it_is_confirmed(open_memory, tmp_path, anchors):
    with open_memory(tmp_path / "findings.db") as memory:
        id, *others = fill(memory)
        memory._store.execute("UPDATE findings SET anchors = ? WHERE id = ?", anchors, id)
        statuses = {finding["id"]: finding["status"] for finding in memory.list_all()}
        assert statuses == {id: "unverified", **dict.fromkeys(others, "fresh")}
        assert memory.reindex(from_scratch=True) == len(NOTES)
        (damage,) = memory.find_damage()
        assert f"damaged anchor: {id}." in damage
        memory.export_file(tmp_path / "export.jsonl")
        assert memory.confirm(id)["status"] == "fresh"
        assert memory.find_damage() == []
    with open_memory(tmp_path / "new.db") as memory:
        assert memory.import_file(tmp_path / "export.jsonl") == len(NOTES)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("UPDATE findings SET content = 'Other words.' WHERE id = ?", "not as they were stored"),
        ("UPDATE findings SET state = 'activd' WHERE id = ?", "not as they were stored"),
        ("UPDATE findings SET metadata = '7' WHERE id = ?", "is damaged at finding"),
        ("DELETE FROM findings WHERE id = ?", "but gone"),
        ("DELETE FROM keywords WHERE finding = ?", "reindex --from-scratch"),
    ],
)
def test_a_changed_row_is_named(open_memory, database, change, message):
    with open_memory(database) as memory:
        id, *_ = fill(memory)
        memory._store.execute(change, id)
        damage = memory.find_damage()[0]
    assert message in damage
    assert id in damage


def test_doctor_finds_an_index_that_hides_a_finding(open_memory, repo, tmp_path):
    with open_memory(file := tmp_path / "findings.db") as memory:
        fill(memory)
    flip_bit(file, "findings_by_type", 4, 1)  # the page's count of rows, from 5 to 4
    with open_memory(file) as memory:
        assert len(memory._store.active_ids()) == len(NOTES) - 1
    (check,) = (c for c in examine(repo.root, lambda: open_memory(file)) if c.subject == "database")
    assert check.state == f"{file} is damaged"
    assert check.remedy.startswith("Findings may be missing")


def test_an_index_out_of_order_does_not_make_a_search_go_round(open_memory, tmp_path):
    with open_memory(file := tmp_path / "findings.db") as memory:
        fill(memory)
    # The last entry is a codebase, a sequence number and a row id. Its row becomes the first.
    offset = file.read_bytes().index(b"shop\5\5") + len(b"shop\5")
    flip_bit(file, "keywords_in_order", offset, 4)
    with open_memory(file) as memory, pytest.raises(StorageError, match="is damaged"):
        memory.recall("adds")


def test_no_flipped_bit_changes_the_list_unnoticed(open_memory, tmp_path):
    with open_memory(whole := tmp_path / "whole.db") as memory:
        fill(memory)
    data, chance, noticed = whole.read_bytes(), random.Random(0), 0
    for at in chance.sample([at for at, byte in enumerate(data) if byte], 200):
        flipped = data[at] ^ 1 << chance.randrange(8)
        (file := tmp_path / f"{at}.db").write_bytes(data[:at] + bytes([flipped]) + data[at + 1 :])
        try:
            with collect_warnings(), open_memory(file) as memory:
                damage, listed = memory.find_damage(), contents(memory.list_all())
        except StilltrueError:
            noticed += 1
        else:
            assert damage or sorted(listed) == NOTES, at
            noticed += bool(damage)
    assert noticed > 50
