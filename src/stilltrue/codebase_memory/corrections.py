"""Which of a finding and its corrections applies in the checkout in hand.

A correction applies, unless the checkout has the code that the earlier finding rested on and not
the later one's. That is told by verdicts and not by commits, so a squash or a rebase changes
nothing. A retirement is a correction without a text, so where it applies there is no finding.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from graphlib import CycleError, TopologicalSorter

from stilltrue.codebase_memory.record import Correction, Record, newest_first
from stilltrue.codebase_memory.view import View
from stilltrue.freshness import Snapshot, Status
from stilltrue.freshness.stored.statuses import BEST_FIRST


class Corrections:
    """One call's answers. Each family of findings is read once, and judged only if need be."""

    def __init__(
        self, view: View, snapshot: Snapshot, status_of: Callable[[Record], Status]
    ) -> None:
        self._snapshot = snapshot
        self._view = view
        self._status_of = status_of
        self._loaded: set[str] = set()
        self._records: dict[str, Record] = {}
        self._later: dict[str, set[str]] = defaultdict(set)
        self._earlier: dict[str, set[str]] = defaultdict(set)
        self._replaced_by: dict[str, str | None] = {}

    def load(self, ids: Iterable[str]) -> None:
        """Read the families of many findings at once, which saves a query for each."""
        waiting, related = set(ids) - self._loaded, set[str]()
        while waiting:
            self._loaded |= waiting
            for earlier, later in self._view.corrections(waiting):
                self._later[earlier].add(later)
                self._earlier[later].add(earlier)
                related |= {earlier, later}
            waiting = related - self._loaded
        self._records |= self._view.get(related)

    def replaced_by(self, id: str) -> str | None:
        """Give the id of the finding that displaces this one here, or None if this one applies."""
        if id not in self._loaded:
            self.load([id])
        if id not in self._replaced_by and (self._later.get(id) or self._earlier.get(id)):
            self._settle(self._reach(id, self._later, self._earlier))
        return self._replaced_by.get(id)

    def retirement(self, id: str) -> Record | None:
        """Give the retirement that ends a finding in this checkout, if one does."""
        other = self._records.get(self.replaced_by(id) or "")
        return other if other and other.is_retirement else None

    def family(self, id: str) -> set[str]:
        """Give the ids of a finding and of all that are linked to it by corrections."""
        self.load([id])
        return self._reach(id, self._later, self._earlier)

    def is_open(self, record: Record) -> bool:
        """Tell whether a finding may be confirmed or corrected here.

        One that applies may. So may an outdated one on a third version of the code, where neither
        it nor what displaces it holds.
        """
        if self.replaced_by(record.id) is None:
            return True
        if self.retirement(record.id) or record.is_withdrawn:
            return False
        applying = (self._records[id] for id in self.family(record.id) if self._applies(id))
        if self._status_when_replaced(record) == "fresh":
            return False
        return all(self._status_of(each) == "stale" for each in (record, *applying))

    def is_for_other_code(self, record: Record) -> bool:
        """Tell whether a correction gives way here to a finding that it replaced."""
        displacing = self.replaced_by(record.id)
        return any(earlier.id == displacing for earlier in self.predecessors(record))

    def predecessors(self, record: Record) -> list[Record]:
        """List the findings that this one replaced, and those that they did, newest first."""
        self.load([record.id])
        earlier = self._reach(record.id, self._earlier) - {record.id}
        return newest_first(self._records[id] for id in earlier if self._is_active(id))

    def _settle(self, family: set[str]) -> None:
        """Work back from the latest corrections to what stands for each earliest finding."""
        void = set(filter(self._replaces_nothing_here, family))
        for id in family:
            self._later[id] -= void
        later = {id: set(self._later[id]) for id in sorted(family)}
        # For each finding, the one that would apply among itself and all that corrected it.
        standing: dict[str, Record | None] = {}
        for id in self._latest_first(later):
            rivals = [rival for each in later[id] if (rival := standing[each])]
            rivals = [rival for rival in rivals if not self._was_retired_over(id, rival)]
            best = self._best(rivals) if rivals else None
            is_better = self._is_active(id) and (not later[id] or self._holds_better(id, best))
            standing[id] = self._records[id] if is_better else best
        earliest = family.difference(*later.values())
        applying = {record.id for id in earliest if (record := standing[id])}
        for id in family:
            # Name its own correction if it has one, preferably one that applies.
            retirements = [] if applying else [each.id for each in self._retirements(id)]
            displacing = [*sorted(later[id] & applying), *retirements]
            displacing += [*sorted(later[id]), *sorted(applying)]
            self._replaced_by[id] = None if id in applying else next(iter(displacing), id)

    def _replaces_nothing_here(self, id: str) -> bool:
        """Tell whether a correction was withdrawn, or is a retirement of another branch."""
        record = self._records.get(id)
        if record and record.is_withdrawn:
            return True
        if not record or not record.is_retirement:
            return False
        from stilltrue.codebase_memory.retirements import is_of_another_branch

        return is_of_another_branch(self._snapshot, record)

    def _retirements(self, id: str) -> list[Record]:
        later = (self._records.get(each) for each in self._later.get(id, ()))
        return newest_first(each for each in later if each and each.is_retirement)

    def _was_retired_over(self, id: str, correction: Record) -> bool:
        """Tell whether a finding was retired after a correction that is for other code than this.

        Such a correction must not take its place here, for its code is still not here.
        """
        is_later = any(each.created_at > correction.created_at for each in self._retirements(id))
        if not is_later or not self._is_active(id):
            return False
        return self._rank(self._records[id]) < self._rank(correction)

    def _latest_first(self, later: dict[str, set[str]]) -> list[str]:
        """Order a family. Where findings replaced each other, the oldest is no longer replaced."""
        while True:
            try:
                return list(TopologicalSorter({k: sorted(later[k]) for k in later}).static_order())
            except CycleError as error:
                circle = error.args[1]
                steps = map(Correction, circle[1:], circle)
                oldest = min(steps, key=lambda step: self._age(step.earlier))
                later[oldest.earlier].remove(oldest.later)

    def _best(self, rivals: list[Record]) -> Record:
        """Choose among corrections of one finding as every clone with the same code would."""
        ordered = newest_first(rivals)
        return ordered[0] if len(ordered) == 1 else min(ordered, key=self._rank)

    def _holds_better(self, id: str, correction: Record | None) -> bool:
        """Tell whether a replaced finding applies again in this checkout.

        Its status must be better than when it was replaced, and better than its correction's. If
        that was forgotten, it must be fresh. A retirement has no status to be better than.
        """
        record = self._records[id]
        status_then = self._status_when_replaced(record)
        if status_then == "fresh":  # it was simply wrong, so no code needs judging
            return False
        rival_status: Status = "stale" if self._retirements(id) else "suspect"
        if correction:
            rival_status = self._status_of(correction)
        if rival_status == "fresh":
            return False
        return self._rank(record) < min(map(BEST_FIRST.index, (status_then, rival_status)))

    def _status_when_replaced(self, record: Record) -> Status:
        """Give the best status at which it was replaced. A `fresh` one was simply wrong."""
        statuses = (self._status_for(record, later) for later in self._later.get(record.id, ()))
        return min(statuses, key=BEST_FIRST.index, default="stale")

    def _status_for(self, record: Record, later: str) -> Status:
        """Give a finding's status when `later` replaced it. Format 1's is told from the anchors."""
        correction = self._records.get(later)
        if correction is None:
            return "fresh"
        if status := correction.replaced_statuses.get(record.id):
            return "fresh" if status == "unverified" else status
        from stilltrue.freshness.sharing.portable import code_differs

        return "suspect" if code_differs(record.anchors, correction.anchors[:1]) else "fresh"

    def _rank(self, record: Record) -> int:
        return BEST_FIRST.index(self._status_of(record))

    def _applies(self, id: str) -> bool:
        return self._is_active(id) and self._replaced_by[id] is None

    def _is_active(self, id: str) -> bool:
        record = self._records.get(id)
        return record is not None and not record.is_forgotten and not record.is_withdrawn

    def _age(self, id: str) -> tuple[str, str]:
        return self._records[id].created_at if id in self._records else "", id

    @staticmethod
    def _reach(id: str, *links: dict[str, set[str]]) -> set[str]:
        """Find every id that these links lead to from `id`, itself included."""
        found, waiting = {id}, [id]
        while waiting:
            current = waiting.pop()
            new = {other for each in links for other in each.get(current, ())} - found
            found |= new
            waiting += new
        return found
