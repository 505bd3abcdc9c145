"""What `share` writes, and what it leaves out."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from stilltrue import StilltrueWarning
from stilltrue.codebase_memory.disk import clear_drafts, write_whole
from stilltrue.errors import UnknownFindingError
from tests.codebase_memory.team import listed, memory_of

CODE = "FEE = 1\n\n\ndef charge(x):\n    return x + FEE\n"
ADDS = "`charge` adds the fee."


@pytest.fixture
def memory(repo):
    repo.write({"pay.py": CODE})
    repo.commit()
    with memory_of(repo) as opened:
        yield opened


@pytest.fixture
def team(repo, tmp_path):
    """Someone who has only the shared files."""
    with memory_of(repo, tmp_path / "team.db") as opened:
        yield opened


def on_a_branch(repo, old, new, act):
    repo.git("switch", "-c", "attempt")
    repo.edit("pay.py", old, new)
    repo.commit()
    result = act()
    repo.git("switch", "main")
    return result


def left_out(memory):
    return {record.id: reason for record, reason in memory.sharing().left_out}


def share_command(memory, *arguments):
    command = [sys.executable, "-m", "stilltrue", "share", "--database", memory.database]
    return subprocess.run([*command, *arguments], cwd=memory.root, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("old", "new", "text"),
    [
        ("x + FEE", "x * FEE", "`charge` multiplies."),
        ("FEE = 1", "FEE = 2", "`charge` adds 2."),
        ("FEE = 1", "FEE = 1\ndef tax(): ...", "`tax` is a stub."),
        ("FEE = 1", "FEE = 1\ndef tax(): ...", "Taxes are worked out here too."),
    ],
)
def test_another_branchs_finding_waits_for_its_code(repo, memory, old, new, text):
    id = on_a_branch(repo, old, new, lambda: memory.store(text, file_path="pay.py"))
    assert (memory.unshared(), memory.share(), list(left_out(memory))) == ([], [], [id])
    assert not (repo.root / ".stilltrue").exists()
    repo.git("merge", "--squash", "attempt")
    assert memory.unshared() == memory.share() == [id]


def test_a_finding_whose_callee_has_changed_since_is_shared(repo, memory, team):
    id = memory.store(ADDS, file_path="pay.py")
    repo.edit("pay.py", "FEE = 1", "FEE = 2")
    assert (memory.share(), listed(team)) == ([id], {ADDS: "suspect"})


def test_another_branchs_correction_does_not_hide_the_finding(repo, memory, team):
    id = memory.store(ADDS, file_path="pay.py")
    later = on_a_branch(repo, "x +", "x *", lambda: memory.store("`charge` scales.", replaces=id))
    assert (memory.share(), list(left_out(memory))) == ([id], [later])
    repo.edit("pay.py", "x +", "x -")
    assert listed(team) == {ADDS: "stale"}


def test_another_branchs_confirmation_is_left_out(repo, memory):
    id = memory.store(ADDS, file_path="pay.py")
    on_a_branch(repo, "x + FEE", "FEE + x", lambda: memory.confirm(id))
    assert memory.share() == [id]
    assert len(list(repo.root.glob(".stilltrue/anchors/*"))) == 1
    assert (memory.unshared(), list(left_out(memory))) == ([], [id])
    repo.git("merge", "attempt")
    assert memory.share() == [id]


def test_a_correction_brings_the_steps_that_link_it_to_a_shared_finding(repo, memory, team):
    id = memory.store(ADDS, file_path="pay.py")
    memory.share()
    for sign, text in (("*", "`charge` multiplies."), ("/", "`charge` divides.")):
        repo.write({"pay.py": CODE.replace("+", sign)})
        id = memory.store(text, replaces=id)
    memory.share([id])
    assert listed(team) == {"`charge` divides.": "fresh"}


def test_only_named_findings_are_written_wherever_their_code_is(repo, memory, team):
    id = on_a_branch(repo, "x +", "x *", lambda: memory.store(ADDS, file_path="pay.py"))
    other = memory.store("Use tabs.")
    assert memory.share([]) == []
    with pytest.raises(UnknownFindingError):
        memory.share([other, "nope"])
    assert (memory.share([id[:6]]), listed(team)) == ([id], {ADDS: "stale"})
    assert memory.unshared() == [other]


def test_a_private_finding_is_never_written_and_hides_nothing(repo, memory, team):
    first = memory.store(ADDS, file_path="pay.py")
    memory.share()
    private = memory.store("`charge` is slow on my laptop.", replaces=first, private=True)
    assert memory.share() == memory.share([private]) == []
    assert (left_out(memory), listed(team)) == ({private: "it is private"}, {ADDS: "fresh"})
    last = memory.store("`charge` is slow.", replaces=private, private=False)
    assert (memory.share(), listed(team)) == ([last], {"`charge` is slow.": "fresh"})
    assert memory.unshared() == []
    assert not any("laptop" in file.read_text() for file in repo.root.glob(".stilltrue/*/*"))


def test_forgetting_a_private_correction_takes_nothing_from_the_team(memory, team):
    id = memory.store(ADDS, file_path="pay.py")
    memory.share()
    memory.forget(memory.store("`charge` is slow on my laptop.", replaces=id, private=True))
    assert (memory.share(), listed(team)) == ([], {ADDS: "fresh"})


def test_a_finding_that_ended_before_it_was_shared_is_not_written(repo, memory):
    id = memory.store(ADDS, file_path="pay.py")
    memory.forget(memory.store("`charge` adds nothing.", replaces=id))
    assert memory.share() == []


@pytest.mark.parametrize("rule", [".stilltrue/", ".*/", "*.json"])
def test_share_says_when_git_ignores_its_files(repo, memory, rule):
    repo.write({".gitignore": f"build\n{rule}\n"})
    id = memory.store(ADDS, file_path="pay.py")
    with pytest.warns(StilltrueWarning, match=r"git ignores .* \.gitignore:2:"):
        assert memory.share() == [id]


def test_share_clears_the_drafts_of_a_killed_run_and_nothing_else(repo, memory):
    drafts = ["findings/.a.123456.md.0123abcd", "anchors/.a.123456.json.0123abcd"]
    repo.write({f".stilltrue/{name}": "half" for name in (*drafts, "findings/.gitkeep")})
    memory.sharing()
    assert len(list(repo.root.glob(".stilltrue/*/.*"))) == 3
    assert memory.share() == []
    assert [file.name for file in repo.root.glob(".stilltrue/*/.*")] == [".gitkeep"]


def test_a_write_outlives_another_run_that_clears_its_draft(tmp_path):
    def replace_too_late(draft, target):
        monkeypatch.undo()
        clear_drafts(draft.parent)
        return draft.replace(target)

    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(Path, "replace", replace_too_late)
        write_whole(tmp_path / "a.md", iter(["one", "two"]))
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("a.md", "onetwo")]


def test_the_command_lists_both_sides_and_a_dry_run_writes_nothing(repo, memory):
    away = on_a_branch(repo, "x +", "x *", lambda: memory.store(ADDS, file_path="pay.py"))
    here = memory.store("Use tabs.\n::error::x")
    lines = share_command(memory, "--dry-run").stdout.splitlines()
    assert lines[:2] == [f"+ [{here}] Use tabs.\\n::error::x", f"- [{away}] pay.py: {ADDS}"]
    assert "its code is not in this checkout: charge changed" in lines[2]
    assert not (repo.root / ".stilltrue").exists()
    answer = json.loads(share_command(memory, "--json").stdout)
    assert (answer["shared"], [each["id"] for each in answer["left_out"]]) == ([here], [away])
    assert "Shared 1 finding." in share_command(memory, away[:6]).stdout


def test_a_retirement_is_written_where_it_applies_and_with_its_finding(repo, memory, team):
    shared, unshared = (memory.store(text, file_path="pay.py") for text in (ADDS, "`charge` adds."))
    memory.share([shared])
    repo.commit()
    on_a_branch(repo, "x +", "x *", lambda: [memory.retire(id) for id in (shared, unshared)])
    assert memory.unshared() == [unshared]
    repo.git("merge", "attempt")
    assert (len(memory.share()), left_out(memory), listed(team)) == (1, {}, {})
    memory.share([unshared])
    assert (listed(team), team.get(unshared)["retired"], memory.unshared()) == ({}, True, [])


def test_an_edit_of_one_of_a_findings_files_is_carried_to_the_others(repo, memory, team):
    text = f"{ADDS} Ask for swordfish."
    for kind in ("note", "bug"):
        id = memory.store(text, file_path="pay.py", finding_type=kind)
        memory.share()
    repo.commit()
    first, second = repo.root.glob(".stilltrue/findings/*")
    repo.edit(first, " Ask for swordfish.", "")
    assert memory.unshared() == memory.share() == [id]
    assert "swordfish" not in second.read_text()
    assert (team.get(id)["content"], team.get(id)["finding_type"]) == (ADDS, "bug")
    assert memory.unshared() == []
