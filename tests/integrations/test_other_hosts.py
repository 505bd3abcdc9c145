"""The hooks of every host but Claude Code, on events replayed in the form of each."""

import asyncio
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from stilltrue import CodebaseMemory
from stilltrue.agent_tools.guidance import LAST_MESSAGE, NO_ROOM
from stilltrue.agent_tools.hook_runs import last_hook_run
from stilltrue.cli.hook import run_hook_command
from stilltrue.clients.known import CLIENTS
from stilltrue.clients.setup import plan_addition
from tests.host_support import NOTE, PROGRAM, add_worktree

FILE = "auth/session.py"
CLOSE = "`Session.close` leaves the socket open."
PATCH = "*** Begin Patch\n*** Add File: new.py\n+x = 1\n*** Update File: {}\n@@\n*** End Patch\n"


def named(event, **fields):
    return {"hook_event_name": event, **fields}


def tool(event, name, **arguments):
    return named(event, tool_name=name, tool_input=arguments)


def specific(output):
    return output["hookSpecificOutput"]


class Codex:
    name, instructions = "codex", "AGENTS.md"
    start, stop = named("SessionStart"), named("Stop")
    compaction = start | {"source": "compact"}
    second_stop = stop | {"stop_hook_active": True}
    prompt_event = "UserPromptSubmit"

    def common(self, root):
        return {"session_id": "one", "cwd": str(root), "transcript_path": None}

    def read(self, file, first=1, last=99):
        return self.shell(f"sed -n {first},{last}p {file}")

    def shell(self, command):
        return tool("PostToolUse", "Bash", command=command)

    def edit(self, file):
        events = "PreToolUse", "PostToolUse"
        return [tool(event, "apply_patch", command=PATCH.format(file)) for event in events]

    def context(self, output):
        return specific(output)["additionalContext"]

    def stop_note(self, output):
        assert output["decision"] == "block"
        return output["reason"]


class Gemini(Codex):
    name, instructions = "gemini", "GEMINI.md"
    stop = named("AfterAgent")
    compaction = named("PreCompress", trigger="manual")
    second_stop = stop | {"stop_hook_active": True}
    prompt_event = "BeforeAgent"

    def read(self, file, first=None, last=None):
        return tool("AfterTool", "read_file", file_path=file, start_line=first, end_line=last)

    def shell(self, command):
        return tool("AfterTool", "run_shell_command", command=command)

    def edit(self, file):
        return [tool(event, "replace", file_path=file) for event in ("BeforeTool", "AfterTool")]

    def stop_note(self, output):
        assert output["decision"] == "deny"
        return output["reason"]


class VSCode(Codex):
    name, instructions = "vscode", ".github/copilot-instructions.md"
    compaction = named("PreCompact")

    def common(self, root):
        return {"session_id": "one", "cwd": str(root), "timestamp": "2026-02-09T10:30:00.000Z"}

    def read(self, file, first=1, last=99):
        return tool("PostToolUse", "read_file", filePath=file, startLine=first, endLine=last)

    def shell(self, command):
        return tool("PostToolUse", "run_in_terminal", command=command)

    def edit(self, file):
        events = "PreToolUse", "PostToolUse"
        return [tool(event, "replace_string_in_file", filePath=file) for event in events]

    def stop_note(self, output):
        return super().stop_note(specific(output))


class Copilot(VSCode):
    name = "copilot"

    def read(self, file, first=1, last=-1):
        return tool("PostToolUse", "Read", path=file, view_range=[first, last])

    def shell(self, command):
        return tool("PostToolUse", "Bash", command=command)

    def edit(self, file):
        return [tool(event, "Edit", path=file) for event in ("PreToolUse", "PostToolUse")]

    def context(self, output):
        return output["additionalContext"]

    stop_note = Codex.stop_note


class Cursor:
    name, instructions = "cursor", ".cursor/rules/all.mdc"
    start = named("sessionStart")
    stop = named("stop", status="completed", loop_count=0)
    compaction = named("preCompact")
    second_stop = stop | {"loop_count": 1}
    prompt_event = "beforeSubmitPrompt"

    def common(self, root):
        fields = {"conversation_id": "one", "cursor_version": "3.1", "cwd": ""}
        return fields | {"workspace_roots": [str(root)]}

    def read(self, file, first=1, last=99):
        return tool("postToolUse", "Read", file_path=file, offset=first, limit=last - first + 1)

    def shell(self, command):
        return tool("postToolUse", "Shell", command=command)

    def edit(self, file):
        return [tool(event, "Write", file_path=file) for event in ("preToolUse", "postToolUse")]

    def context(self, output):
        return output["additional_context"]

    def stop_note(self, output):
        return output["followup_message"]


HOSTS = {host.name: host for host in (Codex(), Gemini(), VSCode(), Copilot(), Cursor())}
every_host = pytest.mark.parametrize("host", HOSTS.values(), ids=HOSTS)


def only(*names):
    return pytest.mark.parametrize("host", [HOSTS[name] for name in names], ids=names)


def prompt(host, text):
    return {"hook_event_name": host.prompt_event, "prompt": text}


@pytest.fixture
def run(monkeypatch, capsys):
    def output(data, *arguments):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        run_hook_command(list(arguments))
        return json.loads(capsys.readouterr().out or "{}")

    return output


@pytest.fixture
def send(host, project, memory, run, monkeypatch):
    """Send an event of the host, and return the hook's output."""
    project.commit()
    memory.store(NOTE, file_path=FILE)
    if host.name == "copilot":
        monkeypatch.setenv("COPILOT_PROJECT_DIR", str(project.root))

    def output(event, *, names_host=True):
        data = json.dumps(host.common(project.root) | event).encode()
        answer = run(data, *(["--host", host.name] if names_host else []))
        assert not (last := last_hook_run(project.root)) or last.error == ""
        return answer

    return output


@every_host
def test_a_conversation(host, send, project, memory):
    project.write({"run.py": "print()\n", host.instructions: "Start it with `./run.py`.\n"})
    project.commit()
    project.delete("run.py")
    project.commit()
    memory.store(CLOSE, file_path=FILE)
    opening = host.context(send(host.start))
    assert "Findings stored: 2" in opening
    assert f"{host.instructions}:1 stale" in opening
    send(prompt(host, "Hello"))

    briefing = host.context(send(host.read(FILE, 5, 6)))
    assert briefing.index(CLOSE) < briefing.index(NOTE)
    assert send(host.read(FILE)) == {}

    before, after = host.edit(str(project.root / FILE))
    assert send(before) == {}
    project.edit(FILE, '"token"', '"other"')
    told = host.context(send(after))
    assert NOTE in told
    assert CLOSE not in told

    project.edit(FILE, "None", "False")
    assert send(host.shell(f"sed -i s/None/False/ {FILE}")) == {}
    note = host.stop_note(send(host.stop))
    assert NOTE in note
    assert CLOSE in note
    assert LAST_MESSAGE not in note
    assert send(host.second_stop) == {}


@every_host
def test_a_stop_that_a_hook_has_held_up_passes(host, send, project):
    send(host.start)
    project.edit(FILE, '"token"', '"other"')
    send(host.shell("./fix.sh"))
    assert send(host.second_stop) == {}


@every_host
def test_a_file_is_briefed_again_after_a_compaction(host, send):
    assert NOTE in host.context(send(host.shell(f"cat {FILE}")))
    send(host.compaction)
    assert NOTE in host.context(send(host.read(FILE)))


@only("codex", "gemini", "vscode", "copilot")
def test_a_prompt_brings_up_findings(host, send):
    assert NOTE in host.context(send(prompt(host, "Can Session.refresh be retried?")))


@only("cursor")
def test_what_cursor_cannot_add_to_a_prompt_is_kept_for_the_read(host, send):
    assert send(prompt(host, f"Can Session.refresh in @{FILE} be retried?")) == {"continue": True}
    assert NOTE in host.context(send(host.read(FILE)))


@only("cursor")
def test_an_interrupted_turn_is_not_continued(host, send, project):
    send(host.start)
    project.edit(FILE, '"token"', '"other"')
    send(host.shell("./fix.sh") | {"hook_event_name": "postToolUseFailure"})
    assert send(host.stop | {"status": "aborted"}) == {}
    assert NOTE in host.stop_note(send(host.stop))


@only("cursor")
def test_cursor_with_several_folders_and_a_byte_order_mark(host, send, run, project, tmp_path):
    event = host.common(project.root) | host.shell("cat session.py")
    event["workspace_roots"].insert(0, str(tmp_path))
    event["tool_input"]["working_directory"] = str(project.root / "auth")
    assert NOTE in host.context(run(json.dumps(event).encode("utf-8-sig"), "--host", "cursor"))


@only("gemini")
def test_what_gemini_adds_to_a_prompt_is_not_taken_for_the_users_words(host, send):
    files = f"\n--- Content from referenced files ---\n{NOTE}"
    assert send(prompt(host, f"<hook_context>{NOTE}</hook_context>\n\nHello{files}")) == {}


@only("gemini")
@pytest.mark.parametrize("owner", ["project", "user"])
@pytest.mark.parametrize("setting", ["CONTEXT.md", ["AGENTS.md", "CONTEXT.md"]])
def test_the_context_file_that_geminis_settings_name_is_checked(
    host, send, project, owner, setting
):
    instructions = dict.fromkeys(["GEMINI.md", "CONTEXT.md"], "Start it with `./run.py`.\n")
    project.write({"run.py": "print()\n", **instructions})
    project.commit()
    project.delete("run.py")
    project.commit()
    assert "GEMINI.md:1 stale" in host.context(send(host.start | {"session_id": "earlier"}))

    file = (project.root if owner == "project" else Path.home()) / ".gemini/settings.json"
    file.parent.mkdir()
    file.write_text("// Mine.\n" + json.dumps({"context": {"fileName": setting}}), "utf-8-sig")
    opening = host.context(send(host.start))
    assert "CONTEXT.md:1 stale" in opening
    assert "GEMINI.md" not in opening


@only("gemini", "copilot")
def test_the_note_at_the_stop_is_no_prompt(host, send, project):
    send(host.start)
    project.edit(FILE, '"token"', '"other"')
    send(host.shell("./fix.sh"))
    assert send(prompt(host, host.stop_note(send(host.stop)))) == {}


@only("vscode")
@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("create_file", {"filePath": FILE}),
        ("apply_patch", {"input": PATCH.format(FILE).replace("\n", "\r\n")}),
        ("apply_patch", {"input": f"*** Update File: app.py\n*** Move to: {FILE}\n"}),
        ("multi_replace_string_in_file", {"replacements": [{"filePath": FILE}] * 2}),
    ],
)
def test_each_kind_of_edit_in_vscode(host, send, project, name, arguments):
    send(tool("PreToolUse", name, **arguments))
    project.edit(FILE, '"token"', '"other"')
    assert host.context(send(tool("PostToolUse", name, **arguments))).count(NOTE) == 1


@only("vscode")
def test_vscodes_other_tools_do_not_open_the_memory(host, send, project):
    assert send(tool("PostToolUse", "grep_search", query="a")) == {}
    assert send(tool("PreToolUse", "read_file", filePath=FILE)) == {}
    assert last_hook_run(project.root) is None


@only("vscode")
def test_vscodes_fields_as_they_are_documented(host, send):
    assert "Findings stored: 1" in host.context(send({"hookEventName": "SessionStart"}))


@only("copilot")
def test_vscodes_hooks_answer_copilot_in_its_form(host, send, run, project, monkeypatch):
    monkeypatch.setenv("COPILOT_CLI", "1")
    event = host.common(project.root) | host.read(FILE)
    assert NOTE in host.context(run(json.dumps(event).encode(), "--host", "vscode"))


@only("copilot")
@pytest.mark.parametrize("given", [PATCH.format(FILE), {"input": PATCH.format(FILE)}])
def test_copilots_patches(host, send, project, given):
    send(named("PreToolUse", tool_name="Edit", tool_input=given))
    project.edit(FILE, '"token"', '"other"')
    assert NOTE in host.context(send(named("PostToolUse", tool_name="Edit", tool_input=given)))


@only("copilot")
def test_what_copilots_subagent_changes_is_raised_when_its_parent_stops(host, send, project):
    subagent = {"session_id": "sub", "agent_id": "sub", "parent_agent_id": "one"}
    send(host.start)
    assert send({"agentName": "explore"} | subagent) == {}
    assert "Findings stored" in host.context(send(prompt(host, "Look") | subagent))
    project.edit(FILE, '"token"', '"other"')
    send(host.shell("./fix.sh") | subagent)
    assert send(host.stop | subagent) == {}
    assert NOTE in host.stop_note(send(host.stop))


@only("vscode", "copilot")
def test_a_second_hook_does_not_blame_an_edit_for_the_users_change(host, send, project):
    project.edit(FILE, '"token"', '"other"')
    before, after = host.edit(FILE)
    assert send(before) == send(before, names_host=False) == {}
    project.edit(FILE, "None", "False")
    assert send(after) == send(after, names_host=False) == {}


@only("codex")
@pytest.mark.parametrize("letter", ["w", "語"])
def test_what_does_not_fit_in_a_reply_is_told_later(host, send, project, memory, letter):
    files = [f"part{number}.py" for number in range(12)]
    project.write(dict.fromkeys(files, "def total():\n    return 1\n"))
    project.commit()
    ids = {
        memory.store(f"`total` in {file} {letter * 700}", file_path=file): file for file in files
    }
    patch = "".join(f"*** Update File: {file}\n" for file in files)

    def told_after(old, new):
        send(tool("PreToolUse", "apply_patch", command=patch))
        for file in files:
            project.edit(file, old, new)
        output = send(tool("PostToolUse", "apply_patch", command=patch))
        return host.context(output) if output else ""

    replies = [told_after(f"return {number}", f"return {number + 1}") for number in range(1, 3)]
    assert replies[0].count(NO_ROOM) == 1
    assert all(len(reply.encode()) <= 10_000 for reply in replies)
    first, second = ({id for id in ids if id in reply} for reply in replies)
    assert first
    assert not first & second
    note = host.stop_note(send(host.stop))
    assert len(note.encode()) <= 10_000


@only("codex")
def test_a_briefing_that_does_not_fit_comes_with_the_next_read(host, send, project, memory):
    files = ["a.py", "b.py", "c.py"]
    project.write(dict.fromkeys(files, "def total():\n    return 1\n"))
    ids = [memory.store(f"`total` in {file} {'語' * 1100}", file_path=file) for file in files]
    first = host.context(send(host.shell("cat a.py b.py c.py")))
    assert len(first.encode()) <= 10_000
    assert [id in first for id in ids] == [True, True, False]
    second = host.context(send(host.shell("cat a.py b.py c.py")))
    assert [id in second for id in ids] == [False, False, True]


@only("vscode", "copilot", "cursor")
def test_an_editor_that_also_runs_claudes_hooks_is_told_once(host, send, project):
    send(host.start)
    assert NOTE in host.context(send(host.read(FILE), names_host=False))
    assert send(host.read(FILE)) == {}
    project.edit(FILE, '"token"', '"other"')
    send(host.shell("./fix.sh"))
    assert NOTE in host.stop_note(send(host.stop, names_host=False))
    assert send(host.stop) == {}


@only("codex")
def test_codex_in_another_worktree_is_told_how_to_reach_it(host, send, project, tmp_path):
    worktree = add_worktree(project, tmp_path / "other")
    worktree.edit(FILE, '"token"', '"token" + "other"')
    briefing = host.context(send(host.read(FILE) | {"cwd": str(worktree.root)}))
    assert "1 stale" in briefing
    assert f'{{"checkout": "{worktree.root.as_posix()}"}}' in briefing


@only("codex")
@pytest.mark.parametrize("source", ["exec", "cli"])
def test_codex_exec_is_told_that_only_its_last_message_counts(host, send, project, source):
    transcript = project.root.parent / "transcript.jsonl"
    transcript.write_text(json.dumps({"type": "session_meta", "payload": {"source": source}}))
    send(host.start)
    project.edit(FILE, '"token"', '"other"')
    send(host.shell("./fix.sh"))
    note = host.stop_note(send(host.stop | {"transcript_path": str(transcript)}))
    assert (LAST_MESSAGE in note) == (source == "exec")


def test_a_server_outside_the_project_answers_for_the_folder_that_codex_names(
    project, memory, tmp_path
):
    memory.store(NOTE, file_path=FILE)
    key = "codex/sandbox-state-meta"
    server = StdioServerParameters(
        command=PROGRAM, args=["serve"], env=dict(os.environ), cwd=tmp_path.anchor
    )

    async def recall_in(*folders):
        async with Client(server) as client:
            assert key in client.server_capabilities.experimental
            query = {"query": "retrying a refresh"}
            results = [
                await client.call_tool("recall_findings", query, meta={key: {"sandboxCwd": each}})
                for each in folders
            ]
        return [NOTE in result.content[0].text for result in results]

    folders = (project.root / "auth").as_uri(), str(project.root), "file:///gone", None
    assert asyncio.run(recall_in(*folders)) == [True, True, False, False]


@pytest.mark.parametrize("name", HOSTS)
@pytest.mark.parametrize("data", [b"", b"[]", b"\xff", b'{"hook_event_name": [], "cwd": 1}'])
def test_a_bad_event_gets_no_answer(project, run, name, data):
    assert run(data, "--host", name) == {}


@every_host
def test_a_failure_is_kept_for_doctor(host, project, run):
    event = host.common(project.root) | host.shell("ls") | {"tool_input": {}}
    assert run(json.dumps(event).encode(), "--host", host.name) == {}
    assert last_hook_run(project.root).error == "KeyError: 'command'"


@pytest.mark.skipif(sys.platform == "win32", reason="runs the line in a POSIX shell")
@every_host
def test_the_command_that_init_wrote_answers(host, project):
    with CodebaseMemory("a team; $x", root=project.root) as teams:
        teams.store(NOTE, file_path=FILE)
    plan_addition(project.root, host.name, codebase="a team; $x").apply()
    event = host.read(str(project.root / FILE))
    file = CLIENTS.get(host.name, CLIENTS["copilot"]).hook_file.name
    (group,) = json.loads(project.read(file))["hooks"][event["hook_event_name"]]
    (entry,) = group.get("hooks", [group])
    assert host.name == "vscode" or event["tool_name"] in group["matcher"].split("|")
    done = subprocess.run(
        entry["command"],
        shell=True,
        cwd=project.root / "auth" if host.name == "codex" else project.root,
        input=json.dumps(host.common(project.root) | event).encode(),
        capture_output=True,
    )
    assert NOTE in host.context(json.loads(done.stdout))
