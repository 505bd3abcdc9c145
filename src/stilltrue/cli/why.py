"""The command that gives reasons from git history."""

import re
import shutil
import sys
import textwrap
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from stilltrue.checkout.text import one_line, printable
from stilltrue.cli.output import progress_bar, show, show_json, tell
from stilltrue.cli.workspace import AsJson, Codebase, Database, Root, Workspace
from stilltrue.errors import InvalidInputError, collect_warnings

if TYPE_CHECKING:
    from stilltrue.history import Commit, History

commands = Typer()

_PATH_AND_LINE = re.compile(r"(.+?)(?:(?::|#L)(\d{1,9})(?:[:-]L?\d+)?:?)?", re.DOTALL)
_LIKE_A_PATH = re.compile(r"\S*[/\\]\S*|\S+\.\w{1,5}")
_WIDEST = 96
_PLACES_SHOWN = 2


@commands.command()
def why(
    words: Annotated[
        list[str] | None,
        Argument(
            metavar="QUESTION | PATH[:LINE] [QUESTION] | HASH",
            help="A question, a place in the code, a place and then a question, or a commit.",
            show_default=False,
        ),
    ] = None,
    symbol: Annotated[
        str, Option(metavar="NAME", help="A definition, in that file or any.", show_default=False)
    ] = "",
    top_k: Annotated[int, Option(min=1, help="The most commits to show.")] = 3,
    as_json: AsJson = False,
    root: Root = None,
    database: Database = None,
    codebase: Codebase = None,
) -> None:
    """Find the commits that give a reason, and whether they stand."""
    from stilltrue.history import History

    workspace = Workspace(root, database, codebase)
    words = words or []
    if not words and not symbol:
        raise InvalidInputError("Give a question, a file, a commit or --symbol NAME.")
    path, line = _place(workspace, words, has_symbol=bool(symbol))
    question = " ".join(words[1:] if path else words)
    if symbol and not path:
        path = workspace.file_defining(symbol)
    history = History(workspace.project())
    if sys.stderr.isatty():
        with collect_warnings():  # the answer repeats them
            index_commits(history)
    if path:
        commits = history.of(path, symbol, line, question, top_k)
    else:
        commits = history.search(question, top_k)
    if as_json:
        show_json(commits)
    elif commits:
        # A question or a line has one answer, where a file or a definition has many reasons.
        whole = 1 if question or line else len(commits)
        show("\n\n".join([*map(_entry, commits[:whole]), *_runners_up(commits[whole:])]))
    else:
        tell("No commit explains that code." if path else "No commit fits that question.")


def index_commits(history: "History") -> int:
    """Index the new commits behind a progress bar, and return how many are indexed in all."""
    with progress_bar("Indexing commits") as progress:
        return history.build_index(progress)


def _place(workspace: Workspace, words: list[str], has_symbol: bool) -> tuple[str, int | None]:
    """Return the file and line that the first argument names. For a question, the file is ""."""
    if not words or not (match := _PATH_AND_LINE.fullmatch(words[0])):
        return "", None
    checkout, typed, line = workspace.checkout(), match[1], int(match[2]) if match[2] else None
    is_like_a_path = bool(_LIKE_A_PATH.fullmatch(typed))
    is_required = is_like_a_path and (has_symbol or line is not None)
    path = workspace.path(typed)
    if is_like_a_path:
        path = checkout.resolve(path)
    if is_required or (checkout.exists(path) and not checkout.is_folder(path)):
        return path, line
    if is_like_a_path and len(words) == 1:
        tell(f"{one_line(typed)} is no file of this checkout, so it is searched for as words.")
    return "", None


def _entry(commit: "Commit") -> str:
    from stilltrue.agent_tools.commits import commit_heading, format_place

    lines = [commit_heading(commit), *_quoted(commit["subject"])]
    if commit["message"]:
        lines += [">", *_quoted(commit["message"])]
    return "\n".join(
        lines + [f"  at {format_place(it)}" for it in commit["places"][:_PLACES_SHOWN]]
    )


def _runners_up(commits: "list[Commit]") -> list[str]:
    from stilltrue.agent_tools.commits import commit_in_brief

    lines = ["Next best (`why HASH` shows one):", *map(commit_in_brief, commits)]
    return ["\n".join(lines)] if commits else []


def _quoted(text: str) -> list[str]:
    wrapper = textwrap.TextWrapper(
        min(shutil.get_terminal_size((_WIDEST, 0)).columns, _WIDEST),
        initial_indent="> ",
        subsequent_indent="> ",
        break_long_words=False,
        break_on_hyphens=False,
    )
    return [row for line in printable(text).split("\n") for row in wrapper.wrap(line)]
