"""What every rule does: pick the references that do not hold now, then ask what they meant."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Literal, NamedTuple

from stilltrue.checkout.commits import LogEntry
from stilltrue.checkout.history import Ancestry
from stilltrue.notes.alarm import Status
from stilltrue.notes.origins import Origin
from stilltrue.notes.present import Present
from stilltrue.notes.references import Citation


class FileCitation(NamedTuple):
    """A reference, and the file that makes it."""

    file: str
    reference: Citation


class Ruling(NamedTuple):
    """What became of one reference."""

    status: Status | Literal["fresh"]
    reason: str = ""
    commit: LogEntry | None = None
    """The commit that outdated it, if one is known to have."""
    new_spelling: str = ""
    """What the reference's text should be now, if that is certain."""


FRESH = Ruling("fresh")


class Rule(ABC):
    """Judges one kind of reference."""

    def __init__(self, present: Present, history: Ancestry, base: str | None) -> None:
        self.present = present
        self.history = history
        self.base = base
        """The commit since which changes count, if only a branch's changes do."""

    @abstractmethod
    def in_doubt(self, mentions: Sequence[FileCitation]) -> list[FileCitation]:
        """Return the mentions that today's files do not bear out. It is called once, first."""

    @abstractmethod
    def judge(self, mention: FileCitation, origin: Origin) -> Ruling | None:
        """Say what became of what a mention meant at its origin, or None if it meant nothing."""

    def judge_unknown(self, mention: FileCitation) -> Ruling | None:
        """Judge a mention that meant nothing in the project when it was written."""
        return None

    def is_missing(self, mention: FileCitation) -> bool:
        """Return whether a mention in doubt is worth reporting when there is no history to ask."""
        return mention.reference.setting not in ("prose", "example")
