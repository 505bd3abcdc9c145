"""The bare arguments that the test runners take to run some cases."""

from collections.abc import Callable, Iterable

from stilltrue.import_graph.commands import by_resolver
from stilltrue.import_graph.file_graph import FileGraph
from stilltrue.import_graph.ranking.blocks import case_support
from stilltrue.languages.cases import Case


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
    arguments = []
    for resolver, own_cases in by_resolver(graph, cases).items():
        support = case_support(own_cases[0].path)
        if support and single_command and support.single_command:
            arguments += support.single_command(resolver, own_cases, spell)
        elif support and support.arguments:
            arguments += support.arguments(resolver, own_cases, spell)
        else:
            files = dict.fromkeys(case.path for case in own_cases)
            arguments += resolver.runner_arguments(list(files), spell)
    return arguments
