"""The command that chooses tests."""

import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from stilltrue.checkout import normalise
from stilltrue.checkout.branch import changed_files, fork_point
from stilltrue.checkout.paths import listed
from stilltrue.checkout.text import one_line
from stilltrue.cli.graph import locate, open_view
from stilltrue.cli.output import show, show_json, tell
from stilltrue.cli.workspace import AsJson, Codebase, Database, Root, Workspace
from stilltrue.errors import InvalidInputError
from stilltrue.languages.registry import LANGUAGES, language_of

if TYPE_CHECKING:
    from stilltrue.import_graph.selection import SelectedTests
    from stilltrue.import_graph.view import GraphView
    from stilltrue.languages.cases import Case

commands = Typer()

LanguageName = StrEnum("LanguageName", [language.name for language in LANGUAGES])  # type: ignore[misc]


@commands.command("tests")
def print_tests(
    paths: Annotated[
        list[str] | None, Argument(help="Files or folders. Default: the uncommitted changes.")
    ] = None,
    since: Annotated[
        str | None, Option(metavar="REF", help="Take all changes since this branch left REF.")
    ] = None,
    language: Annotated[
        LanguageName | None, Option(help="Print the tests of one language only.")
    ] = None,
    first: Annotated[
        int | None,
        Option(metavar="N", min=1, help="Print only the N cases likeliest to run what changed."),
    ] = None,
    null: Annotated[
        bool, Option("-0", "--null", help="End each argument with NUL, for xargs -0.")
    ] = False,
    as_json: AsJson = False,
    root: Root = None,
    database: Database = None,
    codebase: Codebase = None,
) -> None:
    """Print the tests that a change can break, nearest first."""
    from stilltrue.import_graph.selection import files_at, select_tests

    if null and as_json:
        raise InvalidInputError("Give -0 or --json, not both.")
    workspace = Workspace(root, database, codebase)
    top = workspace.checkout().root
    changed = changed_files(top, since) if since is not None or not paths else []
    view = open_view(workspace)
    for path in paths or ():
        changed += files_at(view, locate(workspace, view, path))
    selected = select_tests(view, changed, language.value if language else None)
    _report_doubts(view, selected, is_whole=first is None)
    if not as_json:
        selected = selected._replace(tests=_without_foreign_options(selected.tests))
    cases = _first_cases(view, top, selected, since, first) if first else None
    if as_json:
        data = selected._asdict()
        if cases is not None:
            data["first"] = [case.id for case in cases]
        if not selected.unsupported:
            del data["unsupported"]
        if not selected.widened:
            del data["widened"]
        show_json(data)
    else:
        _show_arguments(view, top, selected.tests, cases, null)
    may_be_tested_otherwise = selected.unsupported or not view.graph.scans
    if selected.unjudged and not selected.tests and may_be_tested_otherwise:
        raise InvalidInputError("No test can be chosen for this change. Run the whole suite.")


def _without_foreign_options(tests: list[str]) -> list[str]:
    """Where some tests are run by path, leave out those run by options, which pytest refuses."""
    by_options = {
        test: own.name for test in tests if (own := language_of(test)) and own.runner_takes_options
    }
    by_path = [test for test in tests if test not in by_options]
    if not by_options or not by_path:
        return tests
    flags = ", ".join(f"--language {name}" for name in sorted(set(by_options.values())))
    tell(f"Other tests need another runner, and are not listed. Print them with {flags}.")
    return by_path


def _first_cases(
    view: "GraphView", top: Path, selected: "SelectedTests", since: str | None, limit: int
) -> list["Case"]:
    from stilltrue.checkout.revision import Revision
    from stilltrue.import_graph.ranking.ranker import Ranker

    try:
        before = Revision(top, "HEAD" if since is None else fork_point(top, since))
    except InvalidInputError:  # there is no commit yet, or no repository, so everything is new
        return Ranker().for_change(view, selected, lambda path: None, limit)
    with before:
        return Ranker().for_change(view, selected, before.read_text, limit)


def _show_arguments(
    view: "GraphView", top: Path, tests: list[str], cases: list["Case"] | None, null: bool
) -> None:
    from stilltrue.import_graph.selection import runner_arguments

    def spell(path: str) -> str:
        return _from_here(top / path)

    if cases is None and not null:
        arguments = runner_arguments(view, tests, spell)
    else:
        from stilltrue.import_graph.ranking.arguments import case_arguments
        from stilltrue.languages.cases import Case

        if cases is None:
            cases = [Case(test, (), ()) for test in tests]
        arguments = case_arguments(view.graph, cases, spell, single_command=null)
    for argument in arguments:
        if not null:
            show(one_line(argument))
        elif sys.stdout.isatty():
            print(one_line(argument), end="\0")
        else:  # a program reads it, and needs the name's own bytes
            sys.stdout.buffer.write(os.fsencode(argument) + b"\0")


def _from_here(file: Path) -> str:
    try:
        path = normalise(os.path.relpath(file))
    except ValueError:  # on another drive
        return file.as_posix()
    return f"./{path}" if path.startswith("-") else path


def _report_doubts(view: "GraphView", selected: "SelectedTests", *, is_whole: bool) -> None:
    from stilltrue.import_graph.impact import unread_files
    from stilltrue.languages.unsupported import imports_not_read

    if not selected.changed:
        tell("Nothing has changed. Give some paths, or --since REF.")
    unjudged = listed(selected.unjudged)
    if selected.unsupported:
        tell(
            f"The import graph cannot judge {unjudged}. Tests may be missing from the list: "
            f"{imports_not_read(selected.unsupported)}, and cannot find their tests."
        )
    elif selected.unjudged and not selected.tests:
        tell(f"The import graph cannot judge {unjudged}, and knows of no test to list.")
    elif selected.unjudged and not is_whole:
        tell(f"Any test may be affected: the import graph cannot judge {unjudged}.")
    elif selected.unjudged:
        tell(f"Every test is listed: the import graph cannot judge {unjudged}.")
    if selected.untested:
        tell(f"No test is known to reach {listed(selected.untested)}.")
    if selected.widened:
        tell("The list is widened to the package's tests, which may load the change unseen.")
    if selected.changed and view.graph.skipped:
        tell(unread_files(view.graph.skipped))
