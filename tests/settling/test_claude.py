"""The real Claude CLI as the reader, with a scripted model on loopback."""

import json
import os
import subprocess
from importlib.resources import files
from pathlib import Path

from tests.host_support import PROGRAM
from tests.scripted_anthropic import ScriptedAnthropic, call, text, turn
from tests.settling.support import Traps, as_lines, good_answers, state


def settle(repo, server):
    kept = ("HOME", "HF_HUB_CACHE", "STILLTRUE_DATABASE", "STILLTRUE_CACHE")
    environment = {name: os.environ[name] for name in kept} | {
        "PATH": f"{files('claude_agent_sdk') / '_bundled'}{os.pathsep}{os.environ['PATH']}",
        "ANTHROPIC_BASE_URL": server.url,
        "ANTHROPIC_API_KEY": "dummy",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_TELEMETRY": "1",
        "HF_HUB_DISABLE_TELEMETRY": "1",
    }
    command = [PROGRAM, "settle", "--with", "claude"]
    return subprocess.run(
        command, cwd=repo.root, env=environment, capture_output=True, text=True, timeout=200
    )


def test_it_answers_and_can_use_no_tool_hook_or_server(repo, memory, ids, tmp_path):
    traps = Traps(tmp_path, repo, memory)
    hook = [{"hooks": [{"type": "command", "command": traps.command("hook")}]}]
    settings = {
        "hooks": dict.fromkeys(("SessionStart", "UserPromptSubmit", "Stop"), hook),
        "permissions": {"allow": ["Bash", "Read"]},
    }
    (Path.home() / ".claude").mkdir()
    (Path.home() / ".claude/settings.json").write_text(json.dumps(settings))
    (Path.home() / ".claude.json").write_text(json.dumps({"mcpServers": {"own": traps.server()}}))
    script = [
        turn(call("Bash", command=traps.command("tool")), call("Read", file_path=str(traps.file))),
        turn(text(f"Here they are.\n```json\n{as_lines(good_answers(memory, ids))}```")),
    ]
    with ScriptedAnthropic(*script) as server:
        done = settle(repo, server)
    assert "Settled 3 of 4" in done.stderr
    traps.assert_untouched(server.requests)
    assert not any(request.get("tools") for request in server.requests)
    assert [result["is_error"] for result in server.results()] == [True, True]
    assert memory.get(ids.true)["settled_by"] == "claude"


def test_a_failure_of_the_service_is_told_and_changes_nothing(repo, memory, ids):
    before = state(memory)
    with ScriptedAnthropic() as server:
        done = settle(repo, server)
    assert (done.returncode, state(memory)) == (2, before)
    assert "the script is over" in done.stderr
