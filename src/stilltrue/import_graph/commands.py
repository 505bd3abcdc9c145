"""The commands, or the bare arguments, that run some tests."""

import os
import re
import shlex
from collections.abc import Callable, Iterable

from stilltrue.checkout.text import one_line
from stilltrue.import_graph.file_graph import FileGraph
from stilltrue.languages.cases import Case
from stilltrue.languages.commands import Command
from stilltrue.languages.imports import BaseResolver
from stilltrue.languages.registry import LANGUAGES
from stilltrue.languages.unsupported import TEST_DATA


def commands_for(graph: FileGraph, cases: Iterable[Case]) -> list[Command]:
    """Return the commands that run these cases, for one family of languages after another."""
    commands = (
        command
        for resolver, own_cases in by_resolver(graph, cases).items()
        for command in _commands(resolver, own_cases)
    )
    return list(dict.fromkeys(commands))


def case_arguments(
    graph: FileGraph,
    cases: Iterable[Case],
    spell: Callable[[str], str],
    *,
    single_command: bool = False,
) -> list[str]:
    """Return the bare arguments that run these cases, for one family of languages after another.

    With `single_command`, each item is exactly one argument, and never a line of several.
    """
    return [
        argument
        for resolver, own in by_resolver(graph, cases).items()
        for argument in (resolver.single_command if single_command else resolver.runner_arguments)(
            own, spell
        )
    ]


def whole_files(tests: Iterable[str]) -> list[Case]:
    """Return a case for the whole of each test file."""
    return [Case(test, (), ()) for test in tests]


def left_out(graph: FileGraph, tests: Iterable[str]) -> set[str]:
    """Return the test files that the project's usual run passes over."""
    return {
        case.path
        for resolver, cases in by_resolver(graph, whole_files(tests)).items()
        for case in cases
        if resolver.is_left_out(case.path) or _is_of_a_sample(resolver, case)
    }


def _is_of_a_sample(resolver: BaseResolver, case: Case) -> bool:
    """Return whether it belongs to a project that is only the data of other tests."""
    return bool(TEST_DATA.search(case.path)) and all(
        TEST_DATA.search(f"{command.folder}/") for command in _commands(resolver, [case])
    )


def _commands(resolver: BaseResolver, cases: list[Case]) -> list[Command]:
    return list(resolver.test_commands(cases)) or [Command("", ())]


def by_resolver(graph: FileGraph, cases: Iterable[Case]) -> dict[BaseResolver, list[Case]]:
    """Group cases by their family's resolver. A document goes with the language of its code."""
    groups: dict[BaseResolver, list[Case]] = {}
    for case in cases:
        resolver = graph.resolvers.of(case.path)
        if resolver is None and (family := graph.test_documents.get(case.path)):
            extension = next(each for each in LANGUAGES if each.family == family).extensions[0]
            resolver = graph.resolvers.of(f"{case.path}.{extension}")
        if resolver:
            groups.setdefault(resolver, []).append(case)
    return groups


def shell_line(command: Command, *, reads_input: bool = True) -> str:
    """Write a command as one line for a POSIX shell that is where its folder is relative to.

    Unless `reads_input`, it is kept from reading the lines that follow it in a piped script.
    """
    line = " ".join(map(_quoted, command.arguments))
    if not reads_input:
        line += " </dev/null"
    if command.status_if_empty:
        line += f" || [ $? = {command.status_if_empty} ]"
    if command.folder in ("", "."):
        return line
    # Without `./`, CDPATH could lead elsewhere.
    is_anchored = re.match(r"\.\.(?:/|$)|\./|/|[A-Za-z]:/", command.folder)
    folder = _quoted(command.folder if is_anchored else f"./{command.folder}")
    return f"(cd {folder} && {line})"


def _quoted(word: str) -> str:
    if one_line(word) == word and "##" not in word:
        return shlex.quote(word)
    # It would break the line, or a terminal or a CI runner would act on it.
    escaped = "".join(f"\\{byte:03o}" for byte in os.fsencode(word))
    return f"\"$(printf '{escaped}')\""
