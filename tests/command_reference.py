"""Writes docs/reference/commands.md from the command line's own help."""

from enum import EnumType
from pathlib import Path
from typing import get_args, get_type_hints

from typer.main import get_command

from stilltrue.cli.app import app
from stilltrue.cli.jobs import JOBS

PAGE = Path(__file__).parents[1] / "docs" / "reference" / "commands.md"
REGENERATE = "uv run python -m tests.command_reference"

HEAD = f"""\
<!-- Generated from the commands' help. To update it: {REGENERATE} -->
# Commands

[The command line](cli.md) explains paths, ids, exit codes, and the options that commands share."""

SHARED = ("--json", "--root", "--database", "--codebase")


def reference():
    commands = get_command(app).commands
    parts = [HEAD]
    for job, names in JOBS.items():
        parts.append(f"## {job}")
        for name in names:
            parts += section(name, commands[name])
    return "\n\n".join(parts) + "\n"


def section(name, command):
    shown = [each for each in command.params if not each.hidden]
    shared = [f"`{each.opts[0]}`" for each in shown if each.opts[0] in SHARED]
    hints = get_type_hints(command.callback)
    rows = [row(each, hints[each.name]) for each in shown if each.opts[0] not in SHARED]
    yield f"### {name}"
    yield " ".join(command.help.split()) + (f" Takes {', '.join(shared)}." if shared else "")
    if rows:
        yield "\n".join(["| Argument or option | Meaning |", "|---|---|", *rows])


def row(parameter, hint):
    meaning = [parameter.help]
    is_flag = getattr(parameter, "is_flag", False)
    if parameter.param_type_name == "argument":
        name = parameter.name.upper() + ("..." if parameter.nargs == -1 else "")
        spelling = f"`{parameter.metavar or (name if parameter.required else f'[{name}]')}`"
    elif is_flag:
        spelling = ", ".join(f"`{each}`" for each in parameter.opts + parameter.secondary_opts)
    else:
        value = parameter.metavar or ("N" if hint is int else "VALUE")
        spelling = f"`{parameter.opts[0]} {value}`"
    if choices := choices_in(hint):
        meaning.append(f"One of {', '.join(map(as_code, choices))}.")
    if not is_flag and parameter.default not in (None, ""):
        meaning.append(f"Default: {as_code(parameter.default)}.")
    cells = (spelling, " ".join(meaning))
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def choices_in(hint):
    """The values that an enum or a `Literal` allows, wherever it stands in a type."""
    if isinstance(hint, EnumType):
        return list(hint)
    if isinstance(hint, str):
        return [hint]
    return [choice for part in get_args(hint) for choice in choices_in(part)]


def as_code(value):
    return f"`{getattr(value, 'value', value)}`"


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8", newline="\n")
