"""A correction applies where its code is."""

import pytest

from stilltrue.agent_tools.graphs import graph_on_demand
from stilltrue.codebase_memory.rendering import heading
from stilltrue.errors import InvalidInputError
from stilltrue.integrations.claude_hooks import ClaudeEvent
from tests.codebase_memory.team import CODE, listed, memory_of

OLD, NEW = "`charge` is not idempotent.", "`charge` is idempotent."


@pytest.fixture
def memory(repo, database):
    repo.write({"pay.py": CODE})
    repo.commit()
    with memory_of(repo, database) as opened:
        yield opened


@pytest.fixture
def ids(repo, memory):
    """A finding on main, and its correction on the branch `keys`, which is checked out."""
    old = memory.store(OLD, file_path="pay.py", finding_type="gotcha")
    repo.git("switch", "-c", "keys")
    repo.edit("pay.py", "bill()", "bill(key=card.key)")
    new = memory.store(NEW, replaces=old)
    repo.commit()
    return old, new


def seen(memory):
    """The ids that every way of reading gives, which must agree."""
    readings = (
        memory.list_all(),
        memory.list_all(finding_type="gotcha"),
        memory.recall("is `charge` idempotent"),
        memory.anchored_in("pay.py"),
        memory.resting_on(["pay.py"]),
    )
    (found,) = {tuple(each["id"] for each in findings) for findings in readings}
    return list(found)


def test_each_branch_has_its_own(repo, memory, ids):
    old, new = ids
    assert seen(memory) == [new]
    assert memory.get(old)["replaced_by"] == new
    with pytest.raises(InvalidInputError, match=f"replaced by {new}"):
        memory.confirm(old)
    repo.git("switch", "main")
    assert (seen(memory), listed(memory)) == ([old], {OLD: "fresh"})
    assert (memory.get(old)["replaced_by"], memory.get(new)["replaced_by"]) == (None, old)
    assert memory.confirm(old)["status"] == "fresh"
    assert memory.store(OLD, file_path="pay.py") == old
    repo.git("switch", "keys")
    assert (seen(memory), listed(memory)) == ([new], {NEW: "fresh"})


@pytest.mark.parametrize("how", ["squash", "rebase"])
def test_rewritten_history_changes_nothing(repo, memory, ids, how):
    repo.git("switch", "main")
    repo.edit("pay.py", "credit()", "credit(1)")
    repo.commit()
    if how == "squash":
        repo.git("merge", "--squash", "keys")
        repo.commit()
    else:
        repo.git("rebase", "main", "keys")
    assert listed(memory) == {NEW: "fresh"}
    repo.git("checkout", "HEAD~")
    assert listed(memory) == {OLD: "fresh"}


def test_on_other_code_the_newer_stands_until_the_older_is_confirmed(repo, memory, ids):
    repo.git("switch", "main")
    repo.edit("pay.py", "bill()", "bill(twice=True)")
    assert listed(memory) == {NEW: "stale"}
    memory.confirm(ids[0])
    assert listed(memory) == {OLD: "fresh"}


def test_a_finding_that_was_simply_wrong_stays_retired(repo, memory):
    wrong = memory.store("`charge` is the one that credits.", file_path="pay.py")
    memory.store("`refund` is the one that credits.", replaces=wrong)
    repo.edit("pay.py", "credit()", "credit(1)")
    assert listed(memory) == {"`refund` is the one that credits.": "stale"}
    with pytest.raises(InvalidInputError, match="has been replaced"):
        memory.confirm(wrong)


def test_a_finding_replaced_while_suspect_returns_only_when_fresh(repo, memory):
    old = memory.store("Nothing here is retried.", file_path="pay.py")
    repo.edit("pay.py", "bill()", "bill(tries=3)")
    memory.store("`charge` tries thrice.", replaces=old)
    repo.edit("pay.py", "tries=3", "tries=4")
    assert listed(memory) == {"`charge` tries thrice.": "stale"}
    repo.git("restore", ".")
    assert listed(memory) == {"Nothing here is retried.": "fresh"}


def test_forgetting_a_correction_leaves_the_older_to_its_own_code(repo, memory, ids):
    memory.forget(ids[1])
    assert listed(memory) == {}
    repo.git("switch", "main")
    assert listed(memory) == {OLD: "fresh"}


def test_two_branches_may_each_correct_it(repo, memory, ids):
    repo.git("switch", "-c", "retries", "main")
    repo.edit("pay.py", "bill()", "bill(tries=3)")
    memory.store("`charge` may bill thrice.", replaces=ids[0])
    repo.commit()
    for branch, text in {"keys": NEW, "main": OLD, "retries": "`charge` may bill thrice."}.items():
        repo.git("switch", branch)
        assert listed(memory) == {text: "fresh"}


def test_a_correction_inherits_the_type_unless_it_has_one(memory, ids):
    assert memory.get(ids[1])["finding_type"] == "gotcha"
    plain = memory.store("`charge` takes a key.", replaces=ids[1], finding_type="note")
    assert memory.get(plain)["finding_type"] == "note"


def test_an_export_carries_where_each_applies(repo, memory, ids, tmp_path):
    memory.export_file(tmp_path / "out.jsonl")
    with memory_of(repo, tmp_path / "other.db") as other:
        other.import_file(tmp_path / "out.jsonl")
        assert listed(other) == {NEW: "fresh"}
        repo.git("switch", "main")
        assert listed(other) == {OLD: "fresh"}


@pytest.mark.parametrize(("branch", "told", "untold"), [("keys", NEW, OLD), ("main", OLD, NEW)])
def test_the_read_hook_tells_the_one_that_applies(repo, memory, ids, branch, told, untold):
    repo.git("switch", branch)
    event = {
        "hook_event_name": "PostToolUse",
        "session_id": "one",
        "cwd": str(repo.root),
        "tool_name": "Read",
        "tool_input": {"file_path": str(repo.root / "pay.py")},
    }
    output = ClaudeEvent(event).respond_from(memory, graph_on_demand(repo.root))
    context = output["hookSpecificOutput"]["additionalContext"]
    assert told in context
    assert untold not in context


def test_a_correction_for_other_code_is_not_called_replaced(repo, memory, ids):
    old, new = ids
    repo.git("switch", "main")
    assert f"but {old} applies here" in heading(memory.get(new))
    with pytest.raises(InvalidInputError, match=f"for other code .* {old} still applies"):
        memory.confirm(new)


def test_only_its_own_branch_is_asked_to_share_a_correction(repo, memory, ids):
    old, new = ids
    repo.write({".stilltrue/README.md": ""})  # or a team on PostgreSQL is asked to share nothing
    assert memory.unshared() == [new, old]
    repo.git("switch", "main")
    assert memory.unshared() == [old]
