"""Where each client keeps a project's MCP servers, and how it wants one described."""

from collections.abc import Mapping
from typing import Any, NamedTuple

_SETTINGS = ["STILLTRUE_DATABASE", "STILLTRUE_CODEBASE", "STILLTRUE_EMBEDDER", "STILLTRUE_CACHE"]


class Client(NamedTuple):
    title: str
    file: str
    servers_key: str
    project_folder: str
    """How the file refers to the project's top folder."""
    entry: Mapping[str, Any]
    """The server's description, apart from its command."""


# An editor does not promise to start a server inside the project, so it is told the root.
_IN_AN_EDITOR = {"type": "stdio", "args": ["serve", "--root", "${workspaceFolder}"]}

CLIENTS = {
    # Without alwaysLoad, a slow start leaves the tools out of the first request.
    "claude": Client(
        "Claude Code", ".mcp.json", "mcpServers", ".", {"args": ["serve"], "alwaysLoad": True}
    ),
    "cursor": Client(
        "Cursor", ".cursor/mcp.json", "mcpServers", "${workspaceFolder}", _IN_AN_EDITOR
    ),
    "vscode": Client("VS Code", ".vscode/mcp.json", "servers", "${workspaceFolder}", _IN_AN_EDITOR),
    # Codex hands a server only the variables that it is told to.
    "codex": Client(
        "Codex",
        ".codex/config.toml",
        "mcp_servers",
        ".",
        {"args": ["serve"], "env_vars": _SETTINGS},
    ),
}
