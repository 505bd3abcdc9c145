"""The functions to which a change gave other parameters."""

from collections.abc import Iterator
from typing import NamedTuple

from stilltrue.guard.change import Change, ChangedFile
from stilltrue.languages.fitting import Signature
from stilltrue.languages.outline import Outline
from stilltrue.languages.reading import calls_of

_ANYTHING = Signature(more_by_position=True, more_by_name=True)


class ChangedSignature(NamedTuple):
    """A function that takes something else than it did."""

    path: str
    name: str
    old: list[Signature]
    new: list[Signature]


def changed_signatures(change: Change, file: ChangedFile) -> Iterator[ChangedSignature]:
    """Yield the functions of one file whose parameters changed, or that became async."""
    edited = change.definitions_in(file) if file.old and file.new else []
    then = change.index_before.outline(file.old) if edited else None
    now = change.index_after.outline(file.new) if edited else None
    before, after = then and calls_of(file.old, then), now and calls_of(file.new, now)
    if not (then and now and before and after) or (now.has_errors and not then.has_errors):
        return
    names = [each.name for each in edited if each.new]
    for each in (each for each in edited if each.old and each.new and each.new.kind == "class"):
        names += (f"{each.name}.{member}" for member in after.unlisted_members(each.name))
    for name in dict.fromkeys(names):
        old, new = before.signatures(name), after.signatures(name)
        is_added = not then.usage.kind(name) and name.rpartition(".")[0] in then.definitions
        if old is None and is_added and is_constructor(now, name) and not after.has_overloads:
            old = [_ANYTHING]
        if old and new and old != new:
            yield ChangedSignature(file.new, name, old, new)


def is_constructor(outline: Outline, name: str) -> bool:
    owner, _, short_name = name.rpartition(".")
    return bool(owner) and short_name == (outline.constructor or owner.rpartition(".")[2])
