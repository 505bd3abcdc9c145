"""What the hooks of every host share: their time, their project, and a trace for `doctor`."""

import time
from pathlib import Path
from typing import NamedTuple

from stilltrue.agent_tools.ledger import Ledger
from stilltrue.checkout.cache import Cache
from stilltrue.checkout.roots import project_root
from stilltrue.languages.registry import ROOT_MARKERS

HOOK_SECONDS = 7
"""A hook's deadline. Hosts end it after 15, and starting up and finishing a step take some."""

_LAST_RUN = "last-hook-1"


class HookRun(NamedTuple):
    time: float
    event: str
    error: str


def starting_project(session: str, cwd: Path, started_in: Path | None = None) -> Path | None:
    """Return the project that the agent was started in, which a `cd` does not change.

    Args:
        started_in: The folder that it was started in, if the host says.
    """
    if started_in:
        started = project_root(started_in.resolve(), ROOT_MARKERS)
        return started or project_root(cwd, ROOT_MARKERS)
    for folder in (cwd, *cwd.parents):  # the conversation has left its ledger there
        if (folder / ".git").exists() and Ledger(folder, session).exists():
            return folder
    return project_root(cwd, ROOT_MARKERS)


def record_hook_run(root: Path, event: str, error: BaseException | None = None) -> None:
    """Keep the outcome of the latest run, since a hook that fails says nothing to the agent."""
    problem = f"{type(error).__name__}: {error}" if error else ""
    Cache(root, _LAST_RUN).save((time.time(), str(event), problem))


def last_hook_run(root: Path) -> HookRun | None:
    recorded = Cache(root, _LAST_RUN).load()
    return HookRun(*recorded) if recorded else None
