"""Retiring, and how far a `forget` reaches. `memory` is on each store in turn."""

import json
from contextlib import contextmanager

import pytest

from stilltrue import StilltrueWarning
from stilltrue.codebase_memory import writing
from stilltrue.errors import InvalidInputError, UnknownFindingError
from tests.codebase_memory.team import memory_of

OLD = "def fee():\n    return 1\n\n\ndef refund(x):\n    return x - fee()\n"
NEW = "def fee():\n    return 1\n"
TEXT = "`refund` keeps the fee."


@pytest.fixture
def memory(repo, database):
    repo.write({"pay.py": OLD})
    repo.commit()
    with memory_of(repo, database) as opened:
        yield opened


@pytest.fixture
def id(memory):
    return memory.store(TEXT, file_path="pay.py")


@pytest.fixture
def teammate(repo, tmp_path):
    """Another person's database, on the same checkout."""
    with memory_of(repo, tmp_path / "teammate.db") as opened:
        yield opened


@contextmanager
def without_refund(repo):
    repo.write({"pay.py": NEW})
    yield
    repo.write({"pay.py": OLD})


def statuses(memory):
    return [each["status"] for each in memory.list_all()]


def folder_text(repo):
    return "".join(each.read_text("utf-8") for each in repo.root.glob(".stilltrue/*/*"))


def test_a_retired_finding_keeps_its_text_and_applies_where_its_code_is(repo, memory, id):
    with without_refund(repo):
        retired = memory.retire(id[:6])
        assert (retired["content"], retired["retired"]) == (TEXT, True)
        assert memory.retire(id) == memory.get(id) == retired
        assert memory.list_all() == memory.recall(TEXT) == memory.anchored_in("pay.py") == []
        assert memory.review().listed() == []
        with pytest.raises(UnknownFindingError, match=f"retirement of finding {id}"):
            memory.get(retired["replaced_by"])
    assert (statuses(memory), memory.get(id)["retired"]) == (["fresh"], False)
    repo.edit("pay.py", "return 1", "return 2")
    assert statuses(memory) == ["suspect"]
    assert memory.find_damage() == []


def test_one_that_was_fresh_is_retired_everywhere_and_may_be_stored_anew(repo, memory, id):
    memory.retire(id)
    with without_refund(repo):
        assert memory.list_all() == []
    with pytest.raises(InvalidInputError, match="has been retired"):
        memory.confirm(id)
    assert memory.store(TEXT, file_path="pay.py") != id
    assert statuses(memory) == ["fresh"]


def test_retiring_does_not_bring_up_a_correction_for_other_code(repo, memory, id):
    repo.edit("pay.py", "x - fee()", "x")
    new = memory.store("`refund` gives all back.", replaces=id)
    with pytest.raises(InvalidInputError, match=f"replaced by {new}"):
        memory.retire(id)
    repo.write({"pay.py": OLD})
    assert memory.retire(id)["retired"]
    assert memory.list_all() == []
    repo.edit("pay.py", "x - fee()", "x")
    assert [each["id"] for each in memory.list_all()] == [new]


@pytest.mark.parametrize("way", ["share", "export_file", "import"])
def test_a_retirement_travels(repo, memory, id, teammate, tmp_path, way):
    def send():
        if way == "import":
            memory.export_file(tmp_path / "all.jsonl")
            teammate.import_file(tmp_path / "all.jsonl")
        else:
            getattr(memory, way)()

    send()
    with without_refund(repo):
        writing.retire(memory._reader(), id, {"by": "my-model"})
        send()
        assert teammate.list_all() == []
        found = teammate.get(id)
        assert (found["content"], found["retired"], found["settled_by"]) == (TEXT, True, "my-model")
    assert statuses(teammate) == ["fresh"]


def test_a_retirement_is_not_shared_from_where_the_code_stands(repo, memory, id):
    memory.share()
    with without_refund(repo):
        memory.retire(id)
    assert memory.unshared() == memory.share() == []


def test_the_team_keeps_what_was_forgotten_on_other_code(repo, memory, id, teammate):
    memory.share()
    with without_refund(repo):
        assert memory.forget(id)
        assert not memory.forget(id)
    assert memory.unshared() == memory.share() == memory.list_all() == []
    memory.export_file()
    assert statuses(teammate) == ["fresh"]

    assert memory.forget(id[:6])
    memory.export_file()
    with pytest.warns(StilltrueWarning, match="may still hold"):
        assert memory.share() == [id]
    assert TEXT not in repo.read(".stilltrue/findings.jsonl")
    assert teammate.list_all() == []
    assert TEXT not in folder_text(repo)


def test_forgetting_is_shared_with_the_code_that_outgrew_it(repo, memory, id, teammate):
    memory.share()
    with without_refund(repo):
        memory.forget(id)
        assert memory.share() == [id]
        assert teammate.list_all() == []
    assert TEXT not in folder_text(repo)


def test_an_export_and_its_import_spare_a_copy_whose_code_stands(
    repo, memory, id, teammate, tmp_path
):
    earlier, later = tmp_path / "earlier.jsonl", tmp_path / "later.jsonl"
    memory.export_file(earlier)
    teammate.import_file(earlier)
    with without_refund(repo):
        memory.forget(id)
    memory.export_file(earlier)
    assert json.loads(earlier.read_text("utf-8"))["content"] == TEXT
    memory.export_file(later)
    with pytest.warns(StilltrueWarning, match="forgotten on other code"):
        teammate.import_file(later)
    assert statuses(teammate) == ["fresh"]
    with without_refund(repo):
        teammate.import_file(later)
    assert teammate.list_all() == []


@pytest.mark.parametrize("whose", [0, 1])
def test_retiring_either_of_two_equal_findings_ends_both(repo, memory, id, teammate, whose):
    ids = id, teammate.store(TEXT, file_path="pay.py")
    teammate.share()
    with without_refund(repo):
        memory.retire(ids[whose])
        memory.share()
        assert memory.list_all() == teammate.list_all() == []
        assert [memory.get(each)["retired"] for each in ids] == [True, True]
    assert statuses(memory) == statuses(teammate) == ["fresh"]


def test_a_branch_from_before_the_finding_does_not_carry_its_tombstone(repo, memory, id):
    repo.git("branch", "older")
    memory.share()
    repo.commit()
    with without_refund(repo):
        memory.forget(id)
    repo.git("checkout", "-q", "older")
    assert memory.share() == []


@pytest.mark.parametrize("on_branch", [NEW, OLD.replace("x - fee()", "x")])
def test_an_abandoned_retirement_does_not_hide_what_main_outdates(repo, memory, id, on_branch):
    repo.git("switch", "-c", "abandoned")
    repo.write({"pay.py": on_branch})
    memory.retire(id)
    repo.commit()
    repo.git("switch", "main")
    repo.git("branch", "-D", "abandoned")
    repo.edit("pay.py", "x - fee()", "x + fee()")
    assert statuses(memory) == ["stale"]
    assert memory.share() == []
    assert memory.retire(id)["retired"]


@pytest.mark.parametrize("merge", [["merge"], ["merge", "--squash"]])
def test_a_merged_retirement_outlasts_later_changes(repo, memory, id, merge):
    repo.git("switch", "-c", "merged")
    repo.edit("pay.py", "x - fee()", "x")
    memory.retire(id)
    repo.commit()
    repo.git("switch", "main")
    repo.git(*merge, "merged")
    repo.commit()
    repo.edit("pay.py", "return x", "return -x")
    assert statuses(memory) == []


def test_no_file_gets_the_hashes_of_the_code_that_a_finding_was_retired_on(repo, memory, id):
    memory.share()
    repo.edit("pay.py", "x - fee()", "'never committed'")
    retirement = memory.retire(id)["replaced_by"]
    assert memory.share() == [retirement]
    repo.git("clean", "-fd", ".stilltrue")
    memory.share([retirement])
    memory.export_file()
    assert "metadata" not in folder_text(repo)
    assert '"code"' not in repo.read(".stilltrue/findings.jsonl")


def test_what_settled_a_finding_is_shared_with_its_confirmation(repo, memory, id, teammate):
    memory.share()
    repo.edit("pay.py", "return 1", "return 2")
    writing.confirm(memory._reader(), id, {"by": "my-model"})
    assert (memory.share(), memory.share()) == ([id], [])
    assert teammate.get(id)["settled_by"] == "my-model"
