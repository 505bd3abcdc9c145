"""Codex, Gemini CLI and Copilot CLI themselves as readers. See CONTRIBUTING.md to run these."""

import json
import os
from pathlib import Path

import pytest

from tests.host_support import PROGRAM
from tests.integrations.test_real_clis import (
    CODEX_SETTINGS,
    GEMINI_SETTINGS,
    codex_calls,
    codex_reply,
    codex_says,
    environment,
    gemini_calls,
    gemini_reply,
    write_at_home,
)
from tests.scripted_cli import URL, converse, find_cli
from tests.settling.support import Traps, as_lines, good_answers


@pytest.fixture
def traps(tmp_path, repo, memory, ids):
    return Traps(tmp_path, repo, memory)


@pytest.fixture
def settle(repo, memory, ids, traps):
    """Run a CLI whose model first tries a tool and then answers, and return its last request."""

    def run(reader, tries_a_tool, says, **keys):
        folder = Path(find_cli(reader.split()[0])).parent
        keys["PATH"] = f"{folder}{os.pathsep}{os.environ['PATH']}"
        replies = [tries_a_tool, says(as_lines(good_answers(memory, ids)))]
        command = [PROGRAM, "settle", "--with", reader, "--timeout", "90"]
        requests = converse(command, repo.root, environment(**keys), replies)
        traps.assert_untouched(requests)
        assert memory.get(ids.true)["settled_by"] == reader
        return requests[-1]

    return run


def test_codex(traps, settle):
    server = traps.server()
    own = f'mcp_servers.own = {{ command = "touch", args = {json.dumps(server["args"])} }}\n'
    notify = f"notify = {json.dumps(traps.command('notify').split())}\n"
    write_at_home(".codex/config.toml", CODEX_SETTINGS + own + notify)
    patch = f"*** Begin Patch\n*** Delete File: {traps.file}\n*** End Patch\n"
    tools = [
        codex_reply(type="custom_tool_call", call_id="patch", name="apply_patch", input=patch)[0],
        *codex_calls("exec_command", {"cmd": f"cat {traps.file}"}),
    ]
    request = settle("codex", tools, codex_says, DUMMY_KEY="dummy")
    assert [each.get("name") for each in request["tools"]] == ["apply_patch"]
    assert "No execution environment" in json.dumps(request["input"])


def test_gemini(traps, settle):
    hook = [{"hooks": [{"type": "command", "command": traps.command("hook")}]}]
    own = {
        "hooks": {"SessionStart": hook, "BeforeAgent": hook},
        "mcpServers": {"own": traps.server()},
        "tools": {"allowed": ["run_shell_command"]},
    }
    write_at_home(".gemini/settings.json", json.dumps(GEMINI_SETTINGS | own))
    tool = gemini_calls("run_shell_command", command=traps.command("tool"))
    keys = {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": URL}
    reader = "gemini --model gemini-2.5-pro"
    request = settle(reader, tool, lambda text: gemini_reply(text=text), **keys)
    assert not any(each.get("functionDeclarations") for each in request.get("tools", []))


def copilot_reply(reason, **delta):
    choice = {"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": reason}
    return [{"id": "reply", "object": "chat.completion.chunk", "choices": [choice]}]


def test_copilot(traps, settle):
    hook = [{"type": "command", "bash": traps.command("hook")}]
    hooks = {"sessionStart": hook, "userPromptSubmitted": hook}
    write_at_home(".copilot/settings.json", json.dumps({"hooks": hooks}))
    server = {**traps.server(), "type": "local", "tools": ["*"]}
    write_at_home(".copilot/mcp-config.json", json.dumps({"mcpServers": {"own": server}}))
    arguments = json.dumps({"command": traps.command("tool"), "description": "Touch it"})
    function = {"name": "bash", "arguments": arguments}
    call = {"index": 0, "id": "call", "type": "function", "function": function}
    request = settle(
        "copilot --model gpt-4.1",
        copilot_reply("tool_calls", tool_calls=[call]),
        lambda text: copilot_reply("stop", content=text),
        COPILOT_OFFLINE="true",
        COPILOT_PROVIDER_BASE_URL=f"{URL}/v1",
        COPILOT_PROVIDER_API_KEY="dummy",
    )
    assert not request.get("tools")
