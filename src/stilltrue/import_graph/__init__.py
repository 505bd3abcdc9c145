"""Which files depend on which, and what a change to one of them can break."""

from stilltrue.import_graph.edge import Edge
from stilltrue.import_graph.graph import ImportGraph
from stilltrue.import_graph.users import User

__all__ = ["Edge", "ImportGraph", "User"]
