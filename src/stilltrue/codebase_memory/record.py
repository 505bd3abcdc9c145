"""A finding as it is stored. It holds no verdict: that depends on the checkout in hand."""

# ruff: noqa: RUF012 (a record is never changed, so its empty default can be shared)

from collections.abc import Iterable
from typing import Any, NamedTuple, NotRequired, TypedDict

from stilltrue.codebase_memory.limits import metadata_that_fits
from stilltrue.freshness.stored.anchor import AnchorSet, Status, merged
from stilltrue.freshness.stored.statuses import BEST_FIRST


class Correction(NamedTuple):
    """The ids of a finding and of one that was stored to replace it."""

    earlier: str
    later: str


class Settling(TypedDict):
    """One time that `settle` confirmed or wrote a record."""

    by: str
    """What answered. It is "" where a person has since vouched for the finding."""
    quote: NotRequired[str]
    """The code that decided. It stays in the database, since git may never be given that code."""
    undone: NotRequired[str]
    """When it was taken back."""


class Record(NamedTuple):
    id: str
    content: str
    """The text, which is "" once the finding is forgotten."""
    file_path: str
    """As it was first stored. The anchors tell where the code is now."""
    finding_type: str
    metadata: dict[str, Any]
    anchors: list[AnchorSet]
    created_at: str
    replaces: str | None = None
    replaced_by: str | None = None
    """Its first correction. Which of the two applies is worked out for each checkout."""
    replaced_statuses: dict[str, Status] = {}
    """The status that each finding had when this one replaced it. Format 1 did not record it."""
    revised_at: str = ""
    """When its type and metadata were last set. Format 1 did not record it."""
    private: bool = False
    """Whether it is for its author alone. Such a record is never written to `.stilltrue/`."""
    settlings: dict[str, Settling] = {}
    """By the time of the anchors that each added, or else of the record. It only ever grows."""
    is_retirement: bool = False
    """Whether it is a correction that never had a text: it only ends the finding it `replaces`."""
    forgotten_when: Status | None = None
    """Its status in the checkout where it was forgotten. Formats 1 and 2 did not record it."""

    @property
    def is_forgotten(self) -> bool:
        """Whether it has no text to list or search, which is also so of a retirement."""
        return not self.content

    @property
    def searched_text(self) -> str:
        return searched_text(self.file_path, self.content)

    @property
    def last_revised(self) -> str:
        """The time by which the later of two copies is told."""
        return self.revised_at or max((s["at"] for s in self.anchors), default=self.created_at)

    @property
    def settled_at(self) -> str:
        """The time of the latest settling that stands, or "" if there is none."""
        return max((at for at, each in self.settlings.items() if "undone" not in each), default="")

    @property
    def settled_by(self) -> str:
        return self.settlings[at]["by"] if (at := self.settled_at) else ""

    @property
    def is_withdrawn(self) -> bool:
        """Whether it is a correction or a retirement that `settle` wrote, and that was undone."""
        return self._is_undone(self.created_at)

    def standing(self, sets: Iterable[AnchorSet]) -> list[AnchorSet]:
        """Leave out the anchors of confirmations that were undone."""
        return [s for s in sets if s["at"] == self.created_at or not self._is_undone(s["at"])]

    def _is_undone(self, at: str) -> bool:
        return "undone" in self.settlings.get(at, ())

    def with_settling(self, at: str, settling: Settling | None) -> "Record":
        """Note who vouched for the finding at a time. None is a person, or their own agent."""
        if settling is None and not self.settled_by:
            return self
        return self._replace(settlings={**self.settlings, at: settling or {"by": ""}})

    def without_quotes(self) -> "Record":
        settlings = {at: each.copy() for at, each in self.settlings.items()}
        for each in settlings.values():
            each.pop("quote", None)
        return self._replace(settlings=settlings)

    @property
    def corrections(self) -> set[Correction]:
        """The corrections that this record tells of, with itself on either side."""
        replaced = {*self.replaced_statuses, self.replaces} - {self.id}
        found = {Correction(earlier, self.id) for earlier in replaced if earlier}
        if self.replaced_by and self.replaced_by != self.id:
            found.add(Correction(self.id, self.replaced_by))
        return found

    def tombstone(self) -> "Record":
        """Return the record without its text: enough to keep an older copy from reviving it."""
        return self.without_quotes()._replace(
            content="", file_path="", finding_type="", metadata={}, anchors=[], revised_at=""
        )


def newest_first(records: Iterable[Record]) -> list[Record]:
    return sorted(records, key=lambda record: (record.created_at, record.id), reverse=True)


def without_private(records: Iterable[Record]) -> list[Record]:
    """Keep what others may have. For them, a private correction has replaced nothing."""
    given = list(records)
    private = {record.id for record in given if record.private}
    return [
        record._replace(replaced_by=None) if record.replaced_by in private else record
        for record in given
        if not record.private
    ]


def reconciled(ours: Record | None, theirs: Record) -> Record:
    """Join two copies of one finding. Our text stands, and what either forgot stays forgotten."""
    if ours is None:
        return theirs
    settlings = theirs.settlings | ours.settlings
    for at in ours.settlings.keys() & theirs.settlings.keys():
        settlings[at] = theirs.settlings[at] | ours.settlings[at]
    joined = ours._replace(
        settlings=dict(sorted(settlings.items())),
        is_retirement=ours.is_retirement or theirs.is_retirement,
        replaces=ours.replaces or theirs.replaces,
        replaced_by=ours.replaced_by or theirs.replaced_by,
        replaced_statuses={**theirs.replaced_statuses, **ours.replaced_statuses},
    )
    if ours.is_forgotten or theirs.is_forgotten:
        # The better a finding was when it was forgotten, the more checkouts lose it.
        whens = [each.forgotten_when for each in (ours, theirs) if each.forgotten_when]
        when = min(whens, key=BEST_FIRST.index, default=None)
        erased = joined.tombstone()._replace(forgotten_when=when)
        return erased._replace(settlings=joined.settlings) if joined.is_retirement else erased
    joined = joined._replace(anchors=merged(joined.standing([*ours.anchors, *theirs.anchors])))
    older, newer = sorted((theirs, ours), key=lambda record: record.last_revised)
    if (older.finding_type, older.metadata) == (newer.finding_type, newer.metadata):
        return joined._replace(revised_at=max(ours.revised_at, theirs.revised_at))
    return joined._replace(
        finding_type=newer.finding_type,
        metadata=metadata_that_fits(ours.id, newer.metadata, older.metadata),
        revised_at=newer.revised_at,
    )


def searched_text(file_path: str, content: str) -> str:
    return f"{file_path}: {content}" if file_path else content
