import json
import os
import time

import pytest

from stilltrue import CodebaseMemory
from stilltrue.errors import InvalidInputError

CACHE = """\
    import time

    class LruCache:
        size = 8

        def put(self, key):
            self.max_age = time.time()
            return key

        def drop(self, key):
            return None

    def make_key(user):
        return user.lower()
    """


@pytest.fixture(autouse=True)
def project(repo):
    repo.write({"cache.py": CACHE})


@pytest.fixture
def id(memory):
    return memory.store("make_key ignores case.", file_path="cache.py")


def test_the_diff_of_a_long_file_says_that_it_is_an_excerpt(memory, repo):
    repo.write({"long.py": "print(0)\n" * 70 + "print(max_age)\n"})
    id = memory.store("max_age is printed last.", file_path="long.py")
    repo.edit("long.py", "max_age", "1")
    heading, removed, *_ = memory.get(id)["diff"].split("\n")[2:]
    assert heading.startswith("@@ only lines with a name from the finding")
    assert removed == "-print(max_age)"


def test_an_edit_makes_it_stale_with_a_diff_and_undoing_it_fresh(memory, repo, status, id):
    repo.edit("cache.py", "lower", "upper")
    assert status(id) == "stale: make_key changed"
    assert "-    return user.lower()\n+    return user.upper()" in memory.get(id)["diff"]
    repo.edit("cache.py", "upper", "lower")
    assert status(id) == "fresh"


def test_the_line_is_where_the_code_is_now(memory, repo, status, id):
    assert memory.get(id)["line"] == 13
    repo.edit("cache.py", "size = 8", "size = 9\n    # one\n    # two")
    assert (status(id), memory.get(id)["line"]) == ("fresh", 15)


@pytest.mark.skipif(os.name == "nt", reason="Windows reports no change time")
def test_an_edit_that_keeps_the_size_and_the_time_is_seen(repo, status, id, monkeypatch):
    file, later = repo.root / "cache.py", time.time_ns() + 60 * 10**9
    monkeypatch.setattr(time, "time_ns", lambda: later)  # the file is old enough to be trusted
    was = file.stat()
    assert status(id) == "fresh"
    time.sleep(0.02)
    repo.edit("cache.py", "lower", "upper")
    os.utime(file, ns=(was.st_atime_ns, was.st_mtime_ns))
    assert status(id) == "stale: make_key changed"


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.rstrip().encode(),
        lambda text: text.replace("    ", "\t").encode(),
        lambda text: f"# coding: latin-1\n# café\n{text}".encode("latin-1"),
    ],
)
def test_how_a_file_is_saved_does_not_count(memory, repo, status, id, save):
    whole = memory.store("A small module.", file_path="cache.py")
    repo.write({"cache.py": save(repo.read("cache.py"))})
    assert (status(id), status(whole)) == ("fresh", "fresh")


def test_deleted_code_is_stale(repo, status, id):
    repo.edit("cache.py", "def make_key(user):\n    return user.lower()", "")
    assert status(id) == "stale: make_key is gone from cache.py"
    repo.delete("cache.py")
    assert status(id) == "stale: cache.py is gone, and make_key with it"


@pytest.mark.parametrize("text", ["LruCache sets max_age on write.", "`max_age` is set on write."])
def test_a_wide_anchor_is_stale_only_on_a_line_that_it_names(memory, repo, status, text):
    id = memory.store(text, file_path="cache.py")
    repo.edit("cache.py", "return None", "return key")
    assert status(id).startswith("suspect")
    assert "drop" in status(id)
    repo.edit("cache.py", "time.time()", "0")
    assert status(id).startswith("stale")
    assert status(id).endswith("changed in lines that hold `max_age`")


def test_a_syntax_error_spoils_only_its_own_definition(memory, repo, status, id):
    method = memory.store("LruCache.drop does nothing.", file_path="cache.py")
    broken = memory.store("LruCache.put stamps the time.", file_path="cache.py")
    repo.edit("cache.py", "time.time()", "time.time(")
    assert [status(id), status(method)] == ["fresh", "fresh"]
    assert status(broken) == "stale: LruCache.put changed"


def test_code_that_cannot_be_parsed_is_compared_as_text(memory, repo, status):
    repo.write({"odd.py": "def odd_one(x):\n    return x ?? 1 $\n"})
    id = memory.store("odd_one is generated.", file_path="odd.py")
    repo.edit("odd.py", "def", "y = 1\ndef")
    assert status(id) == "fresh"
    repo.edit("odd.py", "?? 1", "?? 2")
    assert status(id) == "stale: odd_one changed"


def test_a_confirmed_finding_is_fresh_on_both_branches(memory, repo, status, id):
    repo.commit()
    repo.git("switch", "--create", "feature")
    repo.edit("cache.py", "lower", "casefold")
    repo.commit()
    assert memory.confirm(id)["status"] == "fresh"
    repo.git("switch", "main")
    assert status(id) == "fresh"
    repo.edit("cache.py", "lower", "strip")
    assert status(id) == "stale: make_key changed"


def test_each_worktree_is_judged_by_its_own_code(repo, status, id, tmp_path):
    repo.commit()
    repo.git("worktree", "add", tmp_path / "other")
    repo.edit("cache.py", "lower", "upper")
    with CodebaseMemory(root=tmp_path / "other") as other:
        assert (other.get(id)["status"], status(id)) == ("fresh", "stale: make_key changed")


def test_storing_it_again_anchors_it_anew(memory, repo, status, id):
    repo.edit("cache.py", "lower", "casefold")
    assert memory.store("make_key ignores case.", file_path="./cache.py") == id
    assert status(id) == "fresh"


def test_a_finding_cannot_be_confirmed_against_a_deleted_file(memory, repo, id):
    repo.delete("cache.py")
    with pytest.raises(InvalidInputError, match="is gone"):
        memory.confirm(id)


def test_an_unknown_fingerprint_version_is_unverified(memory, status, id, tmp_path):
    memory.export_file(file := tmp_path / "out.jsonl")
    line = json.loads(file.read_text())
    line["anchors"] = [{"version": 99, "at": "2030", "anchors": [{"new": "shape"}]}]
    file.write_text(json.dumps(line))
    memory.clear()
    memory.import_file(file)
    assert status(id).startswith("unverified: its fingerprint version is unknown")
    assert memory.confirm(id)["status"] == "fresh"
    memory.export_file(file)
    assert '"new": "shape"' in file.read_text()
