"""What bears on a definition though its code does not name it: its class, and imported data."""

import re
from collections.abc import Iterator

from stilltrue.freshness.schemes import key_format
from stilltrue.freshness.snapshot import ALL_DATA, Snapshot
from stilltrue.freshness.source import may_hold_secrets
from stilltrue.languages.imports import folder_of, joined
from stilltrue.languages.outline import Definition
from stilltrue.languages.parsing.class_parts import SETTINGS, described, setter_name
from stilltrue.languages.parsing.fields import FieldAccess
from stilltrue.languages.registry import language_of
from stilltrue.symbols.dependencies import DependencySearch
from stilltrue.symbols.values import Value, declared

Governor = tuple[str, str]
"""A file, and a name that `Snapshot.definition` finds in it."""

_FILE_NAME = re.compile(r"""["'`]*((?:\.\.?/)*\w[\w./-]*\.[a-z]\w*)["'`]?""")
_ONLY_LOOKS = (".css", ".scss", ".sass", ".less", ".styl", ".svg")


def phrase_for(path: str, symbol: str) -> str:
    """Name something that is used, for a verdict's reason: "Store.save (store.py)"."""
    return (
        f"the data in {path}" if symbol == ALL_DATA else f"{described(symbol) or symbol} ({path})"
    )


def governors(
    snapshot: Snapshot, search: DependencySearch, path: str, definition: Definition
) -> list[Governor]:
    """Return the parts of classes, the constants in those and the data that govern a definition."""
    found = list(_data(snapshot, path, definition))
    for file, part in _class_parts(search, path, definition):
        found.append((file, part.name))
        found += _constants_in(search, file, part)
    return list(dict.fromkeys(found))


def _class_parts(
    search: DependencySearch, path: str, definition: Definition
) -> Iterator[tuple[str, Definition]]:
    """Yield the settings of its class and of that's bases, and what sets the fields it reads."""
    is_class = definition.kind == "class"
    owner = definition.name if is_class else definition.owner
    if not owner:
        return
    if definition.kind == "constant":
        names = [setter_name(definition.short_name.lstrip("$#"))]
    else:
        fields = () if is_class else FieldAccess.of(definition, owner.rpartition(".")[2]).reads()
        names = [SETTINGS, *map(setter_name, sorted(fields))]
    for each in _lineage(search, declared(path, owner)):
        for file in (each.path, *search.sources.neighbours(each.path, each.key.partition(".")[0])):
            if is_class and (file, each.key) == (path, owner):
                continue
            outline = search.sources.usage(file).outline
            parts = (outline.find(f"{each.key}.{name}") for name in names)
            yield from ((file, part) for part in parts if part)


def _lineage(search: DependencySearch, start: Value) -> list[Value]:
    """Return a class and its bases. One that does not resolve, as in Ruby, counts by its name."""
    line = [start]
    for each in line:
        outline = search.sources.usage(each.path).outline
        own = outline.definitions.get(each.key)
        named = search.of_names(
            each.path, [*(own.bases if own else ()), *outline.mixins_of(each.key)]
        )
        guessed = [declared(it.path, it.symbol) for it in named.found if not it.certain]
        for base in (*search.evaluator(each.path).ancestors(each), *guessed):
            if base.form == "declared" and base not in line:
                line.append(base)
    return line


def _constants_in(search: DependencySearch, path: str, part: Definition) -> Iterator[Governor]:
    """Yield the constants that a part names, as `self.retries = RETRIES` does."""
    for each in search.of(path, part).found:
        if each.certain and each.path:
            used = search.sources.usage(each.path).outline.definitions.get(each.symbol)
            if used and used.kind == "constant":
                yield each.path, each.symbol


def _data(snapshot: Snapshot, path: str, definition: Definition) -> Iterator[Governor]:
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
