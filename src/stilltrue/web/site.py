"""What the pages share, and what they answer with."""

import threading
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from stilltrue.agent_tools.commits import CommitSource
from stilltrue.agent_tools.graphs import GraphSource
from stilltrue.checkout import Checkout
from stilltrue.codebase_memory import CodebaseMemory, Finding
from stilltrue.web.survey import BackgroundSurvey

Query = Mapping[str, str]


class Notice(NamedTuple):
    kind: Literal["done", "warning"]
    text: str
    finding: Finding | None = None
    spent_drafts: Sequence[str] = ()
    """The ids under which the browser may hold a correction that is no longer wanted."""
    undo_url: str = ""


class Page(NamedTuple):
    template: str
    values: dict[str, Any]
    error: Exception | None = None


class ReviewSite:
    def __init__(self, memory: CodebaseMemory, graph: "GraphSource | None") -> None:
        self.memory = memory
        self.graph = graph
        """None in a folder that is no project. That may be a whole disk, so it is not searched."""
        self.graph_lock = threading.Lock()
        self.checkout = Checkout(memory.root, scanned=graph is not None)
        self.commits = CommitSource(memory.root)
        self.survey = BackgroundSurvey()
        self.notices: list[Notice] = []
        """For the next page that is shown. A site has one user."""
