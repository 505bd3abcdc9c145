"""Writing and recognising the command of a hook that runs stilltrue.

A command is a line for a shell, which is PowerShell on Windows, or in exec form a program with
`args`. We write lines, since editors that load Claude Code's settings know no exec form.
"""

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PureWindowsPath
from typing import Any

from stilltrue.clients.launcher import NAME

Entry = dict[str, Any]

NEVER_FAIL = "; exit 0"

_UP_TO_HOOK = re.compile(rf"""(?:^|.*?[/\\"'\s]){NAME}(?:\.exe)?["']?(?= hook\b)""", re.DOTALL)
_QUOTED = re.compile(r"""'[^']*'|"[^"]*\"""")
_USERS_OWN = re.compile(r"[;&|\n]|^\w+=")  # a chain of commands, or one given a variable
_CALL = "& "  # without it, PowerShell takes a quoted program for a string


@dataclass(frozen=True)
class HookCommand:
    program: str
    """The program, unquoted."""
    options: Mapping[str, str] = field(default_factory=dict)
    in_shell: str = ""
    """How a line starts the program, if not by its plain path."""
    ending: str = ""
    windows_key: str = ""
    """The key of a line for Windows, which cannot run `in_shell`."""

    def new_entry(self, fields: Mapping[str, Any]) -> Entry:
        return {"type": "command", "command": f"{NAME} hook{self.ending}", **fields}

    def update(self, entry: Entry) -> None:
        """Make an entry of ours start this program, keeping its form and the user's options."""
        if "args" in entry:
            arguments = entry["args"][entry["args"].index("hook") :]
            entry.update(command=self.program, args=self._with_options(arguments))
            return
        rest = _UP_TO_HOOK.sub("", entry["command"], count=1)
        ending = NEVER_FAIL if rest.endswith(NEVER_FAIL) else self.ending
        words = re.findall(rf"(?:{_QUOTED.pattern}|\S)+", rest.removesuffix(ending))
        rest = " ".join(self._with_options(words, quoted=True)) + ending
        entry["command"] = f"{self.in_shell or self.program} {rest}"
        if self.in_shell.startswith(_CALL):
            entry["shell"] = "powershell"
        if self.windows_key:
            entry[self.windows_key] = f"{PureWindowsPath(self.program)} {rest}"

    def _with_options(self, words: list[str], *, quoted: bool = False) -> list[str]:
        for option, value in self.options.items():
            value = shlex.quote(value) if quoted else value
            words = [word for word in words if not word.startswith(f"{option}=")]
            place = words.index(option) if option in words else len(words)
            words[place : place + 2] = option, value
        return words


def quoted_program(path: str, *, is_windows: bool) -> str:
    """Return the start of a line that runs the program at this path, written with `/`."""
    if is_windows and shlex.quote(path) != path:
        return _CALL + "'" + path.replace("'", "''") + "'"
    return shlex.quote(path)


def runs_us(entry: Entry) -> bool:
    return bool(_UP_TO_HOOK.match(_line(entry)))


def only_runs_us(entry: Entry) -> bool:
    """Whether an entry does nothing else, and so is ours to change."""
    if "args" in entry:
        return runs_us(entry) and isinstance(entry["args"], list) and "hook" in entry["args"]
    line = _line(entry).removeprefix(_CALL).removesuffix(NEVER_FAIL)
    is_in_quotes = any(map(_UP_TO_HOOK.match, _QUOTED.findall(line)))  # as for `sh -c`
    return runs_us(entry) and not is_in_quotes and not _USERS_OWN.search(_QUOTED.sub("", line))


def program_of(entry: Entry) -> str:
    """Return the program that an entry of ours starts, which may be a runner such as uvx."""
    if "args" in entry:
        return str(entry["command"])
    start: str = _UP_TO_HOOK.findall(_line(entry).removeprefix(_CALL))[0]
    if start.startswith("'") and start.endswith("'"):
        return start[1:-1].replace("'\"'\"'", "'").replace("''", "'")
    return start.strip('"') if "$" in start or '"' in start else start.split()[0]


def _line(entry: Entry) -> str:
    arguments = entry["args"] if isinstance(entry.get("args"), list) else []
    return " ".join(map(str, [entry.get("command"), *arguments]))
