"""Adding stilltrue to a client's project configuration, and taking it out again."""

import os
from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from difflib import unified_diff
from itertools import pairwise
from pathlib import Path

from stilltrue.checkout.paths import expand_home
from stilltrue.clients import claude_settings, ignoring, launcher, originals
from stilltrue.clients.config_file import ConfigFile
from stilltrue.clients.hook_command import NEVER_FAIL, HookCommand, quoted_program
from stilltrue.clients.known import CLIENTS, VSCODE_FILE, VSCODE_KEY, Client
from stilltrue.clients.launcher import LINK, NAME
from stilltrue.errors import InvalidInputError, StilltrueError

_PASSED = "env_vars"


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
            for file, _ in changes:
                self._remember_original(file)
        try:
            if not self.is_removal and claude_settings.FILE in CLIENTS[self.client].files:
                ignoring.ignore(self.root, claude_settings.FILE)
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
    host, name = name, _client_named(name)
    client = CLIENTS[name]
    if database and (name != "claude" or "://" in database):
        raise InvalidInputError(
            "A database's address does not belong in a project's files. "
            f"Set STILLTRUE_DATABASE in the environment that starts {client.title}."
        )
    # A link that a teammate needed stays, or the shared file would change with every `init`.
    use_link = _mentions_link(root, client.file) or not launcher.is_always_on_path()
    variables = {"STILLTRUE_CODEBASE": codebase} if codebase else {}

    files = {each: ConfigFile(root, each) for each in client.files}
    servers, hooks = files[client.file], files[client.hook_file.name]
    if name == "copilot" and mentions_us(root, VSCODE_FILE):
        files[VSCODE_FILE] = ConfigFile(root, VSCODE_FILE)
        _move_server(files[VSCODE_FILE], servers, client)
    if name == "copilot" and "--host vscode" in hooks.old_text:
        host = "vscode"  # it answers Copilot as well as VS Code's Local agent
    _add_server(servers, client, use_link, variables)
    if name == "claude":
        if database:
            variables["STILLTRUE_DATABASE"] = str(expand_home(database).resolve())
        client.hook_file.add(hooks, _personal_hook_command())
        claude_settings.add(hooks, variables)
    else:
        codebase = _servers_codebase(servers, client)
        client.hook_file.add(hooks, _shared_hook_command(root, host, use_link, codebase))
    return Plan(root, name, list(files.values()), use_link)


def _client_named(name: str) -> str:
    return "copilot" if name == "vscode" else name


def _move_server(vscode: ConfigFile, servers: ConfigFile, client: Client) -> None:
    """Move our entry with the user's options, less the placeholder that only VS Code fills in."""
    if vscode.get(VSCODE_KEY, NAME) is None:
        return
    if servers.get(client.servers_key, NAME) is None:
        entry = servers.table(client.servers_key, NAME)
        entry.update({**deepcopy(dict(client.entry)), **vscode.table(VSCODE_KEY, NAME)})
        arguments = servers.array(client.servers_key, NAME, "args")
        if ("--root", "${workspaceFolder}") in pairwise(arguments):
            del arguments[(place := arguments.index("--root")) : place + 2]
    vscode.delete(VSCODE_KEY, NAME)


def _add_server(
    servers: ConfigFile, client: Client, use_link: bool, variables: Mapping[str, str]
) -> None:
    keys = client.servers_key, NAME
    entry = servers.table(*keys)
    if entry.keys() & {"url", "httpUrl"}:
        raise InvalidInputError(
            f"{client.file} already reaches {NAME} over HTTP. Remove that entry to have it started."
        )
    entry["command"] = f"{client.project_folder}/{LINK}" if use_link else NAME
    arguments = servers.array(*keys, "args")
    if "serve" in arguments:  # the user's options to it stay; those to a runner such as uvx go
        del arguments[: arguments.index("serve")]
    else:
        entry.update({key: deepcopy(client.entry[key]) for key in client.entry if key != _PASSED})
    for variable in client.entry.get(_PASSED, ()):
        if variable not in servers.array(*keys, _PASSED):
            servers.array(*keys, _PASSED).append(variable)
    if variables:
        servers.table(*keys, "env").update(variables)


def _servers_codebase(servers: ConfigFile, client: Client) -> str | None:
    """Return the codebase id that the server is given, which a hook would not see by itself."""
    keys = client.servers_key, NAME
    options = dict(pairwise(map(str, servers.array(*keys, "args"))))
    codebase = options.get("--codebase") or servers.get(*keys, "env", "STILLTRUE_CODEBASE")
    # One with a placeholder means nothing to a shell. It comes from the environment, if at all.
    return str(codebase) if codebase and not str(codebase).startswith("$") else None


def _personal_hook_command() -> HookCommand:
    """A file that is not shared can hold a whole path, which works from any folder or worktree.

    Copilot loads these hooks too, and denies an edit if the command before it fails.
    """
    if launcher.is_always_on_path():
        return HookCommand(NAME, ending=NEVER_FAIL)
    path = launcher.installed_program().as_posix()
    in_shell = quoted_program(path, is_windows=os.name == "nt")
    return HookCommand(path, in_shell=in_shell, ending=NEVER_FAIL)


def _shared_hook_command(
    root: Path, name: str, use_link: bool, codebase: str | None
) -> HookCommand:
    options = {"--host": name} | ({"--codebase": codebase} if codebase else {})
    command = HookCommand(f"./{LINK}" if use_link else NAME, options)
    if name in ("copilot", "vscode"):
        # Where stilltrue is not installed, a command that fails would deny every edit.
        return replace(command, ending=NEVER_FAIL)
    if name == "codex" and use_link:  # the others run their hooks in the top folder
        way_up = "$(git rev-parse --show-cdup)" if (root / ".git").exists() else ""
        return replace(command, in_shell=f"./{way_up}{LINK}", windows_key="commandWindows")
    return command


def plan_removal(root: Path, name: str) -> Plan:
    client = CLIENTS[name := _client_named(name)]
    names = [client.hook_file.name] if _sharers_with_hooks(root, client) else client.files
    if name == "copilot" and mentions_us(root, VSCODE_FILE):
        names.append(VSCODE_FILE)
    files = [ConfigFile(root, each) for each in names]
    for file in files:
        _take_out(file, name)
    return Plan(root, name, files, is_removal=True)


def _take_out(file: ConfigFile, name: str) -> None:
    client = CLIENTS[name]
    if file.name == client.file:
        file.delete(client.servers_key, NAME)
    if file.name == client.hook_file.name:
        client.hook_file.remove(file)
    if file.name == claude_settings.FILE:
        claude_settings.remove(file)
    if file.name == VSCODE_FILE:
        file.delete(VSCODE_KEY, NAME)


def clients_set_up(root: Path) -> list[str]:
    """Return the names of the clients whose settings in a project mention stilltrue.

    Clients that share a file of servers are told apart by their hooks. If none has any, it is the
    first, Claude Code, whose hooks a teammate does not get from git.
    """
    found: dict[str, Client] = {}
    for name, client in CLIENTS.items():
        is_taken = any(other.file == client.file for other in found.values())
        is_anothers = is_taken or _sharers_with_hooks(root, client)
        has_hooks = mentions_us(root, client.hook_file.name)
        if mentions_us(root, client.file) and (has_hooks or not is_anothers):
            found[name] = client
    return list(found)


def _sharers_with_hooks(root: Path, client: Client) -> list[Client]:
    """Return the other clients that take our server from the same file, and have our hooks."""
    sharers = (each for each in CLIENTS.values() if each is not client and each.file == client.file)
    return [each for each in sharers if _holds(root, each.hook_file.name, '"hooks"', NAME)]


def configured_command(root: Path, client: Client) -> str | None:
    """The command that the client's configuration starts stilltrue with, if it does."""
    command = ConfigFile(root, client.file).get(client.servers_key, NAME, "command")
    return None if command is None else str(command)


def _every_file() -> list[str]:
    return [name for client in CLIENTS.values() for name in (*client.files, VSCODE_FILE)]


def mentions_us(root: Path, name: str) -> bool:
    """A file that we cannot parse is no fault of ours unless we are in it."""
    return _holds(root, name, NAME)


def _mentions_link(root: Path, name: str) -> bool:
    return _holds(root, name, LINK)


def _holds(root: Path, name: str, *texts: str) -> bool:
    with suppress(OSError):
        return all(text.encode() in (root / name).read_bytes() for text in texts)
    return False
