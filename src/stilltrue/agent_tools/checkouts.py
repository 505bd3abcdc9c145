"""The memory and the graph of whichever worktree an agent works in."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from stilltrue.agent_tools.graphs import GraphSource, graph_on_demand
from stilltrue.checkout.roots import Worktrees

if TYPE_CHECKING:
    from stilltrue.codebase_memory import CodebaseMemory

CHECKOUT_ARGUMENT = "checkout"
"""Every tool takes the agent's folder under this name. A hook adds it, so no schema lists it."""

WORKTREES_KEPT = 8


class OpenCheckout(NamedTuple):
    memory: "CodebaseMemory"
    graph: "GraphSource | None"


class Checkouts:
    """Opens other worktrees as they are asked for, and keeps the latest few."""

    def __init__(self, memory: "CodebaseMemory", graph: "GraphSource | None") -> None:
        self.worktrees = Worktrees(memory.root)
        self._first = OpenCheckout(memory, graph)
        self._recent = lru_cache(WORKTREES_KEPT)(self._open)

    def at(self, root: Path) -> OpenCheckout:
        return self._first if root == self._first.memory.root else self._recent(root)

    def _open(self, root: Path) -> OpenCheckout:
        graph = None if self._first.graph is None else graph_on_demand(root)
        return OpenCheckout(self._first.memory.in_checkout(root), graph)
