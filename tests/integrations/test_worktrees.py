"""Tools and hooks judge the same checkout, wherever in a repository the agent goes."""

import asyncio
import json
import shutil

import pytest

from stilltrue import CodebaseMemory
from stilltrue.agent_tools import make_code_tools, make_tools
from stilltrue.agent_tools.graphs import graph_on_demand
from stilltrue.agent_tools.hook_runs import last_hook_run
from stilltrue.errors import warn
from stilltrue.integrations.claude_sdk_hooks import SdkHooks
from tests.host_support import NOTE, add_submodule, add_worktree, stilltrue

FILE = "auth/session.py"
SETTINGS = ".claude/settings.local.json"
WAIT = "`wait` gives two minutes."


@pytest.fixture
def stored(project, memory):
    return memory.store(NOTE, file_path=FILE)


@pytest.fixture(params=["repo/.claude/worktrees/w", "beside é"], ids=["inside", "beside"])
def worktree(request, project, stored, tmp_path):
    """A worktree in which the stored finding is stale, and `app.py` imports nothing."""
    added = add_worktree(project, tmp_path / request.param)
    added.edit(FILE, '"token"', '"token" + "other"')
    added.write({"app.py": ""})
    return added


@pytest.fixture
def tools(project, memory):
    toolkit = make_tools(memory, graph_on_demand(project.root), enable_review=True)
    return toolkit.register(*make_code_tools(project.root))


def use(tools, name, **arguments):
    return tools.get(name).execute_sync(arguments).output


def recall(tools, folder):
    return use(tools, "recall_findings", query="retrying a refresh", checkout=str(folder))


def event(name, cwd, **fields):
    return {"hook_event_name": name, "session_id": "one", "cwd": str(cwd)} | fields


def on_file(name, tool, file, cwd):
    return event(name, cwd, tool_name=tool, tool_input={"file_path": str(file)})


def read(file, cwd):
    return on_file("PostToolUse", "Read", file, cwd)


def hook(happened):
    """Return what the command answers to an event."""
    printed = stilltrue(happened["cwd"], "hook", stdin=json.dumps(happened)).stdout
    return json.loads(printed)["hookSpecificOutput"] if printed else {}


def told(happened):
    return hook(happened).get("additionalContext", "")


def test_every_tool_uses_the_checkout_of_its_call(tools, worktree, memory, stored):
    there = {"checkout": str(worktree.root / "auth")}
    assert "stale" in recall(tools, worktree.root)
    assert "app.py" not in use(tools, "impact_analysis", file_path=FILE, **there)
    assert "app.py" in use(tools, "impact_analysis", file_path=FILE)
    assert '"other"' in use(tools, "read_file", path=FILE, **there)
    assert FILE in use(tools, "search_code", text='"other"', **there)

    use(tools, "review_finding", id=stored, outcome="confirm", **there)
    assert memory.in_checkout(worktree.root).get(stored)["status"] == "fresh"


@pytest.mark.parametrize("named_by", ["checkout", "absolute path", "relative path"])
def test_a_correction_is_anchored_to_the_worktrees_code(
    named_by, tools, worktree, project, memory, stored
):
    place = {
        "checkout": {"file_path": FILE, "checkout": str(worktree.root)},
        "absolute path": {"file_path": f"{worktree.root / FILE}:2", "checkout": str(project.root)},
        "relative path": {
            "file_path": f"../{worktree.root.relative_to(project.root.parent)}/{FILE}"
        },
    }[named_by]
    text = "`Session.refresh` may be retried."
    use(tools, "store_finding", content=text, replaces=stored, **place)
    [found] = memory.in_checkout(worktree.root).list_all()
    assert (found["content"], found["file_path"], found["status"]) == (text, FILE, "fresh")


def test_parallel_agents_do_not_disturb_each_other(tools, worktree, project):
    async def together():
        folders = [project.root, worktree.root] * 8
        return await asyncio.gather(*(asyncio.to_thread(recall, tools, each) for each in folders))

    assert ["stale" in answer for answer in asyncio.run(together())] == [False, True] * 8


def test_a_folder_in_no_worktree_is_not_read(tools, project, stored, tmp_path):
    project.commit()
    project.git("clone", ".", tmp_path / "clone")
    (tmp_path / "clone" / FILE).write_text("changed = True\n")
    for folder in (tmp_path / "clone", tmp_path / "missing", "/\0", "/a" * 100_000):
        answer, _, warning = recall(tools, folder).partition("\nWarning: ")
        assert "fresh" in answer
        assert warning.startswith(f"This answer is about {project.root}.")
        assert len(warning) < 500
    assert "must be the path" in use(tools, "recall_findings", query="refresh", checkout=7)


def test_a_server_outlives_the_worktree_that_it_started_in(worktree, project, memory):
    tools = make_tools(memory.in_checkout(worktree.root))
    shutil.rmtree(worktree.root)
    assert "fresh" in recall(tools, project.root)


def test_a_project_in_a_subfolder_is_that_subfolder_in_each_worktree(worktree, project):
    with CodebaseMemory(root=project.root / "auth") as memory:
        memory.store(NOTE, file_path="session.py")
        tools = make_tools(memory)
        assert "stale" in recall(tools, worktree.root)
        assert "fresh" in recall(tools, project.root)


def test_a_warning_reaches_the_model_with_a_failure_too(tools, monkeypatch):
    def no_reader(_):
        warn("One shared finding was skipped.")
        raise KeyError

    monkeypatch.setattr(CodebaseMemory, "_reader", no_reader)
    result = tools.get("review_finding").execute_sync({"id": "abcd", "outcome": "confirm"})
    assert result.is_error
    assert result.output.endswith("\nWarning: One shared finding was skipped.")


def test_the_hook_adds_the_agents_folder_and_decides_nothing(project):
    call = event("PreToolUse", project.root, tool_name="mcp__stilltrue__recall_findings")
    assert hook(call | {"tool_input": {"query": "q"}}) == {
        "hookEventName": "PreToolUse",
        "updatedInput": {"query": "q", "checkout": str(project.root)},
    }
    assert hook(call | {"tool_input": {"query": "q", "checkout": "elsewhere"}}) == {}
    assert hook(call | {"tool_name": "mcp__stilltrue__the_users_own", "tool_input": {}}) == {}


def test_a_file_is_judged_in_its_own_worktree(worktree, project, memory):
    hooks = SdkHooks(memory, graph_on_demand(project.root))

    def context(happened):
        return hooks.respond(happened).get("hookSpecificOutput", {}).get("additionalContext", "")

    at_home = context(read(project.root / FILE, project.root))
    assert "stale" not in at_home
    assert "checkout" not in at_home
    away = context(read(worktree.root / FILE, project.root))
    assert f"Briefing on {FILE} (1 stale" in away
    assert "Imported by: tests/test_session.py" in away
    assert f'{{"checkout": "{worktree.root.as_posix()}"}}' in away
    assert context(read(worktree.root / FILE, worktree.root)) == ""

    context(event("PreCompact", project.root))
    assert "1 stale" in context(read(worktree.root / FILE, worktree.root))


def test_settings_without_the_hook_on_our_tools(worktree, project, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project.root))
    stilltrue(project.root, "init", "claude")
    current = json.loads(project.read(SETTINGS))
    earlier = json.loads(project.read(SETTINGS))
    assert earlier["hooks"]["PreToolUse"].pop()["matcher"] == "mcp__stilltrue__.*"
    project.write({SETTINGS: json.dumps(earlier)})
    reading = read(worktree.root / FILE, worktree.root)
    assert "none for PreToolUse on mcp__stilltrue__" in stilltrue(project.root, "doctor").stdout

    stilltrue(project.root, "init", "claude")
    assert json.loads(project.read(SETTINGS)) == current
    briefing = told(reading)
    assert "1 stale" in briefing
    assert "checkout" not in briefing


@pytest.mark.parametrize("host_names_the_project", [True, False])
def test_hooks_stay_with_the_project_in_a_submodule(
    host_names_the_project, project, memory, stored, tmp_path, monkeypatch
):
    library = add_submodule(project, tmp_path)
    memory.store(WAIT, file_path="lib/retry.py")
    if host_names_the_project:
        monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project.root))
    else:
        told(event("SessionStart", project.root))
    assert NOTE in told(read(project.root / FILE, library.root))
    assert "Briefing on lib/retry.py" in told(read(library.root / "retry.py", library.root))
    library.edit("retry.py", "120", "600")
    assert WAIT in told(on_file("PostToolUse", "Edit", library.root / "retry.py", library.root))
    assert last_hook_run(project.root).event == "PostToolUse"


def test_a_session_started_in_a_submodule_is_that_project(project, stored, tmp_path, monkeypatch):
    library = add_submodule(project, tmp_path)
    with CodebaseMemory(root=library.root) as memory:
        memory.store(WAIT, file_path="retry.py")
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(library.root))
    assert "Briefing on retry.py" in told(read(library.root / "retry.py", project.root))
    assert told(read(project.root / FILE, project.root)) == ""
