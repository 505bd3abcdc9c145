"""The command that lists outdated findings, and can fail a build for them."""

from collections import Counter
from typing import Annotated, Literal

from typer import Exit, Option, Typer

from stilltrue.checkout.git import changed_files
from stilltrue.cli.entries import show_findings
from stilltrue.cli.output import counted, tell
from stilltrue.cli.workspace import AsJson, Codebase, Database, Root, Workspace

commands = Typer()


@commands.command()
def check(
    since: Annotated[
        str | None,
        Option(help="Only findings on code that changed since this commit.", metavar="REF"),
    ] = None,
    fail_on: Annotated[
        Literal["stale", "suspect"] | None, Option(help="Exit 1 if one is this, or worse.")
    ] = None,
    as_json: AsJson = False,
    root: Root = None,
    database: Database = None,
    codebase: Codebase = None,
) -> None:
    """List the findings that are stale or suspect, with what changed."""
    with Workspace(root, database, codebase).memory() as memory:
        if since is None:
            findings = memory.list_all()
        else:
            findings = memory.resting_on(changed_files(memory.root, since))
    stale, suspect = ([f for f in findings if f["status"] == s] for s in ("stale", "suspect"))
    show_findings([*stale, *suspect], as_json, diff=True)
    tally = Counter(finding["status"] for finding in findings)
    counts = ", ".join(f"{count:,} {status}" for status, count in tally.most_common())
    tell(f"Checked {counted(len(findings), 'finding')}{counts and f': {counts}'}.")
    if stale or suspect:
        tell("Settle each with `confirm ID`, `remember TEXT --replaces ID` or `forget ID`.")
    if (fail_on and stale) or (fail_on == "suspect" and suspect):
        raise Exit(1)
