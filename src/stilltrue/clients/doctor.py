"""What stilltrue would use here, and the remedy for whatever is amiss."""

import os
import shlex
import subprocess
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.agent_tools.hook_runs import last_hook_run
from stilltrue.checkout import Checkout
from stilltrue.checkout.git import refusal, work_tree
from stilltrue.clients import claude_settings, launcher
from stilltrue.clients.config_file import ConfigFile
from stilltrue.clients.known import CLIENTS, VSCODE_FILE, VSCODE_KEY
from stilltrue.clients.setup import clients_set_up, configured_command, mentions_us
from stilltrue.errors import StilltrueError
from stilltrue.languages.unsupported import imports_not_read, unsupported_extensions

if TYPE_CHECKING:
    from stilltrue.codebase_memory import CodebaseMemory


class Check(NamedTuple):
    subject: str
    state: str
    remedy: str = ""
    """Empty if all is well."""


def examine(root: Path | None, open_memory: "Callable[[], CodebaseMemory]") -> list[Check]:
    if root is None:
        place = Check("root", "none found", "Run this inside a repository, or pass --root.")
        return [place, *_memory(open_memory), _model()]
    return [
        Check("root", str(root)),
        *_git(root),
        *_imports(root),
        *_memory(open_memory),
        *_exposure(root),
        _model(),
        *_clients(root),
    ]


def _git(root: Path) -> Iterator[Check]:
    """Report a repository that git will not read, in which it cannot tell what changed."""
    top = work_tree(root)
    if top is None or (complaint := refusal(top)) is None:
        return
    if not complaint:
        yield Check("git", "is not installed", "Install git, and put it on the PATH.")
    elif "safe.directory" in complaint:  # the one part of the message that is never translated
        trust = f"git config --global --add safe.directory {_quoted(top.as_posix())}"
        yield Check("git", f"refuses {top}, which another user owns", f"If you trust it: {trust}")
    else:
        cause = complaint.partition("\n")[0]
        yield Check("git", f"cannot read {top}: {cause}", "Mend it so that `git status` works.")


def _imports(root: Path) -> Iterator[Check]:
    """Name the languages that `impact` and `tests` cannot judge. It is a limit, not a fault."""
    if extensions := unsupported_extensions(Checkout(root).files()):
        state = f"{imports_not_read(extensions)}, so `impact` and `tests` go by names alone"
        yield Check("imports", state)


def _quoted(argument: str) -> str:
    return subprocess.list2cmdline([argument]) if os.name == "nt" else shlex.quote(argument)


def _memory(open_memory: "Callable[[], CodebaseMemory]") -> list[Check]:
    try:
        with open_memory() as memory:
            if damage := memory.find_damage():
                return [Check("database", f"{memory.database} is damaged", each) for each in damage]
            findings = memory.list_all(evidence=False)
            hints = [] if findings else list(_similar_codebases(memory))
            unshared = memory.unshared()
    except StilltrueError as error:
        return [Check("database", "cannot be used", str(error))]
    stale = sum(finding["status"] == "stale" for finding in findings)
    if flagged := sum(finding["status"] in ("stale", "suspect") for finding in findings):
        state = f"stale or suspect findings: {flagged}; `stilltrue settle` has your model read them"
        hints.append(Check("settling", state))
    if unshared:  # not a fault: findings may be meant for one person
        state = f"findings not shared yet: {len(unshared)}; `stilltrue share` writes them"
        hints.append(Check("sharing", state))
    return [
        Check("codebase", f"{memory.codebase_id} (findings: {len(findings)}, stale: {stale})"),
        *hints,
        Check("database", memory.database),
    ]


def _exposure(root: Path) -> Iterator[Check]:
    """Report shared anchors that give away what git was not given."""
    from stilltrue.codebase_memory.shared.exposure import exposed_files, some_of
    from stilltrue.freshness import Code, Snapshot
    from stilltrue.freshness.sharing.screening import Screen

    if paths := exposed_files(root, Screen(Snapshot(Code(Checkout(root))))):
        state = f".stilltrue/ holds source or guessable hashes of {some_of(paths)}"
        remedy = "Run `stilltrue share` and commit. Then rotate any secret that those files held."
        yield Check("sharing", state, remedy)


def _similar_codebases(memory: "CodebaseMemory") -> Iterator[Check]:
    """Point out where the findings of an empty codebase may be. Only a person can tell."""
    for other in memory.codebases():
        if other["looks_alike"] and other["findings"]:
            join = f"stilltrue codebases --join {_quoted(other['id'])}"
            state = f"{other['id']} (findings: {other['findings']}) looks like this one"
            yield Check("codebase", f"{state}; if it is, run `{join}`")


def _model() -> Check:
    from stilltrue.search import runtime
    from stilltrue.search.embedding import OnnxEmbedder

    if not runtime.is_installed():  # a limit of the platform, not a fault
        return Check("model", "onnxruntime is not installed, so search is by keyword only")
    embedder = OnnxEmbedder(download=False)
    if not embedder.is_downloaded():
        remedy = "Run `stilltrue init` or `stilltrue reindex` with a network connection."
        return Check("model", f"{embedder.source} is not downloaded", remedy)
    try:
        embedder.load()
    except StilltrueError as error:
        return Check("model", str(error), "Delete its files, then run `stilltrue reindex`.")
    return Check("model", embedder.name)


def _clients(root: Path) -> list[Check]:
    checks = list(_left_in_vscode(root))
    for name in clients_set_up(root):
        client = CLIENTS[name]
        try:
            checks.extend(_client(root, name))
        except StilltrueError as error:
            checks.append(Check(client.title, "its settings cannot be checked", str(error)))
    if not checks:  # not a fault: the library and the command line need no client
        return [Check("clients", "none set up; `stilltrue init` adds one")]
    return [*checks, _last_hook(root)]


def _left_in_vscode(root: Path) -> Iterator[Check]:
    try:
        if mentions_us(root, VSCODE_FILE) and ConfigFile(root, VSCODE_FILE).get(
            VSCODE_KEY, launcher.NAME
        ):
            state = f"the server is in {VSCODE_FILE}, which Copilot CLI does not read"
            yield Check("VS Code", state, "Run `stilltrue init vscode`.")
    except StilltrueError as error:
        yield Check("VS Code", f"{VSCODE_FILE} cannot be checked", str(error))


def _client(root: Path, name: str) -> Iterator[Check]:
    client, again = CLIENTS[name], f"Run `stilltrue init {name}`."
    if not (command := configured_command(root, client)):
        return
    if launcher.can_start(root, command):
        yield Check(client.title, f"{client.file} starts {command}")
    else:
        yield Check(client.title, f"{client.file} starts {command}, which is not there", again)
    settings = ConfigFile(root, client.hook_file.name)
    for variable in claude_settings.VARIABLES:
        if settings.get("env", variable) not in (None, os.environ.get(variable)):
            yield Check(client.title, f"{settings.name} sets {variable}, so it uses another memory")
    if missing := client.hook_file.missing(settings):
        state = f"{settings.name} has none"
        if len(missing) < len(client.hook_file.hooks):
            state += " for " + ", ".join(" on ".join(filter(None, hook)) for hook in missing)
        yield Check("hooks", state, again)
    for program in sorted(client.hook_file.programs(settings)):
        if not launcher.can_start(root, program):
            yield Check("hooks", f"{settings.name} starts {program}, which is not there", again)
    if settings.get("disableAllHooks"):
        yield Check("hooks", f"{settings.name} turns them off", "Remove disableAllHooks.")


def _last_hook(root: Path) -> Check:
    if (run := last_hook_run(root)) is None:
        return Check("last hook", "none yet; one runs when an agent starts here")
    state = f"{run.event or 'an unreadable event'} at {datetime.fromtimestamp(run.time):%F %T}"
    if run.error:
        return Check("last hook", f"{state} failed", f"{run.error} The next run will try again.")
    return Check("last hook", state)
