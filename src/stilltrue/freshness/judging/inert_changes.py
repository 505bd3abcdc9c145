"""Changes that leave what the code does as it was, such as those of annotations alone.

No hash is kept for this. The anchored source is parsed again, and compared with today's.
"""

import re
from collections.abc import Iterable, Sequence

from stilltrue.freshness.reading.containers import named_lines
from stilltrue.freshness.reading.history import definition_then
from stilltrue.freshness.reading.source import source_then
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.freshness.stored.anchor import Anchor
from stilltrue.languages.outline import Definition
from stilltrue.languages.reading import behaviour_of
from stilltrue.languages.registry import language_of

_WORD = re.compile(r"[^\W_]+")


def is_inert(snapshot: Snapshot, anchor: Anchor, path: str, now: Definition) -> bool:
    """Return whether the code that a finding concerns still does what it did."""
    if not language_of(path) or not now.pieces:
        return False
    after = behaviour_of(path, now)
    then = parsed_again(snapshot, anchor, path, now, after)
    if then is None:
        return False
    before = behaviour_of(path, then)
    after = _with_old_visibility(now, before, after)
    if not anchor.is_container:
        return before == after
    return _named_lines(then, before, anchor.named) == _named_lines(now, after, anchor.named)


def is_beside_constant(snapshot: Snapshot, anchor: Anchor, path: str, now: Definition) -> bool:
    """Return whether a constant's statement changed only where it sets other constants."""
    own_part = now.outline.semantics.own_part
    if now.kind != "constant" or not language_of(path) or own_part(now) == now.tokens:
        return False
    then = parsed_again(snapshot, anchor, path, now, own_part(now))
    return then is not None and own_part(then) == own_part(now)


def under_other_visibility(snapshot: Snapshot, anchor: Anchor) -> Definition | None:
    """Find a definition whose name changed with its visibility, as `_send` does to `#send`."""
    outline = snapshot.outline(anchor.path) if anchor.symbol else None
    if outline is None:
        return None
    owner, dot, name = anchor.symbol.rpartition(".")
    existing = {use.symbol for use in anchor.uses.values()} | set(anchor.identical_siblings)
    for variant in outline.semantics.visibility_variants(name):
        found = outline.definitions.get(owner + dot + variant)
        if not found or found.kind != anchor.kind or found.name in existing:
            continue
        # `send` may always have stood beside `_send`, and so must show that it is the same.
        if not variant.isidentifier() or is_inert(snapshot, anchor, anchor.path, found):
            return found
    return None


def parsed_again(
    snapshot: Snapshot, anchor: Anchor, path: str, now: Definition, behaviour: Sequence[str]
) -> Definition | None:
    """Parse the anchored code. None if it is not to be had, or plainly did something else."""
    if anchor.is_excerpt:
        return definition_then(snapshot, anchor)
    source = source_then(snapshot, anchor)
    new_words = _words(now.lines) & _words(behaviour) - _words([source])
    if not source or (new_words and not anchor.is_container):
        return None
    # In the place of today's code it has the class, the indent and the imports that it needs.
    replaced = {line for first, last in now.spans for line in range(first, last + 1)}
    lines = now.outline.lines
    start = min(replaced)
    rest = [line for number, line in enumerate(lines[start:], start + 1) if number not in replaced]
    text = "\n".join((*lines[: start - 1], source, *rest, ""))
    then = snapshot.counterpart_in(anchor, path, text)
    return then if then and then.fingerprint == anchor.fingerprint else None


def _words(texts: Iterable[str]) -> set[str]:
    return set(_WORD.findall(" ".join(texts).lower()))


def _with_old_visibility(now: Definition, before: list[str], after: list[str]) -> list[str]:
    """Spell each name in `after` as `before` did, if only its visibility has changed."""
    variants = now.outline.semantics.visibility_variants
    old_names, old_spelling = set(before), {}
    for name in set(after) - old_names:
        for old in variants(name) if name.lstrip("#").isidentifier() else ():
            # A name that the file still has is another thing, as a getter is beside its field.
            if old in old_names and (name.startswith("#") or old not in now.outline.whole.tokens):
                old_spelling[name] = old
                break
    return [old_spelling.get(token, token) for token in after]


def _named_lines(definition: Definition, tokens: list[str], names: Iterable[str]) -> dict[str, str]:
    untyped = Definition(definition.outline, definition.name, definition.kind)
    untyped.tokens = tokens
    return named_lines(untyped, names)
