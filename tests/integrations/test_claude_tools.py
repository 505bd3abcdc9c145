import asyncio
import sys

import pytest

from stilltrue import ImportGraph
from stilltrue.integrations.claude_tools import (
    ToolFailure,
    claude_agent_options,
    make_claude_agent_sdk_tools,
    make_claude_tools,
)
from tests.host_support import NOTE, examples
from tests.scripted_anthropic import ScriptedAnthropic, call, text, turn


@pytest.fixture
def graph(project):
    return ImportGraph.from_directory(project.root)


@pytest.mark.parametrize("options", [{}, {"enable_store": False}, {"enable_impact": False}])
def test_both_factories_give_the_same_tools(memory, graph, options):
    specs, _ = make_claude_tools(memory, graph, **options)
    assert len(specs) == 3 - len(options)
    assert specs == [
        {"name": tool.name, "description": tool.description, "input_schema": tool.input_schema}
        for tool in make_claude_agent_sdk_tools(memory, graph, **options)
    ]


@pytest.mark.parametrize(
    "factory", [make_claude_tools, make_claude_agent_sdk_tools, claude_agent_options]
)
def test_a_memory_is_required(factory, graph):
    with pytest.raises(ValueError, match="memory is required"):
        factory(None, graph)


def test_dispatch(memory, graph):
    _, dispatch = make_claude_tools(memory, graph)

    async def inside_a_loop():
        return dispatch("store_finding", {"content": NOTE})

    assert not isinstance(asyncio.run(inside_a_loop()), ToolFailure)
    assert NOTE in dispatch("recall_findings", {"query": "retrying a refresh"})
    assert isinstance(dispatch("recall_findings", {}), ToolFailure)
    with pytest.raises(KeyError):
        dispatch("review_finding", {})


def test_an_sdk_tool_flags_a_failure(memory, graph):
    *_, impact = make_claude_agent_sdk_tools(memory, graph)
    assert asyncio.run(impact.handler({"file_path": "missing.py"}))["is_error"] is True
    assert asyncio.run(impact.handler({"file_path": "app.py"}))["is_error"] is False


def test_options_keep_what_the_caller_gave(memory):
    from claude_agent_sdk import HookMatcher

    mine = {
        "mcp_servers": {"mine": {"command": "mine"}},
        "allowed_tools": ["Read"],
        "hooks": {"PostToolUse": [HookMatcher("Bash")]},
    }
    options = claude_agent_options(memory, model="m", enable_review=False, **mine)
    assert (options.model, options.cwd) == ("m", memory.root)
    assert list(options.mcp_servers) == ["mine", "stilltrue"]
    assert options.allowed_tools == [
        "Read",
        "mcp__stilltrue__recall_findings",
        "mcp__stilltrue__store_finding",
    ]
    assert [len(hooks["PostToolUse"]) for hooks in (options.hooks, mine["hooks"])] == [2, 1]


def test_the_hook_before_the_stop_can_be_left_out(memory):
    assert "Stop" in claude_agent_options(memory).hooks
    assert "Stop" not in claude_agent_options(memory, enable_stop_hook=False).hooks


def test_a_missing_extra_gives_the_install_command(memory, monkeypatch):
    monkeypatch.setitem(sys.modules, "claude_agent_sdk", None)
    with pytest.raises(ImportError, match=r"pip install '\.\[claude-agent-sdk\]'"):
        make_claude_agent_sdk_tools(memory)


def test_the_documented_example(project, monkeypatch, capsys):
    script = turn(call("impact_analysis", file_path="auth/session.py")), turn(text("The app."))
    with ScriptedAnthropic(*script) as api:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", api.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy")
        exec(examples("claude-api.md")[0], {})
    assert "app.py" in api.results()[0]["content"]
    assert capsys.readouterr().out == "The app.\n"
