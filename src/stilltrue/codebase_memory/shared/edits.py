"""A reviewer's edits to the files that `share` wrote, as one checkout has them.

A file's name holds a hash of what `share` wrote in it, which is how an edit is told.
"""

from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from stilltrue.freshness.stored.anchor import AnchorSet, in_full, merged


class HandEdit(NamedTuple):
    """A finding's file that no longer says what `share` wrote."""

    id: str
    content: str
    front_matter: str
    """As `share` would write it, with both lines of ---."""
    name_hash: str

    def replaced(self, content: str) -> bool:
        """Tell whether this is the text that `share` wrote, and the edit changed its words."""
        is_original = name_hash(f"{self.front_matter}{content}\n") == self.name_hash
        return is_original and unwrapped(content) != unwrapped(self.content)


def name_hash(text: str) -> str:
    """Give the hash that is in the name of a file with this text."""
    return sha256(text.encode()).hexdigest()[:6]


def unwrapped(content: str) -> str:
    """Give a text on one line, so that a formatter's line breaks make no difference."""
    return " ".join(content.split())


def with_named_code(sets: Sequence[AnchorSet], named: Sequence[AnchorSet]) -> list[AnchorSet]:
    """Add to each set the code that an edited text names and the set has no anchor on.

    No anchor is replaced, so an edit cannot make a stale finding fresh. One that some set has
    already is preferred, since a rebase can move the commit from which `named` is taken.
    """
    if not sets:
        return list(named)
    full = [in_full(each) for each in sets]
    known = {_place(it): it for each in reversed(full) for it in each["anchors"]}
    wanted = {_place(it): it for each in named for it in in_full(each)["anchors"]}
    extended: list[AnchorSet] = []
    for stored, each in zip(sets, full, strict=True):
        places = {_place(it) for it in each["anchors"]}
        paths = {path for path, _ in places}
        lacking = [
            known.get((path, symbol), it)
            for (path, symbol), it in wanted.items()
            if (path, symbol) not in places and (symbol or path not in paths)
        ]
        extended.append({**each, "anchors": each["anchors"] + lacking} if lacking else stored)
    return merged(extended)


def _place(anchor: dict[str, object]) -> tuple[str, str]:
    return str(anchor.get("path")), str(anchor.get("symbol", ""))
