"""The plugin, installed from a clone into the Claude Code that the Agent SDK bundles."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from stilltrue.clients.known import CLIENTS
from tests.host_support import NOTE, PROGRAM, stilltrue
from tests.integrations.test_agent_sdk import api, converse, stored  # noqa: F401
from tests.repository import Repository
from tests.scripted_anthropic import call, text

# ruff: noqa: F811 (imported fixtures are used as arguments)

TOP = Path(__file__).parents[2]
PLUGIN = TOP / "plugins" / "claude"
PREFIX = "mcp__plugin_stilltrue_stilltrue__"


def read(file):
    return json.loads(file.read_text("utf-8"))


def test_it_has_the_hooks_and_the_server_of_init(project):
    assert stilltrue(project.root, "init", "claude").returncode == 0
    expected = read(project.root / ".claude/settings.local.json")["hooks"]
    for group in (group for groups in expected.values() for group in groups):
        group["hooks"][0]["command"] = "stilltrue hook; exit 0"
        if group.get("matcher", "").startswith("mcp__"):
            group["matcher"] += f"|{PREFIX}.*"
    assert read(PLUGIN / "hooks/hooks.json") == {"hooks": expected}
    server = {"command": "stilltrue", **CLIENTS["claude"].entry}
    assert read(PLUGIN / ".mcp.json") == {"mcpServers": {"stilltrue": server}}


@pytest.fixture
def installed(stored, api, tmp_path_factory):
    import claude_agent_sdk

    clone = Repository.create(tmp_path_factory.mktemp("marketplace") / "stilltrue")
    for folder in (".claude-plugin", "plugins"):
        shutil.copytree(TOP / folder, clone.root / folder)
    cli = shutil.which("claude", path=Path(claude_agent_sdk.__file__).parent / "_bundled")
    for words in (["marketplace", "add", clone.root], ["install", "stilltrue@stilltrue"]):
        subprocess.run([cli, "plugin", *words], check=True, timeout=120, stdin=subprocess.DEVNULL)


@pytest.fixture
def on_path(api, tmp_path_factory):
    """Install the command for good, as `uv tool install` does. `api` restores the environment."""
    folder = tmp_path_factory.mktemp("bin")
    shutil.copy(PROGRAM, folder)
    os.environ["PATH"] += f"{os.pathsep}{folder}"


def read_and_edit(api, memory, *more):
    """Return all that the model was told."""
    from claude_agent_sdk import ClaudeAgentOptions

    options = ClaudeAgentOptions(
        cwd=memory.root, permission_mode="acceptEdits", allowed_tools=[f"{PREFIX}*"]
    )
    file = memory.root / "auth/session.py"
    edit = call("Edit", file_path=str(file), old_string='"token"', new_string='"other"')
    converse(api, options, call("Read", file_path=str(file)), edit, *more)
    assert '"other"' in file.read_text("utf-8")
    return json.dumps(api.requests[-1]["messages"])


def confirm_and_stop(prefix, id):
    return call(f"{prefix}review_finding", id=id, outcome="confirm"), text("The stop is held up.")


def test_it_gives_the_tools_and_the_briefings(installed, on_path, stored, api, memory):
    told = read_and_edit(api, memory, *confirm_and_stop(PREFIX, stored))
    for words in ("Findings stored: 1", "Briefing on auth/session.py", NOTE, "Your edit puts"):
        assert words in told
    assert memory.get(stored)["status"] == "fresh"


def test_beside_init_nothing_is_said_or_offered_twice(installed, on_path, stored, api, memory):
    assert stilltrue(memory.root, "init", "claude").returncode == 0
    told = read_and_edit(api, memory, *confirm_and_stop("mcp__stilltrue__", stored))
    for words in ("Findings stored: 1", "Briefing on", "Your edit puts", "No test has been run"):
        assert told.count(words) == 1
    tools = [tool["name"] for tool in api.requests[0]["tools"]]
    assert sum(name.endswith("__recall_findings") for name in tools) == 1


def test_without_the_command_an_edit_goes_through(installed, api, memory):
    told = read_and_edit(api, memory)
    assert "Findings stored" not in told
    assert "hook" not in told.partition("tool_use")[2]


def test_the_plugins_tools_are_told_the_worktree(project):
    event = {"hook_event_name": "PreToolUse", "tool_name": f"{PREFIX}recall_findings", "cwd": "w"}
    said = stilltrue(project.root, "hook", stdin=json.dumps(event)).stdout
    assert json.loads(said)["hookSpecificOutput"]["updatedInput"] == {"checkout": "w"}


def test_only_one_of_two_hooks_answers_an_event(stored, project, monkeypatch):
    event = json.dumps({"hook_event_name": "SessionStart", "session_id": "s", "source": "clear"})
    assert "Findings stored" in stilltrue(project.root, "hook", stdin=event).stdout
    monkeypatch.setenv("CLAUDE_PLUGIN_ROOT", str(PLUGIN))
    assert stilltrue(project.root, "hook", stdin=event).stdout == ""
