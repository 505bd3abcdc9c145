"""Reading which task a command line runs, and in which package."""

import re
from collections.abc import Iterator
from typing import NamedTuple

ANYWHERE = "*"

_COMMAND = re.compile(
    r"(?:(?<![\w./-])cd +([\w./-]++) *+(?:&&|;) *+)?"
    r"(?<![\w./-])(make|just|task|rake|mise|npm|composer|pnpm|yarn|bun)(?= +([^&|;#)`]{1,300}))"
)
_TASK = re.compile(r"[A-Za-z][\w:.-]*+(?![*<{/=])")
_PLACE = re.compile(r"[\w@./-]+")
_PLACE_OPTIONS = {
    "make": ("-C", "--directory"),
    "just": (),
    "task": ("-d", "--dir"),
    "rake": ("-C", "--directory"),
    "mise": ("-C", "--cd"),
    "composer": ("-d", "--working-dir"),
    "npm": ("--prefix", "-C", "--workspace", "-w"),
    "pnpm": ("--filter", "-F", "--dir", "-C", "--prefix"),
    "yarn": ("--cwd", "workspace"),
    "bun": ("--cwd", "--filter", "-F"),
}
_EVERY_PACKAGE = ("-r", "--recursive", "--workspaces", "-ws")
_QUIET = ("-s", "--silent")
_INSTALLING = ("add", "audit", "create", "exec", "i", "init", "install", "link", "outdated")
_MANAGING = (*_INSTALLING, "patch", "publish", "remove", "unlink", "why")
_BUILT_IN = {
    "pnpm": (*_MANAGING, "deploy", "dlx", "fetch", "list", "pack", "prune", "rebuild", "update"),
    "yarn": (*_MANAGING, "cache", "config", "dlx", "info", "pack", "upgrade", "version"),
    "bun": (*_MANAGING, "build", "pm", "test", "update", "upgrade", "x"),
    "composer": (*_MANAGING, "config", "require", "show", "status", "update", "validate"),
}
"""The commands that a package manager runs itself, even if a script has the same name."""


class TaskCall(NamedTuple):
    """A task, as one command calls it."""

    runner: str
    """The program, with `run` if the command has that."""
    task: str
    place: str
    """The folder or package that the command names, "" for none, or `ANYWHERE` for several."""


def task_calls(text: str) -> Iterator[TaskCall]:
    """Yield the tasks that a line of shell runs."""
    for match in _COMMAND.finditer(text):
        if call := _call(match[2], match[3].split(), match[1] or ""):
            yield call


def _call(program: str, arguments: list[str], place: str) -> TaskCall | None:
    runner, task = program, ""
    words = iter(arguments)
    for word in words:
        option, _, value = word.partition("=")
        if option in _PLACE_OPTIONS[program]:
            value = (value or next(words, "")).strip("\"'")
            is_one = not place and _PLACE.fullmatch(value) and "..." not in value
            place = value if is_one else ANYWHERE
        elif word in _EVERY_PACKAGE and program in ("npm", "pnpm"):
            place = ANYWHERE
        elif task:
            if program not in ("npm", "make") or word == "--":
                break  # the other runners pass the rest on to the task
        elif word in ("run", "run-script") and program in ("npm", "mise", *_BUILT_IN):
            runner = f"{program} run"
        elif match := _TASK.match(word):
            task = match[0].rstrip(".:")
        elif word not in _QUIET:
            return None  # an unknown option may take the next word as its value
    needs_run = runner == "mise" or (runner == "npm" and task not in ("test", "start"))
    if not task or needs_run or task in _BUILT_IN.get(runner, ()):
        return None
    return TaskCall(runner, task, place)
