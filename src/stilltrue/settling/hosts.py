"""How to have each agent's CLI only read and answer, under the login that it already has."""

import json
import os
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from stilltrue.checkout import decode
from stilltrue.errors import ReaderError


class Restraints(NamedTuple):
    """What turns off a CLI's tools, MCP servers and hooks."""

    arguments: list[str]
    environment: Mapping[str, str] = {}
    files: Mapping[str, str] = {}
    """Settings that have no flag, by their paths in the folder where it runs."""


def _claude() -> Restraints:
    return Restraints(
        [
            "--print",
            "--tools=",
            "--strict-mcp-config",
            "--safe-mode",  # no hooks, plugins or CLAUDE.md. `--bare` would lose the login too
            "--disable-slash-commands",
            "--no-session-persistence",
            "--system-prompt=You check notes about code against that code.",
        ],
        # Or a case with `@path` in it would have that file sent too.
        environment={"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"},
    )


_CODEX_FEATURES = (
    "apps",
    "browser_use",
    "computer_use",
    "goals",
    "hooks",
    "image_generation",
    "multi_agent",
    "plugins",
    "shell_snapshot",
    "shell_tool",
    "sleep_tool",
    "tool_suggest",
    "unified_exec",
    "view_image",
)


def _codex() -> Restraints:
    # `--ignore-user-config` would also drop the user's provider, and send their code to another.
    file = _home("CODEX_HOME", ".codex") / "config.toml"
    servers = _names_in(file, tomllib.loads, "mcp_servers")
    settings = [
        *(f"features.{name}=false" for name in _CODEX_FEATURES),
        *(f"mcp_servers.{name}.enabled=false" for name in servers),
        "agents.enabled=false",
        "tools.experimental_request_user_input.enabled=false",
        "web_search=disabled",
        "approval_policy=never",
        "notify=[]",
    ]
    flags = ["--sandbox=read-only", "--skip-git-repo-check", "--ephemeral", "--color=never"]
    return Restraints(
        ["exec", *flags, *(f"--config={each}" for each in settings)],
        # No setting removes `apply_patch`. With this it has no disk to read or write.
        environment={"CODEX_EXEC_SERVER_URL": "none"},
    )


def _gemini() -> Restraints:
    settings = {"hooksConfig": {"enabled": False}, "tools": {"core": []}}
    return Restraints(
        [
            "--prompt=Answer as you were asked at the start.",
            "--approval-mode=default",
            "--extensions=none",
            "--allowed-mcp-server-names=none",
            "--policy=.gemini/no-tools.toml",
        ],
        # Or the folder's settings would not be read. `--skip-trust` takes effect too late for that.
        environment={"GEMINI_CLI_TRUST_WORKSPACE": "true"},
        files={
            ".gemini/settings.json": json.dumps(settings),
            ".gemini/no-tools.toml": '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999',
        },
    )


def _copilot() -> Restraints:
    file = _home("COPILOT_HOME", ".copilot") / "mcp-config.json"
    return Restraints(
        [
            "--silent",
            "--trust-folder",  # or the folder's settings, which are these, would not be read
            "--available-tools=none",
            "--disable-builtin-mcps",
            *(f"--disable-mcp-server={name}" for name in _names_in(file, json.loads, "mcpServers")),
            "--no-custom-instructions",
            "--no-ask-user",
            "--no-remote-export",
            "--no-color",
        ],
        environment={"COPILOT_ALLOW_ALL": "false"},
        files={".github/copilot/settings.json": json.dumps({"disableAllHooks": True})},
    )


HOSTS: dict[str, Callable[[], Restraints]] = {
    "claude": _claude,
    "codex": _codex,
    "gemini": _gemini,
    "copilot": _copilot,
}


def _home(variable: str, usual: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / usual)


def _names_in(file: Path, parse: Callable[[str], Any], key: str) -> list[str]:
    """List the user's MCP servers, for a CLI that turns them off only by name."""
    try:
        return list(parse(decode(file.read_bytes())).get(key, ()))
    except FileNotFoundError:
        return []
    except (ValueError, AttributeError, TypeError) as error:
        raise ReaderError(
            f"{file} cannot be read ({error}), so its MCP servers cannot be turned off."
        ) from error
