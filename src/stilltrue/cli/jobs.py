"""The jobs that users come with, by which `--help` and the manual group the commands."""

from typing import Any

from typer.core import TyperGroup

JOBS = {
    "Check your instructions": ("lint",),
    "Ask why": ("why",),
    "Guard a change": ("guard", "impact", "tests"),
    "Give your agent a memory": ("init", "remember", "recall", "list", "show", "brief", "ask"),
    "Share it": ("share", "export", "import"),
    "Keep it true": ("check", "confirm", "retire", "forget", "settle", "ui"),
    "Maintain the installation": ("doctor", "reindex", "codebases"),
    "Started by your agent's host": ("serve", "hook"),
}

_WIDEST = max(len(name) for names in JOBS.values() for name in names)


class CommandsByJob(TyperGroup):
    """Lists the commands in `--help` under a heading for each job."""

    # Typer keeps the types of these parameters in a private module.
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        room = formatter.width - 6 - _WIDEST
        for job, names in JOBS.items():
            with formatter.section(job):
                formatter.write_dl(
                    (name.ljust(_WIDEST), self.commands[name].get_short_help_str(room))
                    for name in names
                )
