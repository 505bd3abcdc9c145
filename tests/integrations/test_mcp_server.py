"""`stilltrue serve`, as a process, with the official client."""

import asyncio
import json
import os
import subprocess
from contextlib import asynccontextmanager
from pathlib import Path

import httpx2
import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.host_support import NOTE, PROGRAM, examples

pytestmark = pytest.mark.usefixtures("project")


def over_stdio(*options, mode="auto"):
    server = StdioServerParameters(command=PROGRAM, args=["serve", *options], env=dict(os.environ))
    return Client(server, mode=mode)


@asynccontextmanager
async def over_http(url, headers, mode):
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
        Client(streamable_http_client(url, http_client=http), mode=mode) as client,
    ):
        yield client


@pytest.fixture
def http_server():
    command = [PROGRAM, "serve", "--http", "--port=0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = process.stderr.readline().split()[1]
            name, value = process.stderr.readline().strip().split(": ")
            yield url, {name: value}
        finally:
            process.terminate()


async def answer(client, name, **arguments):
    result = await client.call_tool(name, arguments)
    return result.is_error, result.content[0].text


async def do_the_main_job(connection, protocol):
    async with connection as client:
        assert client.protocol_version == protocol
        _, receipt = await answer(client, "store_finding", content=NOTE, file_path="session.py")
        assert "anchored to Session.refresh" in receipt
        assert NOTE in (await answer(client, "recall_findings", query="retrying a refresh"))[1]
        assert "app.py" in (await answer(client, "impact_analysis", file_path="session.py"))[1]

        failed, why = await answer(client, "recall_findings", query=7)
        assert failed
        assert "query: Input should be a valid string" in why
        with pytest.raises(MCPError, match="Unknown tool") as unknown:
            await answer(client, "no_such_tool")
        assert unknown.value.code == -32602


MODES = [("auto", "2026-07-28"), ("legacy", "2025-11-25")]


@pytest.mark.parametrize(("mode", "protocol"), MODES)
def test_over_stdio(mode, protocol):
    asyncio.run(do_the_main_job(over_stdio(mode=mode), protocol))


def test_over_http(http_server):
    url, authorization = http_server
    for mode, protocol in MODES:
        asyncio.run(do_the_main_job(over_http(url, authorization, mode), protocol))
    assert httpx2.post(url, json={}, trust_env=False).status_code == 401
    foreign = authorization | {"Origin": "http://localhost:1"}
    assert httpx2.post(url, json={}, headers=foreign, trust_env=False).status_code == 403


def test_read_only_still_starts_with_the_teams_findings(project):
    project.write({".stilltrue/findings.jsonl": json.dumps({"content": NOTE}) + "\n"})

    async def use():
        async with over_stdio("--read-only") as client:
            assert "store_finding" not in client.instructions
            tools = (await client.list_tools()).tools
            assert [tool.name for tool in tools] == ["recall_findings", "impact_analysis"]
            assert NOTE in (await answer(client, "recall_findings", query="retrying a refresh"))[1]

            project.write({".stilltrue/findings.jsonl": "<<<<<<< HEAD\n"})
            failed, text = await answer(client, "recall_findings", query="retrying a refresh")
            assert not failed
            assert "line 1" in text.partition("\nWarning: ")[2].lower()

    asyncio.run(use())


def test_the_handshake_loads_no_model_or_graph_and_closing_stdin_ends_it():
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}}
    hello["clientInfo"] = {"name": "test", "version": "1"}
    requests = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/list"},
    ]
    with open(os.path.expanduser("~/imports.log"), "w+") as log:
        with subprocess.Popen(
            [PROGRAM, "serve"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"},
        ) as process:
            process.stdin.writelines(json.dumps({"jsonrpc": "2.0"} | r) + "\n" for r in requests)
            process.stdin.flush()
            _, listing = (json.loads(process.stdout.readline()) for _ in range(2))
            assert process.communicate(timeout=30)[0] == ""
            assert process.returncode == 0
        log.seek(0)
        loaded = {line.rpartition("|")[2].strip() for line in log}
    assert "mcp" in loaded
    assert not loaded & {"numpy", "onnxruntime", "stilltrue.import_graph.graph"}

    tools = listing["result"]["tools"]
    assert all(tool["_meta"] == {"anthropic/alwaysLoad": True} for tool in tools)
    assert {
        tool["name"]: (tool["annotations"]["readOnlyHint"], tool["annotations"]["destructiveHint"])
        for tool in tools
    } == {
        "recall_findings": (True, False),
        "store_finding": (False, False),
        "impact_analysis": (True, False),
        "review_finding": (False, True),
    }


def test_a_handshake_after_an_abandoned_discovery_needs_no_memory():
    Path(os.environ["STILLTRUE_DATABASE"]).write_text("Not a database, though long enough. " * 9)
    client = {"name": "test", "version": "1"}
    meta = {"protocolVersion": "2026-07-28", "clientInfo": client, "clientCapabilities": {}}
    envelope = {"_meta": {f"io.modelcontextprotocol/{key}": each for key, each in meta.items()}}
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([PROGRAM, "serve"], **pipes) as process:

        def ask(method, params):
            request = {"jsonrpc": "2.0", "id": method, "method": method, "params": params}
            print(json.dumps(request), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        assert "2026-07-28" in ask("server/discover", envelope)["result"]["supportedVersions"]
        assert ask("initialize", hello)["result"]["protocolVersion"] == "2025-11-25"
        assert "database" in ask("tools/list", {})["error"]["message"]


def test_the_documented_example(capsys):
    exec(examples("mcp.md")[0], {})
    assert "tests/test_session.py" in capsys.readouterr().out


def test_a_prompt_has_the_model_settle_the_stale_findings(project, memory):
    closing = memory.store("`Session.close` leaves the socket open.", file_path="session.py")
    memory.store(NOTE, file_path="session.py")
    project.edit("auth/session.py", "return None", "self.socket.close()")

    async def request(client, **arguments):
        [message] = (await client.get_prompt("settle_stale_findings", arguments)).messages
        return message.content.text

    async def settle():
        async with over_stdio() as client:
            [prompt] = (await client.list_prompts()).prompts
            assert prompt.name == "settle_stale_findings"
            text = await request(client)
            assert f'<case id="{closing}"' in text
            assert "self.socket.close()" in text
            assert NOTE not in text
            assert "No finding is stale" in await request(client, path="tests")
            with pytest.raises(MCPError, match="The only prompt"):
                await client.get_prompt("other")
            await answer(client, "review_finding", id=closing, outcome="confirm")
            assert "No finding is stale" in await request(client)
        async with over_stdio("--read-only") as client:
            assert client.server_capabilities.prompts is None

    asyncio.run(settle())
