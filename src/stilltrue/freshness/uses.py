"""What a definition directly uses: in its file, on `self`, or through imports and re-exports."""

from collections.abc import Sequence

from stilltrue.freshness.anchor import Use
from stilltrue.freshness.resolver import Found, Resolver
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.languages.outline import Binding, Chain, Definition, fingerprint


def uses_of(snapshot: Snapshot, path: str, definition: Definition) -> dict[str, Use]:
    """By the dotted name that stands for each in the code, and a dot for what is behind it."""
    resolver, uses = Resolver(snapshot), {}
    for chain, bindings in _chains(snapshot, path, definition).items():
        found = resolver.resolve(path, chain, bindings)
        via = " ".join(binding.spelled for binding in bindings)
        if found is None or found.name == chain[0]:  # built in, or imported under its own name
            continue
        if found.definition is None:
            is_head = found == resolver.resolve(path, chain[:1], bindings)
            uses[chain[0] if is_head else ".".join(chain)] = Use(found.path, found.name, "", via)
            continue
        name = ".".join(chain)
        for key, each in ((name, found), (f"{name}.", resolver.behind(found))):
            if not each or not (used := each.definition):
                continue
            if each.path != path or not _is_part(used, definition):
                uses[key] = Use(each.path, used.name, _depended_on(each), via)
    return uses


def _chains(
    snapshot: Snapshot, path: str, definition: Definition
) -> dict[Chain, Sequence[Binding]]:
    outline = definition.outline
    chains = dict(definition.uses)
    if owner := outline.definitions.get(definition.owner):
        chains |= {base: outline.imports.get(base[0], ()) for base in owner.bases}
    if definition.kind == "class":  # Go declares methods apart from their type
        for file in (path, *Resolver(snapshot).siblings(path, definition.name)):
            beside = snapshot.outline(file)
            for each in beside.definitions.values() if beside else ():
                if each.owner == definition.name:
                    chains.setdefault(tuple(each.name.split(".")), ())
    return chains


def _is_part(inner: Definition, outer: Definition) -> bool:
    return all(any(a <= first and last <= b for a, b in outer.spans) for first, last in inner.spans)


def _depended_on(found: Found) -> str:
    """Naming a class depends on none of its code; making one with no constructor, on its fields."""
    used = found.definition
    assert used
    if used.kind != "class":
        return used.fingerprint
    if found.rest != (used.outline.constructor,):
        return ""
    return fingerprint([each.fingerprint for each in used.members if each.kind == "constant"])


def in_same_place(
    then: dict[str, Use], now: dict[str, Use]
) -> tuple[dict[str, Use], dict[str, Use]]:
    """Both, with only the names that still stand for the same definition in the same file."""
    kept = []
    for name in then.keys() & now.keys():
        old, new = Use(*then[name]), now[name]
        if (old.path, old.symbol) == (new.path, new.symbol):
            kept.append(name)
    return {name: then[name] for name in kept}, {name: now[name] for name in kept}


def changed_uses(snapshot: Snapshot, then: dict[str, Use], now: dict[str, Use]) -> list[str]:
    """A phrase for each thing used that is not what it was."""
    changed, rebound = [], []
    for name in sorted({*then, *now}):  # the order of stored keys is not kept
        old, new = (Use(*uses[name]) if name in uses else None for uses in (then, now))
        head = name.partition(".")[0]
        if old and new and old.path and new.path:
            is_elsewhere = old[:2] != new[:2] and old.via != new.via
            if is_elsewhere and snapshot.checkout.exists(old.path):
                rebound.append(f"{head}, which now comes from {new.path}")
            elif old.fingerprint != new.fingerprint:
                changed.append(f"{new.symbol} ({new.path}), which changed")
        elif new and (old is None or old[:2] != new[:2]):
            rebound.append(f"{new.symbol if new.path else head}, which now comes from "
                           f"{new.path or new.symbol}")  # fmt: skip
        elif old and new is None:
            is_gone = old.path and old.symbol and not snapshot.definition(old.path, old.symbol)
            if is_gone:
                changed.append(f"{old.symbol} ({old.path}), which is gone")
            else:
                rebound.append(f"{head}, which no longer comes from {old.path or old.symbol}")
    return list(dict.fromkeys(changed + rebound))
