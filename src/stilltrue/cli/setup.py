"""Commands that set a client up and check on it."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option, Typer

from stilltrue.cli.lint import summary, with_unverified_merged
from stilltrue.cli.output import counted, show, show_json, tell
from stilltrue.cli.why import index_commits
from stilltrue.cli.workspace import AsJson, Codebase, Database, Root, Workspace
from stilltrue.errors import InvalidInputError, ModelError, StilltrueError
from stilltrue.notes.alarm import format_alarm, worst_first

_ALARMS_SHOWN = 10

commands = Typer()


@commands.command()
def init(
    client: Annotated[
        Literal["claude", "copilot", "cursor", "vscode", "codex", "gemini"],
        Argument(help="The client to set up."),
    ] = "claude",
    dry_run: Annotated[bool, Option("--dry-run", help="Show the changes and make none.")] = False,
    remove: Annotated[bool, Option("--remove", help="Take stilltrue out again.")] = False,
    root: Root = None,
    database: Database = None,
    codebase: Codebase = None,
) -> None:
    """Set up a client, the model and the index of commits."""
    from stilltrue.clients import claude_settings
    from stilltrue.clients.ignoring import is_ignored
    from stilltrue.clients.known import CLIENTS
    from stilltrue.clients.launcher import LINK
    from stilltrue.clients.setup import clients_set_up, plan_addition, plan_removal

    project = Workspace(root, database, codebase).project()
    if project is None:
        raise InvalidInputError("This folder is not in a repository. Go to one, or pass --root.")
    if remove:
        plan = plan_removal(project, client)
    else:
        plan = plan_addition(project, client, database=database, codebase=codebase)
    if dry_run:
        show(plan.diff() or "No file would change.")
        if plan.needs_link:
            show(f"{LINK} would link to this installation.")
        return

    changed = [file.name for file in plan.changes()]
    plan.apply()
    show(f"Changed {' and '.join(changed)}." if changed else "No file needed a change.")
    if plan.needs_link:
        show(f"{LINK}, which git ignores, links to this installation. Teammates run init too.")
    if remove:
        for other in (name for name in clients_set_up(project) if name != plan.client):
            show(f"{CLIENTS[other].title} is still set up: `stilltrue init {other} --remove`.")
    else:
        if claude_settings.FILE in changed:
            is_safe = is_ignored(project, claude_settings.FILE)
            advice = ", and git ignores it" if is_safe else ": keep it out of git"
            show(f"{claude_settings.FILE} is your own{advice}.")
        _fetch_model()
        _index_history(project)
        known = CLIENTS[plan.client]
        steps = filter(None, [f"Start {known.title} in {project}", known.first_step])
        show(f"{', '.join(steps)}. `stilltrue doctor` checks the set-up.")
        _show_lint(project)


def _show_lint(project: Path) -> None:
    from stilltrue.notes.cached import lint_and_cache

    try:
        report = lint_and_cache(project)  # so that the first hook need not wait for it
    except StilltrueError as error:  # the set-up is done all the same
        tell(f"warning: The instructions were not checked. {error}")
        return
    alarms = worst_first(report.alarms)
    show("")
    for alarm in with_unverified_merged(alarms)[:_ALARMS_SHOWN]:
        show(format_alarm(alarm))
    rest = " `stilltrue lint` lists them all." if len(alarms) > _ALARMS_SHOWN else ""
    show(summary(report.files, report.statement_count, alarms) + rest)


def _index_history(project: Path) -> None:
    from stilltrue.checkout.git import work_tree
    from stilltrue.history import History

    try:
        if work_tree(project) and (count := index_commits(History(project))):
            show(f"Indexed {counted(count, 'commit')}. Try `stilltrue why QUESTION`.")
    except StilltrueError as error:  # the set-up is done all the same
        tell(f"warning: The commits were not indexed. {error}")


def _fetch_model() -> None:
    from stilltrue.search import runtime
    from stilltrue.search.embedding import OnnxEmbedder

    if not runtime.is_installed():
        tell("warning: onnxruntime is not installed, so search is by keyword only.")
        return
    try:
        if not (embedder := OnnxEmbedder()).is_downloaded():
            embedder.load()
    except ModelError as error:
        tell(f"warning: {error} Recall goes by keywords until `stilltrue reindex` fetches it.")


@commands.command()
def doctor(
    as_json: AsJson = False, root: Root = None, database: Database = None, codebase: Codebase = None
) -> None:
    """Show the root, database, model and clients in use. Exits 1 if something is amiss."""
    from stilltrue.clients.doctor import examine

    workspace = Workspace(root, database, codebase)
    checks = examine(workspace.project(), workspace.memory)
    if as_json:
        show_json([check._asdict() | {"ok": not check.remedy} for check in checks])
    else:
        for check in checks:
            show(f"{'FAULT' if check.remedy else 'ok':6}{check.subject:13}{check.state}")
            if check.remedy:
                show(f"{'':19}{check.remedy}")
    if any(check.remedy for check in checks):
        raise Exit(1)
