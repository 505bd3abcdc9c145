"""The memory's tools. Their docstrings are what the model reads, and every request pays for."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING, Literal, TypedDict

from stilltrue.agent_tools.briefing import most_trusted_first
from stilltrue.agent_tools.checkouts import Checkouts
from stilltrue.agent_tools.commits import CommitSource, format_commits
from stilltrue.agent_tools.graphs import GraphSource, current
from stilltrue.agent_tools.recalling import answer_recall
from stilltrue.agent_tools.routing import follow_worktrees
from stilltrue.checkout.paths import listed, normalise
from stilltrue.checkout.text import one_line
from stilltrue.codebase_memory.finding import about_definition, uncontradicted
from stilltrue.codebase_memory.limits import MAX_TOP_K
from stilltrue.codebase_memory.rendering import format_findings
from stilltrue.errors import InvalidInputError, PathError
from stilltrue.toolkit import Tool, Toolkit, define_tool

if TYPE_CHECKING:
    from stilltrue.codebase_memory import CodebaseMemory, Finding
    from stilltrue.freshness import Place
    from stilltrue.import_graph import ImportGraph

WRITING_TOOLS = ("store_finding", "review_finding")
DESTRUCTIVE_TOOLS = ("review_finding",)  # it takes a finding away, and puts none in its place

_IMPACT_LIMIT = 1450
"""Long findings and commits may take an answer past this, by half of their own limit."""
_IMPACT_FINDINGS_LIMIT = 1000
_IMPACT_COMMITS, _IMPACT_COMMITS_LIMIT = 2, 450
_ATTACHED_FINDINGS_LIMIT = 1500
_RECALLS_COMMITS = "If none answers, it gives commits that may say why."
_LINE_NUMBER = re.compile(r":\d++(?:[:-]\d++)?$")  # models copy it from our own answers


class ToolOptions(TypedDict, total=False):
    """The keyword arguments of `make_tools`, for the hosts that pass them on."""

    recall_top_k: int
    recall_threshold: float
    enable_store: bool
    enable_impact: bool
    enable_review: bool
    enable_history: bool


def make_tools(
    memory: "CodebaseMemory | None",
    graph: "GraphSource | None" = None,
    *,
    recall_top_k: int = 5,
    recall_threshold: float = 0.25,
    enable_store: bool = True,
    enable_impact: bool = True,
    enable_review: bool = False,
    enable_history: bool = True,
) -> Toolkit:
    """The tools that give an agent a memory of a codebase.

    Args:
        memory: Without one, only `impact_analysis` is left.
        graph: An `ImportGraph`, or a function that returns it when a call needs it.
        recall_top_k: The most findings that one recall returns.
        recall_threshold: The least similarity, 0..1, of a recalled finding.
        enable_store: Offer `store_finding`.
        enable_impact: Offer `impact_analysis`, if there is a graph.
        enable_review: Offer `review_finding`, which can retire a finding.
        enable_history: Let `recall_findings` and `impact_analysis` add commits from the memory's
            repository.
    """
    if not 1 <= recall_top_k <= MAX_TOP_K:
        raise InvalidInputError(f"recall_top_k must be 1 to {MAX_TOP_K:,}, not {recall_top_k}.")
    if not 0 <= recall_threshold <= 1:
        raise InvalidInputError(f"recall_threshold must be 0 to 1, not {recall_threshold}.")

    def tools_of(memory: "CodebaseMemory | None", graph: "GraphSource | None") -> Toolkit:
        toolkit = Toolkit()
        commits = CommitSource(memory.root) if memory is not None and enable_history else None
        if memory is not None:
            toolkit.register(_recall_tool(memory, commits, recall_top_k, recall_threshold))
        if memory is not None and enable_store:
            toolkit.register(_store_tool(memory))
        if graph is not None and enable_impact:
            toolkit.register(_impact_tool(memory, graph, commits))
        if memory is not None and enable_review:
            toolkit.register(_review_tool(memory))
        return toolkit

    if memory is None:  # a graph alone may have no folder, and so no worktrees
        return tools_of(None, graph)
    checkouts = Checkouts(memory, graph)
    return follow_worktrees(memory.root, lambda root: tools_of(*checkouts.at(root)))


def _recall_tool(
    memory: "CodebaseMemory", commits: CommitSource | None, top_k: int, threshold: float
) -> Tool:
    def recall_findings(query: str) -> str:
        """Search the stored notes on this codebase. Use it before exploring.

        Each has a status. fresh: its code is unchanged (the note can still be wrong).
        suspect: nearby code changed. stale: its code changed, so re-check it.
        unverified: it has no code to check.

        Args:
            query: A question, topic, identifier or finding's id.
        """
        return answer_recall(memory, commits, query, top_k, threshold)

    tool = define_tool(recall_findings)
    if commits is None:
        return tool
    return define_tool(recall_findings, description=f"{tool.description}\n{_RECALLS_COMMITS}")


def _store_tool(memory: "CodebaseMemory") -> Tool:
    @define_tool
    def store_finding(
        content: str,
        file_path: str = "",
        finding_type: str = "",
        replaces: str = "",
        private: bool = False,
    ) -> str:
        """Save a lasting fact for later sessions: a cause, constraint, pitfall or design reason.

        Skip task progress and what the code says plainly.

        Args:
            content: One self-contained fact. Put the functions and classes it is about in
                backticks: it is flagged when they change.
            file_path: The file it is about. Omit for the whole repository.
            finding_type: Such as bug, gotcha, design or convention.
            replaces: The id of a finding that this one corrects.
            private: True if it is only about this user or machine.
        """
        stored = memory.store(
            content,
            file_path=_LINE_NUMBER.sub("", file_path),
            finding_type=finding_type or None,
            replaces=replaces or None,
            private=private or None,  # only a person can make a private finding public
        )
        receipt = _receipt("Stored", memory.get(stored))
        if similar := memory.similar(stored):
            receipt += (
                "\nThese findings are similar. If yours corrects one, "
                "store yours again with replaces set to that id.\n"
                + format_findings(similar, limit=_ATTACHED_FINDINGS_LIMIT, diffs=False)
            )
        return receipt

    return store_finding


def _impact_tool(
    memory: "CodebaseMemory | None", source: GraphSource, commits: CommitSource | None
) -> Tool:
    @define_tool
    def impact_analysis(file_path: str, symbol: str = "") -> str:
        """See what a change could break, before you edit: who uses the code, and the tests to run.

        Args:
            file_path: Relative to the repository root. A unique ending is enough.
            symbol: The function or class that you will change, such as Cart.total.
        """
        graph, notes, file_path = current(source), "", _LINE_NUMBER.sub("", file_path)
        path = graph.resolve(file_path) if graph.contains(file_path) else file_path  # or deleted
        findings = _findings_on(path, memory, graph) if memory is not None and path else []
        if findings := about_definition(findings, symbol):
            notes = "\n\n" + format_findings(findings, limit=_IMPACT_FINDINGS_LIMIT, diffs=False)
        if commits and (symbol := symbol.strip()):
            room = min(_IMPACT_COMMITS_LIMIT, _IMPACT_FINDINGS_LIMIT - len(notes))
            explaining = commits.explaining(path, symbol, _IMPACT_COMMITS)
            if reasons := format_commits(explaining, limit=room, places=False):
                notes += f"\n\n{reasons}"
        limit = max(_IMPACT_LIMIT - len(notes), _IMPACT_LIMIT - _IMPACT_FINDINGS_LIMIT // 2)
        try:
            return graph.format_impact(path, symbol=symbol.strip(), limit=limit) + notes
        except PathError as error:  # configuration, say, which has findings but no importers
            raise PathError(f"{error}{notes}") from error

    return impact_analysis


def _review_tool(memory: "CodebaseMemory") -> Tool:
    @define_tool
    def review_finding(id: str, outcome: Literal["confirm", "retire", "forget"]) -> str:
        """Settle a finding that you have re-checked against the code.

        Args:
            id: The finding's id.
            outcome: confirm if it still holds, else retire. forget is the same as retire.
        """
        if outcome == "confirm":
            return _receipt("Confirmed", memory.confirm(id))
        return f"Retired finding {memory.retire(id)['id']}."

    return review_finding


def _findings_on(path: str, memory: "CodebaseMemory", graph: "ImportGraph") -> "list[Finding]":
    """A graph built from a dict may put folders in front of the path that the memory knows."""
    ending = path
    with suppress(InvalidInputError):  # the graph explains a bad path
        while not (findings := memory.anchored_in(ending, evidence=False)):
            if (memory.root / ending).exists():
                break
            ending = normalise(ending).partition("/")[2]
            if not graph.contains(ending) or graph.resolve(ending) != path:
                break
        return most_trusted_first(uncontradicted(findings))
    return []


def _receipt(verb: str, finding: "Finding") -> str:
    receipt = f"{verb} {'private ' if finding['private'] else ''}finding {finding['id']}"
    if finding["status"] != "unverified":
        receipt += f", anchored to {listed([_describe(place) for place in finding['anchors']])}"
    if finding["status"] != "fresh":
        receipt += f". It is {finding['status']}: {finding['reason']}"
    return one_line(f"{receipt}.")


def _describe(place: "Place") -> str:
    return f"{place['symbol']} in {place['path']}" if place["symbol"] else f"all of {place['path']}"
