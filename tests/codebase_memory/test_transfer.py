"""Export and import. `memory` is on each store in turn, and `teammate` on SQLite."""

import json
import sys

import pytest

from stilltrue import CodebaseMemory, StilltrueWarning
from stilltrue.errors import InvalidInputError


@pytest.fixture
def teammate(repo, tmp_path):
    with CodebaseMemory("theirs", root=repo.root, database=tmp_path / "theirs.db") as opened:
        yield opened


@pytest.fixture
def file(repo):
    repo.write({"a.py": "def load_user():\n    return 1\n", ".stilltrue/findings.jsonl": ""})
    repo.git("add", "a.py")
    return repo.root / ".stilltrue/findings.jsonl"


def contents(memory):
    return sorted(finding["content"] for finding in memory.list_all())


def test_everything_survives_a_round_trip(memory, teammate, repo, file, tmp_path):
    old = teammate.store("load_user is quick.", file_path="a.py")
    new = teammate.store("load_user is slow\u2028é.", metadata={"ms": 9}, replaces=old)
    teammate.forget(teammate.store("An indiscretion."))
    repo.commit()
    assert teammate.export_file() == 3
    repo.edit("a.py", "1", "2")
    assert [memory.import_file(), memory.import_file()] == [3, 0]
    assert memory.list_all() == teammate.list_all()
    assert memory.get(new)["status"] == "stale"
    assert memory.history(new) == teammate.history(new) != []
    assert memory.recall("how fast are users loaded")[0]["id"] == new
    memory.export_file(again := repo.root / "again.jsonl")
    assert again.read_bytes() == file.read_bytes()
    assert not any(word in file.read_text("utf-8") for word in ("indiscretion", "theirs", "vector"))


def test_a_written_line_replaces_as_store_does(memory, file):
    old = memory.store("load_user is quick.", file_path="a.py")
    file.write_text(json.dumps({"content": "load_user is slow.", "replaces": old[:6]}))
    memory.import_file()
    (new,) = memory.list_all()
    assert (new["replaces"], new["file_path"], new["status"]) == (old, "a.py", "fresh")
    file.write_text(json.dumps({"content": "Other.", "replaces": "unknown"}))
    with pytest.warns(StilltrueWarning, match="Line 1 replaces unknown"):
        memory.import_file()


def test_a_later_type_and_metadata_reach_a_teammate(memory, teammate, file):
    for kind, ms in (("note", 1), ("gotcha", 2)):
        id = memory.store("Slow.", file_path="a.py", finding_type=kind, metadata={"ms": ms})
        memory.export_file()
        teammate.import_file()
    assert (teammate.get(id)["finding_type"], teammate.get(id)["metadata"]) == ("gotcha", {"ms": 2})


def test_two_corrections_of_one_finding_both_keep_their_history(memory, teammate, file):
    old = memory.store("Old.")
    memory.export_file()
    teammate.import_file()
    ours, theirs = memory.store("Ours.", replaces=old), teammate.store("Theirs.", replaces=old)
    teammate.export_file()
    memory.import_file()
    assert [each["id"] for id in (ours, theirs) for each in memory.history(id)] == [old, old]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_whose_name_is_not_text_stays_out_of_an_export(memory, repo, file):
    repo.write({"caf\udce9.py": repo.read("a.py")})
    memory.store("load_user is slow.", file_path="a.py")
    assert memory.export_file() == 1


def test_an_older_export_revives_nothing(memory, file, tmp_path):
    replaced, forgotten = memory.store("One."), memory.store("Two.")
    memory.export_file()
    memory.store("Three.", replaces=replaced)
    memory.forget(forgotten)
    assert memory.import_file() == 0
    assert contents(memory) == ["Three."]


def test_a_teammates_changes_arrive(memory, teammate, repo, file):
    ids = [memory.store(text, file_path="a.py") for text in ("One.", "Two.", "load_user is 3.")]
    memory.export_file()
    teammate.import_file()
    repo.edit("a.py", "1", "2")
    teammate.store("Four.", replaces=ids[0])
    teammate.forget(ids[1])
    teammate.confirm(ids[2])
    teammate.export_file()
    assert contents(memory) == ["Four.", "load_user is 3."]
    assert memory.get(ids[2])["status"] == "fresh"


def test_exporting_before_importing_loses_nothing_of_a_teammates(memory, teammate, tmp_path):
    file, shared = tmp_path / "export.jsonl", memory.store("Shared.")
    memory.export_file(file)
    teammate.import_file(file)
    teammate.forget(shared)
    teammate.store("Theirs.")
    teammate.export_file(file)
    memory.store("Mine.")
    with pytest.warns(StilltrueWarning, match="stilltrue import"):
        memory.export_file(file)
    memory.clear()
    memory.import_file(file)
    assert contents(memory) == ["Mine.", "Theirs."]


def test_findings_that_replaced_each_other_do_not_both_vanish(memory, teammate, file):
    one, two = memory.store("One."), memory.store("Two.")
    memory.export_file()
    teammate.import_file()
    memory.store("One.", replaces=two)
    teammate.store("Two.", replaces=one)
    teammate.export_file()
    memory.import_file()
    assert contents(memory) == ["One."]


def test_a_line_written_by_hand_is_anchored_once(memory, repo, file):
    lines = [{"content": "load_user is slow.", "file_path": "a.py"}, {"content": "Use tabs."}]
    file.write_text("\n".join(map(json.dumps, lines)))
    assert memory.import_file() == 2
    repo.edit("a.py", "1", "2")
    memory.forget(memory.list_all(file_path="")[0]["id"])
    assert memory.import_file() == 0
    assert [each["status"] for each in memory.list_all()] == ["stale"]
    assert memory.export_file() == 2


def test_a_text_edited_in_the_file_is_not_taken_silently(memory, file):
    memory.store("One.")
    memory.export_file()
    file.write_text(file.read_text().replace("One.", "Uno."))
    with pytest.warns(StilltrueWarning, match="the stored one stands"):
        memory.import_file()
    assert contents(memory) == ["One."]
    with pytest.raises(InvalidInputError, match="line 1"):
        memory.export_file()
    assert "Uno." in file.read_text()


def test_files_as_people_save_them_load_alike(memory, file):
    file.write_bytes('\ufeff{"content": "Café."}\r\n\r\n \t\r\n{"content": "Thé."}  '.encode())
    memory.import_file()
    assert contents(memory) == ["Café.", "Thé."]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"{nope", "line 2: it is not JSON"),
        (b"[" * 100_000, "line 2: it is not JSON"),
        (b"[1]", "line 2: A finding must be an object"),
        (b"{}", "line 2: content is missing"),
        (b'{"content": " "}', "line 2: content is empty"),
        (b'{"content": "x", "colour": 1}', "line 2: colour is not one of"),
        (b'{"content": "x", "id": "a b"}', "line 2: id must be"),
        (b'{"content": "x", "created_at": "May"}', "line 2: created_at must be"),
        (b'{"content": "x", "symbols": ["nope"]}', "line 2: No single file defines"),
        (b'{"content": "x", "format": 99}', "line 2: it is not in format 1"),
        (b'{"content": "x", "anchors": [{"version": 1, "at": "", "anchors": [{}]}]}', "anchors"),
        (b"<<<<<<< HEAD", "line 2: it marks a merge conflict"),
        (b"x" * 8_000_001, "line 2: it is over 8,000,000"),
        (b'{"content": "caf\xe9"}', "line 2: it is not UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_named_and_nothing_is_imported(teammate, file, line, message):
    file.write_bytes(b'{"content": "Good."}\n' + line)
    with pytest.raises(InvalidInputError, match=message):
        teammate.import_file()
    file.unlink()
    assert teammate.list_all() == []


@pytest.mark.parametrize("order", [1, -1])
def test_a_tombstone_wins_over_a_duplicate_line(teammate, file, order):
    lines = [{"id": "a", "forgotten": True}, {"id": "a", "content": "Revived.", "anchors": []}]
    file.write_text("\n".join(map(json.dumps, lines[::order])))
    assert contents(teammate) == []
    assert teammate.export_file() == 1
    assert "Revived." not in file.read_text()


def test_metadata_that_is_too_much_together_blocks_neither_side(memory, teammate, file):
    id = memory.store("Slow.", file_path="a.py")
    memory.export_file()
    teammate.import_file()
    memory.store("Slow.", file_path="a.py", metadata={"ours": "x" * 9_000})
    teammate.store("Slow.", file_path="a.py", metadata={"theirs": "y" * 9_000})
    memory.export_file()
    with pytest.warns(StilltrueWarning, match="ours is left out"):
        teammate.export_file()
    with pytest.warns(StilltrueWarning, match="ours is left out"):
        memory.import_file()
    assert list(memory.get(id)["metadata"]) == list(teammate.get(id)["metadata"]) == ["theirs"]


def test_metadata_that_format_1_joined_past_the_limit_is_read_whole(teammate, file):
    metadata = {"ours": "x" * 9_000, "theirs": "y" * 9_000}
    file.write_text(
        json.dumps({"id": "a", "content": "Slow.", "metadata": metadata, "anchors": []})
    )
    teammate.import_file()
    assert teammate.get("a")["metadata"] == metadata


def test_a_file_that_is_no_export_is_not_overwritten(teammate, repo, file):
    with pytest.raises(InvalidInputError, match="line 1"):
        teammate.export_file(repo.root / "a.py")
    assert repo.read("a.py").startswith("def load_user")
    with pytest.raises(InvalidInputError, match="cannot be read"):
        teammate.import_file(repo.root / "missing.jsonl")
