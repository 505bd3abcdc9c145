"""What `settle` did can be taken back, here and for the team."""

import pytest

from stilltrue import CodebaseMemory
from stilltrue.codebase_memory.undoing import all_settled, undo
from stilltrue.errors import InvalidInputError
from tests.settling.support import CORRECTION, settle_all, state


@pytest.fixture
def memory(repo, database):
    with CodebaseMemory(root=repo.root, database=database) as opened:
        yield opened


@pytest.fixture
def teammate(repo, tmp_path):
    with CodebaseMemory(root=repo.root, database=tmp_path / "teammate.db") as opened:
        yield opened


def take_back(memory, *ids):
    return [each.action for each in undo(memory.review().reader, ids)]


def shared_text(repo):
    return "".join(file.read_text("utf-8") for file in repo.root.glob(".stilltrue/*/*"))


def test_undo_leaves_each_finding_as_it_was(memory, ids):
    before = state(memory)
    for _ in range(2):
        correction = settle_all(memory, ids)[1]["correction_id"]
        quotes = {each.action: each.quote for each in all_settled(memory.review().reader)}
        assert (len(quotes), quotes["retired"]) == (3, "dial(order.number)")
        assert take_back(memory, *vars(ids).values()) == ["confirmed", "corrected", "retired"]
        assert state(memory) == before
        assert memory.get(correction)["content"] == CORRECTION
        assert all_settled(memory.review().reader) == []
    assert {each.record.id for each in memory.sharing().left_out} == set(vars(ids).values())


def test_undo_is_all_or_nothing_and_spares_what_a_person_vouched_for(memory, ids):
    correction = settle_all(memory, ids)[1]["correction_id"]
    memory.confirm(correction)
    before = state(memory)
    for id in (correction, ids.false):
        with pytest.raises(InvalidInputError, match="nothing to undo"):
            take_back(memory, ids.true, id)
    assert state(memory) == before


@pytest.mark.parametrize("by_teammate", [False, True])
def test_undo_after_sharing_reaches_everyone(repo, memory, teammate, ids, by_teammate):
    memory.share(vars(ids).values())
    repo.commit()
    before = state(teammate)
    correction = settle_all(memory, ids)[1]["correction_id"]
    memory.share()
    repo.commit()
    assert state(teammate) == state(memory) != before
    assert shared_text(repo).count("settled_by: my-model") == 3
    assert "dial(order" not in shared_text(repo)

    undoing = teammate if by_teammate else memory
    take_back(undoing, ids.true, correction, ids.gone)
    undoing.share()
    repo.commit()
    assert state(teammate) == state(memory) == before
    assert memory.survey().count() == 3
    assert memory.unshared() == teammate.unshared() == []

    memory.confirm(ids.true)
    memory.share()
    assert teammate.get(ids.true)["status"] == "fresh"


def test_a_person_who_vouches_after_a_model_is_believed_by_the_team(memory, teammate, ids):
    settle_all(memory, ids)
    memory.share()
    memory.confirm(ids.true)
    assert memory.share() == [ids.true]
    assert teammate.get(ids.true)["settled_by"] == ""


def test_an_undo_travels_by_export(memory, teammate, ids, tmp_path):
    before, file = state(memory), tmp_path / "all.jsonl"
    settle_all(memory, ids)
    memory.export_file(file)
    teammate.import_file(file)
    assert state(teammate) == state(memory)
    take_back(memory, *vars(ids).values())
    memory.export_file(file)
    teammate.import_file(file)
    assert state(teammate) == before
