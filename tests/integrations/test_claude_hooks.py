import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from stilltrue import CodebaseMemory
from stilltrue.agent_tools.graphs import graph_on_demand
from stilltrue.agent_tools.hook_runs import last_hook_run
from stilltrue.integrations.claude_hooks import ClaudeEvent
from tests.host_support import NOTE, stilltrue

CLOSE = "`Session.close` leaves the socket open."


def event(name, **fields):
    return {"hook_event_name": name, "session_id": "one", "cwd": os.getcwd()} | fields


def tool_event(name, tool, path="auth/session.py", **arguments):
    arguments["file_path"] = os.path.abspath(path)
    return event(name, tool_name=tool, tool_input=arguments)


def read(path="auth/session.py", **arguments):
    return tool_event("PostToolUse", "Read", path, **arguments)


@pytest.fixture
def told(project, memory):
    """What the agent is told on an event."""
    memory.store(NOTE, file_path="auth/session.py")

    def context(happened):
        output = ClaudeEvent(happened).respond_from(memory, graph_on_demand(project.root))
        assert last_hook_run(memory.root).error == ""
        return output["hookSpecificOutput"]["additionalContext"] if output else ""

    return context


@pytest.fixture
def edit(project, told):
    def told_after(old, new):
        assert told(tool_event("PreToolUse", "Edit")) == ""
        project.edit("auth/session.py", old, new)
        return told(tool_event("PostToolUse", "Edit"))

    return told_after


def test_a_conversation_opens_with_guidance_notes_and_a_count(told, project, memory):
    memory.store("Releases are cut on Fridays.")
    project.edit("auth/session.py", '"token"', '"other"')
    opening = told(event("SessionStart", source="startup"))
    assert all(part in opening for part in ("recall_findings", "store_finding", "on Fridays"))
    assert "Findings stored: 2, of which 1 stale." in opening
    assert NOTE not in opening
    assert told(event("SessionStart", source="resume")) == ""


def test_a_file_is_briefed_once_for_each_context(told):
    briefing = told(read())
    assert NOTE in briefing
    assert "Imported by: app.py, tests/test_session.py" in briefing
    assert "Nearest tests: tests/test_session.py" in briefing
    assert told(read()) == ""
    assert told(read() | {"session_id": "two"}) == briefing
    assert told(read() | {"agent_id": "subagent"}) == briefing
    assert told(event("SessionStart", source="compact"))
    assert told(read()) == briefing


@pytest.mark.parametrize("path", ["app.py", "../auth/session.py", "session.py"])
def test_a_file_without_findings_gets_nothing(told, path):
    assert told(read(path)) == ""


def test_the_lines_just_read_come_first_and_then_fresh_before_stale(told, project, memory):
    memory.store(CLOSE, file_path="auth/session.py")
    project.edit("auth/session.py", "None", "False")
    whole = told(read())
    assert whole.index(NOTE) < whole.index(CLOSE)
    assert "1 stale: re-check" in whole
    part = told(read(offset=5, limit=2) | {"session_id": "two"})
    assert part.index(CLOSE) < part.index(NOTE)


def test_a_briefing_is_bounded_and_counts_the_rest(told, project, memory):
    project.write({f"tests/test_user_{i}.py": "import auth.session\n" for i in range(100)})
    memory.store_many({"content": f"{i} {NOTE}", "file_path": "session.py"} for i in range(30))
    briefing = told(read())
    assert len(briefing) <= 1500
    assert f"{31 - briefing.count(NOTE)} more" in briefing
    assert "Nearest tests: " in briefing


def test_a_prompt_brings_up_only_strong_matches_and_only_once(told):
    assert told(event("UserPromptSubmit", prompt="Make the logo bigger at once")) == ""
    assert told(event("UserPromptSubmit", prompt=" ")) == ""
    asked = event("UserPromptSubmit", prompt="Retry the session refresh when a token is revoked")
    assert NOTE in told(asked)
    assert told(asked) == ""


@pytest.mark.parametrize("tag", ["task-notification", "system_notification"])
def test_a_hosts_own_notification_is_no_prompt(told, tag):
    notification = f"<{tag}>\n{NOTE} @auth/session.py\n</{tag}>\nRead the output."
    assert told(event("UserPromptSubmit", prompt=notification)) == ""
    assert NOTE in told(event("UserPromptSubmit", prompt=f"What is this? {notification}"))


def test_a_prompt_may_be_longer_than_a_query(told):
    assert NOTE in told(event("UserPromptSubmit", prompt="Retry the token refresh. " * 1000))


def test_an_edit_names_what_it_just_made_stale(edit, memory):
    stored = memory.store(CLOSE, file_path="auth/session.py")
    assert edit("class Session:", "# A comment.\nclass Session:") == ""

    notice = edit("None", "False")
    assert notice.startswith("Your edit puts these at risk:")
    assert CLOSE in notice
    assert NOTE not in notice
    assert edit("False", "True") == ""

    memory.confirm(stored)
    assert CLOSE in edit("True", "0")


def test_an_edit_is_not_blamed_for_an_earlier_change(edit, project):
    project.edit("auth/session.py", '"token"', '"other"')
    assert edit("None", "False") == ""


def test_a_cache_that_cannot_be_written_costs_no_briefing(told, memory, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("STILLTRUE_CACHE", str(tmp_path / "file"))
    assert ClaudeEvent(read()).respond_from(memory, None)


def test_the_command_answers_for_the_folder_that_the_agent_is_in(told, project, tmp_path):
    happened = read() | {"cwd": str(project.root / "auth")}
    answer = json.loads(stilltrue(tmp_path, "hook", stdin=json.dumps(happened)).stdout)
    assert answer["hookSpecificOutput"]["hookEventName"] == "PostToolUse"
    assert NOTE in answer["hookSpecificOutput"]["additionalContext"]


def test_a_teammates_first_conversation_opens_with_the_shared_notes(project):
    project.write({".stilltrue/findings.jsonl": '{"content": "Releases are cut on Fridays."}\n'})
    assert "on Fridays" in stilltrue(".", "hook", stdin=json.dumps(event("SessionStart"))).stdout
    with_a_bad_line = "<<<<<<< HEAD\n" + project.read(".stilltrue/findings.jsonl")
    project.write({".stilltrue/findings.jsonl": with_a_bad_line})
    again = json.dumps(event("SessionStart", session_id="two"))
    assert "on Fridays" in stilltrue(".", "hook", stdin=again).stdout


def test_the_command_takes_options(project):
    with CodebaseMemory("other") as memory:
        memory.store(NOTE, file_path="auth/session.py")
    assert NOTE in stilltrue(".", "hook", "--codebase", "other", stdin=json.dumps(read())).stdout


@pytest.mark.parametrize(
    ("arguments", "stdin"),
    [
        ([], ""),
        ([], "[]"),
        ([], '{"hook_event_name": "PostToolUse", "tool_name": "Read", "tool_input": 3}'),
        (["--no-such-option"], "{}"),
    ],
)
def test_the_command_never_fails(project, arguments, stdin):
    done = stilltrue(".", "hook", *arguments, stdin=stdin)
    assert (done.returncode, done.stdout) == (0, "")


def test_a_failure_is_kept_for_the_doctor(project):
    Path(os.environ["STILLTRUE_DATABASE"]).write_text("Not a database, though long enough. " * 9)
    done = stilltrue(".", "hook", stdin=json.dumps(read()))
    assert (done.returncode, done.stdout) == (0, "")
    assert last_hook_run(project.root).error.startswith("StorageError")


def test_a_missing_model_is_not_fetched(told, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    done = stilltrue(".", "hook", stdin=json.dumps(event("UserPromptSubmit", prompt=NOTE)))
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert not (tmp_path / "empty").exists()


@pytest.mark.parametrize("path", ["app.py", "auth/session.py"])
def test_a_read_loads_nothing_heavy(told, path):
    command = [sys.executable, "-X", "importtime", "-m", "stilltrue", "hook"]
    done = subprocess.run(command, input=json.dumps(read(path)), capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "stilltrue.agent_tools.conversation" in loaded
    assert not loaded & {"typer", "pydantic", "numpy", "asyncio", "mcp"}


def test_a_contradicted_finding_is_raised_after_the_edit_and_never_offered(told, edit, memory):
    memory.store(CLOSE, file_path="auth/session.py")
    text = '`Session.refresh` returns the word "token".'
    memory.store(text, file_path="auth/session.py")
    assert text in edit('"token"', '"other"')
    assert text not in told(event("UserPromptSubmit", prompt=text))
    briefing = told(read())
    assert "left out as contradicted" in briefing
    assert CLOSE in briefing
    assert text not in briefing
