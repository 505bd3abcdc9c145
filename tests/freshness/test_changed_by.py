import shutil

import pytest

from stilltrue import CodebaseMemory
from stilltrue.errors import collect_warnings
from stilltrue.freshness.claims import commit_search

PAY = """\
from fees import fee_of

def charge(card):
    return card.pay(fee_of(card), tries=1)

def refund(card):
    return card.undo(2)
"""


def commit(repo, subject):
    repo.git("add", "--all")
    repo.git("commit", f"--message={subject}")
    return repo.git("log", "-1", "--format=%h %s")


@pytest.fixture
def id(repo, memory):
    repo.write({"pay.py": PAY, "fees.py": "def fee_of(card):\n    return 3\n"})
    commit(repo, "Start")
    return memory.store("`charge` never retries.", file_path="pay.py")


def change_then_touch_the_file(repo):
    repo.edit("pay.py", "tries=1", "tries=3")
    expected = commit(repo, "Retry a charge")
    repo.edit("pay.py", "undo(2)", "undo(5)")
    commit(repo, "Change the refund")
    repo.edit("pay.py", "tries=3)", "\n        tries=3,  # enough\n    )")
    commit(repo, "Reformat")
    return expected


def test_it_is_uncommitted_until_the_commit(repo, memory, id):
    assert memory.get(id)["changed_by"] == ""
    repo.edit("pay.py", "tries=1", "tries=3")
    assert memory.get(id)["changed_by"] == "uncommitted"
    expected = commit(repo, "Retry a charge")
    assert memory.get(id)["changed_by"] == expected


def test_other_edits_and_reformatting_are_passed_over(repo, memory, id):
    expected = change_then_touch_the_file(repo)
    repo.edit("pay.py", "undo(5)", "undo(6)")
    assert memory.get(id)["changed_by"] == expected


def test_removing_a_second_definition_far_from_the_first_is_the_change(repo, memory):
    again = "\ndef charge(card):\n    return None\n"
    repo.write({"pay.py": PAY + again})
    commit(repo, "Start")
    id = memory.store("`charge` does nothing.", file_path="pay.py")
    repo.edit("pay.py", again, "")
    expected = commit(repo, "Drop the stub")
    assert memory.get(id)["changed_by"] == expected


def test_a_suspect_gets_the_commit_that_changed_its_callee(repo, memory, id):
    repo.edit("fees.py", "3", "4")
    expected = commit(repo, "Raise the fee")
    assert memory.get(id)["changed_by"] == expected


def test_a_rename_is_followed(repo, memory, id):
    repo.edit("fees.py", "3", "4")
    expected = commit(repo, "Raise the fee")
    repo.move("fees.py", "costs.py")
    repo.edit("pay.py", "from fees", "from costs")
    commit(repo, "Rename")
    assert memory.get(id)["changed_by"] == expected


def test_a_merge_gives_way_to_the_commit_that_it_brought(repo, memory, id):
    repo.git("switch", "--create", "retry")
    repo.edit("pay.py", "tries=1", "tries=3")
    expected = commit(repo, "Retry a charge")
    repo.git("switch", "main")
    repo.edit("pay.py", "undo(2)", "undo(5)")
    commit(repo, "Change the refund")
    repo.git("merge", "--no-edit", "retry")
    assert memory.get(id)["changed_by"] == expected


def test_code_that_is_gone_gets_the_commit_that_removed_it(repo, memory, id):
    repo.write({"pay.py": PAY[PAY.index("def refund") :]})
    expected = commit(repo, "Stop charging")
    repo.delete("pay.py")
    commit(repo, "Stop refunding")
    assert memory.get(id)["changed_by"] == expected


@pytest.mark.parametrize("depth", [1, 3, 4])
def test_the_edge_of_a_shallow_clone_is_never_blamed(repo, tmp_path, depth):
    options = {"database": tmp_path / "findings.db", "embedder": lambda t: [[1.0]] * len(t)}
    repo.write({"pay.py": PAY})
    commit(repo, "Start")
    with CodebaseMemory("shop", root=repo.root, **options) as memory:
        id = memory.store("`charge` never retries.", file_path="pay.py")
    expected = change_then_touch_the_file(repo)
    repo.git("clone", f"--depth={depth}", repo.root.as_uri(), tmp_path / "shallow")
    with CodebaseMemory("shop", root=tmp_path / "shallow", **options) as memory:
        with collect_warnings() as said:
            assert memory.get(id)["changed_by"] == (expected if depth == 4 else "")
        assert any("shallow" in each for each in said) == (depth < 4)
        repo.git("-C", tmp_path / "shallow", "fetch", "--depth=9")
        assert memory.get(id)["changed_by"] == expected


def test_past_the_limit_it_names_no_commit(repo, memory, id, monkeypatch):
    monkeypatch.setattr(commit_search, "MAX_COMMITS", 2)
    change_then_touch_the_file(repo)
    assert memory.get(id)["changed_by"] == ""


def test_without_git_it_is_empty(repo, memory, id):
    shutil.move(repo.root / ".git", repo.root.parent / "elsewhere")
    repo.edit("pay.py", "tries=1", "tries=3")
    assert memory.get(id)["changed_by"] == ""
    assert "tries=3" in memory.get(id)["evidence"]


def test_a_key_gets_the_commit_that_changed_its_own_value(repo, memory):
    repo.write({"deploy.yml": "replicas: 2\nregion: north\n"})
    commit(repo, "Start")
    id = memory.store("`replicas` is 2.", file_path="deploy.yml")
    repo.edit("deploy.yml", "2", "5")
    expected = commit(repo, "Scale up")
    repo.edit("deploy.yml", "north", "south")
    commit(repo, "Move south")
    assert memory.get(id)["changed_by"] == expected


@pytest.mark.parametrize("text", ["`wait` sleeps for 120 seconds.", "The timeout is short."])
def test_it_is_the_commit_that_changed_what_the_text_speaks_of(repo, memory, text):
    repo.write({"wait.py": 'def wait():\n    print("a")\n    return sleep(timeout=120)\n'})
    commit(repo, "Start")
    id = memory.store(text, file_path="wait.py")
    repo.edit("wait.py", "120", "600")
    expected = commit(repo, "Wait longer")
    repo.edit("wait.py", '"a"', '"b"')
    commit(repo, "Reword a message")
    assert memory.get(id)["changed_by"] == expected
    repo.edit("wait.py", '"b"', '"c"')
    assert memory.get(id)["changed_by"] == expected
