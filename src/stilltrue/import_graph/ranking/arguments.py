"""What the test runners take to run some cases."""

from collections.abc import Callable, Iterable

from stilltrue.import_graph.file_graph import FileGraph
from stilltrue.import_graph.ranking.blocks import case_support
from stilltrue.languages.cases import Case
from stilltrue.languages.imports import BaseResolver


def case_arguments(
    graph: FileGraph,
    cases: Iterable[Case],
    spell: Callable[[str], str],
    *,
    single_command: bool = False,
) -> list[str]:
    """Return the arguments for one family of languages after another.

    With `single_command`, each item is exactly one argument, and never a line of several.
    """
    by_resolver: dict[BaseResolver | None, list[Case]] = {}
    for case in cases:
        by_resolver.setdefault(graph.resolvers.of(case.path), []).append(case)
    arguments = []
    for resolver, own_cases in by_resolver.items():
        support = case_support(own_cases[0].path)
        if resolver is None or support is None:
            arguments += [spell(case.path) for case in own_cases]
        elif single_command and support.single_command:
            arguments += support.single_command(resolver, own_cases, spell)
        else:
            arguments += support.arguments(resolver, own_cases, spell)
    return arguments
