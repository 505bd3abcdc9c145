"""The command that says what a change puts at risk."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Exit, Option, Typer

from stilltrue.checkout.branch import is_before_first_commit
from stilltrue.cli.annotations import Annotation, annotate, refuse_two_formats
from stilltrue.cli.output import counted, show, show_json, tell
from stilltrue.cli.remarks import TITLES, as_text, tally
from stilltrue.cli.workspace import AsJson, Codebase, Database, Root, Workspace
from stilltrue.errors import InvalidInputError

if TYPE_CHECKING:
    from stilltrue.codebase_memory import CodebaseMemory
    from stilltrue.guard.change import Change
    from stilltrue.guard.remark import Remark

commands = Typer()

_ERRORS = ("broken", "contradicts")


@commands.command()
def guard(
    since: Annotated[
        str | None,
        Option(help="Take all that this branch changed since REF.", metavar="REF"),
    ] = None,
    fail_on: Annotated[
        list[str] | None,
        Option(help=f"Exit 1 on a remark of these kinds: {', '.join(TITLES)}.", metavar="KIND,..."),
    ] = None,
    output_format: Annotated[
        Literal["text", "markdown", "github"],
        Option(
            "--format",
            help="`markdown` is a report for a pull request. `github` prints annotations, "
            "and adds that report to the job's summary.",
        ),
    ] = "text",
    as_json: AsJson = False,
    root: Root = None,
    database: Database = None,
    codebase: Codebase = None,
) -> None:
    """Say what the uncommitted change puts at risk."""
    from stilltrue.guard.change import change_since
    from stilltrue.guard.engine import remarks_on

    refuse_two_formats(output_format, as_json)
    failing = _kinds(fail_on or [])
    with Workspace(root, database, codebase).memory() as memory:
        since = None if is_before_first_commit(memory.root, since) else since
        with change_since(memory.root, since) as change:
            remarks = remarks_on(change, memory)
            if as_json:
                show_json(remarks)
            elif output_format != "text":
                _publish(remarks, change, memory, output_format, failing)
            elif remarks:
                show(as_text(remarks))
            file_count = len(change.files)
    if file_count or remarks:
        tell(f"Checked {counted(file_count, 'changed file')}: {tally(remarks) or 'no remarks'}.")
    elif since is None:
        tell("No code is uncommitted. To check a branch, give --since REF.")
    else:
        tell(f"No code has changed since {since}.")
    if any(each["kind"] in failing for each in remarks):
        raise Exit(1)


def _kinds(given: list[str]) -> set[str]:
    kinds = set(" ".join(given).replace(",", " ").split())
    if unknown := sorted(kinds - TITLES.keys()):
        raise InvalidInputError(f"--fail-on takes {', '.join(TITLES)}, and not {unknown[0]}.")
    return kinds


def _publish(
    remarks: "list[Remark]",
    change: "Change",
    memory: "CodebaseMemory",
    output_format: str,
    failing: set[str],
) -> None:
    """Print what is meant for other people, which therefore holds no private finding."""
    from stilltrue.cli.report import as_markdown
    from stilltrue.guard.overview import overview_of

    private = {id for id in {it["finding"] for it in remarks} if id and memory.get(id)["private"]}
    public = [each for each in remarks if each["finding"] not in private]
    if private:
        tell(f"Left out the remarks on {counted(len(private), 'private finding')}.")
    if output_format == "markdown":
        show(as_markdown(public, overview_of(change, memory)))
        return
    annotate([_annotation(each, failing or set(_ERRORS)) for each in public], change.root)
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(summary).open("a", encoding="utf-8", newline="\n") as file:
            file.write(f"\n{as_markdown(public, overview_of(change, memory))}\n")


def _annotation(remark: "Remark", errors: set[str]) -> Annotation:
    title = TITLES[remark["kind"]] + (f" [{remark['finding']}]" if remark["finding"] else "")
    lines = remark["line"], remark["line"]
    return Annotation(remark["kind"] in errors, title, remark["message"], remark["path"], lines)
