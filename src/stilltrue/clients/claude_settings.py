"""Claude Code's hooks and permissions.

They go in the user's own settings for the project: in the shared ones, a teammate without
stilltrue would get a failed hook for every file read.
"""

import re
from collections.abc import Mapping
from typing import Any

from stilltrue.clients.config_file import ConfigFile
from stilltrue.clients.launcher import LINK, NAME
from stilltrue.integrations.claude_hooks import BEFORE_OUR_TOOLS, HOOKS, Hook

FILE = ".claude/settings.local.json"
VARIABLES = ("STILLTRUE_DATABASE", "STILLTRUE_CODEBASE")

_TIMEOUT_SECONDS = 15
_OUR_COMMAND = re.compile(rf"""(?:^|[/\\"'\s]){NAME}(?:\.exe)?["']? hook\b""")
_USERS_OWN = re.compile(r"[;&|\n]|^\w+=")  # a chain of commands, or one given a variable
_APPROVALS = {("enabledMcpjsonServers",): NAME, ("permissions", "allow"): f"mcp__{NAME}__*"}


def add(settings: ConfigFile, *, use_link: bool, variables: Mapping[str, str]) -> None:
    program = f'"${{CLAUDE_PROJECT_DIR:-.}}"/{LINK}' if use_link else NAME
    command = f"{program} hook"
    for event, matcher in HOOKS:
        groups = settings.array("hooks", event)
        _widen(groups, matcher)
        if not _is_hooked(groups, matcher):
            hook = {"type": "command", "command": command, "timeout": _TIMEOUT_SECONDS}
            groups.append({"matcher": matcher, "hooks": [hook]} if matcher else {"hooks": [hook]})
        for ours in _our_hooks(groups):  # with any options that the user gave it
            ours["command"] = command + _OUR_COMMAND.split(ours["command"], maxsplit=1)[1]
    for keys, approval in _APPROVALS.items():
        if approval not in settings.array(*keys):
            settings.array(*keys).append(approval)
    if variables:
        settings.table("env").update(variables)


def remove(settings: ConfigFile) -> None:
    for event, _ in HOOKS:
        groups = settings.get("hooks", event)
        for group in list(groups) if _our_hooks(groups) else ():
            for hook in _our_hooks([group]):
                group["hooks"].remove(hook)
                if not group["hooks"]:
                    settings.drop(("hooks", event), group)
    for keys, approval in _APPROVALS.items():
        settings.drop(keys, approval)
    for variable in VARIABLES:
        if "://" not in str(settings.get("env", variable)):  # `add` never writes a URL
            settings.delete("env", variable)


def missing_hooks(settings: ConfigFile) -> list[str]:
    return [" on ".join(filter(None, hook)) for hook in _missing(settings)]


def lacks_the_hook_on_our_tools(settings: ConfigFile) -> bool:
    """Whether these are the hooks of an earlier `init`, with which tools follow no worktree."""
    missing = _missing(settings)
    return BEFORE_OUR_TOOLS in missing and len(missing) < len(HOOKS)


def _missing(settings: ConfigFile) -> list[Hook]:
    return [h for h in HOOKS if not _is_hooked(settings.get("hooks", h.event), h.matcher)]


def _is_hooked(groups: Any, matcher: str) -> bool:
    """Whether we are run for every tool that `matcher` names, be it by the user's own command."""
    matchers = (str(group.get("matcher") or "*") for group in _tables(groups) if _running_us(group))
    tools = {tool for each in matchers for tool in each.split("|")}
    return "*" in tools or bool(tools and tools >= set(filter(None, matcher.split("|"))))


def _widen(groups: Any, matcher: str) -> None:
    """Give more tools to the group of an earlier `init`, since a second would run us twice."""
    for group in _tables(groups):
        is_ours = _our_hooks([group]) == group.get("hooks")
        is_narrower = set(str(group.get("matcher")).split("|")) < set(matcher.split("|"))
        if is_ours and is_narrower and not _is_hooked(groups, matcher):
            group["matcher"] = matcher


def _running_us(group: dict[str, Any]) -> list[dict[str, Any]]:
    hooks = _tables(group.get("hooks"))
    return [hook for hook in hooks if _OUR_COMMAND.search(str(hook.get("command")))]


def _our_hooks(groups: Any) -> list[dict[str, Any]]:
    """Those that do nothing but run us, and so are ours to change."""
    hooks = (hook for group in _tables(groups) for hook in _running_us(group))
    return [hook for hook in hooks if not _USERS_OWN.search(str(hook["command"]))]


def _tables(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
