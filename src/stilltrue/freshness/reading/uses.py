"""What an anchor records of the definitions that its code uses, and which of them have changed."""

import re
from collections.abc import Iterator
from posixpath import basename
from typing import NamedTuple

from stilltrue.freshness.reading.governing import governors, is_made_up, phrase_for
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.freshness.stored.anchor import GUESSED, RESOLVER_VERSION, Anchor, RecordedUse
from stilltrue.freshness.stored.withheld import WITHHELD
from stilltrue.languages.classes.parts import DIRECTIVES
from stilltrue.languages.outline import Definition, fingerprint
from stilltrue.languages.registry import language_of
from stilltrue.symbols.dependencies import Dependency, DependencySearch
from stilltrue.symbols.open_types import continuations

_COPY_MARK = "~"
"""This and a number follow a name that is the key of another use already."""


def uses_of(snapshot: Snapshot, path: str, definition: Definition) -> dict[str, RecordedUse]:
    """Return what a definition uses, each once, by its name."""
    return _uses(snapshot, path, definition, guesses=True)


def uses_now(
    snapshot: Snapshot, anchor: Anchor, path: str, definition: Definition
) -> dict[str, RecordedUse]:
    """Return what anchored code uses today, for comparing with what its anchor recorded.

    A new guess says nothing, so guesses are sought again only where a use has to be found anew.
    Code that has itself changed is given only its certain uses.
    """
    now = _uses(snapshot, path, definition, guesses=False)
    if definition.fingerprint != anchor.fingerprint:
        return now
    found = {use.location for use in now.values()}
    for old in anchor.recorded_uses.values():
        if not old.symbol or old.location in found:
            continue
        if old.is_guessed and (guess := _guess_now(snapshot, anchor, old)):
            now[_free_key(now, old.symbol)] = guess
        else:
            return uses_of(snapshot, path, definition)
    return now


def _guess_now(snapshot: Snapshot, anchor: Anchor, old: RecordedUse) -> RecordedUse | None:
    """Hash a recorded guess again, unless its file is unchanged; None if it has left its place."""
    language = language_of(old.path)
    may_continue = language and language.open_types  # in another file
    if not may_continue and snapshot.consult(old.path) == anchor.digests.get(old.path):
        return old
    if not old.path or not snapshot.kind(*old.location):
        return None
    hashed = depended_on(snapshot, *old.location, by_fields=bool(old.fingerprint))
    return old._replace(fingerprint=hashed)


def _uses(
    snapshot: Snapshot, path: str, definition: Definition, *, guesses: bool
) -> dict[str, RecordedUse]:
    if language_of(path) is None:
        return {}
    key = "uses", path, definition.name, definition.fingerprint, guesses
    return dict(snapshot.once(key, lambda: _find_uses(snapshot, path, definition, guesses)))


def _find_uses(
    snapshot: Snapshot, path: str, definition: Definition, guesses: bool
) -> dict[str, RecordedUse]:
    search = DependencySearch(snapshot, guesses=guesses)
    found = [*search.of(path, definition).found, *_declared_apart(search, path, definition)]
    found += _prototypes(snapshot, path, definition)
    if owner := definition.outline.definitions.get(definition.owner):
        found += search.of_names(path, owner.bases).found
    found += governors(snapshot, search, path, definition, found)
    found = [_in_outline(search, each) for each in found]
    called = {(each.path, each.symbol) for each in found if each.is_called}
    first: dict[tuple[str, str], Dependency] = {}
    for each in sorted(found, key=lambda each: (not each.certain, not each.via)):
        first.setdefault((each.path, each.symbol), each)
    uses: dict[str, RecordedUse] = {}
    for location, each in sorted(first.items()):
        if not each.path:
            if each.symbol != each.name:  # `import json` says nothing that the code does not
                uses[_free_key(uses, each.name)] = RecordedUse("", each.symbol, "", each.via)
            continue
        may_be_inside = each.path == path and not (definition.owner and is_made_up(each.symbol))
        may_be_inside &= each.symbol != DIRECTIVES
        beside = snapshot.definition(*location) if may_be_inside else None
        if snapshot.kind(*location) and not (beside and is_part(beside, definition)):
            by_fields = location in called and search.is_made_from_fields(*location)
            hashed = depended_on(snapshot, *location, by_fields=by_fields)
            via = each.via if each.certain else GUESSED
            uses[_free_key(uses, each.symbol)] = RecordedUse(each.path, each.symbol, hashed, via)
    return uses


def _in_outline(search: DependencySearch, used: Dependency) -> Dependency:
    """Take a property that is no definition, as in `const api = {limit: 1}`, for its constant."""
    if not language_of(used.path) or is_made_up(used.symbol):
        return used
    defined = search.sources.answers(used.path).defined
    name = used.symbol
    while name and name not in defined:
        name = name.rpartition(".")[0]
    return used._replace(symbol=name) if name and defined[name] == "constant" else used


def _free_key(uses: dict[str, RecordedUse], name: str) -> str:
    return f"{name}{_COPY_MARK}{len(uses)}" if name in uses else name


def _declared_apart(search: DependencySearch, path: str, owner: Definition) -> Iterator[Dependency]:
    """Yield a type's members, which may be declared outside its lines and in other files."""
    if owner.kind == "class":
        for file in (path, *search.sources.neighbours(path, owner.name)):
            for each in search.sources.usage(file).outline.members_of(owner.name):
                yield Dependency(file, each.name, 0, certain=True, is_called=False)
                if file == path and not is_part(each, owner):
                    yield from search.of(path, each).found


def _prototypes(snapshot: Snapshot, path: str, definition: Definition) -> Iterator[Dependency]:
    """Yield a function's declarations in the files it includes, which hold its defaults."""
    language = language_of(path)
    is_free_function = definition.kind == "function" and not definition.owner
    if not language or not language.has_headers or not is_free_function:
        return
    includes = [line for line in definition.outline.lines if "include" in line]
    for file in sorted(snapshot.catalogue.declaring(language.family, definition.name)):
        name = re.escape(basename(file))
        if any(re.search(rf'["</]{name}[">]', line) for line in includes):
            yield Dependency(file, definition.name, 0, certain=True, is_called=False)


def is_part(inner: Definition, outer: Definition) -> bool:
    """Return whether one definition lies within the lines of another in the same file."""
    if outer.kind == "function" and not outer.holds(inner.name):
        # What is on a function's first or last line may stand beside it.
        return all(any(a < x and y < b for a, b in outer.spans) for x, y in inner.spans)
    return all(any(a <= first and last <= b for a, b in outer.spans) for first, last in inner.spans)


def depended_on(snapshot: Snapshot, path: str, symbol: str, *, by_fields: bool) -> str:
    """Hash the code that a use depends on.

    To name a class depends on none of its code. To call one that has no constructor depends on
    its fields, which `by_fields` asks for.
    """
    if snapshot.kind(path, symbol) == "class":
        return (by_fields and snapshot.about(path, symbol, _hash_of_fields)) or ""
    own = snapshot.fingerprint(path, symbol)
    hashes = [each.fingerprint for _, each in continuations(snapshot, path, symbol)]
    return fingerprint(sorted([own, *hashes])) if hashes else own


def _hash_of_fields(made: Definition) -> str:
    return fingerprint([each.fingerprint for each in made.members if each.kind == "constant"])


class ChangedUse(NamedTuple):
    """Something that anchored code uses, and that is not what it was."""

    phrase: str
    """Such as "Store.save (store.py), which changed"."""
    is_guessed: bool
    is_in_place: bool = False
    """Whether the same definition in the same file was edited."""


def changed_uses(
    snapshot: Snapshot, anchor: Anchor, now: dict[str, RecordedUse]
) -> list[ChangedUse]:
    """Compare what an anchor recorded with what its code uses now.

    A guess, and whatever another version of the resolver found, is judged by the definition that
    was recorded. That it is no longer found, or that more is found, shows no change in the code.
    """
    then = anchor.recorded_uses
    recorded = {use.location for use in then.values()}
    today = {use.location: use for use in now.values()}
    gained = {key: use for key, use in now.items() if use.location not in recorded}
    changes, explained = [], set()
    for key, old in sorted(then.items()):
        if not old.symbol or (old.is_guessed and old.fingerprint == WITHHELD):
            continue
        new = today.get(old.location)
        if new is None:
            heirs = _heirs(snapshot, anchor, key, old, gained)
            explained.update(heirs)
            new = min(heirs, key=lambda use: use.fingerprint != old.fingerprint, default=None)
        if phrase := _difference(snapshot, anchor, _name(key, old), old, new):
            is_in_place = old.location in today and old.fingerprint != WITHHELD
            changes.append(ChangedUse(phrase, old.is_guessed, is_in_place))
    for key, new in gained.items():
        if new not in explained and anchor.resolver == RESOLVER_VERSION and not new.is_guessed:
            subject = new.symbol if new.path else _name(key, new)
            phrase = f"{subject}, which now comes from {_origin(new)}"
            if is_made_up(new.symbol):
                phrase = f"{phrase_for(*new.location)}, which is new"
            changes.append(ChangedUse(phrase, False))
    return sorted(dict.fromkeys(changes), key=lambda each: (each.is_guessed, not each.is_in_place))


def _name(key: str, use: RecordedUse) -> str:
    """Return the last name of a definition, or the name that an import gives to what is outside."""
    return (use.symbol if use.path else key.partition(_COPY_MARK)[0]).rpartition(".")[2]


def _origin(use: RecordedUse) -> str:
    return use.path or use.symbol


def _heirs(
    snapshot: Snapshot, anchor: Anchor, key: str, old: RecordedUse, gained: dict[str, RecordedUse]
) -> list[RecordedUse]:
    """List what now has the name of a use that is no longer found."""
    heirs = [use for name, use in gained.items() if _name(name, use) == _name(key, old)]
    if old.path and not snapshot.kind(*old.location):
        return heirs
    if old.is_guessed or key in anchor.indirect_uses:  # neither says which import it came by
        return []
    heirs = [use for use in heirs if not use.is_guessed]
    if anchor.resolver == RESOLVER_VERSION:
        return heirs
    # By the same import and among unchanged files, it is only the resolvers that differ.
    return [
        use
        for use in heirs
        if use.via != old.via
        or (use.path and snapshot.digest(use.path) != anchor.digests.get(use.path))
    ]


def _difference(
    snapshot: Snapshot, anchor: Anchor, name: str, old: RecordedUse, new: RecordedUse | None
) -> str:
    is_same_resolver = anchor.resolver == RESOLVER_VERSION
    if new and new.location != old.location:
        is_rebound = old.via != new.via and not old.is_guessed and snapshot.tree.exists(old.path)
        if is_rebound or not (old.path and new.path):
            return f"{name}, which now comes from {_origin(new)}"
        is_same = old.fingerprint == new.fingerprint
        return "" if is_same else f"{phrase_for(*new.location)}, which changed"
    if new and new.fingerprint == old.fingerprint:
        return ""
    used = snapshot.kind(*old.location) if old.path else None
    if old.path and used is None:
        return f"{phrase_for(*old.location)}, which is gone"
    if new is None and is_same_resolver and not old.is_guessed:
        return f"{name}, which no longer comes from {_origin(old)}"
    if used is None:
        return ""
    hashed = depended_on(snapshot, *old.location, by_fields=bool(old.fingerprint))
    return "" if hashed == old.fingerprint else f"{phrase_for(*old.location)}, which changed"
