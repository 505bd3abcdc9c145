"""The same text on the same file from two people is one finding."""

import pytest

from tests.codebase_memory.team import CODE, clone, listed, memory_of

BILLS = "`charge` bills the card."


@pytest.fixture
def memory(repo, database):
    repo.write({"pay.py": CODE})
    repo.commit()
    with memory_of(repo, database) as opened:
        yield opened


@pytest.fixture
def ids(repo, memory, tmp_path):
    """The ids of two twins, which are both shared and checked out."""
    other = clone(repo, tmp_path / "other")
    with memory_of(other) as theirs:
        ids = [each.store(BILLS, file_path="pay.py") for each in (theirs, memory)]
        for each, repository in ((theirs, other), (memory, repo)):
            each.share()
            repository.commit()
    repo.git("pull", "--no-rebase", "--no-edit", other.root, "main")
    return ids


@pytest.fixture
def seen(repo, memory, tmp_path):
    """Share, and return the texts and statuses, which a newcomer must see as the author does."""

    def see():
        memory.share()
        with memory_of(repo, tmp_path / "new.db") as newcomer:
            assert newcomer.list_all() == memory.list_all()
        return [(each["content"], each["status"]) for each in memory.list_all()]

    return see


def test_twins_are_listed_once_and_both_ids_work(memory, ids, seen):
    assert seen() == [(BILLS, "fresh")]
    for found in (memory.recall(BILLS), memory.anchored_in("pay.py")):
        assert [each["id"] for each in found] == ids[:1]
    assert [memory.get(id)["content"] for id in ids] == [BILLS, BILLS]


def test_the_same_text_on_another_file_is_no_twin(memory, ids):
    memory.store(BILLS)
    assert len(memory.list_all()) == 2


@pytest.mark.parametrize("which", [0, 1])
def test_correcting_one_corrects_both(memory, ids, seen, which):
    memory.store("`charge` bills nothing.", replaces=ids[which])
    assert seen() == [("`charge` bills nothing.", "fresh")]


@pytest.mark.parametrize("which", [0, 1])
def test_retiring_one_retires_both_where_the_code_has_changed(repo, memory, ids, seen, which):
    repo.edit("pay.py", "bill()", "bill(2)")
    memory.retire(ids[which])
    assert seen() == []
    repo.edit("pay.py", "bill(2)", "bill()")
    assert seen() == [(BILLS, "fresh")]


def test_twins_come_back_as_one_where_their_code_is(repo, memory, ids, seen):
    repo.edit("pay.py", "bill()", "bill(2)")
    memory.store("`charge` bills twice.", replaces=ids[1])
    assert seen() == [("`charge` bills twice.", "fresh")]
    repo.edit("pay.py", "bill(2)", "bill()")
    assert seen() == [(BILLS, "fresh")]


def test_a_corrected_text_can_be_stored_again(memory, ids):
    later = memory.store("`charge` bills nothing.", replaces=ids[0])
    memory.store(BILLS, replaces=later)
    assert listed(memory) == {BILLS: "fresh"}


@pytest.mark.parametrize("which", [0, 1])
def test_confirming_one_confirms_both(repo, memory, ids, seen, which):
    repo.edit("pay.py", "bill()", "bill(2)")
    memory.confirm(ids[which])
    assert seen() == [(BILLS, "fresh")]
    assert [memory.get(id)["status"] for id in ids] == ["fresh", "fresh"]


@pytest.mark.parametrize("which", [0, 1])
def test_forgetting_one_forgets_both(repo, memory, ids, seen, which):
    memory.forget(ids[which])
    assert seen() == []
    assert not any(BILLS in file.read_text() for file in repo.root.glob(".stilltrue/findings/*"))


@pytest.mark.parametrize("which", [0, 1])
def test_a_reviewers_edit_of_one_corrects_both(repo, ids, seen, which):
    repo.edit(*repo.root.glob(f".stilltrue/findings/{ids[which]}.*"), "bills", "debits")
    assert seen() == [("`charge` debits the card.", "fresh")]


def test_an_edit_corrects_each_of_several_twins_whichever_is_read_first(
    repo, memory, ids, tmp_path
):
    with memory_of(clone(repo, tmp_path / "third")) as third:
        for file in third.root.glob(".stilltrue/*/*"):
            file.unlink()
        last = third.store(BILLS, file_path="pay.py")
        third.export_file(tmp_path / "third.jsonl")
    memory.import_file(tmp_path / "third.jsonl")
    repo.edit(*repo.root.glob(f".stilltrue/findings/{ids[0]}.*"), "bills", "debits")
    reader = memory._reader()
    assert [reader.is_listed(id) for id in (ids[1], last, ids[0])] == [False, False, True]


def test_share_takes_a_removed_text_out_of_a_twins_file(repo, memory, ids, seen):
    repo.edit(*repo.root.glob(f".stilltrue/findings/{ids[0]}.*"), " the card", "")
    assert [record.content for record in memory.sharing().written] == ["`charge` bills."]
    assert seen() == [("`charge` bills.", "fresh")]
    assert not any("card" in file.read_text() for file in repo.root.glob(".stilltrue/findings/*"))
    assert memory.share() == []


def test_twins_are_counted_once(repo, memory, ids, tmp_path):
    assert memory.survey().count() == 1
    memory.export_file(tmp_path / "both.jsonl")
    repo.git("rm", "-r", ".stilltrue")
    memory.import_file(tmp_path / "both.jsonl")
    assert memory.survey().count() == 1
    memory.store(BILLS)
    assert memory.survey().count() == 2


def test_a_twin_that_was_stored_on_later_code_is_shared(repo, memory, tmp_path, seen):
    other = clone(repo, tmp_path / "other")
    with memory_of(other) as theirs:
        theirs.store(BILLS, file_path="pay.py")
        theirs.share()
        other.commit()
    repo.write({"pay.py": CODE.replace("def charge(", "def charge(currency, ")})
    repo.commit()
    memory.store(BILLS, file_path="pay.py")
    repo.git("pull", "--no-rebase", "--no-edit", other.root, "main")
    assert seen() == [(BILLS, "fresh")]
