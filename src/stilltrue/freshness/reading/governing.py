"""Finds what affects a definition without being named in it: its class, and imported data."""

import re
from collections.abc import Iterable, Iterator, Sequence

from stilltrue.freshness.reading.source import may_hold_secrets
from stilltrue.freshness.snapshot import ALL_DATA, Snapshot
from stilltrue.freshness.stored.schemes import key_format
from stilltrue.languages.classes.fields import INHERITED, FieldAccess
from stilltrue.languages.classes.parts import (
    DIRECTIVES,
    PREFACE,
    SETTINGS,
    class_part,
    described,
    methods_named,
    setter_name,
)
from stilltrue.languages.imports import folder_of, joined
from stilltrue.languages.outline import Definition
from stilltrue.languages.registry import language_of
from stilltrue.symbols.dependencies import Dependency, DependencySearch

_Part = tuple[str, str]
"""A file, and the name of a part of a class in it."""

_MAX_CONSTANT_STEPS = 2
_FILE_NAME = re.compile(r"""(?:["'`]*|//\S+ )((?:\.\.?/)*\w[\w./-]*\.[a-z]\w*)["'`]?""")
_ONLY_LOOKS = (".css", ".scss", ".sass", ".less", ".styl", ".svg")


def phrase_for(path: str, symbol: str) -> str:
    """Name something that is used, for a verdict's reason: "Store.save (store.py)"."""
    return (
        f"the data in {path}" if symbol == ALL_DATA else f"{described(symbol) or symbol} ({path})"
    )


def is_made_up(symbol: str) -> bool:
    """Return whether a use's name stands for a part of a class, or for data."""
    return symbol == ALL_DATA or bool(described(symbol))


def governors(
    snapshot: Snapshot,
    search: DependencySearch,
    path: str,
    definition: Definition,
    named: Sequence[Dependency],
) -> list[Dependency]:
    """Return what a definition rests on besides `named`, which its own names lead to."""
    parts = dict.fromkeys(_own_parts(search, path, definition))
    if definition.kind in ("function", "constant"):  # a class or a file reads too many fields
        parts |= dict.fromkeys(_setters_behind(snapshot, search, definition.owner, named))
    found = [_use(*part) for part in parts]
    for file, part in parts:
        kinds = ("constant", "function") if part.endswith(SETTINGS) else ("constant",)
        inside = (each._replace(via="") for each in _used_by(snapshot, search, file, part))
        found += (each for each in inside if _kind(search, each) in kinds)
    names = {name for part in parts for name in snapshot.about(*part, _methods_named) or ()}
    found += _callbacks(search, path, definition.owner, names - {definition.short_name})
    found += _constants_behind(snapshot, search, [*named, *found])
    return found + [_use(*each) for each in _data(snapshot, path, definition)]


def _use(path: str, symbol: str) -> Dependency:
    return Dependency(path, symbol, 0, certain=True, is_called=False)


def _used_by(
    snapshot: Snapshot, search: DependencySearch, path: str, name: str
) -> list[Dependency]:
    mentions = snapshot.about(path, name, lambda it: list(it.outline.usage.mentions_in(it)))
    return search.of_mentions(path, mentions or ()).found


def _methods_named(part: Definition) -> list[str]:
    return list(methods_named(part))


def _kind(search: DependencySearch, used: Dependency) -> str:
    return search.sources.answers(used.path).defined.get(used.symbol, "") if used.path else ""


def _own_parts(search: DependencySearch, path: str, definition: Definition) -> Iterator[_Part]:
    """Yield its file's directives, its classes' settings, and what sets the fields it reads."""
    if definition.kind != "file" and (directives := class_part(definition.outline, DIRECTIVES)):
        yield path, directives.name
    if definition.kind == "constant":
        yield from _setters(search, path, definition.owner, [definition.short_name])
        return
    if definition.kind == "function":
        yield from _setters(search, path, definition.owner, _fields_read(definition))
        if preface := class_part(definition.outline, f"{definition.name}.{PREFACE}"):
            yield path, preface.name
    owner = definition.name if definition.kind == "class" else definition.owner
    while owner:
        for file, part in _parts(search, path, owner, [SETTINGS]):
            if (file, part) != (path, f"{definition.name}.{SETTINGS}"):
                yield file, part
        owner = owner.rpartition(".")[0]


def _setters_behind(
    snapshot: Snapshot, search: DependencySearch, own_class: str, named: Iterable[Dependency]
) -> Iterator[_Part]:
    """Yield what sets the variables, properties and fields of other objects that it reads."""
    read = (each for each in named if each.certain and each.path and each.line)
    for each in {(it.path, it.symbol): it for it in read if not it.is_called}.values():
        owner, _, name = each.symbol.rpartition(".")
        kind = _kind(search, each)
        if kind == "function":
            fields = snapshot.about(each.path, each.symbol, _fields_read)
            yield from _setters(search, each.path, owner, fields or [])
        elif kind and not owner:
            if kind == "constant" and snapshot.kind(each.path, setter_name(name)):
                yield each.path, setter_name(name)
        elif owner != own_class:
            yield from _setters(search, each.path, owner, [name])


def _fields_read(function: Definition) -> list[str]:
    type_name = function.owner.rpartition(".")[2]
    return sorted(FieldAccess.of(function, type_name).reads()) if type_name else []


def _setters(search: DependencySearch, path: str, owner: str, fields: list[str]) -> list[_Part]:
    """List what sets some fields, and the arguments given to a base's constructor that does."""
    found = _parts(search, path, owner, [setter_name(each.lstrip("$#")) for each in fields])
    if any(part.rpartition(".")[0] != owner for _, part in found):
        found += _parts(search, path, owner, [setter_name(INHERITED)])
    return found


def _parts(search: DependencySearch, path: str, owner: str, names: list[str]) -> list[_Part]:
    """List the parts of these names that a class or its bases have, in any of their files."""
    return [
        (file, f"{key}.{name}")
        for file, key in (_class_files(search, path, owner) if names else ())
        for name in names
        if search.sources.answers(file).to(lambda *it: bool(class_part(*it)), f"{key}.{name}")
    ]


def _callbacks(
    search: DependencySearch, path: str, owner: str, names: set[str]
) -> list[Dependency]:
    """List the methods of these names that a class or its bases have."""
    return [
        _use(file, method.name)
        for file, key in (_class_files(search, path, owner) if names else ())
        for method in search.sources.usage(file).outline.members_of(key)
        if method.short_name in names and method.kind == "function"
    ]


def _class_files(search: DependencySearch, path: str, owner: str) -> Iterator[tuple[str, str]]:
    """Yield each file that has a part of a class or of its bases, with that class's name."""
    for each in search.lineage(path, owner) if owner else ():
        for file in (each.path, *search.sources.neighbours(each.path, each.key.partition(".")[0])):
            yield file, each.key


def _constants_behind(
    snapshot: Snapshot, search: DependencySearch, named: list[Dependency]
) -> list[Dependency]:
    """List the constants that used constants are made from, as `MAX` is in `MAX = 8 * STEP`."""
    found: list[Dependency] = []
    seen = set()
    for _ in range(_MAX_CONSTANT_STEPS):
        latest, named = named, []
        for each in latest:
            key = each.path, each.symbol, each.certain
            if _kind(search, each) == "constant" and key not in seen:
                seen.add(key)
                named += (
                    inner._replace(certain=each.certain and inner.certain, via="")
                    for inner in _used_by(snapshot, search, each.path, each.symbol)
                    if _kind(search, inner) == "constant"
                )
        found += named
    return found


def _data(snapshot: Snapshot, path: str, definition: Definition) -> Iterator[tuple[str, str]]:
    """Yield the data that a definition imports or names, itself or by its file's constants."""
    outline, words = definition.outline, set(definition.tokens)
    named = filter(None, map(outline.definitions.get, sorted(words)))
    words = words.union(*(each.tokens for each in named if each.kind == "constant"))
    for name in sorted(words & outline.imports.keys()):
        for binding in (each for each in outline.imports[name] if each.module):
            for file in filter(_is_data, snapshot.module_files(path, binding.module)):
                keys = _keys_named(snapshot, file, words.union(binding.names))
                yield from ((file, key) for key in keys or [ALL_DATA])
    for match in filter(None, map(_FILE_NAME.fullmatch, sorted(words))):
        file = joined(folder_of(path), match[1])
        # A manifest's name mostly stands for another project's, in a tool that reads those.
        is_meant = may_hold_secrets(file) or match[1].startswith(".")
        if is_meant and _is_data(file) and snapshot.has_file(file) and file in snapshot.files:
            yield file, ALL_DATA


def _is_data(path: str) -> bool:
    return not language_of(path, embedded=True) and not path.endswith(_ONLY_LOOKS)


def _keys_named(snapshot: Snapshot, path: str, words: set[str]) -> list[str]:
    """Return the top-level keys among some words, unless a key's hash could give away a secret."""
    outline = snapshot.keys(path) if key_format(path) and not may_hold_secrets(path) else None
    return sorted(words & outline.keys.keys()) if outline else []
