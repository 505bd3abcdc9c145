"""What a definition directly uses: in its file, on `self`, or through imports and re-exports."""

from collections.abc import Sequence

from stilltrue.freshness.anchor import RecordedUse
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.languages.outline import Binding, Chain, Definition, fingerprint
from stilltrue.languages.registry import language_of
from stilltrue.symbols.resolution import Meaning, NameResolver


def uses_of(snapshot: Snapshot, path: str, definition: Definition) -> dict[str, RecordedUse]:
    """Return what a definition uses, by the dotted name that stands for each in its code.

    Where a name is a constant that stands for something else, that is listed too, with a final dot.
    """
    resolver, uses = NameResolver(snapshot), {}
    for chain, bindings in _chains(snapshot, path, definition).items():
        found = resolver.resolve(path, chain, bindings)
        if found is None and not bindings:
            found = _member_elsewhere(resolver, path, definition, chain)
        via = " ".join(binding.spelled for binding in bindings)
        if found is None or found.name == chain[0]:  # built in, or imported under its own name
            continue
        if found.definition is None:
            is_head = found == resolver.resolve(path, chain[:1], bindings)
            uses[chain[0] if is_head else ".".join(chain)] = RecordedUse(
                found.path, found.name, "", via
            )
            continue
        name = ".".join(chain)
        for key, each in ((name, found), (f"{name}.", resolver.through_alias(found))):
            if not each or not (used := each.definition):
                continue
            if each.path != path or not is_part(used, definition):
                uses[key] = RecordedUse(each.path, used.name, depended_on(resolver, each), via)
    return uses


def _member_elsewhere(
    resolver: NameResolver, path: str, user: Definition, chain: Chain
) -> Meaning | None:
    """Find a member that is named without its receiver, in another part of the user's type."""
    language = language_of(path)
    if not user.owner or not language or not language.open_types:
        return None
    found = resolver.resolve(path, (*user.owner.split("."), *chain))
    is_member = found and found.definition and found.definition.owner == user.owner
    return found if found and is_member and found.path != path else None


def _chains(
    snapshot: Snapshot, path: str, definition: Definition
) -> dict[Chain, Sequence[Binding]]:
    outline = definition.outline
    chains = dict(definition.uses)
    if owner := outline.definitions.get(definition.owner):
        chains |= {base: outline.imports.get(base[0], ()) for base in owner.bases}
    if definition.kind == "class":  # its methods may be declared apart from it
        for file in (path, *NameResolver(snapshot).siblings(path, definition.name)):
            beside = snapshot.outline(file)
            for each in beside.members_of(definition.name) if beside else ():
                chains.setdefault(tuple(each.name.split(".")), ())
    return chains


def is_part(inner: Definition, outer: Definition) -> bool:
    """Return whether one definition lies within the lines of another in the same file."""
    return all(any(a <= first and last <= b for a, b in outer.spans) for first, last in inner.spans)


def depended_on(resolver: NameResolver, found: Meaning) -> str:
    """Hash the code that a use depends on.

    To name a class depends on none of its code. To call one that has no constructor depends on
    its fields.
    """
    used = found.definition
    assert used
    if used.kind != "class":
        rest = resolver.continuations(found.path, used)
        hashes = [each.definition.fingerprint for each in rest if each.definition]
        return fingerprint(sorted([used.fingerprint, *hashes])) if hashes else used.fingerprint
    if found.rest != (used.outline.constructor,):
        return ""
    return fingerprint([each.fingerprint for each in used.members if each.kind == "constant"])


def in_same_place(
    then: dict[str, RecordedUse], now: dict[str, RecordedUse]
) -> tuple[dict[str, RecordedUse], dict[str, RecordedUse]]:
    """Keep in both only the names that still stand for the same definition in the same file."""
    in_both = then.keys() & now.keys()
    kept = [name for name in in_both if then[name].location == now[name].location]
    return {name: then[name] for name in kept}, {name: now[name] for name in kept}


def changed_uses(
    snapshot: Snapshot, then: dict[str, RecordedUse], now: dict[str, RecordedUse]
) -> list[str]:
    """Return a phrase for each thing used that is not what it was."""
    changed, rebound = [], []
    for name in sorted({*then, *now}):  # the order of stored keys is not kept
        old, new = then.get(name), now.get(name)
        head = name.partition(".")[0]
        if old and new and old.path and new.path:
            is_elsewhere = old.location != new.location and old.via != new.via
            if is_elsewhere and snapshot.tree.exists(old.path):
                rebound.append(f"{head}, which now comes from {new.path}")
            elif old.fingerprint != new.fingerprint:
                changed.append(f"{new.symbol} ({new.path}), which changed")
        elif new and (old is None or old.location != new.location):
            rebound.append(f"{new.symbol if new.path else head}, which now comes from "
                           f"{new.path or new.symbol}")  # fmt: skip
        elif old and new is None:
            is_gone = old.path and old.symbol and not snapshot.definition(old.path, old.symbol)
            if is_gone:
                changed.append(f"{old.symbol} ({old.path}), which is gone")
            else:
                rebound.append(f"{head}, which no longer comes from {old.path or old.symbol}")
    return list(dict.fromkeys(changed + rebound))
