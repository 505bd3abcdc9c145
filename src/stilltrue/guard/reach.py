"""Whether a change can bear on a finding, told without resolving any name.

Judging a finding follows all that its code uses, which is too slow to do for each one on a file.
"""

import re
from functools import cache

from stilltrue.checkout.links import Links
from stilltrue.codebase_memory.record import Record
from stilltrue.freshness import Anchor
from stilltrue.freshness.reading.surroundings import hashes_around
from stilltrue.freshness.stored.anchor import anchors_of
from stilltrue.freshness.stored.schemes import TEXT
from stilltrue.guard.change import Change, ChangedFile
from stilltrue.languages.outline import Definition
from stilltrue.languages.registry import language_of

_WORD = re.compile(r"\w+")


class Reach:
    """Tells the findings that one change surely leaves alone from those that need judging.

    Args:
        follows_calls: Whether a change to a function or class that a finding's code uses counts.
            One to a constant always does, since a new value can contradict the finding.
    """

    def __init__(self, change: Change, follows_calls: bool) -> None:
        self._change, self._paths = change, set(change.paths)
        self._follows_calls = follows_calls
        self._links = Links(change.index_after.tree)
        self._edited = cache(self._edited_names)

    def may_reach(self, record: Record) -> bool:
        anchors = [anchor for each in record.anchors for anchor in anchors_of(each)]
        return not anchors or any(map(self._may_reach, anchors))

    def _may_reach(self, anchor: Anchor) -> bool:
        path, change = self._links.real_path(anchor.path), self._change
        if not anchor.symbol or anchor.scheme == TEXT or not language_of(path):
            return True
        new = change.index_after.definition(path, anchor.symbol)
        if new is None:  # it may have moved to a changed file
            return True
        if path in self._paths:
            old = change.index_before.definition(path, anchor.symbol)
            if (
                old is None
                or anchor.siblings
                or hashes_around(path, old) != hashes_around(path, new)
            ):
                return True
            if anchor.symbol in (self._edited(path) or ()) or _heading(old) != _heading(new):
                return True
        words = set(_WORD.findall("\n".join(new.lines)))
        uses = [use.location for use in anchor.recorded_uses.values()]
        for file in self._paths & {path, *anchor.digests, *(home for home, _ in uses)}:
            if (names := self._edited(file)) is None:
                return True
            if not self._follows_calls:
                names = names & self._edited_constants(file)
            used = {symbol for home, symbol in uses if home == file}
            # The parts of a class, such as `Cart.<settings>`, are no definitions of an outline.
            parts = (it for it in used if it.endswith(">") and it.partition(".<")[0] in names)
            if not used.isdisjoint(names) or any(self._differs(file, it) for it in parts):
                return True
            if any(name.rpartition(".")[2] in words for name in names):  # a use that is newer
                return True
        return False

    def _edited_names(self, path: str) -> set[str] | None:
        """Return the definitions and imports that differ in a file, or None if any may."""
        change = self._change
        then, now = change.index_before.outline(path), change.index_after.outline(path)
        if not (language_of(path) and then and now) or then.wildcards != now.wildcards:
            return None
        imported = then.imports.keys() | now.imports.keys()
        names = {name for name in imported if then.imports.get(name) != now.imports.get(name)}
        return names | {each.name for each in change.definitions_in(ChangedFile(path, path))}

    def _edited_constants(self, path: str) -> set[str]:
        edited = self._change.definitions_in(ChangedFile(path, path))
        return {each.name for each in edited if each.old and each.old.kind == "constant"}

    def _differs(self, path: str, symbol: str) -> bool:
        old = self._change.index_before.definition(path, symbol)
        new = self._change.index_after.definition(path, symbol)
        return not (old and new) or (old.lines != new.lines and old.fingerprint != new.fingerprint)


def _heading(definition: Definition) -> list[str]:
    """Return the lines of its class that are in no member, such as bases and decorators."""
    owner = definition.outline.definitions.get(definition.owner)
    if owner is None:
        return []
    inner = {n for it in owner.members for first, last in it.spans for n in range(first, last + 1)}
    numbers = (n for first, last in owner.spans for n in range(first, last + 1) if n not in inner)
    lines = definition.outline.lines
    return [line for n in numbers if n <= len(lines) and (line := lines[n - 1].strip())]
