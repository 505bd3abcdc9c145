"""Which findings a branch is blamed for."""

import shutil

import pytest

from stilltrue import CodebaseMemory, StilltrueWarning

PAY = """
    def fee():
        return 1


    def charge(amount):
        return amount + fee()


    def refund(amount):
        return -amount
"""


@pytest.fixture
def id(repo, memory):
    repo.write({"pay.py": PAY})
    repo.commit()
    return memory.store("`charge` adds the fee.", file_path="pay.py")


def branch(repo):
    repo.commit()
    repo.git("switch", "--create", "feature")


def blamed(memory, ref="main"):
    return {finding["id"]: finding["status"] for finding in memory.outdated_since(ref)}


def test_a_change_is_blamed_before_and_after_its_commit(repo, memory, id):
    branch(repo)
    assert blamed(memory) == {}
    repo.edit("pay.py", "return 1", "return 2")
    assert blamed(memory) == {id: "suspect"}
    repo.edit("pay.py", "amount +", "amount *")
    repo.commit()
    assert blamed(memory) == {id: "stale"}
    assert blamed(memory, "HEAD") == {}


@pytest.mark.parametrize("edit", [("-amount", "0"), ("amount *", "amount /")])
def test_what_was_stale_before_the_branch_is_not(repo, memory, id, edit):
    repo.edit("pay.py", "amount +", "amount *")
    branch(repo)
    repo.edit("pay.py", *edit)
    repo.commit()
    assert memory.get(id)["status"] == "stale"
    assert blamed(memory) == {}


def test_a_suspect_finding_is_blamed_only_once_it_is_stale(repo, memory, id):
    repo.edit("pay.py", "return 1", "return 2")
    branch(repo)
    repo.edit("pay.py", "return 2", "return 3")
    assert blamed(memory) == {}
    repo.edit("pay.py", "amount +", "amount *")
    assert blamed(memory) == {id: "stale"}


def test_what_main_outdated_is_not_blamed_after_merging_it(repo, memory, id):
    branch(repo)
    repo.write({"other.py": ""})
    repo.commit()
    repo.git("switch", "main")
    repo.edit("pay.py", "amount +", "amount *")
    repo.commit()
    repo.git("switch", "feature")
    repo.git("merge", "main", "--no-edit")
    assert memory.get(id)["status"] == "stale"
    assert blamed(memory) == {}


def test_stored_or_confirmed_on_the_branch_and_then_outdated_there(repo, memory, id):
    repo.edit("pay.py", "amount +", "amount *")
    branch(repo)
    repo.edit("pay.py", "amount *", "amount /")
    repo.write({"tax.py": "def tax():\n    return 1\n"})
    memory.confirm(id)
    new = memory.store("`tax` is flat.", file_path="tax.py")
    repo.commit()
    assert blamed(memory) == {}
    repo.edit("pay.py", "amount /", "amount -")
    repo.delete("tax.py")
    repo.commit()
    assert blamed(memory) == {id: "stale", new: "stale"}


def test_stored_on_a_draft_that_was_never_committed(repo, memory, monkeypatch):
    repo.write({"pay.py": PAY})
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
    branch(repo)
    repo.edit("pay.py", "-amount", "0")
    memory.store("`refund` pays nothing.", file_path="pay.py")
    repo.git("restore", "pay.py")
    repo.edit("pay.py", "amount +", "amount *")
    id = memory.store("`charge` multiplies.", file_path="pay.py")
    repo.edit("pay.py", "amount *", "amount /")
    assert blamed(memory) == {id: "stale"}


def test_stored_lately_on_an_old_checkout(repo, memory, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
    repo.write({"pay.py": PAY})
    repo.commit()
    memory.store("`charge` adds the fee.", file_path="pay.py")
    repo.edit("pay.py", "amount +", "amount *")
    branch(repo)
    repo.edit("pay.py", "amount *", "amount /")
    assert blamed(memory) == {}


def test_code_that_had_moved_before_the_branch(repo, memory, id):
    repo.move("pay.py", "billing/core.py")
    branch(repo)
    repo.edit("billing/core.py", "amount +", "amount *")
    assert blamed(memory) == {id: "stale"}


def test_a_copy_in_a_worktree_does_not_keep_deleted_code_fresh(repo, memory, id):
    branch(repo)
    repo.git("worktree", "add", ".claude/worktrees/w")
    repo.delete("pay.py")
    assert blamed(memory) == {id: "stale"}
    assert ".claude" not in memory.get(id)["reason"]


def test_a_deleted_folder(repo, memory):
    repo.write({"jobs/nightly/run.py": ""})
    id = memory.store("These run from cron.", file_path="jobs")
    branch(repo)
    shutil.rmtree(repo.root / "jobs")
    assert blamed(memory) == {id: "stale"}
    assert [each["id"] for each in memory.resting_on(["jobs/nightly/run.py"])] == [id]
    assert memory.resting_on(["jobs.py"]) == []


def test_a_submodule_that_is_edited_moved_on_or_removed(repo, memory):
    inner = repo.add_submodule("lib", {"pay.py": PAY})
    id = memory.store("`charge` adds the fee.", file_path="lib/pay.py")
    memory.store("`refund` negates.", file_path="lib/pay.py")
    inner.edit("pay.py", "-amount", "0")
    inner.commit()
    branch(repo)
    inner.edit("pay.py", "amount +", "amount *")
    assert blamed(memory) == {id: "stale"}
    inner.commit()
    repo.commit()
    assert blamed(memory) == {id: "stale"}
    assert len(memory.resting_on(["lib"])) == 2
    repo.git("rm", "lib")
    assert id in blamed(memory)


def test_a_root_below_the_top_of_the_repository(repo):
    repo.write({"app/pay.py": PAY})
    branch(repo)
    with CodebaseMemory(root=repo.root / "app") as memory:
        repo.edit("app/pay.py", "-amount", "0")
        ids = [memory.store(f"`{name}` is pure.", file_path="pay.py") for name in ("fee", "refund")]
        repo.commit()
        repo.write({"app/pay.py": ""})
        assert blamed(memory) == dict.fromkeys(ids, "stale")


def test_a_partial_clone_that_lacks_the_old_code_is_still_blamed(repo, memory, id, tmp_path):
    branch(repo)
    repo.edit("pay.py", "amount +", "amount *")
    repo.commit()
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "--filter=blob:none", repo.root.as_uri(), tmp_path / "clone")
    with pytest.warns(StilltrueWarning, match="This clone is partial"):
        assert blamed(memory.in_checkout(tmp_path / "clone"), "origin/main") == {id: "stale"}
