"""Private findings. `memory` is on each store in turn."""

import os
from urllib.parse import urlsplit

import psycopg
import pytest

from stilltrue import CodebaseMemory, StilltrueWarning
from stilltrue.errors import InvalidInputError, UnknownFindingError
from tests.codebase_memory.team import CODE, memory_of

OURS, MINE = "`charge` bills the card.", "`charge` hangs on my laptop."


@pytest.fixture
def repo(repo):
    repo.write({"pay.py": CODE})
    repo.commit()
    return repo


@pytest.fixture
def memory(repo, database):
    with memory_of(repo, database) as opened:
        yield opened


def texts(findings):
    return [each["content"] for each in findings]


def test_privacy_lasts_through_corrections_and_repeats_unless_told(memory):
    id = memory.store(MINE, private=True)
    assert memory.store(MINE) == id
    second = memory.store("`charge` is slow on my laptop.", replaces=id)
    third = memory.review().correct(second, memory.review().show(second).token, MINE + "!", None)
    assert [memory.get(each)["private"] for each in (id, second, third["id"])] == [True] * 3
    assert not memory.get(memory.store(OURS, replaces=third["id"], private=False))["private"]
    note = memory.store("Deploy on Tuesdays.", private=True)
    memory.store_many([{"content": "Deploy on Tuesdays.", "private": False}])
    assert not memory.get(note)["private"]
    with pytest.raises(InvalidInputError, match="private must be true or false"):
        memory.store(MINE, private="no")


@pytest.mark.filterwarnings("ignore:Private findings are left out")
@pytest.mark.parametrize("publish", ["share", "export_file"])
@pytest.mark.parametrize("then", ["get", "retire", "forget"])
def test_the_team_gets_no_trace_of_a_private_correction(repo, memory, tmp_path, publish, then):
    ours = memory.store(OURS)
    getattr(memory, publish)()
    mine = memory.store(MINE, replaces=ours, private=True)
    getattr(memory, then)(mine)
    getattr(memory, publish)()
    files = [each for each in repo.root.glob(".stilltrue/**/*") if each.is_file()]
    written = "".join(each.name + each.read_text("utf-8") for each in files)
    assert "laptop" not in written
    assert mine not in written
    with memory_of(repo, tmp_path / "teammate.db") as teammate:
        assert texts(teammate.list_all()) == [OURS]


def test_a_backup_holds_them_when_asked(repo, memory, tmp_path):
    id, backup = memory.store(MINE, private=True), tmp_path / "backup.jsonl"
    with pytest.warns(StilltrueWarning, match="left out: 1"):
        assert memory.export_file(backup) == 0
    with pytest.raises(InvalidInputError, match="never go in"):
        memory.export_file(private=True)
    memory.export_file(backup, private=True)
    with memory_of(repo, tmp_path / "new.db") as restored:
        restored.import_file(backup)
        assert restored.get(id) == memory.get(id)


def test_only_what_the_team_lacks_can_be_made_private(repo, tmp_path):
    with memory_of(repo, tmp_path / "own.db") as memory:
        memory.store(OURS)
        memory.share()
        with pytest.warns(StilltrueWarning, match="shared already"):
            assert not memory.get(memory.store(OURS, private=True))["private"]
        id = memory.store(MINE)
        assert memory.store(MINE, private=True) == id
        assert memory.share() == []


@pytest.fixture
def teammates_url(postgres_url):
    """The same database, for another role."""
    name, parts = f"teammate_{os.urandom(4).hex()}", urlsplit(postgres_url)
    with psycopg.connect(postgres_url, autocommit=True) as admin:
        admin.execute(f"CREATE ROLE {name} LOGIN SUPERUSER PASSWORD 'test'")
        yield parts._replace(netloc=f"{name}:test@{parts.netloc.rpartition('@')[2]}").geturl()
        admin.execute(f"DROP OWNED BY {name}; DROP ROLE {name}")


def test_on_a_server_only_its_own_role_sees_one(repo, postgres_url, teammates_url):
    def opened(codebase, url):
        return CodebaseMemory(codebase, root=repo.root, database=url)

    with opened("old", postgres_url) as memory, opened("old", teammates_url) as teammate:
        mine = memory.store(MINE, replaces=teammate.store(OURS), private=True)
        teammate.reindex(from_scratch=True)
        assert texts(memory.recall("hangs on my laptop")) == [MINE]
        for found in (teammate.list_all(), teammate.recall(MINE), teammate.anchored_in("pay.py")):
            assert texts(found) == [OURS]
        assert [each.content for each in teammate.review().listed()] == [OURS]
        with pytest.raises(UnknownFindingError):
            teammate.get(mine[:6])
    with opened("new", teammates_url) as teammate, opened("new", postgres_url) as memory:
        teammate.join_codebase("old")
        assert (texts(teammate.list_all()), texts(memory.list_all())) == ([OURS], [MINE])
