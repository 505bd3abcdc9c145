"""Findings that a person wrote under `.stilltrue/`."""

import json
from itertools import count

import pytest

from stilltrue import deadline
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
    repo.git("add", "pay.py")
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
    assert [each.partition(",")[0] for each in warnings] == ["This clone is shallow"]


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


FILE = ".stilltrue/findings/billing.md"


@pytest.fixture
def dated(repo, monkeypatch):
    """Each git command runs an hour after the last."""
    hours, git = count(), repo.git

    def later(*arguments):
        date = f"{1_700_000_000 + 3600 * next(hours)} +0000"
        for name in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
            monkeypatch.setenv(name, date)
        return git(*arguments)

    monkeypatch.setattr(repo, "git", later)
    commit(repo, {"pay.py": CODE})
    return repo


def commit(repo, files):
    repo.write(files)
    repo.commit()


def statuses_here_and_in_a_clone(repo):
    newcomer = clone(repo, repo.root.with_name("newcomer"), "--single-branch")
    with memory_of(repo) as ours, memory_of(newcomer) as theirs:
        return [*listed(ours).values(), *listed(theirs).values()]


MOVES = {
    "rebase": [("checkout", "notes"), ("rebase", "main")],
    "cherry-pick": [("cherry-pick", "main..notes")],
    "squash": [("merge", "--squash", "notes"), ("commit", "--no-edit")],
    "a host's squash": [("merge", "--squash", "notes"), ("commit", "-mNotes", "--author=A <a@b>")],
}


@pytest.mark.parametrize("move", MOVES)
@pytest.mark.parametrize("main_goes_first", [False, True])
@pytest.mark.parametrize(("changed", "status"), [("bill", "stale"), ("credit", "fresh")])
def test_moving_its_commit_does_not_change_its_code(dated, move, main_goes_first, changed, status):
    dated.git("branch", "notes")
    steps = [("notes", {FILE: MARKDOWN}), ("main", {"pay.py": CODE.replace(changed, "other")})]
    for branch, files in reversed(steps) if main_goes_first else steps:
        dated.git("checkout", branch)
        commit(dated, files)
    dated.git("checkout", "main")
    for command in MOVES[move]:
        dated.git(*command)
    assert statuses_here_and_in_a_clone(dated) == [status, status]


@pytest.mark.parametrize("move", MOVES)
@pytest.mark.parametrize("commits", [1, 2])
def test_it_stays_fresh_when_it_moves_with_its_code(dated, move, commits):
    dated.git("checkout", "-b", "notes")
    dated.edit("pay.py", "bill()", "bill(2)")
    if commits == 2:
        dated.commit()
    commit(dated, {FILE: MARKDOWN})
    dated.git("checkout", "main")
    commit(dated, {"other.py": "x = 1\n"})
    for command in MOVES[move]:
        dated.git(*command)
    assert statuses_here_and_in_a_clone(dated) == ["fresh", "fresh"]


def test_code_that_is_amended_into_its_commit_is_not_its_own(dated):
    commit(dated, {FILE: MARKDOWN})
    dated.edit("pay.py", "bill()", "bill(2)")
    dated.git("commit", "--all", "--amend", "--no-edit")
    assert statuses_here_and_in_a_clone(dated) == ["stale", "stale"]


@pytest.mark.parametrize("path", WRITTEN)
@pytest.mark.parametrize(
    ("text", "status"),
    [("`charge` bills a card.", "stale"), ("Never retry `charge`: it pays twice.", "fresh")],
)
def test_only_a_new_text_is_about_new_code(dated, path, text, status):
    commit(dated, {path: WRITTEN[path]})
    commit(dated, {"pay.py": CODE.replace("bill", "other")})
    dated.edit(path, TEXT, text)
    with memory_of(dated) as memory:
        assert listed(memory) == {text: status}
    dated.commit()
    assert statuses_here_and_in_a_clone(dated) == [status, status]


def test_a_renamed_and_mended_one_is_stale_until_it_is_confirmed(dated):
    commit(dated, {FILE: MARKDOWN})
    commit(dated, {"pay.py": CODE.replace("bill", "other")})
    dated.delete(FILE)
    commit(dated, {".stilltrue/findings/cards é.md": MARKDOWN.replace("the", "a")})
    with memory_of(dated) as memory:
        (found,) = memory.list_all()
        assert found["status"] == "stale"
        memory.confirm(found["id"])
        memory.share()
    dated.commit()
    assert statuses_here_and_in_a_clone(dated) == ["fresh", "fresh"]


@pytest.mark.parametrize(
    ("code", "status"), [(CODE, "fresh"), (CODE.replace("bill", "x"), "stale")]
)
def test_following_its_code_to_another_file_does_not_renew_it(dated, code, status):
    commit(dated, {FILE: MARKDOWN})
    dated.delete("pay.py")
    commit(dated, {"cards.py": code, FILE: MARKDOWN.replace("pay.py", "cards.py")})
    assert statuses_here_and_in_a_clone(dated) == [status, status]


def test_a_hook_starts_with_its_file_and_the_next_goes_on(dated, monkeypatch):
    from stilltrue.codebase_memory.shared.described_code import DescribedCode

    for name in "abc":
        finding = MARKDOWN.replace("pay.py", f"{name}.py")
        commit(dated, {f"{name}.py": CODE, f".stilltrue/findings/{name}.md": finding})
    anchored, anchor = [], DescribedCode.anchor

    def slowly(self, entry):
        described = anchor(self, entry)
        anchored.append(entry.record.file_path)
        return described

    monkeypatch.setattr(DescribedCode, "anchor", slowly)
    with memory_of(dated) as memory:
        with deadline.within(1.5, lambda: len(anchored)) as unreached, deadline.needing("a.py"):
            assert [each["status"] for each in memory.anchored_in("a.py")] == ["fresh"]
        assert (anchored, unreached) == (["a.py"], ["check all of the findings written by hand"])
        assert [each["status"] for each in memory.list_all()] == ["fresh"] * 3
    assert sorted(anchored) == ["a.py", "b.py", "c.py"]


def test_one_that_no_hook_has_time_for_does_not_hold_up_the_rest(dated, monkeypatch):
    from stilltrue.codebase_memory.shared.described_code import DescribedCode

    for name in "ab":
        finding = MARKDOWN.replace("pay.py", f"{name}.py")
        commit(dated, {f"{name}.py": CODE, f".stilltrue/findings/{name}.md": finding})
    anchor = DescribedCode.anchor

    def too_slowly(self, entry):
        if entry.record.file_path == "a.py" and deadline.seconds_left() <= 100:
            raise deadline.OutOfTime
        return anchor(self, entry)

    monkeypatch.setattr(DescribedCode, "anchor", too_slowly)
    for _ in range(4):
        with memory_of(dated) as memory, deadline.within(100, lambda: 0) as unreached:
            with deadline.needing("a.py"):
                statuses = {each["file_path"]: each["status"] for each in memory.list_all()}
            assert unreached
    assert statuses == {"a.py": "unverified", "b.py": "fresh"}
    with memory_of(dated) as memory:
        assert [each["status"] for each in memory.list_all()] == ["fresh"] * 2
