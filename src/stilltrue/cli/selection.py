"""The command that chooses tests."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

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
    from stilltrue.languages.commands import Command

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
    as_commands: Annotated[
        bool, Option("--commands", help="Print whole shell commands, to pipe to `sh -e`.")
    ] = False,
    null: Annotated[
        bool, Option("-0", "--null", help="End each argument with NUL, for xargs -0.")
    ] = False,
    as_json: AsJson = False,
    root: Root = None,
    database: Database = None,
    codebase: Codebase = None,
) -> None:
    """Print the tests that a change can break, nearest first."""
    from stilltrue.import_graph.commands import commands_for, whole_files
    from stilltrue.import_graph.selection import files_at, select_tests

    if null and (as_json or as_commands):
        raise InvalidInputError(f"Give -0 or {'--json' if as_json else '--commands'}, not both.")
    with _failing_the_shell_too() if as_commands and not as_json else nullcontext():
        workspace = Workspace(root, database, codebase)
        top = workspace.checkout().root
        changed = changed_files(top, since) if since is not None or not paths else []
        view = open_view(workspace)
        for path in paths or ():
            changed += files_at(view, locate(workspace, view, path))
        selected = select_tests(view, changed, language.value if language else None)
        _report_doubts(view, selected, is_whole=first is None)
        tests = [test for test in selected.tests if test not in selected.by_name]
        # Beside another language's tests, these would only make that language's runner refuse.
        prints_by_name = not as_commands and (not tests or selected.tests[0] in selected.by_name)
        if as_commands or not as_json:
            tests = _without_left_out(view, tests)
        if not as_commands and not as_json:
            tests = _without_foreign_options(view, tests)
        to_run = selected._replace(tests=tests)
        cases = _first_cases(view, top, to_run, since, first) if first else None
        runs = None
        if as_commands:
            runs = commands_for(view.graph, whole_files(tests) if cases is None else cases)
        problem = _missing_runner(runs or []) or _missing_tests(view, selected)
        if selected.by_name and not (as_json or prints_by_name):
            problem = _unrun_namesakes(selected, runs, is_whole=first is None) or problem
        if as_json:
            show_json(_as_data(selected, cases, runs))
        elif runs is not None:
            _show_commands(top, runs, ends_the_script=not problem)
        else:
            by_name = selected.by_name[:first] if prints_by_name else []
            _show_arguments(view, top, tests, cases, by_name, null)
        if problem:
            raise InvalidInputError(problem)


@contextmanager
def _failing_the_shell_too() -> Iterator[None]:
    """End the output with `false` after an error, since a pipe's status is that of its shell."""
    try:
        yield
    except Exception:
        if not sys.stdout.isatty():
            show("false")
        raise


def _as_data(
    selected: "SelectedTests", cases: list["Case"] | None, runs: list["Command"] | None
) -> dict[str, Any]:
    data = selected._asdict()
    for key in ("unsupported", "widened", "by_name"):
        if not data[key]:
            del data[key]
    if cases is not None:
        data["first"] = [case.id for case in cases]
    if runs is not None:
        data["commands"] = [
            {"folder": run.folder or ".", "arguments": run.arguments}
            | ({"status_if_empty": run.status_if_empty} if run.status_if_empty else {})
            for run in runs
            if run.arguments
        ]
    return data


def _show_commands(top: Path, runs: list["Command"], *, ends_the_script: bool) -> None:
    from stilltrue.import_graph.commands import shell_line

    for run in runs:
        if run.arguments:
            from_here = run._replace(folder=_from_here(top / run.folder))
            show(shell_line(from_here, reads_input=ends_the_script and run is runs[-1]))


def _missing_runner(runs: list["Command"]) -> str:
    """Say where tests have no command. Return that as an error if the nearest is among them."""
    if unknown := [run.folder or "the top folder" for run in runs if not run.arguments]:
        message = (
            f"No runner is known for some tests in {listed(unknown)}, so they have no command. "
            "Leave out --commands to list them."
        )
        if not runs[0].arguments:
            return message
        tell(message)
    return ""


def _missing_tests(view: "GraphView", selected: "SelectedTests") -> str:
    may_be_tested_otherwise = selected.unsupported or not view.graph.scans
    if selected.unjudged and not selected.tests and may_be_tested_otherwise:
        return "No test can be chosen for this change. Run the whole suite."
    return ""


def _unrun_namesakes(
    selected: "SelectedTests", runs: list["Command"] | None, *, is_whole: bool
) -> str:
    """Return the error for tests that are known only by name, and are not printed."""
    names = listed(selected.by_name)
    if runs is not None and (not runs or selected.tests[0] in selected.by_name):
        return (
            f"No runner is known for {names}. "
            "Leave out --commands to list such tests, and give them to your own runner."
        )
    if is_whole:
        return (
            f"Run {names} too. No runner is known for such tests. "
            "Give --language to leave them out."
        )
    return ""


def _without_left_out(view: "GraphView", tests: list[str]) -> list[str]:
    from stilltrue.import_graph.commands import left_out

    if passed_over := left_out(view.graph, tests):
        tell(f"Not listed, since the project's usual run leaves out {listed(sorted(passed_over))}.")
    return [test for test in tests if test not in passed_over]


def _without_foreign_options(view: "GraphView", tests: list[str]) -> list[str]:
    """Where some tests are run by path, leave out those run by options, which pytest refuses."""
    by_options = {
        test: own.name for test in tests if (own := language_of(test)) and own.runner_takes_options
    }
    by_path = [test for test in tests if test not in by_options]
    families = {each.family for each in LANGUAGES if each.runner_takes_options}
    by_path = [test for test in by_path if view.graph.test_documents.get(test) not in families]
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
    view: "GraphView",
    top: Path,
    tests: list[str],
    cases: list["Case"] | None,
    by_name: list[str],
    null: bool,
) -> None:
    from stilltrue.import_graph.commands import case_arguments, whole_files

    def spell(path: str) -> str:
        return _from_here(top / path)

    chosen = whole_files(tests) if cases is None else cases
    arguments = case_arguments(view.graph, chosen, spell, single_command=null)
    for argument in [*map(spell, by_name), *arguments]:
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
            f"{imports_not_read(selected.unsupported)}, and knows their tests only by name."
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
