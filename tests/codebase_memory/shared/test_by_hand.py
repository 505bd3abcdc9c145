"""Findings that a person wrote under `.stilltrue/`."""

import json

import pytest

from stilltrue.errors import collect_warnings
from tests.codebase_memory.team import CODE, clone, listed, memory_of

TEXT = "`charge` bills the card."
MARKDOWN = f"---\nfile: pay.py\ntype: gotcha\n---\n\n{TEXT}\n"
WRITTEN = {
    ".stilltrue/findings/billing.md": MARKDOWN,
    ".stilltrue/findings.jsonl": json.dumps({"content": TEXT, "file_path": "pay.py"}),
}


@pytest.fixture
def memory(repo):
    repo.write({"pay.py": CODE})
    with memory_of(repo) as opened:
        yield opened


@pytest.mark.parametrize("path", WRITTEN)
def test_it_rests_on_the_code_that_it_was_committed_with(repo, memory, tmp_path, path):
    repo.write({path: WRITTEN[path]})
    assert listed(memory) == {TEXT: "fresh"}
    repo.commit()
    repo.edit("pay.py", "bill()", "bill(2)")
    repo.commit()
    with memory_of(clone(repo, tmp_path / "later")) as newcomer:
        (ours,), (theirs,) = memory.list_all(), newcomer.list_all()
        assert (ours["id"], ours["status"]) == (theirs["id"], theirs["status"])
        assert (theirs["status"], theirs["symbols"]) == ("stale", ["charge"])
        assert newcomer.confirm(ours["id"])["status"] == "fresh"


def test_it_loads_as_windows_saves_it(repo, memory):
    repo.write({".stilltrue/findings/A.MD": MARKDOWN.replace("\n", "\r\n").encode("utf-8-sig")})
    (found,) = memory.list_all(finding_type="gotcha")
    assert (found["content"], found["file_path"]) == (TEXT, "pay.py")


def test_share_fixes_its_anchors_and_forget_empties_it(repo, memory):
    repo.write({".stilltrue/findings/billing.md": MARKDOWN})
    assert len(memory.unshared()) == 1
    (id,) = memory.share()
    assert len(list(repo.root.glob(".stilltrue/*/*"))) == 2
    assert (memory.share(), listed(memory)) == ([], {TEXT: "fresh"})
    memory.forget(id)
    assert listed(memory) == {}
    memory.share()
    assert repo.read(".stilltrue/findings/billing.md") == ""


def test_it_can_replace_another_by_the_start_of_its_id(repo, memory):
    old = memory.store("`charge` is free.", file_path="pay.py", finding_type="gotcha")
    repo.write({".stilltrue/findings/billing.md": f"---\nreplaces: {old[:6]}\n---\n{TEXT}"})
    (new,) = memory.list_all()
    assert (new["replaces"], new["file_path"], new["finding_type"]) == (old, "pay.py", "gotcha")
    repo.delete(".stilltrue/findings/billing.md")
    assert listed(memory) == {"`charge` is free.": "fresh"}


def test_one_that_repeats_a_stored_finding_is_listed_once_and_forgotten_with_it(repo, memory):
    id = memory.store(TEXT, file_path="pay.py")
    repo.write({".stilltrue/findings/billing.md": MARKDOWN})
    assert [each["id"] for each in memory.list_all()] == [id]
    memory.forget(id)
    with memory_of(repo) as reopened:
        assert listed(memory) == listed(reopened) == {}


@pytest.mark.parametrize("path", WRITTEN)
def test_a_shallow_clone_does_not_take_todays_code_for_its_own(repo, memory, tmp_path, path):
    repo.write({path: WRITTEN[path]})
    repo.commit()
    repo.edit("pay.py", "bill()", "bill(2)")
    repo.commit()
    shallow = clone(repo, tmp_path / "shallow", "--depth=1")
    with memory_of(shallow) as in_ci, collect_warnings() as warnings:
        assert [each["status"] for each in in_ci.anchored_in("pay.py")] == ["unverified"]
    assert "git fetch --unshallow" in warnings[0]
    shallow.git("fetch", "--unshallow")
    with memory_of(shallow) as in_ci:
        assert listed(in_ci) == {TEXT: "stale"}


def test_a_shallow_clone_judges_it_by_its_shared_anchors(repo, memory, tmp_path):
    repo.write({".stilltrue/findings/billing.md": MARKDOWN})
    memory.share()
    repo.commit()
    repo.edit("pay.py", "bill()", "bill(2)")
    repo.commit()
    shallow = clone(repo, tmp_path / "shallow", "--depth=1")
    with memory_of(shallow) as in_ci, collect_warnings() as warnings:
        assert listed(in_ci) == {TEXT: "stale"}
    assert warnings == []


def test_importing_it_does_not_make_it_fresh(repo, memory):
    repo.write({".stilltrue/findings.jsonl": WRITTEN[".stilltrue/findings.jsonl"]})
    repo.commit()
    repo.edit("pay.py", "bill()", "bill(2)")
    repo.commit()
    assert memory.import_file() == 1
    assert listed(memory) == {TEXT: "stale"}


def test_a_readme_is_no_finding(repo, memory):
    repo.write({".stilltrue/findings/README.md": "Put the team's findings here."})
    assert listed(memory) == {}
