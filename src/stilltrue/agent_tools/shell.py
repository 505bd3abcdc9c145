"""What a shell command reads, and whether it may write, as far as its words show.

Nothing is run. A command that is not understood reads nothing, and may have written anything.
"""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from glob import glob
from pathlib import Path
from typing import NamedTuple

from stilltrue.agent_tools.briefing import WHOLE_FILE

_LONGEST_COMMAND, _LONGEST_NAME = 20_000, 100
_LINES_BY_DEFAULT = 10  # of head and tail
_SHELLS = {"sh", "bash", "zsh", "dash", "pwsh", "powershell", "cmd"}
_PRINTERS = {"cat", "bat", "nl", "less", "more", "head", "tail", "sed", "type", "get-content", "gc"}
_HARMLESS = _PRINTERS | {
    *("cd", "pwd", "ls", "dir", "tree", "echo", "which", "stat", "file", "wc", "cut", "diff"),
    *("grep", "rg", "find", "get-childitem", "select-string", "select-object"),
}
_HARMLESS_GIT = {"status", "log", "diff", "show", "blame", "grep", "ls-files", "rev-parse"}
_WRITING_OPTION = re.compile(r"-(?:delete|exec|ok|fprint).*|--output.*")
_IN_PLACE = re.compile(r"-[a-zA-Z]*i.*|--in-place.*")
_SCRIPT_OPTION = re.compile(r"-[a-z]*c|-command|/c", re.IGNORECASE)
_SED_RANGE = re.compile(r"(\d{1,9})(?:,(\d{1,9}|\$))?p")
_COUNT = re.compile(r"(?:^|\s)(?:-n ?|--lines[= ]|-)(\+?)(\d{1,9})\b")
_DISCARDED_OUTPUT_OR_COMMENT = re.compile(r"(?m)[\d&]?>\s*(?:/dev/null|\$null|&\d)|^[ \t]*#.*")
_RUNS_TESTS = re.compile(
    r"(?i)(?:.*[-_:.])?(?:(?:py|unit|doc|vi|c|nex|nose)?tests?|jest|mocha|ava|karma|jasmine|tox|nox"
    r"|rspec|spec|phpunit|pest|paratest|runtests|verify|(?-i:test[A-Z]\w*))(?:[-_:.].*)?"
)
_RUNS_NO_TESTS = {"git", "test", "rm", "mv", "cp", "mkdir", "touch", "chmod", "ruff", "mypy"}
_BUILDERS = {"make", "gradle", "gradlew"}
_VARIABLE = re.compile(r"\w+=")
_PUNCTUATION = ";&|()<>\n"


class Read(NamedTuple):
    folder: str
    """Where the command's own `cd` had gone, or ""."""
    file: str
    """As it was written, so it may be a pattern, or no file at all."""
    lines: range

    def files(self, cwd: Path) -> list[Path]:
        """Return the files that it names. `cwd` may be from before the command or after it."""
        for folder in (cwd / self.folder, cwd):
            if os.path.isfile(folder / self.file):
                return [folder / self.file]
            is_pattern = "*" in self.file and "\0" not in str(folder / self.file)
            if is_pattern and (found := sorted(glob(self.file, root_dir=folder))):
                return [folder / name for name in found if os.path.isfile(folder / name)]
        return []


class ShellCommand(NamedTuple):
    reads: list[Read]
    may_write: bool
    paths: list[str]
    """The words that look like paths, and so may lead into another worktree."""
    runs_tests: bool = False
    """Whether it seems to. In doubt it does, so that an agent is not asked to run them twice."""


def parse(command: str | Sequence[str]) -> ShellCommand:
    """Read a command line, or the arguments of a program."""
    if not isinstance(command, str):
        command = shlex.join(command)
    # What follows `<<` is a document, whose lines are not commands.
    script, has_document, _ = command[:_LONGEST_COMMAND].partition("<<")
    hides_commands = has_document or "`" in script or "$(" in script
    may_write = bool(hides_commands) or len(command) > _LONGEST_COMMAND
    reads: list[Read] = []
    folder, piped, runs_tests = "", 0, False
    try:
        steps = list(_steps(_DISCARDED_OUTPUT_OR_COMMENT.sub(" ", script)))
    except ValueError:  # an open quotation
        return ShellCommand([], True, [])
    paths = [word for _, words in steps for word in words if "/" in word or os.sep in word]
    for separator, (first, *arguments) in steps:
        program = os.path.basename(first).lower().removesuffix(".exe")
        if ">" in separator:  # what was printed went to this file, and not to the agent
            del reads[piped:]
            may_write = True
            continue
        if separator != "|":
            piped = len(reads)
        if program in _SHELLS and len(arguments) > 1 and _SCRIPT_OPTION.fullmatch(arguments[-2]):
            inner = parse(arguments[-1])
            reads += inner.reads
            paths += inner.paths
            may_write |= inner.may_write
            runs_tests |= inner.runs_tests
        elif not _is_harmless(program, arguments):
            may_write = True
            is_piped_list = program in _SHELLS and separator == "|" and "--commands" in script
            runs_tests |= is_piped_list or _runs_tests(program, arguments)
        elif program == "cd" and arguments:
            folder = os.path.join(folder, arguments[-1])
        elif program in _PRINTERS:
            lines = _lines(program, arguments)
            kept = slice(max(lines.start - 1, 0), lines.stop - 1)  # as in `nl a.py | sed -n 5,9p`
            reads[piped:] = [read._replace(lines=read.lines[kept]) for read in reads[piped:]]
            reads += (Read(folder, word, lines) for word in arguments if not word.startswith("-"))
    return ShellCommand(reads, may_write, paths, runs_tests)


def _steps(script: str) -> Iterator[tuple[str, list[str]]]:
    """Yield the words of each simple command, after the operator that comes before it."""
    words = shlex.shlex(script.replace("\\\n", " "), posix=True, punctuation_chars=_PUNCTUATION)
    words.whitespace, words.whitespace_split, words.commenters = " \t\r", True, ""
    if os.name == "nt":  # where a backslash is part of a path
        words.escape = ""
    separator, step = "", list[str]()
    for word in (*words, ";"):
        if word == "<" or (not step and _VARIABLE.match(word)):
            continue
        if word.strip(_PUNCTUATION) or not word:
            step.append(word)
            continue
        if step:
            yield separator, step
        separator, step = word, []


def _is_harmless(program: str, arguments: list[str]) -> bool:
    if any(map(_WRITING_OPTION.fullmatch, arguments)):
        return False
    if program == "git":
        return next((word for word in arguments if not word.startswith("-")), "") in _HARMLESS_GIT
    if program == "sed":
        return not any(map(_IN_PLACE.fullmatch, arguments))
    return program in _HARMLESS


def _runs_tests(program: str, arguments: list[str]) -> bool:
    """Look for a runner, a task or a script whose name speaks of tests."""
    if program in _RUNS_NO_TESTS or program in _HARMLESS or {"install", "add"} & {*arguments}:
        return False
    if program == "stilltrue":  # which only lists them
        return False
    names = [os.path.basename(word)[:_LONGEST_NAME] for word in (program, *arguments)]
    return any(map(_RUNS_TESTS.fullmatch, names)) or (program in _BUILDERS and "check" in names)


def _lines(program: str, arguments: list[str]) -> range:
    """Return the lines that a program prints. The last few of a file count as all of it."""
    text = " ".join(arguments)
    if program == "sed" and (spans := _SED_RANGE.findall(text)):
        first, last = spans[0][0], spans[-1][1] or spans[-1][0]
        return range(int(first), WHOLE_FILE.stop if last == "$" else int(last) + 1)
    count = _COUNT.search(text)
    if program == "head":
        return range(1, 1 + (int(count[2]) if count else _LINES_BY_DEFAULT))
    if program == "tail" and count and count[1]:
        return range(int(count[2]), WHOLE_FILE.stop)
    return WHOLE_FILE
