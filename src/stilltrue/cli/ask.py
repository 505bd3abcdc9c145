"""The command that runs Claude on a question."""

import json
from textwrap import shorten
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option, Typer

from stilltrue.checkout.text import one_line
from stilltrue.cli.output import show, show_json, tell
from stilltrue.cli.workspace import AsJson, Codebase, Database, Root, Workspace

if TYPE_CHECKING:
    from stilltrue.integrations.messages_loop import LoopResult

commands = Typer()

_FINISHED = ("end_turn", "stop_sequence")


@commands.command()
def ask(
    question: Annotated[str, Argument(help="What you want to know about the repository.")],
    model: Annotated[str, Option(help="The Claude model.")] = "claude-sonnet-5-6",
    max_steps: Annotated[int, Option(min=1, help="The most requests to make.")] = 40,
    as_json: AsJson = False,
    root: Root = None,
    database: Database = None,
    codebase: Codebase = None,
) -> None:
    """Have Claude answer a question, reading the code and the memory. Needs a key or a login."""
    from stilltrue.integrations import claude_ask

    workspace = Workspace(root, database, codebase)
    with claude_ask.connect() as client, workspace.memory() as memory:
        result = claude_ask.ask(
            client,
            question,
            memory,
            workspace.project(),
            model=model,
            max_steps=max_steps,
            on_call=_show_step,
        )
    if as_json:
        show_json({key: value for key, value in result.items() if key != "messages"})
    else:
        show(result["final_text"])
    tell(_cost(result))
    if result["stop_reason"] not in _FINISHED:
        tell(f"The answer is incomplete: the run stopped with {result['stop_reason']}.")
        raise Exit(1)


def _show_step(name: str, arguments: dict[str, Any]) -> None:
    tell(one_line(f"> {name} {shorten(json.dumps(arguments, ensure_ascii=False), 160)}"))


def _cost(result: "LoopResult") -> str:
    usage = result["usage"]
    cached = usage.get("cache_read_input_tokens", 0)
    read = usage["input_tokens"] + cached + usage.get("cache_creation_input_tokens", 0)
    return f"Tokens: {read:,} in ({cached:,} from the cache), {usage['output_tokens']:,} out."
