"""Whole conversations, with no host: each event is a new `Conversation`, as in a hook."""

import time

import pytest

from stilltrue import CodebaseMemory
from stilltrue.agent_tools.conversation import Conversation
from tests.host_support import NOTE, SAMPLE, add_worktree

FILE = "auth/session.py"
CLOSE = "`Session.close` leaves the socket open."
RULES = "# Rules\n\n- Log in with `open_session`.\n- The entry point is `tools/run.py`.\n"
CLOCK_STEP = 0.02  # file times lag the clock by a tick


@pytest.fixture
def agent(repo, memory):
    repo.write(SAMPLE | {"AGENTS.md": RULES, "tools/run.py": "print()\n", "tools/other.py": ""})
    repo.write({"login.py": "def open_session():\n    return 1\n"})
    repo.commit()
    memory.store_many({"content": text, "file_path": FILE} for text in (NOTE, CLOSE))
    return lambda **options: Conversation("one", memory, None, **options)


def change_close(repo):
    repo.edit(FILE, "return None", "self.socket.close()")


def change_refresh(repo):
    repo.edit(FILE, 'return "token"', 'return self.fetch("token")')


def id_of(memory, text):
    return next(each["id"] for each in memory.list_all() if each["content"] == text)


def shell_and_stop(agent, **options):
    agent(**options).after_shell("python fix.py")
    return agent().before_stop()


def test_the_opening_names_outdated_statements_in_what_the_agent_was_given(agent, repo):
    repo.write({"CLAUDE.md": "@docs/../AGENTS.md\n", "auth/AGENTS.md": "Run `tools/run.py`.\n"})
    repo.commit()
    repo.delete("tools/run.py")
    repo.commit()
    opening = agent().opening(["CLAUDE.md"])
    assert "- AGENTS.md:4 stale: `tools/run.py`" in opening
    assert "auth/AGENTS.md" not in opening
    assert "open_session" not in opening
    assert "auth/AGENTS.md:1 stale" in agent(subagent="a", cwd=repo.root / "auth").opening()
    assert "outdated" not in agent(subagent="b").opening(["GEMINI.md"])


@pytest.mark.parametrize(
    ("line", "is_imported"),
    [
        ("See @docs/first.md.", True),
        ("\ufeff@./docs/first.md\r", True),
        ("Write `see @docs/first.md` to import it.", False),
        ("```\n@docs/first.md\n```", False),
        ("Write to team@docs/first.md or see @../first.md and @missing.md.", False),
    ],
)
def test_imported_files_are_instructions_too(agent, repo, line, is_imported):
    imported = {"docs/first.md": "@my\\ rules.md\n", "docs/my rules.md": f"{RULES}\n@first.md\n"}
    repo.write({"CLAUDE.md": f"{line}\n", **imported})
    repo.commit()
    repo.delete("tools/run.py")
    assert ("docs/my rules.md:4 stale" in agent().opening(["CLAUDE.md"])) == is_imported
    repo.edit("login.py", "open_session", "log_in")
    assert ("docs/my rules.md:3" in shell_and_stop(agent)) == is_imported


def test_a_large_memory_is_counted_and_not_judged(repo, monkeypatch):
    repo.write(SAMPLE)
    with CodebaseMemory(root=repo.root, embedder=lambda texts: [[1.0]] * len(texts)) as memory:
        memory.store_many({"content": f"{n} {NOTE}", "file_path": FILE} for n in range(150))
        memory.store("Releases are cut on Fridays.", replaces=memory.store("On Mondays."))
        change_refresh(repo)
        monkeypatch.delattr("stilltrue.freshness.judging.changes.compare")
        opening = Conversation("one", memory, None).opening()
    assert "Findings stored: 151." in opening
    assert "Fridays" in opening
    assert "Mondays" not in opening


def test_a_shared_finding_counts_once_unless_either_side_forgot_it(agent, repo, memory, tmp_path):
    memory.store_many({"content": f"Releases are cut on {day}."} for day in ("Friday", "Sunday"))
    memory.share()
    with CodebaseMemory(root=repo.root, database=tmp_path / "theirs.db") as theirs:
        assert theirs.survey().count() == memory.survey().count() == 4
        theirs.forget(id_of(theirs, NOTE))
        theirs.store("Tests need no network.")
        theirs.share()
    memory.forget(id_of(memory, CLOSE))
    assert memory.survey().count() == len(memory.list_all()) == 3


def test_a_later_read_shows_what_is_on_its_lines_and_was_not_shown(agent, repo, memory):
    repo.write({"long.py": "".join(f"def step_{n}():\n    return {n}\n" for n in range(12))})
    texts = [f"`step_{n}` is slow. {'It waits for a lock. ' * 12}" for n in range(12)]
    memory.store_many({"content": text, "file_path": "long.py"} for text in texts)
    first = agent().after_read("long.py", range(1, 5))
    assert "`step_0`" in first
    assert "`step_6`" not in first
    later = agent().after_read("long.py", range(13, 15))
    assert [n for n in range(12) if f"`step_{n}`" in later] == [6]
    assert agent().after_read("long.py", range(13, 15)) == ""

    said = first + later + "".join(agent().after_read("long.py") for _ in range(4))
    assert [said.count(f"`step_{n}`") for n in range(12)] == [1] * 12


def test_a_file_is_briefed_however_it_is_read_and_no_finding_twice(agent, repo):
    assert CLOSE in agent(cwd=repo.root / "auth").after_shell("cd auth && cat session.py")
    assert agent().after_read(FILE) == ""
    assert agent().on_prompt(NOTE) == ""
    agent().start_over()
    mentioned = agent().on_prompt(f"Why must a refresh of the token not be retried in @{FILE}?")
    assert mentioned.startswith(f"Briefing on {FILE}")
    assert mentioned.count(NOTE) == 1
    agent().start_over()
    assert NOTE in agent().on_prompt(NOTE)
    assert NOTE not in agent().after_read(FILE)


def test_a_prompt_does_not_repeat_a_note_of_the_opening(agent, memory):
    memory.store(note := "Releases are cut on Fridays.")
    assert note in agent().opening()
    assert agent().on_prompt(note) == ""


def test_a_prompt_that_names_the_code_need_not_sound_like_the_finding(agent, memory):
    prompt = "Add timing logs and a dashboard metric around Session.refresh for the launch"
    assert memory.recall(prompt)[0]["similarity"] < 0.45
    assert NOTE in agent().on_prompt(prompt)
    assert agent().on_prompt("Close it.") == ""


def test_the_stop_names_what_a_shell_edit_outdated_once(agent, repo):
    agent().opening()
    change_close(repo)
    repo.edit("login.py", "open_session", "log_in")
    said = shell_and_stop(agent)
    assert CLOSE in said
    assert "self.socket.close()" in said
    assert "instruction AGENTS.md:3: This statement is stale: `open_session`" in said
    assert NOTE not in said
    assert [agent().before_stop() for _ in range(3)] == [""] * 3
    agent().on_prompt("Go on.")
    repo.edit(FILE, "socket.close", "socket.shutdown")
    repo.edit("login.py", "1", "2")
    assert shell_and_stop(agent) == ""


@pytest.mark.parametrize("way", ["confirm", "replace", "forget", "undo"])
def test_what_was_settled_is_not_named(agent, repo, memory, way):
    agent().opening()
    agent().before_edit(FILE)
    change_close(repo)
    assert CLOSE in agent().after_edit(FILE)
    if way == "replace":
        memory.store("`Session.close` closes it.", file_path=FILE, replaces=id_of(memory, CLOSE))
    elif way == "undo":
        repo.git("checkout", FILE)
    else:
        getattr(memory, way)(id_of(memory, CLOSE))
    assert agent().before_stop() == ""


def test_a_finding_that_was_confirmed_and_outdated_again_is_named_again(agent, repo, memory):
    change_close(repo)
    agent().opening()
    memory.confirm(id_of(memory, CLOSE))
    repo.edit(FILE, "self.socket.close()", "self.stop()")
    assert CLOSE in shell_and_stop(agent)


@pytest.mark.parametrize("when", ["before the start", "between turns"])
def test_the_users_own_changes_are_not_named(agent, repo, when):
    if when == "between turns":
        agent().opening()
        assert shell_and_stop(agent) == ""
    change_refresh(repo)
    repo.delete("tools/run.py")
    agent().opening()
    agent().on_prompt("Go on.")
    change_close(repo)
    said = shell_and_stop(agent)
    assert CLOSE in said
    assert NOTE not in said
    assert "AGENTS.md" not in said


def test_changes_count_after_a_commit_a_compaction_and_an_interruption(agent, repo):
    agent().opening()
    change_close(repo)
    repo.commit()
    agent(subagent="a").after_shell("sed -i s/a/b/ auth/session.py && git commit -a")
    agent().start_over()
    agent().opening()
    agent().on_prompt("Go on.")
    assert CLOSE in agent().before_stop()


def test_a_deleted_file_counts_even_before_the_first_commit(repo, memory):
    repo.write(SAMPLE)
    memory.store(CLOSE, file_path=FILE)
    Conversation("one", memory, None).opening()
    repo.delete(FILE)
    assert CLOSE in shell_and_stop(lambda: Conversation("one", memory, None))


def test_what_another_branch_changed_is_not_the_agents(agent, repo, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
    repo.git("checkout", "-b", "other")
    change_close(repo)
    repo.delete("tools/run.py")
    repo.commit()
    repo.git("checkout", "main")
    agent().opening()
    repo.git("checkout", "other")
    repo.write({"app.py": ""})
    assert shell_and_stop(agent) == ""


def test_a_worktree_is_first_seen_after_it_was_edited(agent, repo, tmp_path):
    worktree = add_worktree(repo, tmp_path / "w")
    worktree.delete("tools/run.py")
    time.sleep(CLOCK_STEP)
    agent().opening()
    time.sleep(CLOCK_STEP)
    change_close(worktree)
    said = shell_and_stop(agent, cwd=worktree.root)
    assert CLOSE in said
    assert "AGENTS.md" not in said
    assert f'{{"checkout": "{worktree.root.as_posix()}"}}' in said


def test_a_command_that_names_another_worktree_counts_there(agent, repo, tmp_path):
    agent().opening()
    worktree = add_worktree(repo, tmp_path / "w")
    time.sleep(CLOCK_STEP)
    change_close(worktree)
    agent().after_shell(f"sed -i s/a/b/ ../w/{FILE}")
    assert CLOSE in agent().before_stop()


def test_without_git_the_hosts_own_edits_count(tmp_path):
    (tmp_path / "a.py").write_text("def wait():\n    return 1\n")
    with CodebaseMemory(root=tmp_path) as memory:
        memory.store("`wait` blocks.", file_path="a.py")
        agent = Conversation("one", memory, None)
        agent.opening()
        (tmp_path / "a.py").write_text("def wait():\n    pass\n")
        agent.after_edit("a.py")
        assert "`wait` blocks." in agent.before_stop()


def test_an_agent_that_only_looked_is_not_held_up(agent, repo):
    agent().opening()
    agent().after_read(FILE)
    agent().after_shell("git status && grep -rn close .")
    change_close(repo)
    assert agent().before_stop() == ""


def investigate(agent):
    for file in (*SAMPLE, "login.py"):
        agent().after_read(file)
    for word in ("token", "socket", "login"):
        agent().after_shell(f"grep -rn {word} .")


def test_after_an_investigation_the_agent_is_asked_once(agent):
    agent().opening()
    investigate(agent)
    assert agent(can_store=False).before_stop() == ""
    assert agent().before_stop(was_held_up=True) == ""
    assert "worth keeping" in agent().before_stop()
    agent().on_prompt("Go on.")
    investigate(agent)
    assert agent().before_stop() == ""


def test_an_agent_that_stored_a_finding_is_not_asked(agent, memory):
    agent().opening()
    investigate(agent)
    memory.store("Releases are cut on Fridays.")
    assert agent().before_stop() == ""


def test_two_stops_in_a_row_are_never_both_held_up(agent, repo):
    agent().opening()
    change_close(repo)
    assert shell_and_stop(agent)
    change_refresh(repo)
    assert shell_and_stop(agent) == ""


def test_with_no_place_to_remember_a_stop_is_not_held_up(agent, repo, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("STILLTRUE_CACHE", str(tmp_path / "file"))
    agent().opening()
    investigate(agent)
    change_close(repo)
    assert shell_and_stop(agent) == ""
