"""Our entries in a client's file of hooks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from stilltrue.clients import hook_command
from stilltrue.clients.config_file import ConfigFile
from stilltrue.clients.hook_command import Entry, HookCommand
from stilltrue.integrations.host_event import Hook

TIMEOUT_SECONDS = 15


@dataclass(frozen=True)
class HookFile:
    """Where a client keeps its hooks. For each event there is a list of groups under `hooks`."""

    name: str
    hooks: Sequence[Hook]
    fields: Mapping[str, Any]
    """What an entry holds apart from its command."""
    is_flat: bool = False
    """Whether each entry is a group of its own, instead of one in a group's list."""
    version: int | None = None
    """The version of its format that the file must state."""

    def add(self, file: ConfigFile, command: HookCommand) -> None:
        if self.version:
            file.data.setdefault("version", self.version)
        for event, matcher in self.hooks:
            groups = file.array("hooks", event)
            self._widen(groups, matcher)
            if not self._is_hooked(groups, matcher):
                entry = command.new_entry(self.fields)
                group = entry if self.is_flat else {"hooks": [entry]}
                groups.append(group | {"matcher": matcher} if matcher else group)
            for group in _tables(groups):
                for entry in self._ours(group):
                    command.update(entry)

    def remove(self, file: ConfigFile) -> None:
        for event, _ in self.hooks:
            for group in _tables(file.get("hooks", event)):
                for entry in self._ours(group):
                    if not self.is_flat:
                        group["hooks"].remove(entry)
                    if self.is_flat or not group["hooks"]:
                        file.drop(("hooks", event), group)
        if self.version and list(file.data) == ["version"] and file.is_changed:
            file.delete("version")

    def missing(self, file: ConfigFile) -> list[Hook]:
        return [hook for hook in self.hooks if not self._has(file, hook)]

    def programs(self, file: ConfigFile) -> set[str]:
        """Return the programs that our entries start."""
        groups = (group for hook in self.hooks for group in _tables(file.get("hooks", hook.event)))
        return {hook_command.program_of(entry) for group in groups for entry in self._ours(group)}

    def _has(self, file: ConfigFile, hook: Hook) -> bool:
        return self._is_hooked(file.get("hooks", hook.event), hook.matcher)

    def _is_hooked(self, groups: Any, matcher: str) -> bool:
        """Whether we are run for every tool that `matcher` names, be it by the user's command."""
        tools = {
            tool
            for group in _tables(groups)
            if any(map(hook_command.runs_us, self._entries(group)))
            for tool in str(group.get("matcher") or "*").split("|")
        }
        wanted = set(filter(None, matcher.split("|")))
        return bool(tools & {"*", ".*"}) or bool(tools and tools >= wanted)

    def _widen(self, groups: Any, matcher: str) -> None:
        """Give more tools to the group of an earlier `init`, since a second would run us twice."""
        for group in _tables(groups):
            is_ours = self._ours(group) == self._entries(group) != []
            is_narrower = set(str(group.get("matcher")).split("|")) < set(matcher.split("|"))
            if is_ours and is_narrower and not self._is_hooked(groups, matcher):
                group["matcher"] = matcher

    def _entries(self, group: Entry) -> list[Entry]:
        return [group] if self.is_flat else _tables(group.get("hooks"))

    def _ours(self, group: Entry) -> list[Entry]:
        return list(filter(hook_command.only_runs_us, self._entries(group)))


def _tables(value: Any) -> list[Entry]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
