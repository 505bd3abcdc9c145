"""Outdated statements in instruction files, such as AGENTS.md, in the words that an agent reads."""

import math
import os
from collections.abc import Sequence
from glob import glob
from pathlib import Path
from typing import TYPE_CHECKING

from stilltrue import deadline
from stilltrue.checkout import Checkout
from stilltrue.checkout.text import one_line
from stilltrue.errors import StilltrueError
from stilltrue.notes import Alarm, cached_lint, format_alarm
from stilltrue.notes.imports import imported_by

if TYPE_CHECKING:
    from stilltrue.agent_tools.work import Work

CHECKING = "check the project's instructions against the code (`stilltrue lint` does)"

_MOST_SHOWN, _LINE_LIMIT = 6, 250


def outdated_in_given(
    root: Path, cwd: Path, patterns: Sequence[str], work: "Work", memory_file: Path | None = None
) -> str:
    """Name the outdated statements in the files that a host gives an agent in `cwd`.

    Args:
        memory_file: The host's own notes on the project, which may be outside it.
    """
    given = _given_files(Checkout(root), cwd, patterns)
    alarms: list[Alarm] = []
    try:
        # Once it has been too slow, each subagent would wait as long, so only the cache is asked.
        with deadline.within(0 if work.was_lint_too_slow() else math.inf):
            if given:
                alarms += (alarm for alarm in cached_lint(root) if alarm["file"] in given)
            if memory_file and os.path.isfile(memory_file):
                alarms += cached_lint(root, os.fspath(memory_file))
    except deadline.OutOfTime:
        work.note_lint_too_slow()
        deadline.note_unreached(CHECKING)
    except StilltrueError as error:
        return one_line(f"The project's instructions were not checked against the code. {error}")
    return _listed(
        "These statements in the project's instructions are outdated:", _outdated(alarms)
    )


def _given_files(checkout: Checkout, cwd: Path, patterns: Sequence[str]) -> set[str]:
    """Find the files that match in `cwd` or above, with those that they link to or import."""
    folders = {checkout.root, *(f for f in (cwd, *cwd.parents) if f.is_relative_to(checkout.root))}
    waiting = [
        folder / name
        for folder in folders
        for pattern in patterns
        for name in glob(pattern, root_dir=folder, recursive=True)
    ]
    given: set[str] = set()
    while waiting:
        file = waiting.pop()
        path = checkout.relative(file)
        names = {path, checkout.relative(os.path.realpath(file))} - given
        if names and (text := checkout.read_text(path)) is not None:
            given |= names
            waiting += (checkout.root / each for each in imported_by(path, text))
    return given


def _outdated(alarms: list[Alarm]) -> list[Alarm]:
    return [alarm for alarm in alarms if alarm["status"] != "unverified"]


def _listed(heading: str, alarms: list[Alarm]) -> str:
    if not alarms:
        return ""
    worst = sorted(alarms, key=lambda alarm: alarm["status"] != "stale")[:_MOST_SHOWN]
    lines = [f"- {format_alarm(alarm)}" for alarm in worst]
    lines = [line if len(line) <= _LINE_LIMIT else f"{line[:_LINE_LIMIT]}..." for line in lines]
    if rest := len(alarms) - len(worst):
        lines.append(f"({rest} more; `stilltrue lint` lists them)")
    return "\n".join([heading, *lines])
