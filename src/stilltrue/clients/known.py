"""Where each client keeps a project's MCP servers and hooks, and how it wants them described."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from stilltrue.clients import claude_settings
from stilltrue.clients.hook_file import TIMEOUT_SECONDS, HookFile
from stilltrue.integrations import codex_hooks, copilot_hooks, cursor_hooks, gemini_hooks

# Codex hands a server only the variables that it is told to. These decide which database, cache
# and model it uses, and how it reaches PostgreSQL.
_SETTINGS = [
    *("STILLTRUE_DATABASE", "STILLTRUE_CODEBASE", "STILLTRUE_EMBEDDER", "STILLTRUE_CACHE"),
    *("XDG_DATA_HOME", "XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE", "HF_HUB_OFFLINE"),
    *("PGHOST", "PGPORT", "PGDATABASE", "PGUSER", "PGPASSWORD", "PGPASSFILE"),
    *("PGSERVICE", "PGSERVICEFILE", "PGSSLMODE", "PGSSLROOTCERT", "PGSSLCERT", "PGSSLKEY"),
]


class Client(NamedTuple):
    title: str
    file: str
    servers_key: str
    project_folder: str
    """How the file refers to the project's top folder."""
    entry: Mapping[str, Any]
    """The server's description, apart from its command."""
    hook_file: HookFile
    first_step: str = ""
    """What the user must do in the client before it runs us."""

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys([self.file, self.hook_file.name]))


# An editor does not promise to start a server inside the project, so it is told the root.
_IN_AN_EDITOR = {"type": "stdio", "args": ["serve", "--root", "${workspaceFolder}"]}
# Without alwaysLoad, a slow start leaves the tools out of Claude Code's first request.
_IN_MCP_JSON = {"args": ["serve"], "alwaysLoad": True}
_TIMEOUT = {"timeout": TIMEOUT_SECONDS}

VSCODE_FILE, VSCODE_KEY = ".vscode/mcp.json", "servers"
"""Where VS Code also keeps servers. Copilot CLI does not read it, so `init` moves ours out."""

CLIENTS = {
    "claude": Client(
        title="Claude Code",
        file=".mcp.json",
        servers_key="mcpServers",
        project_folder=".",
        entry=_IN_MCP_JSON,
        hook_file=claude_settings.HOOK_FILE,
    ),
    "cursor": Client(
        title="Cursor",
        file=".cursor/mcp.json",
        servers_key="mcpServers",
        project_folder="${workspaceFolder}",
        entry=_IN_AN_EDITOR,
        hook_file=HookFile(
            ".cursor/hooks.json", cursor_hooks.HOOKS, _TIMEOUT, is_flat=True, version=1
        ),
        first_step="and turn the server on in its MCP settings",
    ),
    "copilot": Client(
        title="Copilot",
        file=".mcp.json",
        servers_key="mcpServers",
        project_folder=".",
        entry=_IN_MCP_JSON,
        hook_file=HookFile(
            ".github/hooks/stilltrue.json", copilot_hooks.HOOKS, _TIMEOUT, is_flat=True
        ),
        first_step="and trust the folder",
    ),
    "codex": Client(
        title="Codex",
        file=".codex/config.toml",
        servers_key="mcp_servers",
        project_folder=".",
        entry={"args": ["serve"], "env_vars": _SETTINGS},
        hook_file=HookFile(".codex/hooks.json", codex_hooks.HOOKS, _TIMEOUT),
        first_step="trust the project, and then its hooks in `/hooks`",
    ),
    "gemini": Client(
        title="Gemini CLI",
        file=".gemini/settings.json",
        servers_key="mcpServers",
        project_folder=".",
        entry={"args": ["serve"]},
        hook_file=HookFile(
            ".gemini/settings.json",
            gemini_hooks.HOOKS,
            {"name": "stilltrue", "timeout": TIMEOUT_SECONDS * 1000},
        ),
        first_step="and trust the folder",
    ),
}
