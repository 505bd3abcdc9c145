"""The command that has the user's own model go through the flagged findings."""

import json
import signal
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from stilltrue.checkout.text import one_line
from stilltrue.cli.output import counted, show, show_json, tell
from stilltrue.cli.workspace import AsJson, Codebase, Database, Root, Workspace
from stilltrue.codebase_memory.rendering import quoted
from stilltrue.errors import InvalidInputError, warn

if TYPE_CHECKING:
    from stilltrue.codebase_memory import CodebaseMemory
    from stilltrue.settling.applying import Outcome
    from stilltrue.settling.cases import FindingCase

commands = Typer()

_USUAL_LIMIT = 50
_MOST_ANSWER_BYTES = 20_000_000


@commands.command()
def settle(
    ids: Annotated[
        list[str] | None, Argument(help="Only these findings.", metavar="[ID]...")
    ] = None,
    reader: Annotated[
        str | None,
        Option(
            "--with",
            help="claude, codex, gemini, copilot, or a command that reads the prompt on stdin.",
            metavar="READER",
        ),
    ] = None,
    cases: Annotated[
        bool, Option("--cases", help="Only print the cases, as JSON Lines of id, token and text.")
    ] = False,
    answers: Annotated[
        Path | None,
        Option(
            help="Apply JSON Lines of id, token, verdict, quote and correction; - is stdin.",
            metavar="FILE",
        ),
    ] = None,
    undo: Annotated[
        bool, Option("--undo", help="Take back what settle last did to the findings named.")
    ] = False,
    since: Annotated[
        str | None,
        Option(help="Only findings that this branch has outdated since REF.", metavar="REF"),
    ] = None,
    limit: Annotated[
        int | None,
        Option(
            min=1, help=f"The most findings to ask about. Default: {_USUAL_LIMIT}.", metavar="N"
        ),
    ] = None,
    timeout: Annotated[
        float, Option(min=1, help="How long to wait for each reply.", metavar="SECONDS")
    ] = 300,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Say what would happen. Run no reader, and change nothing.")
    ] = False,
    as_json: AsJson = False,
    root: Root = None,
    database: Database = None,
    codebase: Codebase = None,
) -> None:
    """Have your model confirm, correct or retire flagged findings."""
    if sum([reader is not None, cases, answers is not None, undo]) != 1:
        raise InvalidInputError(
            "Give one of --with, --cases, --answers and --undo, as in `settle --with claude`."
        )
    if (answers or undo) and (since or limit):
        raise InvalidInputError("--since and --limit go only with --with and --cases.")
    ids = ids or []
    with Workspace(root, database, codebase).memory() as memory:
        if undo:
            _undo(memory, ids, dry_run, as_json)
        elif answers:
            _apply(memory, ids, answers, dry_run, as_json)
        elif reader is not None:
            _ask(memory, reader, timeout, _waiting(memory, ids, since, limit), dry_run, as_json)
        else:
            for case in _waiting(memory, ids, since, limit):
                show_json({"id": case.id, "token": case.token, "text": case.text}, indent=None)


def _waiting(
    memory: "CodebaseMemory", ids: list[str], since: str | None, limit: int | None
) -> "list[FindingCase]":
    from stilltrue.settling.waiting import waiting

    found = waiting(memory, ids, since=since, limit=limit or len(ids) or _USUAL_LIMIT)
    if found.given_up:
        tell(
            f"Left out {counted(found.given_up, 'finding')} that a reader was twice unsure about. "
            "Name one to ask again."
        )
    if found.without_code:
        tell(
            f"Left out {counted(len(found.without_code), 'finding')} with no code that may be "
            f"shown, for you to confirm, correct or retire: {' '.join(found.without_code)}"
        )
    if found.over_limit:
        tell(
            f"Left out {counted(found.over_limit, 'finding')} over the limit. "
            "Raise --limit, or run this again once these are settled."
        )
    if not found.cases:
        tell("There is nothing to settle.")
    return found.cases


def _ask(
    memory: "CodebaseMemory",
    given: str,
    seconds: float,
    cases: "list[FindingCase]",
    dry_run: bool,
    as_json: bool,
) -> None:
    from stilltrue.settling.applying import Settler
    from stilltrue.settling.asking import ask, batches
    from stilltrue.settling.prompt import prompt_for
    from stilltrue.settling.readers import ReaderCommand

    command = ReaderCommand(given, seconds)
    prompts = [prompt_for(batch) for batch in batches(cases)]
    if cases:
        where = command.name if dry_run else command.find()
        tell(
            f"{'Would send' if dry_run else 'Sending'} {counted(len(cases), 'finding')} and their "
            f"code to {one_line(where)}: {counted(sum(map(len, prompts)), 'character')} in "
            f"{counted(len(prompts), 'prompt')}. Unsure ones are sent once more, with more code."
        )
    if dry_run and as_json:
        show_json([{"id": case.id, "characters": len(case.text)} for case in cases])
    elif dry_run:
        for case in cases:
            show(f"[{case.id}] {counted(len(case.text), 'character')}")
    else:
        asked = 0

        def read(prompt: str) -> str:
            nonlocal asked
            asked += 1
            step = f"{asked} of {len(prompts)}" if asked <= len(prompts) else "with more code"
            tell(f"Asking {one_line(command.name)} ({step}, {len(prompt):,} characters)...")
            return command(prompt)

        _stop_as_on_ctrl_c()
        _report(ask(Settler(memory, given), cases, read), dry_run, as_json)


def _stop_as_on_ctrl_c() -> None:
    """End the reader too when the run is killed or its terminal closes, as it gets no signal."""
    for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(number) == signal.SIG_DFL:  # under nohup, it is ignored
            signal.signal(number, signal.default_int_handler)


def _apply(
    memory: "CodebaseMemory", ids: list[str], file: Path, dry_run: bool, as_json: bool
) -> None:
    from stilltrue.settling.answers import answers_in, by_finding
    from stilltrue.settling.applying import Settler

    with sys.stdin.buffer if str(file) == "-" else file.open("rb") as stream:
        data = stream.read(_MOST_ANSWER_BYTES + 1)
    if len(data) > _MOST_ANSWER_BYTES:
        raise InvalidInputError(f"{file} is over {_MOST_ANSWER_BYTES:,} bytes.")
    text = data.decode(json.detect_encoding(data), "replace")
    answers = answers_in(text)
    if not text.strip():  # no error, since `--cases` prints nothing when all is settled
        warn(f"{file} is empty, so nothing was settled.")
    elif not answers:
        raise InvalidInputError(f"{file} holds no JSON object with an id and a verdict.")
    if (unread := text.count('"verdict"') - len(answers)) > 0:
        warn(f"Passed over {counted(unread, 'answer')} that had no id, or was not whole JSON.")
    reader = memory.review().reader
    wanted = {reader.record(id).id for id in ids}
    settler = Settler(memory, "answers", dry_run=dry_run)
    chosen = [each for each in by_finding(answers).items() if not wanted or each[0] in wanted]
    _report((settler.apply(id, its_own) for id, its_own in chosen), dry_run, as_json)


def _report(outcomes: "Iterable[Outcome]", dry_run: bool, as_json: bool) -> None:
    """Print each outcome as it comes, and a summary even if the run is cut short."""
    done = []
    try:
        for outcome in outcomes:
            done.append(outcome)
            if not as_json:
                show(_entry(outcome))
                sys.stdout.flush()
    finally:
        if as_json:
            show_json(done)
        tally = Counter(outcome["result"] for outcome in done)
        settled = len(done) - tally["unsure"] - tally["refused"]
        if done:
            counts = ", ".join(f"{count:,} {result}" for result, count in tally.most_common())
            verb = "Would settle" if dry_run else "Settled"
            tell(f"{verb} {settled:,} of {counted(len(done), 'finding')}: {counts}.")
        if settled and not dry_run:
            tell("Look them over with `stilltrue ui`. To take one back: stilltrue settle --undo ID")
    if done and tally["refused"] == len(done):
        raise Exit(1)


def _entry(outcome: "Outcome") -> str:
    as_id = outcome["correction_id"] and f" as {outcome['correction_id']}"
    why = outcome["reason"] and f": {outcome['reason']}"
    lines = [one_line(f"[{outcome['id'][:64]}] {outcome['result']}{as_id}{why}")]
    margins = {"> ": outcome["content"], "+ ": outcome["correction"], "| ": outcome["quote"]}
    return "\n".join(lines + [quoted(text, margin) for margin, text in margins.items() if text])


def _undo(memory: "CodebaseMemory", ids: list[str], dry_run: bool, as_json: bool) -> None:
    from stilltrue.codebase_memory.undoing import undo

    if not ids:
        raise InvalidInputError("Name the findings to take back: stilltrue settle --undo ID...")
    undone = undo(memory.review().reader, ids, dry_run=dry_run)
    if as_json:
        show_json([{"id": each.id, "was": each.action, "settled_by": each.by} for each in undone])
        return
    for each in undone:
        verb = "would no longer be" if dry_run else "is no longer"
        show(one_line(f"[{each.id}] {verb} {each.action} by {each.by}."))
    if not dry_run and memory.unshared():
        tell("To take it back for the team too, run `stilltrue share`.")
