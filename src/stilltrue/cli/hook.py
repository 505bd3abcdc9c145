"""`stilltrue hook`, parsed without the CLI framework."""

import json
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from stilltrue.integrations.host_event import HostEvent

_HOSTS = {
    "claude": "ClaudeEvent",
    "codex": "CodexEvent",
    "copilot": "CopilotEvent",
    "cursor": "CursorEvent",
    "gemini": "GeminiEvent",
    "vscode": "VSCodeEvent",
}
"""Each host's subclass of `HostEvent`, which is in `integrations/HOST_hooks.py`."""


def run_hook_command(arguments: list[str]) -> None:
    """Always exits 0: hosts take the 2 of a usage error as an order to block the agent."""
    if not arguments:
        answer_event()
        return

    import getopt

    try:
        options, _ = getopt.gnu_getopt(arguments, "", ["host=", "root=", "database=", "codebase="])
    except getopt.GetoptError as error:
        print(f"error: {error}", file=sys.stderr)
    else:
        answer_event(**{name.removeprefix("--"): value for name, value in options})


def answer_event(
    host: str | None = None,
    root: str | Path | None = None,
    database: str | None = None,
    codebase: str | None = None,
) -> None:
    """Answer the event on standard input, in the way that its host understands."""
    if host not in (None, *_HOSTS):
        print(f"error: --host takes one of {', '.join(_HOSTS)}.", file=sys.stderr)
        return
    try:
        fields = json.loads(sys.stdin.buffer.read())
        # Claude Code runs the plugin's hook as well as that of its settings.
        hook = host or os.environ.get("CLAUDE_PLUGIN_ROOT", "claude")
        output = _event_of(host, fields).respond(root, database, codebase, hook=hook)
    except Exception as error:  # the event is not in the form that its host promises
        from stilltrue.agent_tools.hook_runs import record_hook_run

        record_hook_run(Path(root or ".").resolve(), "", error)
    else:
        if output:
            print(json.dumps(output))


def _event_of(host: str | None, fields: dict[str, Any]) -> HostEvent:
    host = host or _sender(fields)
    if host == "vscode" and "COPILOT_CLI" in os.environ:  # VS Code has two agents
        host = "copilot"
    module = import_module(f"stilltrue.integrations.{host}_hooks")
    event: HostEvent = getattr(module, _HOSTS[host])(fields)
    return event


def _sender(fields: dict[str, Any]) -> str:
    """Tell who runs a hook of Claude Code's settings, since other hosts load those too."""
    if "cursor_version" in fields:
        return "cursor"
    if "timestamp" in fields and "COPILOT_PROJECT_DIR" in os.environ:
        return "copilot"
    if "timestamp" in fields and "CLAUDE_CODE_ENTRYPOINT" not in os.environ:
        return "vscode"
    return "claude"
