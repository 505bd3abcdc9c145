"""What to tell an agent unasked at each moment of a conversation, without repeating it."""

from typing import TYPE_CHECKING

from stilltrue.agent_tools.briefing import BRIEFING_LIMIT, brief
from stilltrue.agent_tools.graphs import GraphSource
from stilltrue.agent_tools.guidance import RECHECK, when_to_use
from stilltrue.agent_tools.ledger import Ledger
from stilltrue.checkout import Checkout
from stilltrue.codebase_memory.finding import uncontradicted
from stilltrue.codebase_memory.rendering import format_findings

if TYPE_CHECKING:
    from stilltrue.codebase_memory import CodebaseMemory, Finding

_STRONG_MATCH = 0.45  # a cosine; an unasked finding must clear a higher bar than a recalled one
_MATCHES_SHOWN = 3
_PROMPT_LENGTH = 2000  # enough to tell the topic; embedding a pasted log would hold the agent up
_NOTES_LIMIT = 1000


class Conversation:
    """Each method returns the text to add to the agent's context, or "" for nothing."""

    def __init__(
        self,
        ledger: Ledger,
        memory: "CodebaseMemory",
        graph: "GraphSource | None",
        *,
        can_store: bool = True,
    ) -> None:
        self._memory = memory
        self._graph = graph
        self._can_store = can_store
        self._checkout = Checkout(memory.root)
        self._ledger = ledger

    def start_over(self) -> None:
        """The agent has lost its context, and with it all that it was told."""
        self._ledger.clear()

    def opening(self) -> str:
        if not self._ledger.claim("opening"):
            return ""
        self._ledger.drop_old_conversations()
        parts = [when_to_use(can_store=self._can_store)]
        if findings := self._memory.list_all(evidence=False):
            parts.append(
                f"Findings stored: {len(findings)}, of which {len(_stale(findings))} stale."
            )
        if notes := [f for f in findings if not f["file_path"] and f["status"] != "stale"]:
            # One that names code will come up anyway, when that code is read.
            notes.sort(key=lambda note: bool(note["anchors"]))
            parts.append(format_findings(notes, limit=_NOTES_LIMIT, diffs=False))
        return "\n".join(parts)

    def on_prompt(self, prompt: str) -> str:
        if not (query := prompt.strip()[:_PROMPT_LENGTH]):
            return ""
        recalled = self._memory.recall(query, top_k=_MATCHES_SHOWN, score_threshold=_STRONG_MATCH)
        news = [
            finding
            for finding in uncontradicted(recalled)
            if finding["similarity"] >= _STRONG_MATCH  # a match by keyword alone is not strong
            and self._ledger.claim(f"match {finding['id']} {finding['status']}")
        ]
        return _headed("These findings may bear on the request.", news)

    def after_read(self, file: str, lines: range) -> str:
        path = self._checkout.relative(file)
        if self._ledger.get(self._key("briefing", path)) is not None:
            return ""
        findings = self._findings_in(path)
        if not uncontradicted(findings) or not self._ledger.claim(self._key("briefing", path)):
            return ""
        self._note_stale(path, findings)
        return brief(path, findings, self._graph, lines)

    def before_edit(self, file: str) -> None:
        path = self._checkout.relative(file)
        self._note_stale(path, self._findings_in(path))

    def after_edit(self, file: str) -> str:
        path = self._checkout.relative(file)
        stale_before = (self._ledger.get(self._key("stale", path)) or "").split()
        findings = self._findings_in(path)
        self._note_stale(path, findings)
        news = [finding for finding in _stale(findings) if finding["id"] not in stale_before]
        advice = f" {RECHECK}" if self._can_store else ""
        return _headed(f"Your edit made these findings stale.{advice}", news)

    def _key(self, kind: str, path: str) -> str:
        """The same file in another worktree has other verdicts, so it is news again."""
        return f"{kind} {self._checkout.root / path}"

    def _findings_in(self, path: str) -> "list[Finding]":
        if not self._checkout.exists(path):
            return []
        return self._memory.anchored_in(path, evidence=False)

    def _note_stale(self, path: str, findings: "list[Finding]") -> None:
        if findings:
            self._ledger.put(self._key("stale", path), " ".join(f["id"] for f in _stale(findings)))


def _stale(findings: "list[Finding]") -> "list[Finding]":
    return [finding for finding in findings if finding["status"] == "stale"]


def _headed(heading: str, findings: "list[Finding]") -> str:
    if not findings:
        return ""
    room = BRIEFING_LIMIT - len(heading) - 1
    return f"{heading}\n{format_findings(findings, limit=room, diffs=False)}"
