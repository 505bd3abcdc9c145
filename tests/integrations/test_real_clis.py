"""Whole conversations through Codex, Gemini CLI and Copilot CLI themselves, set up by `init`."""

import json
import os
from itertools import count
from pathlib import Path

import pytest

from stilltrue.agent_tools.guidance import LAST_MESSAGE
from stilltrue.agent_tools.hook_runs import last_hook_run
from stilltrue.clients.setup import plan_addition
from tests.host_support import NOTE, PROGRAM
from tests.scripted_cli import URL, converse, find_cli

FILE = "auth/session.py"
CLOSE = "`Session.close` leaves the socket open."
DEPLOYS = "Deploys go out on Thursdays, since support is thin at weekends."
PROMPT = "Why do deploys go out on Thursdays?"
LEARNED = {"content": "`app.py` only re-exports the session.", "file_path": "app.py"}

CODEX_SETTINGS = f"""
model = "gpt-5.5"
model_provider = "scripted"
mcp_optional_startup_grace_ms = 0  # wait for the server, as the script takes no time to think
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
model_providers.scripted = {{ name = "Scripted", base_url = "{URL}/v1", env_key = "DUMMY_KEY" }}
"""
GEMINI_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
}


@pytest.fixture
def remembered(project, memory):
    """A project with findings, and with instructions that name a deleted file."""
    instructions = "Start it with `./run.py`.\n"
    project.write({"run.py": "print()\n", "AGENTS.md": instructions, "GEMINI.md": instructions})
    project.commit()
    project.delete("run.py")
    project.commit()
    memory.store(NOTE, file_path=FILE)
    memory.store(CLOSE, file_path=FILE)
    memory.store(DEPLOYS, file_path="auth/__init__.py")
    return project


def environment(**keys):
    kept = ("HOME", "PATH", "HF_HUB_CACHE", "STILLTRUE_DATABASE", "STILLTRUE_CACHE")
    return {name: os.environ[name] for name in kept} | {"DO_NOT_TRACK": "1"} | keys


def write_at_home(name, text):
    (Path.home() / name).parent.mkdir(exist_ok=True)
    (Path.home() / name).write_text(text, "utf-8")


def news(requests, key):
    """Return, as text, what each request added to the one before it."""
    histories = [request[key] for request in requests]
    pairs = zip([[], *histories], histories, strict=False)
    return [json.dumps(later[len(earlier) :]) for earlier, later in pairs]


def assert_told_at_each_step(steps, instructions, memory):
    opening, read, edit, shell_edit, stored, stop = steps
    assert "Findings stored: 3" in opening
    assert f"{instructions}:1 stale" in opening
    assert DEPLOYS in opening
    assert NOTE not in opening
    assert NOTE in read
    assert CLOSE in read
    assert "Your edit puts these at risk:" in edit
    assert NOTE in edit
    assert CLOSE not in edit + shell_edit
    (learned,) = memory.anchored_in("app.py")
    assert learned["id"] in stored
    assert (stop.count(NOTE), stop.count(CLOSE)) == (1, 1)
    assert last_hook_run(memory.root).error == ""


_call_ids = count()


def codex_reply(**item):
    done = {"type": "response.completed", "response": {"id": "response"}}
    return [{"type": "response.output_item.done", "item": item}, done]


def codex_says(text):
    content = [{"type": "output_text", "text": text}]
    return codex_reply(type="message", role="assistant", content=content)


def codex_calls(name, arguments, **more):
    call = {"call_id": f"call{next(_call_ids)}", "name": name, "arguments": json.dumps(arguments)}
    return codex_reply(type="function_call", **call, **more)


def test_codex(remembered, memory):
    """It starts in a subfolder, and its server in `/`, as the desktop app has been seen to do."""
    codex, root = find_cli("codex"), remembered.root
    plan_addition(root, "codex").apply()
    remembered.edit(".codex/config.toml", '"./.stilltrue/bin/stilltrue"', f'"{PROGRAM}"\ncwd = "/"')
    write_at_home(
        ".codex/config.toml", f'{CODEX_SETTINGS}projects."{root}".trust_level = "trusted"'
    )
    patch = '*** Update File: session.py\n@@\n-        return "token"\n+        return "other"'
    replies = [
        codex_calls("exec_command", {"cmd": f"cat {FILE}", "workdir": str(root)}),
        codex_reply(
            type="custom_tool_call",
            call_id="patch",
            name="apply_patch",
            input=f"*** Begin Patch\n{patch}\n*** End Patch\n",
        ),
        codex_calls("exec_command", {"cmd": "sed -i s/None/False/ session.py"}),
        codex_calls("store_finding", LEARNED, namespace="mcp__stilltrue"),
        codex_says("Done."),
        codex_says("Done, and I saw the note."),
    ]
    # The hooks are those that `init` has just written, and nobody is here to trust them.
    command = [codex, "exec", "--dangerously-bypass-hook-trust", "-s", "workspace-write", PROMPT]
    requests = converse(command, root / "auth", environment(DUMMY_KEY="dummy"), replies)
    steps = news(requests, "input")
    assert_told_at_each_step(steps, "AGENTS.md", memory)
    assert LAST_MESSAGE in steps[-1]


def gemini_reply(**part):
    content = {"role": "model", "parts": [part]}
    return [{"candidates": [{"content": content, "finishReason": "STOP"}]}]


def gemini_calls(name, **arguments):
    return gemini_reply(functionCall={"name": name, "args": arguments})


def test_gemini(remembered, memory):
    gemini, root = find_cli("gemini"), remembered.root
    plan_addition(root, "gemini").apply()
    write_at_home(".gemini/settings.json", json.dumps(GEMINI_SETTINGS))
    write_at_home(".gemini/trustedFolders.json", json.dumps({str(root): "TRUST_FOLDER"}))
    edit = {"old_string": "token", "new_string": "other", "instruction": "Change the token."}
    replies = [
        gemini_calls("read_file", file_path=FILE),
        gemini_calls("replace", file_path=FILE, **edit),
        gemini_calls("run_shell_command", command="sed -i s/None/False/ *.py", dir_path="auth"),
        gemini_calls("mcp_stilltrue_store_finding", **LEARNED),
        gemini_reply(text="Done."),
        gemini_reply(text="Done, and I saw the note."),
    ]
    command = [gemini, "--model", "gemini-2.5-pro", "--yolo", "--prompt", PROMPT]
    keys = {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": URL}
    requests = converse(command, root, environment(**keys), replies)
    assert_told_at_each_step(news(requests, "contents"), "GEMINI.md", memory)


def copilot_reply(reason, **delta):
    choice = {"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": reason}
    return [{"id": "reply", "object": "chat.completion.chunk", "choices": [choice]}]


def copilot_calls(name, **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    call = {"index": 0, "id": f"call{next(_call_ids)}", "type": "function", "function": function}
    return copilot_reply("tool_calls", tool_calls=[call])


def converse_with_copilot(root, replies):
    keys = {
        "COPILOT_OFFLINE": "true",
        "COPILOT_ALLOW_ALL": "true",
        "COPILOT_MODEL": "scripted",
        "COPILOT_PROVIDER_API_KEY": "dummy",
        "COPILOT_PROVIDER_BASE_URL": f"{URL}/v1",
    }
    command = [find_cli("copilot"), "-p", PROMPT, "--allow-all-tools"]
    return news(converse(command, root, environment(**keys), replies), "messages")


@pytest.mark.parametrize("clients", [["copilot"], ["vscode", "claude"]], ids=" and ".join)
def test_copilot(remembered, memory, clients):
    root = remembered.root
    for client in clients:
        plan_addition(root, client).apply()
    replies = [
        copilot_calls("view", path=str(root / FILE)),
        copilot_calls("edit", path=str(root / FILE), old_str="token", new_str="other"),
        copilot_calls("bash", command=f"sed -i s/None/False/ {FILE}", description="Edit"),
        copilot_calls("stilltrue-store_finding", **LEARNED),
        copilot_reply("stop", content="Done."),
        copilot_reply("stop", content="Done, and I saw the note."),
    ]
    steps = converse_with_copilot(root, replies)
    assert_told_at_each_step(steps, "AGENTS.md", memory)
    assert [steps[0].count(DEPLOYS), steps[1].count(NOTE), steps[2].count(NOTE)] == [1, 1, 1]


def test_copilot_edits_once_stilltrue_is_gone(project):
    for client in ("copilot", "claude"):
        plan_addition(project.root, client).apply()
    for file in (".github/hooks/stilltrue.json", ".claude/settings.local.json"):
        project.write({file: project.read(file).replace("stilltrue hook", "uninstalled hook")})
    edit = copilot_calls("edit", path=str(project.root / FILE), old_str="token", new_str="other")
    converse_with_copilot(project.root, [edit, copilot_reply("stop", content="Done.")])
    assert '"other"' in project.read(FILE)
