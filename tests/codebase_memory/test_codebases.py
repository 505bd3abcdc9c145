"""Listing and joining the codebases of one database."""

import json
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from stilltrue import CodebaseMemory, StilltrueError
from stilltrue.checkout.identity import Identity
from stilltrue.clients.doctor import examine
from stilltrue.codebase_memory.record import Record
from stilltrue.codebase_memory.stores import Store, open_store
from tests.codebase_memory.stores.support import Words, contents, opened
from tests.host_support import stilltrue


def test_a_join_keeps_history_and_what_either_side_forgot(database, tmp_path):
    with opened(database, "here") as here, opened(database, "there") as there:
        wrong, secret = there.store("wrong"), there.store("secret")
        there.export_file(tmp_path / "before.jsonl")
        here.import_file(tmp_path / "before.jsonl")
        there.forget(secret)
        right = there.store("right", replaces=wrong, metadata={"by": "them"})
        here.store("ours")
        assert contents(here.recall("secret")) == ["secret"]

        assert here.join_codebase("there") == 1
        assert here.join_codebase("there") == 0
        assert contents(here.recall("secret")) == []
        assert contents(here.recall("right")) == ["right"]
        assert here.get(right)["metadata"] == {"by": "them"}
        assert contents(here.history(right)) == ["wrong"]
        (only,) = here.codebases()
        assert (only["id"], only["findings"], only["aliases"]) == ("here", 2, ["there"])
        there.store("late")
    for name in ("here", "there"):
        with opened(database, name) as memory:
            assert sorted(contents(memory.list_all())) == ["late", "ours", "right"]


def test_a_join_that_fails_changes_nothing(database, monkeypatch):
    with opened(database, "here") as here, opened(database, "there") as there:
        there.store("theirs")
        before = here.codebases()
        with pytest.raises(StilltrueError, match="no codebase nowhere"):
            here.join_codebase("nowhere")
        monkeypatch.setattr(Store, "save", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            here.join_codebase("there")
        assert here.codebases() == before
        assert contents(there.recall("theirs")) == ["theirs"]


def test_a_join_waits_for_a_writer_to_the_other_codebase(database):
    writer = open_store(database, Identity("there"))
    with opened(database, "here") as here, ThreadPoolExecutor() as pool:
        with writer.transaction():
            writer.save([Record("0123456789ab", "late", "", "note", {}, [], "2026-01-01")])
            joining = pool.submit(here.join_codebase, "there")
            wait([joining], timeout=0.2)
        assert joining.result() == 1
    writer.close()


def test_doctor_and_the_command_lead_to_a_codebase_that_looks_like_this_one(repo, monkeypatch):
    monkeypatch.chdir(repo.root)
    repo.write({"a.py": "x = 1\n"})
    for name, path in {"by-files": "a.py", "host/team/repo": "", "unrelated": ""}.items():
        with CodebaseMemory(name, root=repo.root, embedder=Words()) as memory:
            memory.store(f"From {name}.", file_path=path)
    hints = [check for check in examine(repo.root, CodebaseMemory) if "--join" in check.state]
    assert [hint.state.split()[0] for hint in hints] == ["by-files", "host/team/repo"]
    assert not any(hint.remedy for hint in hints)

    assert "by-files (1 finding, looks like this one)" in stilltrue(repo.root, "codebases").stdout
    assert "Moved 1 finding." in stilltrue(repo.root, "codebases", "--join", "by-files").stdout
    current, *others = json.loads(stilltrue(repo.root, "codebases", "--json").stdout)
    assert (current["current"], current["findings"], current["aliases"]) == (True, 1, ["by-files"])
    assert [other["id"] for other in others] == ["host/team/repo", "unrelated"]
