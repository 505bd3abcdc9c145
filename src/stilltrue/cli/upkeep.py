"""Commands that move findings in and out, and rebuild what is derived from them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from stilltrue.cli.output import counted, progress_bar, show, show_json, tell
from stilltrue.cli.workspace import AsJson, Codebase, Database, Root, Workspace
from stilltrue.codebase_memory.shared import EXPORT, FOLDER
from stilltrue.errors import ModelError, warn

if TYPE_CHECKING:
    from stilltrue.codebase_memory import CodebaseMemory

commands = Typer()

File = Annotated[Path | None, Argument(help=f"Default: {EXPORT} in the repository.")]


@commands.command()
def share(
    as_json: AsJson = False,
    root: Root = None,
    database: Database = None,
    codebase: Codebase = None,
) -> None:
    """Write the findings under .stilltrue/, to be committed."""
    with Workspace(root, database, codebase).memory() as memory:
        ids = memory.share()
        is_empty = not ids and not memory.survey().count()
    if as_json:
        show_json({"shared": ids})
    elif ids:
        show(f"Shared {counted(len(ids), 'finding')}. To commit: git add {_pathspec(memory.root)}")
    elif is_empty:
        show("There are no findings to share.")
    else:
        show("Every finding is shared already.")
    if (memory.root / EXPORT).exists():
        tell(
            f"The findings in {EXPORT} are in that folder too. Once everyone has this version "
            f"of stilltrue, stop running `export`, and remove the file: git rm {EXPORT}"
        )


def _pathspec(root: Path) -> str:
    """Return the shared folder as git finds it from the working directory, or else the root."""
    here = Path.cwd()
    depth = len(here.relative_to(root).parts) if here.is_relative_to(root) else 0
    return "../" * depth + FOLDER


@commands.command()
def export(
    file: File = None,
    as_json: AsJson = False,
    root: Root = None,
    database: Database = None,
    codebase: Codebase = None,
) -> None:
    """Write the findings as JSON Lines, to back up or move. Those already in the file stay."""
    with Workspace(root, database, codebase).memory() as memory:
        count = memory.export_file(file)
    if as_json:
        show_json({"exported": count})
    else:
        show(f"Wrote {counted(count, 'line')} to {file or EXPORT}.")


@commands.command("import")
def import_findings(
    file: File = None,
    as_json: AsJson = False,
    root: Root = None,
    database: Database = None,
    codebase: Codebase = None,
) -> None:
    """Take in an export, all or nothing. It is safe to repeat."""
    with Workspace(root, database, codebase).memory() as memory:
        count = memory.import_file(file)
        try:
            if count:
                _embed(memory)
        except ModelError as error:
            warn(f"{error} The findings are stored, and found by keyword only until it is.")
    if as_json:
        show_json({"imported": count})
    else:
        show(f"Added or updated {counted(count, 'finding')}.")


@commands.command()
def reindex(
    from_scratch: Annotated[
        bool, Option("--from-scratch", help="Discard the keyword index and all vectors first.")
    ] = False,
    as_json: AsJson = False,
    root: Root = None,
    database: Database = None,
    codebase: Codebase = None,
) -> None:
    """Fetch the model, and embed the findings that lack a vector. It can be resumed."""
    with Workspace(root, database, codebase).memory() as memory:
        count = _embed(memory, from_scratch)
    if as_json:
        show_json({"embedded": count})
    else:
        show(f"Embedded {counted(count, 'finding')}.")


def _embed(memory: "CodebaseMemory", from_scratch: bool = False) -> int:
    with progress_bar("Embedding") as progress:
        return memory.reindex(progress, from_scratch=from_scratch)
