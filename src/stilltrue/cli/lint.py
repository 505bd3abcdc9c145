"""The command that checks Markdown instructions against the code."""

import os
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option, Typer

from stilltrue.checkout import Checkout
from stilltrue.checkout.text import one_line
from stilltrue.cli.annotations import Annotation, Format, annotate, refuse_two_formats
from stilltrue.cli.output import counted, show, show_json, tell
from stilltrue.cli.workspace import AsJson, Root, Workspace
from stilltrue.errors import PathError
from stilltrue.notes.alarm import WORST_FIRST, Alarm, format_alarm
from stilltrue.redaction import redact

commands = Typer()


@commands.command()
def lint(
    files: Annotated[
        list[str] | None,
        Argument(
            help="Markdown files, or folders of them. Default: the agents' instruction files.",
            metavar="[FILE]...",
        ),
    ] = None,
    since: Annotated[
        str | None,
        Option(help="Only statements that this branch has outdated since REF.", metavar="REF"),
    ] = None,
    fail_on: Annotated[
        Literal["stale", "suspect", "unverified"] | None,
        Option(help="Exit 1 if one is this, or worse."),
    ] = None,
    fix: Annotated[
        bool,
        Option("--fix", help="Rewrite moved paths and renamed names, where that is certain."),
    ] = False,
    output_format: Format = "text",
    as_json: AsJson = False,
    root: Root = None,
) -> None:
    """List what is outdated in AGENTS.md or any Markdown."""
    from stilltrue.notes.fixing import apply_fixes
    from stilltrue.notes.linter import run_linter

    refuse_two_formats(output_format, as_json)
    workspace = Workspace(root, None, None)
    project = workspace.project()
    if project is None and not files:  # this folder may be a whole disk
        raise PathError("This folder is in no repository. Run this in one, or give --root.")
    top = Checkout(project or Path.cwd()).root
    paths = [_place(file, workspace) for file in files] if files else None
    report = run_linter(top, paths, since=since)
    if fix and report.new_spellings:
        for file, line, old, new in apply_fixes(report):
            tell(one_line(redact(f"{file}:{line} fixed: `{old}` is now `{new}`")))
        report = run_linter(top, paths, since=since)
    alarms = report.alarms
    if as_json:
        show_json(alarms)
    elif output_format == "github":
        annotate(map(_annotation, with_unverified_merged(alarms)), top)
    else:
        for alarm in with_unverified_merged(alarms):
            show(format_alarm(alarm))
    tell(summary(report.files, report.statement_count, alarms))
    if not fix and (count := sum(map(len, report.new_spellings.values()))):
        tell(f"`--fix` can rewrite {counted(count, 'reference')}.")
    if fail_on and any(
        a["status"] in WORST_FIRST[: WORST_FIRST.index(fail_on) + 1] for a in alarms
    ):
        raise Exit(1)


def _place(typed: str, workspace: Workspace) -> str:
    """Read a path against the working directory first, even if it leads out of the project."""
    return os.path.abspath(typed) if os.path.exists(typed) else workspace.path(typed)


def _annotation(alarm: Alarm) -> Annotation:
    title, lines = f"{alarm['status'].capitalize()} statement", (alarm["line"], alarm["end_line"])
    return Annotation(alarm["status"] == "stale", title, alarm["reason"], alarm["file"], lines)


def with_unverified_merged(alarms: list[Alarm]) -> list[Alarm]:
    """Keep one of the statements that history is too short to judge: they share a remedy."""
    undated = [each for each in alarms if each["status"] == "unverified" and each["reference"]]
    others = [each for each in alarms if each["status"] != "unverified" or not each["reference"]]
    if len(undated) < 2:
        return others + undated
    first = undated[0].copy()
    first["reason"] += f" `--json` lists {len(undated) - 1:,} more."
    return [*others, first]


def summary(files: list[str], statement_count: int, alarms: list[Alarm]) -> str:
    if not files:
        return "Found no instructions to check. Name any Markdown: `stilltrue lint README.md`."
    tally = Counter(alarm["status"] for alarm in alarms)
    counts = ", ".join(f"{tally[status]:,} {status}" for status in WORST_FIRST if tally[status])
    checked = f"{counted(statement_count, 'statement')} in {counted(len(files), 'file')}"
    return f"Checked {checked}: {counts or 'found none outdated'}."
