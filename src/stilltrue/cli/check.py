"""The command that lists outdated findings, and can fail a build for them."""

import gc
from collections import Counter
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Exit, Option, Typer

from stilltrue.checkout.branch import changed_files, is_before_first_commit
from stilltrue.checkout.objects import objects_around
from stilltrue.cli.annotations import Annotation, Format, annotate, refuse_two_formats
from stilltrue.cli.entries import entry, show_findings
from stilltrue.cli.output import counted, tell
from stilltrue.cli.workspace import AsJson, Codebase, Database, Root, Workspace

if TYPE_CHECKING:
    from stilltrue.codebase_memory import Finding

commands = Typer()

_WORST_FIRST = ("contradicted", "stale", "suspect")


@commands.command()
def check(
    since: Annotated[
        str | None,
        Option(help="Only findings that this branch has outdated since REF.", metavar="REF"),
    ] = None,
    fail_on: Annotated[
        Literal["contradicted", "stale", "suspect"] | None,
        Option(help="Exit 1 if one is this, or worse."),
    ] = None,
    diff: Annotated[
        bool, Option("--diff", help="Print whole diffs in place of the lines that matter most.")
    ] = False,
    output_format: Format = "text",
    as_json: AsJson = False,
    root: Root = None,
    database: Database = None,
    codebase: Codebase = None,
) -> None:
    """List the findings that are stale or suspect, with what changed."""
    refuse_two_formats(output_format, as_json)
    gc.set_threshold(100_000)  # the cache of outlines collects when there is something to free
    with Workspace(root, database, codebase).memory() as memory, objects_around(memory.root):
        since = None if is_before_first_commit(memory.root, since) else since
        if since is None:
            checked = memory.list_all()
            outdated = _outdated(checked)
        else:
            outdated = _outdated(memory.outdated_since(since))
            touched = memory.resting_on(changed_files(memory.root, since), evidence=False)
            checked = list({finding["id"]: finding for finding in [*outdated, *touched]}.values())
        unshared = memory.unshared()
    if output_format == "github":
        annotate(map(_annotation, outdated), memory.root)
    else:
        show_findings(outdated, as_json, diff=diff)
    tally = Counter(finding["status"] for finding in checked)
    counts = ", ".join(f"{count:,} {status}" for status, count in tally.most_common())
    scope = "" if since is None else " on the changed code"
    tell(f"Checked {counted(len(checked), 'finding')}{scope}{counts and f': {counts}'}.")
    if contradicted := sum(bool(finding["contradiction"]) for finding in outdated):
        tell(f"The code contradicts {counted(contradicted, 'finding')}.")
    if earlier := len(_outdated(checked)) - len(outdated):
        tell(
            f"Left out {counted(earlier, 'finding')} that this branch did not outdate. "
            f"Each was stale or suspect at {since} already, and is listed without --since."
        )
    if outdated:
        tell(
            "Have your model go through them with `stilltrue settle --with claude`, or settle "
            "each with `confirm ID`, `remember TEXT --replaces ID` or `retire ID`."
        )
    if unshared:
        tell(f"Not shared yet: {counted(len(unshared), 'finding')}. Run `stilltrue share`.")
    if fail_on and any(_rank(finding) <= _WORST_FIRST.index(fail_on) for finding in outdated):
        raise Exit(1)


def _annotation(finding: "Finding") -> Annotation:
    status = _WORST_FIRST[_rank(finding)]
    lines = (finding["line"], finding["line"]) if finding["line"] else None
    title = f"{status.capitalize()} finding"
    return Annotation(status != "suspect", title, entry(finding), finding["file_path"], lines)


def _outdated(findings: "list[Finding]") -> "list[Finding]":
    """Return the contradicted findings, then the other stale ones, then the suspect ones."""
    return sorted((each for each in findings if each["status"] in _WORST_FIRST), key=_rank)


def _rank(finding: "Finding") -> int:
    return _WORST_FIRST.index("contradicted" if finding["contradiction"] else finding["status"])
