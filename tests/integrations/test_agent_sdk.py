"""Whole `query()` runs of the Claude Code that the SDK bundles, against the scripted server."""

import asyncio
import json
import os
from pathlib import Path
from unittest.mock import patch

import pytest

from stilltrue import ImportGraph
from stilltrue.integrations.claude_tools import claude_agent_options, make_claude_agent_sdk_tools
from tests.host_support import NOTE, add_submodule, add_worktree, examples, stilltrue
from tests.scripted_anthropic import ScriptedAnthropic, call, text, turn

_KEPT = ("HOME", "USERPROFILE", "SYSTEMROOT", "HF_HUB_CACHE", "STILLTRUE_")


@pytest.fixture
def api(project):
    """The server, and an environment that holds nothing of the user's and leads nowhere else."""
    import claude_agent_sdk

    if not any((Path(claude_agent_sdk.__file__).parent / "_bundled").glob("claude*")):
        pytest.skip("this platform's wheel bundles no CLI")
    with ScriptedAnthropic() as server:
        environment = {key: value for key, value in os.environ.items() if key.startswith(_KEPT)}
        environment.update(
            PATH=os.defpath,
            ANTHROPIC_BASE_URL=server.url,
            ANTHROPIC_API_KEY="dummy",
            CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1",
            DISABLE_TELEMETRY="1",
            MCP_CONNECT_TIMEOUT_MS="60000",  # a busy machine may take longer than the default
            HF_HUB_DISABLE_TELEMETRY="1",
        )
        with patch.dict(os.environ, environment, clear=True):
            yield server


@pytest.fixture
def stored(project, memory):
    """Stored before the environment is cleared, in case the model must be downloaded."""
    return memory.store(NOTE, file_path="auth/session.py")


def read_edit_and_confirm(api, memory, stored, options):
    from claude_agent_sdk import query

    file = str(memory.root / "auth" / "session.py")
    api.script += [
        turn(call("Read", file_path=file)),
        turn(call("Edit", file_path=file, old_string='"token"', new_string='"other"')),
        turn(call("mcp__stilltrue__review_finding", id=stored, outcome="confirm")),
        turn(text("It is fixed.")),
        turn(text("Done.")),
    ]

    async def run():
        return [message async for message in query(prompt="Fix the typo.", options=options)]

    assert asyncio.run(run())[-1].result == "Done."
    first, after_read, after_edit, _, stop = (json.dumps(sent["messages"]) for sent in api.requests)
    assert "No test has been run" in stop
    assert "left these open" not in stop
    assert "mcp__stilltrue__recall_findings" in [tool["name"] for tool in api.requests[0]["tools"]]
    assert "Findings stored: 1" in first
    assert NOTE not in first
    assert "Briefing on auth/session.py" in after_read
    assert NOTE in after_read
    assert "Your edit puts" not in after_read
    assert "Your edit puts these at risk:" in after_edit
    assert memory.get(stored)["status"] == "fresh"


def test_with_the_configuration_that_init_wrote(stored, api, memory):
    from claude_agent_sdk import ClaudeAgentOptions

    assert stilltrue(memory.root, "init", "claude").returncode == 0
    options = ClaudeAgentOptions(cwd=memory.root, permission_mode="acceptEdits")
    read_edit_and_confirm(api, memory, stored, options)


def test_with_claude_agent_options(stored, api, memory):
    graph = ImportGraph.from_directory(memory.root)
    options = claude_agent_options(memory, graph, permission_mode="acceptEdits")
    read_edit_and_confirm(api, memory, stored, options)


@pytest.mark.parametrize("example", examples("claude-agent-sdk.md"), ids=["options", "tools"])
def test_the_documented_examples(api, example, capsys):
    impact = call("mcp__stilltrue__impact_analysis", file_path="auth/session.py")
    api.script += [turn(impact), turn(text("The app."))]
    exec(example, {})
    assert "tests/test_session.py" in json.dumps(api.results())
    assert capsys.readouterr().out == "The app.\n"


def converse(api, options, *calls):
    """Have the scripted model say or call these in turn, and return each result as text."""
    from claude_agent_sdk import query

    api.script += [*(turn(each) for each in calls), turn(text("Done."))]

    async def run():
        return [message async for message in query(prompt="Fix the typo.", options=options)]

    assert asyncio.run(run())[-1].result == "Done."
    return [json.dumps(result["content"]) for result in api.results()]


def recall(**arguments):
    return call("mcp__stilltrue__recall_findings", query="retrying a refresh", **arguments)


def options_for(host, memory, **options):
    from claude_agent_sdk import ClaudeAgentOptions

    if host == "options":
        return claude_agent_options(memory, **options)
    assert stilltrue(memory.root, "init", "claude").returncode == 0
    return ClaudeAgentOptions(cwd=memory.root, **options)


@pytest.mark.parametrize("host", ["init", "options"])
def test_tools_and_hooks_follow_the_agent_into_a_worktree_and_out(
    host, stored, api, memory, project
):
    project.commit()
    file = str(project.root / ".claude/worktrees/w/auth/session.py")
    _, _, _, inside, _, outside = converse(
        api,
        options_for(host, memory, permission_mode="acceptEdits"),
        call("EnterWorktree", name="w"),
        call("Read", file_path=file),
        call("Edit", file_path=file, old_string='"token"', new_string='"other"'),
        recall(),
        call("ExitWorktree", action="keep"),
        recall(),
        text("The stop is held up, for what was left stale in the worktree."),
    )
    said, at_stop = (json.dumps(sent["messages"]) for sent in api.requests[-2:])
    assert "have left these open" in at_stop
    assert "another worktree" in at_stop
    assert "Your edit puts these at risk:" in said
    assert "another worktree" not in said
    assert "stale" in inside
    assert "fresh" in outside
    assert "stale" not in outside


def test_the_hook_on_our_tools_grants_no_permission(stored, api, memory, project):
    options = options_for("init", memory, permission_mode="default")
    settings = json.loads(project.read(".claude/settings.local.json"))
    settings["permissions"] = {"allow": ["mcp__stilltrue__recall_findings"]}
    project.write({".claude/settings.local.json": json.dumps(settings)})
    forget = call("mcp__stilltrue__review_finding", id=stored, outcome="forget")
    allowed, refused = converse(api, options, recall(), forget)
    assert NOTE in allowed
    assert "permission" in refused
    assert memory.get(stored)["content"] == NOTE


def test_the_hook_of_init_spares_a_programs_own_server(stored, api, memory, project):
    from claude_agent_sdk import create_sdk_mcp_server

    server = create_sdk_mcp_server("stilltrue", tools=make_claude_agent_sdk_tools(memory))
    options = options_for("init", memory, mcp_servers={"stilltrue": server})
    project.delete(".mcp.json")
    assert NOTE in converse(api, options, recall())[0]


def test_hooks_go_on_after_cd_into_a_submodule(stored, api, memory, project, tmp_path):
    add_submodule(project, tmp_path)
    moved, _, recalled = converse(
        api,
        options_for("init", memory, allowed_tools=["Bash(cd:*)", "Bash(pwd)"]),
        call("Bash", command="cd lib && pwd"),
        call("Read", file_path=str(project.root / "auth/session.py")),
        recall(),
    )
    assert "/lib" in moved
    assert "Briefing on auth/session.py" in json.dumps(api.requests[-1]["messages"])
    assert NOTE in recalled
    assert "Warning" not in recalled


def test_an_agent_can_name_its_worktree_itself(stored, api, memory, project, tmp_path):
    worktree = add_worktree(project, tmp_path / "w")
    worktree.edit("auth/session.py", '"token"', '"other"')
    [recalled] = converse(api, options_for("options", memory), recall(checkout=str(worktree.root)))
    assert "stale" in recalled


@pytest.mark.parametrize("host", ["init", "options"])
def test_a_whole_conversation_with_a_worktree_a_shell_edit_and_the_stop(
    host, stored, api, memory, project
):
    from claude_agent_sdk import query

    rules = "- Start at `tools/run.py`.\n- Every page uses `auth/__init__.py`.\n"
    project.write({"CLAUDE.md": rules, "tools/run.py": "print()\n", "tools/other.py": ""})
    project.write({".stilltrue/findings.jsonl": '{"content": "Releases are cut on Fridays."}\n'})
    project.commit()
    project.delete("tools/run.py")
    project.commit()
    edit = "sed -i.bak 's/return \"/return 2 * \"/' auth/session.py && rm auth/*.bak auth/__*"
    api.script += [
        turn(call("EnterWorktree", name="w")),
        turn(call("Bash", command="sed -n 1,3p auth/session.py")),
        turn(call("Bash", command=f"{edit} && ls no-such-test")),
        turn(text("Done.")),
        turn(call("mcp__stilltrue__review_finding", id=stored, outcome="confirm")),
        turn(text("Settled.")),
    ]
    options = options_for(host, memory, permission_mode="acceptEdits", allowed_tools=["Bash"])

    async def run():
        return [message async for message in query(prompt="Fix the typo.", options=options)]

    assert asyncio.run(run())[-1].result == "Settled."
    first, _, after_read, after_edit, at_stop, last = (
        json.dumps(sent["messages"]) for sent in api.requests
    )
    assert "CLAUDE.md:1 stale" in first
    assert "on Fridays" in first
    assert "Briefing on auth/session.py" in after_read
    assert "have left these open" not in after_edit
    assert f"touches auth/session.py:3 [{stored}]" in at_stop
    assert "instruction CLAUDE.md:2" in at_stop
    assert "only the last message" in at_stop
    assert last.count("CLAUDE.md:1 stale") == last.count("have left these open") == 1
    assert memory.in_checkout(project.root / ".claude/worktrees/w").get(stored)["status"] == "fresh"
    assert "2 *" not in project.read("auth/session.py")


@pytest.mark.parametrize("host", ["init", "options"])
def test_a_subagent_gets_the_opening_notes(host, stored, api, memory):
    task = {"description": "Look", "prompt": "Look around.", "subagent_type": "general-purpose"}
    api.script += [turn(call("Agent", **task, run_in_background=False)), turn(text("Nothing."))]
    converse(api, options_for(host, memory))
    subagents = json.dumps(api.requests[1]["messages"])
    assert "Fix the typo." not in subagents
    assert "Findings stored: 1" in subagents


@pytest.mark.parametrize(("max_turns", "is_held_up"), [(6, False), (7, True)])
def test_the_stop_spares_a_run_that_has_few_turns_left(
    max_turns, is_held_up, stored, api, project, memory
):
    project.commit()
    options = claude_agent_options(memory, max_turns=max_turns, allowed_tools=["Bash"])
    edit = call("Bash", command="echo 'class Session: ...' > auth/session.py")
    converse(api, options, edit, *[text("Early.")] * is_held_up)
    assert ("within 5 turns" in json.dumps(api.requests[-1]["messages"])) == is_held_up


GLOBS = "def expand_braces(pattern):\n    return [pattern]\n"
URLS = """\
def log_url(url):
    return url.split("@")[-1]


def show_url(url):
    return url.split("@")[-1]
"""
POOL = """\
class Pool:
    def close(self):
        with self.lock:
            self.is_closed = True
"""
WAKING = """\
            for waiter in list(self.waiters):
                waiter.set_exception(PoolClosedError(self.name))
            self.condition.notify_all()
"""
FETCH = "def fetch(url, retries=0):\n    return url\n\n\ndef ping():\n    return 1\n"


def test_guard_speaks_at_each_edit_and_repeats_what_is_open_at_the_stop(
    stored, api, memory, project
):
    fine = {f"fine_{n}.py": "from net import fetch\n\nfetch('a')\n" for n in range(4)}
    unfit = {f"unfit_{n}.py": "from net import fetch\n\nfetch('a', retries=2)\n" for n in range(5)}
    project.write(fine | unfit | {"pings.py": "import net\n\n" + "net.ping()\n" * 7})
    project.write({"globs.py": GLOBS, "urls.py": URLS, "pool.py": POOL, "net.py": FETCH})
    project.write({"test_net.py": "import net\n\n\ndef test_fetch():\n    assert net.fetch('a')\n"})
    project.commit()
    hangs = "`expand_braces` loops forever on an unclosed brace."
    in_step = "`log_url` and `show_url` both strip credentials, and must stay in step."
    memory.store(hangs, file_path="globs.py")
    memory.store(in_step, file_path="urls.py")
    project.edit("urls.py", "def show_url(url):\n", "def show_url(url):\n    url = str(url)\n")
    project.commit()
    project.write({"pool.py": POOL + WAKING})
    project.git("commit", "--all", "--message", "Fix a deadlock when the pool closes")

    def edit(path, old, new):
        file = str(project.root / path)
        return call("Read", file_path=file), call(
            "Edit", file_path=file, old_string=old, new_string=new
        )

    feature = "from globs import expand_braces\n\n\ndef find(p):\n    return expand_braces(p)\n"
    converse(
        api,
        options_for("init", memory, permission_mode="acceptEdits"),
        call("Write", file_path=str(project.root / "search.py"), content=feature),
        *edit("urls.py", 'log_url(url):\n    return url.split("@")[-1]', "log_url(url):\n    pass"),
        *edit("net.py", FETCH, "def fetch(url):\n    return url\n"),
        *edit("pool.py", WAKING, ""),
        text("All four are made."),
    )
    sent = [json.dumps(request["messages"]) for request in api.requests]

    def news(step, words):
        return sent[step].count(words) - sent[step - 1].count(words)

    assert news(1, "- calls search.py:5 ") == news(1, hangs) == 1
    assert news(3, "- touches urls.py:2 ") == news(3, "It also rests on `show_url`") == 1
    for step in (5, 8):  # the edit, and the stop
        assert all(news(step, f"{path}:3") == 1 for path in unfit)
        assert news(step, "pings.py:3,4,5,6,7,8,9") == 1
    assert "fine_0.py:3" not in sent[-1]
    assert news(7, "- undoes pool.py:") == news(7, "Fix a deadlock when the pool closes") == 1
    assert news(8, "- undoes pool.py:") == news(8, in_step) == 1
    assert news(8, "test_net.py::test_fetch") == 1
    assert news(8, hangs) == 0
    assert len(sent) == 9
