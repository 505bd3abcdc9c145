"""Claude Code's hooks and permissions.

They go in the user's own settings for the project: in the shared ones, a teammate without
stilltrue would get a failed hook for every file read.
"""

from collections.abc import Mapping

from stilltrue.clients.config_file import ConfigFile
from stilltrue.clients.hook_file import TIMEOUT_SECONDS, HookFile
from stilltrue.clients.launcher import NAME
from stilltrue.integrations.claude_hooks import HOOKS

FILE = ".claude/settings.local.json"
HOOK_FILE = HookFile(FILE, HOOKS, {"timeout": TIMEOUT_SECONDS})
VARIABLES = ("STILLTRUE_DATABASE", "STILLTRUE_CODEBASE")

_APPROVALS = {("enabledMcpjsonServers",): NAME, ("permissions", "allow"): f"mcp__{NAME}__*"}


def add(settings: ConfigFile, variables: Mapping[str, str]) -> None:
    """Approve our server and its tools, and set the variables that it and the hooks see."""
    for keys, approval in _APPROVALS.items():
        if approval not in settings.array(*keys):
            settings.array(*keys).append(approval)
    if variables:
        settings.table("env").update(variables)


def remove(settings: ConfigFile) -> None:
    for keys, approval in _APPROVALS.items():
        settings.drop(keys, approval)
    for variable in VARIABLES:
        if "://" not in str(settings.get("env", variable)):  # `add` never writes a URL
            settings.delete("env", variable)
