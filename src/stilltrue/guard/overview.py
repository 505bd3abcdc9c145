"""What a reviewer needs to know of a change, besides its remarks."""

from contextlib import suppress
from typing import TYPE_CHECKING, Literal, NamedTuple

from stilltrue.checkout.branch import changed_shared_files
from stilltrue.errors import InvalidInputError, collect_warnings
from stilltrue.guard.change import Change, ChangedDefinition
from stilltrue.guard.shared_changes import ChangedFinding, changed_findings
from stilltrue.history.changes import is_product_code
from stilltrue.import_graph import ImportGraph
from stilltrue.import_graph.commands import shell_line
from stilltrue.import_graph.users import User, users_among

if TYPE_CHECKING:
    from stilltrue.codebase_memory import CodebaseMemory

_FIRST_TESTS = 5
_MOST_SEARCHED = 40  # each search for users may read much of the project


class UsedDefinition(NamedTuple):
    """A definition that was edited or removed, and the lines that surely use it now."""

    path: str
    name: str
    action: Literal["edited", "removed"]
    users: list[User] | None
    """It is None if they were not looked for."""


class Overview(NamedTuple):
    """The parts of a report on a change that are not remarks."""

    file_count: int
    definitions: list[UsedDefinition]
    """Those outside tests, the most used first."""
    findings: list[ChangedFinding]
    test_commands: list[str]


def overview_of(change: Change, memory: "CodebaseMemory") -> Overview:
    """Find the changed definitions and their users, the changed findings and the first tests."""
    findings = changed_findings(change, changed_shared_files(change.root, change.base), memory)
    if not change.paths:
        return Overview(0, [], findings, [])
    graph, commands = ImportGraph.from_tree(change.after), []
    with collect_warnings(), suppress(InvalidInputError):  # no test can be chosen
        commands = graph.first_commands(change.paths, change.before.read_text, _FIRST_TESTS)
    changed = [
        each
        for file in change.files
        if file.old and is_product_code(file.new or file.old)
        for each in _worth_listing(change.definitions_in(file))
    ]
    definitions = [
        UsedDefinition(
            each.file.new or each.file.old,
            each.name,
            "edited" if each.new else "removed",
            _users(graph, each) if number < _MOST_SEARCHED else None,
        )
        for number, each in enumerate(changed)
    ]
    definitions.sort(key=_reach, reverse=True)
    return Overview(len(change.files), definitions, findings, list(map(shell_line, commands)))


def _reach(definition: UsedDefinition) -> tuple[int, int]:
    """Uses in other files count first, since the reviewer may not have those open."""
    users = definition.users or []
    return sum(user.path != definition.path for user in users), len(users)


def _worth_listing(changed: list[ChangedDefinition]) -> list[ChangedDefinition]:
    """Name an edited method and not its class, but a removed class and not its methods."""
    owners = {each.name.rpartition(".")[0] for each in changed}
    removed = {each.name for each in changed if not each.new}
    return [
        each
        for each in changed
        if each.old and each.name.rpartition(".")[0] not in removed
        if not (each.new and each.name in owners)
    ]


def _users(graph: ImportGraph, changed: ChangedDefinition) -> list[User] | None:
    with collect_warnings(), suppress(InvalidInputError):
        path = changed.file.new or changed.file.old
        uses = graph.uses(path, changed.name, removed=changed.new is None)
        return [user for user in users_among(uses) if user.certain]
    return None
