"""The tests that an agent should run before it stops."""

import os
from contextlib import suppress

from stilltrue import deadline
from stilltrue.agent_tools.graphs import GraphSource, current
from stilltrue.errors import InvalidInputError, collect_warnings
from stilltrue.guard.change import Change, ChangedFile
from stilltrue.languages.registry import language_of

_FIRST_TESTS, _MOST_COMMANDS = 5, 3


def tests_to_run(change: Change, graph: "GraphSource", tested_at: float | None) -> str:
    """Give the commands for the first tests, if code has changed since tests were last run."""
    code = [file for file in change.files if language_of(file.new or file.old)]
    untested = (each for each in code if tested_at is None or _is_later(change, each, tested_at))
    if not any(_has_other_tokens(change, file) for file in untested):
        return ""
    from stilltrue.import_graph.commands import shell_line

    paths = sorted({path for file in code for path in file if path})
    commands = []
    with collect_warnings(), suppress(InvalidInputError):  # no test can be chosen
        commands = current(graph).first_commands(paths, change.before.read_text, _FIRST_TESTS)
    heading = (
        "No test has been run since the code changed. "
        "These are the likeliest to fail, and run from the project's top folder:"
    )
    return "\n".join([heading, *map(shell_line, commands[:_MOST_COMMANDS])]) if commands else ""


def _is_later(change: Change, file: ChangedFile, moment: float) -> bool:
    """Return whether a file was written after a time. Of a deleted one, that is not known."""
    with suppress(OSError):
        return bool(file.new) and os.stat(change.root / file.new).st_mtime > moment
    return False


def _has_other_tokens(change: Change, file: ChangedFile) -> bool:
    """Return whether more has changed than comments and layout."""
    deadline.check()
    if file.old != file.new:
        return True
    old, new = change.index_before.outline(file.old), change.index_after.outline(file.new)
    return not (old and new and old.whole.tokens == new.whole.tokens)
