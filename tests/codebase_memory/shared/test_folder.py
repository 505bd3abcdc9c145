"""`share`, and reading what it wrote. `memory` is on each store in turn."""

import json

import pytest

from stilltrue import StilltrueError, StilltrueWarning
from stilltrue.errors import InvalidInputError, collect_warnings
from tests.codebase_memory.team import CODE, clone, listed, memory_of

BILLS, CREDITS = "`charge` bills the card.", "`refund` credits the card."


@pytest.fixture
def memory(repo, database):
    repo.write({"pay.py": CODE})
    repo.commit()
    with memory_of(repo, database) as opened:
        yield opened


@pytest.fixture
def colleague(repo, tmp_path):
    """Another person's database, on the same checkout."""
    with memory_of(repo, tmp_path / "colleague.db") as opened:
        yield opened


def folder_text(repo, folder=""):
    files = sorted((repo.root / ".stilltrue" / folder).rglob("*"))
    return "".join(file.read_text("utf-8") for file in files if file.is_file())


def test_a_teammate_sees_what_was_shared_with_no_import(repo, memory, colleague):
    id = colleague.store(BILLS, file_path="pay.py", finding_type="gotcha", metadata={"n": 1})
    assert (colleague.unshared(), colleague.share(), colleague.unshared()) == ([id], [id], [])
    repo.commit()
    assert colleague.share() == memory.share() == []
    assert repo.git("status", "--short") == ""
    assert memory.list_all() == colleague.list_all() == [memory.get(id[:5])]
    assert memory.anchored_in("pay.py") == memory.list_all(finding_type="gotcha") != []
    for filters in ({}, {"file_path": "pay.py"}, {"finding_type": "gotcha"}):
        (found,) = memory.recall("what bills the card", **filters)
        assert (found["id"], found["similarity"] > 0) == (id, True)
    assert memory.reindex() == 0
    repo.edit("pay.py", "bill()", "bill(2)")
    assert "-    return card.bill()" in memory.get(id)["diff"]


def test_the_text_is_for_review_and_the_anchors_are_not(repo, colleague):
    colleague.store(BILLS, file_path="pay.py")
    colleague.share()
    (finding,), (anchors,) = (repo.root.glob(f".stilltrue/{n}/*") for n in ("findings", "anchors"))
    assert finding.read_text().startswith("---\nfile: pay.py\ncreated: ")
    assert finding.read_text().endswith(f"\n---\n{BILLS}\n")
    assert "card.bill" not in anchors.read_text()
    marks = repo.git("check-attr", "linguist-generated", finding, anchors).splitlines()
    assert [line.rpartition(" ")[2] for line in marks] == ["unspecified", "true"]


@pytest.mark.parametrize(
    "text",
    [" padded\n", "a\r\nb", "---\ntype: x\n---\ny", "\x1b[2J\u202e\x85", "<<<<<<< HEAD", "é 木"],
)
def test_any_text_and_metadata_arrive_as_they_were(repo, colleague, tmp_path, text):
    metadata = {"on": "no", "1": [1e22, None, "2026-01-01", text], "<<": {"*a": True}}
    id = colleague.store(text, finding_type="123", metadata=metadata)
    colleague.share()
    assert "\x1b" not in folder_text(repo)
    with memory_of(repo, tmp_path / "new.db") as newcomer:
        assert newcomer.get(id) == colleague.get(id)


@pytest.mark.parametrize("publish", ["share", "export_file"])
def test_looking_at_a_branch_changes_nothing(repo, memory, colleague, publish):
    ids = [memory.store(text, file_path="pay.py") for text in (BILLS, CREDITS)]
    getattr(memory, publish)()
    repo.commit()
    before = memory.list_all()
    repo.git("switch", "-c", "theirs")
    colleague.forget(ids[0])
    colleague.store("`refund` returns the credit.", replaces=ids[1])
    getattr(colleague, publish)()
    repo.commit()
    assert BILLS not in folder_text(repo)
    assert listed(memory) == {"`refund` returns the credit.": "fresh"}
    assert len(memory.recall("card `charge` `refund` credit", score_threshold=0)) == 1
    repo.git("switch", "main")
    assert memory.list_all() == before
    assert {f["id"] for f in memory.recall("the card", score_threshold=0)} == set(ids)
    getattr(memory, publish)()
    assert repo.git("status", "--short") == ""


def test_two_corrections_merge_and_both_sides_settle_on_one(repo, memory, tmp_path):
    id = memory.store(BILLS, file_path="pay.py")
    memory.share()
    repo.commit()
    other = clone(repo, tmp_path / "other")
    with memory_of(other) as theirs:
        for each, repository, text in ((memory, repo, "Ours."), (theirs, other, "Theirs.")):
            each.store(text, replaces=id)
            each.share()
            repository.commit()
        other.git("pull", "--no-rebase", "--no-edit")
        repo.git("pull", other.root, "main")
        assert listed(memory) == listed(theirs) == {"Theirs.": "fresh"}


def test_a_later_type_and_a_confirmation_both_arrive(repo, memory, colleague):
    id = colleague.store(BILLS, file_path="pay.py")
    colleague.share()
    colleague.store(BILLS, file_path="pay.py", finding_type="gotcha")
    repo.edit("pay.py", "bill()", "bill(2)")
    memory.confirm(id)
    assert memory.share() == colleague.share() == [id]
    assert memory.list_all() == colleague.list_all(finding_type="gotcha")
    assert listed(memory) == {BILLS: "fresh"}


def test_a_tombstone_is_written_only_for_what_others_may_have(repo, memory):
    memory.forget(memory.store("Never shared."))
    assert memory.share() == []
    repo.git("switch", "-c", "early")
    id = memory.store(BILLS, file_path="pay.py")
    memory.share()
    repo.commit()
    repo.git("switch", "main")
    memory.forget(id)
    assert memory.share() == [id]
    repo.commit()
    repo.git("merge", "early", "--no-edit")
    memory.clear()
    assert (listed(memory), memory.share()) == ({}, [id])
    assert BILLS not in folder_text(repo)


def test_a_reviewers_edit_of_the_text_holds_while_it_is_checked_out(repo, memory):
    id = memory.store(BILLS, file_path="pay.py")
    memory.share()
    repo.commit()
    (file,) = repo.root.glob(".stilltrue/findings/*")
    repo.edit(file, "bills", "debits")
    assert [each["content"] for each in memory.recall("debits")] == [
        BILLS.replace("bills", "debits")
    ]
    assert memory.share() == []
    repo.git("restore", ".")
    assert memory.get(id)["content"] == BILLS


def test_share_carries_an_export_over(repo, memory, colleague):
    id = colleague.store(BILLS, file_path="pay.py")
    colleague.export_file()
    with (repo.root / ".stilltrue/findings.jsonl").open("a") as file:
        file.write(json.dumps({"content": CREDITS, "file_path": "pay.py"}))
    before = memory.list_all()
    assert len(before) == len(unshared := memory.unshared()) == 2
    assert id in unshared
    assert memory.share() == unshared
    repo.delete(".stilltrue/findings.jsonl")
    assert memory.list_all() == before
    with pytest.raises(StilltrueError, match=r"findings\.jsonl"):
        memory.import_file()


def test_nothing_is_written_through_a_link(repo, colleague, tmp_path):
    (tmp_path / "outside").mkdir()
    (repo.root / ".stilltrue").symlink_to(tmp_path / "outside", target_is_directory=True)
    colleague.store("Use tabs.")
    with pytest.raises(InvalidInputError, match="link out of the repository"):
        colleague.share()
    assert list((tmp_path / "outside").iterdir()) == []


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("findings/a.md", "---\nfile: [\n---\nx", "a.md: its front matter is not YAML"),
        ("findings/a.md", "---\nfile: pay.py\nx", "no closing line"),
        ("findings/a.md", "---\ncolour: red\n---\nx", "colour is not one of"),
        ("findings/a.md", "---\nfile: pay.py\n---\n", "content is empty"),
        ("findings/a.md", "---\nmetadata: {a: &a [1], b: *a}\n---\nx", "YAML alias"),
        ("findings/a.md", "---\nmetadata: {a: 2026-01-01}\n---\nx", "metadata is not JSON"),
        ("findings/a.md", "---\nfile: pay.py\nsymbols: [nope]\n---\nx", "does not define nope"),
        ("findings/a.md", "<<<<<<< HEAD\nx", "merge conflict"),
        ("findings/a.md", "é".encode("utf-16"), "not UTF-8"),
        ("findings/a.txt", "x", "end in .md"),
        ("findings/more/a.md", "x", "more: it is a folder"),
        ("anchors/abc.123456.json", "{", "not as `stilltrue share` wrote it"),
        ("findings.jsonl", "{nope", "findings.jsonl: line 1: it is not JSON"),
    ],
)
def test_a_bad_entry_is_reported_and_the_rest_load(repo, colleague, name, content, message):
    repo.write({f".stilltrue/{name}": content, ".stilltrue/findings/good.md": "Use tabs."})
    for _ in ("parsed", "remembered"):
        with pytest.warns(StilltrueWarning, match=message):
            assert listed(colleague) == {"Use tabs.": "unverified"}


def test_a_shared_finding_follows_its_code_to_another_file(repo, memory, tmp_path):
    id = memory.store("`charge` bills the card.", file_path="pay.py")
    memory.share()
    repo.move("pay.py", "billing.py")
    with memory_of(repo, tmp_path / "empty.db") as newcomer:
        assert [each["id"] for each in newcomer.anchored_in("billing.py")] == [id]


def test_a_reviewers_edit_of_the_type_is_not_undone_by_the_author(repo, memory):
    id = memory.store("`charge` bills.", file_path="pay.py", finding_type="bug")
    memory.share()
    (file,) = repo.root.glob(".stilltrue/findings/*")
    repo.edit(file, "type: bug", "type: gotcha")
    assert (memory.get(id)["finding_type"], memory.share()) == ("gotcha", [])
    memory.store("`charge` bills.", file_path="pay.py", finding_type="design")
    assert memory.get(id)["finding_type"] == "design"


def test_a_reviewers_edit_of_the_text_does_not_block_the_export(repo, memory):
    memory.store("`charge` bills.", file_path="pay.py")
    memory.export_file()
    memory.share()
    (file,) = repo.root.glob(".stilltrue/findings/*")
    repo.edit(file, "bills.", "bills once.")
    assert memory.export_file() == 1
    assert "`charge` bills once." in repo.read(".stilltrue/findings.jsonl")
    assert listed(memory) == {"`charge` bills once.": "fresh"}


def test_share_says_that_the_export_still_holds_a_forgotten_text(memory):
    id = memory.store("`charge` bills.", file_path="pay.py")
    memory.export_file()
    memory.forget(id)
    with collect_warnings() as warnings:
        memory.share()
    assert "may still hold a forgotten text" in warnings[0]
