"""Adding stilltrue to a client's project configuration, and taking it out again."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from difflib import unified_diff
from pathlib import Path

from stilltrue.clients import claude_settings, launcher, originals
from stilltrue.clients.config_file import ConfigFile
from stilltrue.clients.known import CLIENTS, Client
from stilltrue.clients.launcher import LINK, NAME
from stilltrue.errors import InvalidInputError, StilltrueError


@dataclass
class Plan:
    """Every file is read and edited before any is written, so a refusal changes nothing."""

    root: Path
    client: str
    files: list[ConfigFile]
    needs_link: bool = False
    is_removal: bool = False

    def changes(self) -> list[ConfigFile]:
        return [file for file in self.files if file.is_changed]

    def diff(self) -> str:
        lines: list[str] = []
        for file in self.changes():
            old, new = file.old_text.splitlines(), (self._new_text(file) or "").splitlines()
            lines += unified_diff(old, new, file.name, file.name, n=1, lineterm="")
        return "\n".join(lines)

    def apply(self) -> None:
        changes = [(file, self._new_text(file)) for file in self.changes()]
        if not self.is_removal:
            for file in self.changes():
                self._remember_original(file)
        try:
            if self.needs_link:
                launcher.add_link(self.root)
            for file, text in changes:
                file.save(text)
            if not any(_mentions_link(self.root, name) for name in _every_file()):
                launcher.remove_link(self.root)
        except OSError as error:
            raise StilltrueError(f"Cannot write the configuration: {error}") from error

    def _new_text(self, file: ConfigFile) -> str | None:
        """Return what the file is to hold, or None if it is to go."""
        text = file.new_text()
        original = originals.restored(self.root, file.name, text) if self.is_removal else None
        return (text or None) if original is None else original

    def _remember_original(self, file: ConfigFile) -> None:
        before, after = file.holding(file.old_text), file.holding(file.new_text())
        _take_out(before, self.client)
        _take_out(after, self.client)
        if not before.is_changed:  # or else an earlier `init` saw the original
            original = file.old_text if file.exists else None
            originals.remember(self.root, file.name, original, after.new_text())


def plan_addition(
    root: Path, name: str, *, database: str | None = None, codebase: str | None = None
) -> Plan:
    client = CLIENTS[name]
    if database and (name != "claude" or "://" in database):
        raise InvalidInputError(
            "A database's address does not belong in a project's files. "
            f"Set STILLTRUE_DATABASE in the environment that starts {client.title}."
        )
    # A link that a teammate needed stays, or the shared file would change with every `init`.
    use_link = _mentions_link(root, client.file) or not launcher.is_always_on_path()
    variables = {"STILLTRUE_CODEBASE": codebase} if codebase else {}

    servers = ConfigFile(root, client.file)
    entry = servers.table(client.servers_key, NAME)
    if "url" in entry:
        raise InvalidInputError(
            f"{client.file} already reaches {NAME} over HTTP. Remove that entry to have it started."
        )
    entry["command"] = f"{client.project_folder}/{LINK}" if use_link else NAME
    arguments = servers.array(client.servers_key, NAME, "args")
    if "serve" in arguments:  # the user's options to it stay; those to a runner such as uvx go
        del arguments[: arguments.index("serve")]
    else:
        entry.update(deepcopy(client.entry))
    if variables:
        servers.table(client.servers_key, NAME, "env").update(variables)
    plan = Plan(root, name, [servers], use_link)

    if name == "claude":
        if database:
            variables["STILLTRUE_DATABASE"] = str(Path(database).expanduser().resolve())
        plan.files.append(settings := ConfigFile(root, claude_settings.FILE))
        claude_settings.add(settings, use_link=use_link, variables=variables)
    return plan


def plan_removal(root: Path, name: str) -> Plan:
    names = [CLIENTS[name].file, *([claude_settings.FILE] if name == "claude" else [])]
    files = [ConfigFile(root, each) for each in names]
    for file in files:
        _take_out(file, name)
    return Plan(root, name, files, is_removal=True)


def _take_out(file: ConfigFile, name: str) -> None:
    if file.name == CLIENTS[name].file:
        file.delete(CLIENTS[name].servers_key, NAME)
    else:
        claude_settings.remove(file)


def configured_command(root: Path, client: Client) -> str | None:
    """The command that the client's configuration starts stilltrue with, if it does."""
    command = ConfigFile(root, client.file).get(client.servers_key, NAME, "command")
    return None if command is None else str(command)


def _every_file() -> list[str]:
    return [claude_settings.FILE, *(client.file for client in CLIENTS.values())]


def _mentions_link(root: Path, name: str) -> bool:
    with suppress(OSError):
        return LINK.encode() in (root / name).read_bytes()
    return False
