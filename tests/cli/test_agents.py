"""brief, ask, init and doctor, as processes. tests/integrations has serve and hook."""

import json
import os
import shutil
from pathlib import Path

import pytest

from tests.host_support import NOTE, SAMPLE, stilltrue
from tests.scripted_anthropic import ScriptedAnthropic, call, text, turn


@pytest.fixture
def root(repo):
    repo.write(SAMPLE)
    return repo.root


@pytest.fixture
def api(monkeypatch):
    with ScriptedAnthropic() as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy")
        yield server


def assert_refused(done, remedy):
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert remedy in done.stderr


def faults(root):
    done = stilltrue(root, "doctor", "--json")
    found = {check["subject"]: check for check in json.loads(done.stdout) if not check["ok"]}
    assert done.returncode == bool(found)
    return found


def test_brief(root, memory):
    stored = memory.store(NOTE, file_path="auth/session.py")
    briefing = stilltrue(root / "auth", "brief", "session.py").stdout
    assert briefing.startswith("Briefing on auth/session.py\n")
    assert NOTE in briefing
    as_json = json.loads(stilltrue(root, "brief", "session.py", "--json").stdout)
    assert [finding["id"] for finding in as_json["findings"]] == [stored]
    assert "No findings.\nImported by: none" in stilltrue(root, "brief", "app.py").stdout
    assert_refused(stilltrue(root, "brief", "missing.py"), "missing.py is not a file")


def test_ask_shows_its_steps_its_answer_and_its_cost(root, api):
    usage = {"input_tokens": 5, "output_tokens": 4, "cache_read_input_tokens": 2000}
    api.script += [turn(call("read_file", path="session.py")), turn(text("Line 3."), usage=usage)]
    done = stilltrue(root, "ask", "Find the bug in auth/session.py", "--model", "chosen")

    assert (done.returncode, done.stdout) == (0, "Line 3.\n")
    assert done.stderr.splitlines() == [
        '> read_file {"path": "session.py"}',
        "Tokens: 2,015 in (2,000 from the cache), 7 out.",
    ]
    assert '3\t        return "token"' in api.results()[0]["content"]
    sent = api.requests[0]
    assert (sent["model"], sent["cache_control"]) == ("chosen", {"type": "ephemeral"})
    assert len(sent["tools"]) == 6


def test_ask_says_when_the_answer_is_incomplete(root, api):
    api.script.append(turn(call("search_code", text="token")))
    done = stilltrue(root, "ask", "Why?", "--max-steps=1", "--json")
    assert (done.returncode, json.loads(done.stdout)["stop_reason"]) == (1, "max_steps")
    assert "incomplete" in done.stderr


def test_ask_when_the_service_refuses(root, api):
    api.script.append(401)
    assert_refused(stilltrue(root, "ask", "Why?"), "The request to Claude failed")


@pytest.fixture
def logins(api, monkeypatch, tmp_path):
    """The SDK's folder of profiles, empty, with no key in the environment."""
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.setenv("ANTHROPIC_CONFIG_DIR", str(tmp_path / "logins"))
    return tmp_path / "logins"


def test_ask_without_a_login(root, logins, monkeypatch):
    assert_refused(stilltrue(root, "ask", "Why?"), "mend your login: Config file not found")
    monkeypatch.delenv("ANTHROPIC_CONFIG_DIR")
    assert_refused(stilltrue(root, "ask", "Why?"), "has no key. Set ANTHROPIC_API_KEY")


def test_ask_with_a_profile(root, api, logins):
    files = {
        "configs": {"authentication": {"type": "user_oauth"}, "base_url": api.url},
        "credentials": {"type": "oauth_token", "access_token": "dummy"},
    }
    for folder, content in files.items():
        (logins / folder).mkdir(parents=True)
        (logins / folder / "default.json").touch(0o600)
        (logins / folder / "default.json").write_text(json.dumps(content), "utf-8")
    api.script.append(turn(text("Because.")))
    assert stilltrue(root, "ask", "Why?").stdout == "Because.\n"


def test_a_dry_run_writes_nothing(root):
    before = sorted(os.listdir(root))
    assert '+    "stilltrue": {' in stilltrue(root, "init", "--dry-run").stdout
    assert sorted(os.listdir(root)) == before


def test_init_needs_a_repository(tmp_path):
    assert_refused(stilltrue(tmp_path, "init"), "pass --root")


def test_init_doctor_and_remove(root):
    assert "Changed .mcp.json and .claude/" in stilltrue(root / "auth", "init").stdout
    stilltrue(root, "hook", stdin=json.dumps({"hook_event_name": "SessionStart"}))
    report = stilltrue(root, "doctor")
    assert report.returncode == 0
    shown = (str(root), os.environ["STILLTRUE_DATABASE"], "MiniLM", ".mcp.json", "SessionStart at")
    assert all(part in report.stdout for part in shown)

    stilltrue(root, "init", "--remove")
    assert not (root / ".mcp.json").exists()


def test_init_ends_with_what_lint_found(repo):
    scripts = {f"run{number}.py": f"print({number})\n" for number in range(12)}
    repo.write(scripts | {"GEMINI.md": "".join(f"- Run `./{name}`.\n" for name in scripts)})
    repo.commit()
    for name in scripts:
        repo.delete(name)
    done = stilltrue(repo.root, "init", "gemini")
    *_, last_alarm, summary = done.stdout.splitlines()
    assert done.returncode == 0
    assert last_alarm.startswith("GEMINI.md:10 stale: ")
    assert summary == "Checked 12 statements in 1 file: 12 stale. `stilltrue lint` lists them all."


def test_doctor_gives_a_remedy_for_each_fault(root, tmp_path, monkeypatch):
    stilltrue(root, "init")
    shutil.rmtree(root / ".claude")
    (root / ".mcp.json").write_text('{"mcpServers": {"stilltrue": {"command": "/gone/stilltrue"}}}')
    Path(os.environ["STILLTRUE_DATABASE"]).write_text("Not a database, though long enough. " * 9)
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    stilltrue(root, "hook", stdin=json.dumps({"hook_event_name": "SessionStart"}))

    found = faults(root)
    assert list(found) == ["database", "model", "Claude Code", "hooks", "last hook"]
    assert found["hooks"]["remedy"] == "Run `stilltrue init claude`."
    assert not (tmp_path / "empty").exists()


def test_removing_one_client_names_those_that_remain(root):
    stilltrue(root, "init", "cursor")
    left = "Cursor is still set up: `stilltrue init cursor --remove`."
    assert left in stilltrue(root, "init", "--remove").stdout
    assert "still set up" not in stilltrue(root, "init", "cursor", "--remove").stdout
