"""What a change did to one file, and whether that takes back what a fix did."""

import re
from collections import Counter
from collections.abc import Collection
from functools import cached_property

from stilltrue import deadline
from stilltrue.guard.change import Change, ChangedDefinition, ChangedFile
from stilltrue.guard.undoes.difference import (
    Difference,
    Phrase,
    Repair,
    is_mostly_in,
    is_reordering,
    outermost,
)
from stilltrue.guard.undoes.hunks import Hunk, hunks, squeezed_lines
from stilltrue.history.changes import is_product_code
from stilltrue.languages.outline import Definition

_WORD = re.compile(r"\w+")
_LEAST_REVERSED = 0.8
_LEAST_REPLACED = 0.25
"""A fix that removed less than this share of what it wrote counts as one that only added."""
_FEWEST_PUT_BACK = 3
"""The phrases that one token is in. A rewrite may bring back fewer by chance."""


class Arrivals:
    """The code that a change wrote in any file, where lines that left one place may be found."""

    def __init__(self, change: Change) -> None:
        self._change = change

    @cached_property
    def definitions(self) -> dict[str, list[Definition]]:
        """The new definitions, by their short names."""
        found: dict[str, list[Definition]] = {}
        for each in self._change.definitions:
            if each.new and not each.old:
                found.setdefault(each.new.short_name, []).append(each.new)
        return found

    def hold(self, repair: Repair) -> bool:
        """Return whether some definition, such as a caller, gained most of what a repair wrote."""
        wrote = repair.difference.gained
        return any((wrote & each).total() > wrote.total() / 2 for each in self._gains)

    @cached_property
    def _gains(self) -> list[Counter[Phrase]]:
        gains = []
        for file, _, old, new in self._change.definitions:
            deadline.check()
            if new and new.kind != "class" and is_product_code(file.new):
                gains.append(Difference.between([old] if old else [], [new]).gained)
        return gains


class FileEdit:
    """The change to one file that is there both before and after."""

    def __init__(self, change: Change, file: ChangedFile, arrivals: Arrivals) -> None:
        self._change, self.file, self._arrivals = change, file, arrivals
        self._new_text = change.after.read_text(file.new)
        self._old_text = change.before.read_text(file.old) or ""
        self.old, self.new = squeezed_lines(self._old_text), squeezed_lines(self._new_text or "")

    @cached_property
    def hunks(self) -> list[Hunk]:
        return [] if self._new_text is None else hunks(self.old, self.new)

    @cached_property
    def removed_lines(self) -> list[int]:
        """The old lines that were deleted or edited, unless the tokens are all the same."""
        numbers = [n for hunk in self.hunks for n in hunk.old if _WORD.search(self.old[n - 1])]
        if not numbers or not (olds := self._wholes[0]):
            return []
        changed = {each.name for each in self._change.definitions_in(self.file)}
        unchanged = {
            line
            for name, each in olds[0].outline.definitions.items()
            if name not in changed and each.kind != "class"
            for first, last in each.spans
            for line in range(first, last + 1)
        }
        numbers = [number for number in numbers if number not in unchanged]
        return numbers if numbers and (changed or self._whole_difference.size) else []

    def reordered_lines(self) -> list[int]:
        """List the old lines of each function whose statements are only in another order."""
        return [
            line
            for _, _, old, new in self._change.definitions_in(self.file)
            if old and new and old.kind == "function" and is_reordering(old, new)
            for first, last in old.spans
            for line in range(first, last + 1)
        ]

    def old_text_of(self, lines: Collection[int]) -> str:
        """Return some of the old lines as they were written."""
        every = self._old_text.split("\n")
        return "\n".join(every[line - 1] for line in lines)

    def place_of(self, line: int) -> int:
        """Return the new line at which the edit nearest to an old line starts."""
        nearest = min(self.hunks, key=lambda it: max(it.old.start - line, line - it.old.stop + 1))
        start = nearest.new.start
        return min(start, max(len(self.new) - (not self.new[-1]), 1))

    def takes_back(self, repair: Repair, lines: Collection[int]) -> bool:
        """Return whether it reverses a repair, given the removed lines that the repair wrote.

        Putting back the code from before the fix is proof enough. If the fix only added, its
        lines must go with nothing new in their place, or they may have gone to a helper.
        """
        if repair.is_in_definitions:
            olds, news = self._definitions_around(lines)
            now = Difference.between(olds, news)
        else:
            (olds, news), now = self._wholes, self._whole_difference
        done = repair.difference
        undone = done.reversed_by(now)
        if undone.size < _LEAST_REVERSED * done.size:
            return False
        if undone.lost.total() >= max(_LEAST_REPLACED * done.gained.total(), _FEWEST_PUT_BACK):
            return True
        around = [hunk for hunk in self.hunks if any(line in hunk.old for line in lines)]
        removed = sum(bool(_WORD.search(self.old[n - 1])) for hunk in around for n in hunk.old)
        known = repair.earlier_tokens.union(*(each.tokens for each in olds))
        brought = {token for each in news for token in each.tokens} - known
        if removed > 2 * len(lines) and (brought or not repair.is_in_definitions):
            return False  # the code that needed the fix has gone with it, or was rewritten
        written = (self._new_text or "").split("\n")
        words = _WORD.findall(" ".join(written[n - 1] for hunk in around for n in hunk.new))
        return brought.isdisjoint(words) and not self._arrivals.hold(repair)

    def _definitions_around(
        self, lines: Collection[int]
    ) -> tuple[list[Definition], list[Definition]]:
        """Return the functions and constants that held some lines and remain, then and now."""
        changed = self._change.definitions_in(self.file)
        pairs = [
            (each.old, new)
            for each in changed
            if each.old
            and each.old.kind != "class"
            and any(first <= line <= last for first, last in each.old.spans for line in lines)
            and (new := each.new or self._moved(each))
            and len(new.spans) >= len(each.old.spans)  # or the fix may have gone with an overload
        ]
        return outermost([old for old, _ in pairs]), outermost([new for _, new in pairs])

    def _moved(self, gone: ChangedDefinition) -> Definition | None:
        """Find one that is gone: by its name in any file, or by most of its code in this one."""
        found = self._arrivals.definitions.get(gone.name.rpartition(".")[2], [])
        if not found and (old := gone.old):
            changed = self._change.definitions_in(self.file)
            added = (each.new for each in changed if each.new and not each.old)
            found = [new for new in added if new.kind == old.kind and is_mostly_in(new, old)]
        return found[0] if len(found) == 1 else None

    @property
    def _wholes(self) -> tuple[list[Definition], list[Definition]]:
        old = self._change.index_before.outline(self.file.old)
        new = self._change.index_after.outline(self.file.new)
        return ([old.whole], [new.whole]) if old and new else ([], [])

    @cached_property
    def _whole_difference(self) -> Difference:
        return Difference.between(*self._wholes)
