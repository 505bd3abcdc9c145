"""Commands that move findings in and out, and rebuild what is derived from them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from stilltrue.checkout.text import one_line
from stilltrue.cli.output import counted, progress_bar, show, show_json, tell
from stilltrue.cli.workspace import AsJson, Codebase, Database, Root, Workspace
from stilltrue.codebase_memory.shared import EXPORT, FOLDER
from stilltrue.errors import ModelError, warn

if TYPE_CHECKING:
    from stilltrue.codebase_memory import CodebaseMemory
    from stilltrue.codebase_memory.record import Record

commands = Typer()

File = Annotated[Path | None, Argument(help=f"Default: {EXPORT} in the repository.")]


@commands.command()
def share(
    ids: Annotated[
        list[str] | None,
        Argument(help="Only these findings, wherever their code is.", metavar="[ID]..."),
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only list what would be written.")] = False,
    as_json: AsJson = False,
    root: Root = None,
    database: Database = None,
    codebase: Codebase = None,
) -> None:
    """Write this code's findings under .stilltrue/, to be committed."""
    from stilltrue.codebase_memory.shared.choosing import PRIVATE

    with Workspace(root, database, codebase).memory() as memory:
        sharing = memory.sharing(ids or None)
        is_ignored = sharing.warn_if_ignored()
        written = sharing.ids if dry_run else sharing.write()
        is_empty = not written and not memory.survey().count()
    if as_json:
        left_out = [{"id": record.id, "reason": reason} for record, reason in sharing.left_out]
        show_json({"shared": written, "left_out": left_out})
        return
    for record in sharing.written:
        show(f"+ {_summary(record)}")
    for record, reason in sharing.left_out:
        show(f"- {_summary(record)}\n    left out, as {one_line(reason)}")
    if any(reason != PRIVATE for _, reason in sharing.left_out):
        show("To share one that holds here, confirm it first, or name it: stilltrue share ID")
    if written and dry_run:
        show(f"Would share {counted(len(written), 'finding')}. Nothing was written.")
    elif written:
        next_step = "" if is_ignored else f" To commit: git add {_pathspec(memory.root)}"
        show(f"Shared {counted(len(written), 'finding')}.{next_step}")
    elif is_empty or sharing.left_out:
        show("There are no findings to share.")
    else:
        show(f"Every finding {'that you named ' if ids else ''}is shared already.")
    if not dry_run and not ids and (memory.root / EXPORT).exists():
        tell(
            f"The findings in {EXPORT} are in that folder too. Once everyone has this version "
            f"of stilltrue, stop running `export`, and remove the file: git rm {EXPORT}"
        )


def _summary(record: "Record") -> str:
    """Return one line with a finding's whole text, since any part of it may be unfit to share."""
    if record.is_retirement:
        return one_line(f"[{record.replaces}] ({'no longer ' * record.is_withdrawn}retired)")
    where = f" {record.file_path}:" if record.file_path else ""
    undone = " (undone)" if record.is_withdrawn else ""
    return one_line(f"[{record.id}]{undone}{where} {record.content or '(forgotten)'}")


def _pathspec(root: Path) -> str:
    """Return the shared folder as git finds it from the working directory, or else the root."""
    here = Path.cwd()
    depth = len(here.relative_to(root).parts) if here.is_relative_to(root) else 0
    return "../" * depth + FOLDER


@commands.command()
def export(
    file: File = None,
    private: Annotated[
        bool, Option("--private", help="Write your private findings too, for a backup.")
    ] = False,
    as_json: AsJson = False,
    root: Root = None,
    database: Database = None,
    codebase: Codebase = None,
) -> None:
    """Write the findings as JSON Lines, to back up or move. Those already in the file stay."""
    with Workspace(root, database, codebase).memory() as memory:
        count = memory.export_file(file, private=private)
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
