"""`stilltrue hook`, parsed without the CLI framework."""

import json
import os
import sys
from pathlib import Path
from typing import Any

from stilltrue.integrations.host_event import HostEvent

_HOSTS = ("claude", "codex", "cursor", "gemini", "vscode")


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
    text = sys.stdin.buffer.read()
    fields = _fields(text)
    host = host or _sender(fields)
    if host == "claude" or not fields:  # this also records an unreadable event for `doctor`
        from stilltrue.integrations.claude_hooks import run_hook

        run_hook(root, database, codebase, event_json=text)
    elif output := _event_of(host, fields).respond(root, database, codebase):
        print(json.dumps(output))


def _event_of(host: str, fields: dict[str, Any]) -> HostEvent:
    from stilltrue.integrations import codex_hooks, cursor_hooks, gemini_hooks, vscode_hooks

    event_types: dict[str, type[HostEvent]] = {
        "codex": codex_hooks.CodexEvent,
        "cursor": cursor_hooks.CursorEvent,
        "gemini": gemini_hooks.GeminiEvent,
        "vscode": vscode_hooks.VSCodeEvent,
    }
    return event_types[host](fields)


def _fields(text: bytes) -> dict[str, Any]:
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return fields if isinstance(fields, dict) else {}


def _sender(fields: dict[str, Any]) -> str:
    """Tell who runs a hook of Claude Code's settings, since Cursor and VS Code load those too."""
    if "cursor_version" in fields:
        return "cursor"
    if "timestamp" in fields and "CLAUDE_CODE_ENTRYPOINT" not in os.environ:
        return "vscode"
    return "claude"
