"""Which code a finding is about."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import PurePosixPath
from typing import NamedTuple

from stilltrue.checkout import match_path
from stilltrue.errors import InvalidInputError, PathError
from stilltrue.freshness.anchoring.also_named import also_named
from stilltrue.freshness.anchoring.mentions import Mentions, is_distinctive
from stilltrue.freshness.anchoring.paths import is_convention, is_only_mentioned
from stilltrue.freshness.anchoring.tooling import keys_of_tools
from stilltrue.freshness.reading.named_keys import symbols_named
from stilltrue.freshness.snapshot import Snapshot
from stilltrue.freshness.stored.schemes import KEYS, PATH
from stilltrue.languages.registry import language_of
from stilltrue.prose.patterns import WORD
from stilltrue.symbols.catalogue import family_of
from stilltrue.symbols.dependencies import DependencySearch
from stilltrue.symbols.matching import (
    definitions_given,
    definitions_named,
    near_names,
)
from stilltrue.symbols.open_types import continuations
from stilltrue.symbols.spelling import Spelling

_MAX_FILES_PARSED = 8


class Target(NamedTuple):
    path: str
    symbol: str = ""
    scheme: str = ""
    """"" for that of the file's language."""


def choose(
    snapshot: Snapshot, said: Mentions, file_path: str, symbols: Sequence[str]
) -> tuple[list[Target], dict[str, str]]:
    """Return the code to anchor to, its own file first, and how the text spells each path."""
    spelled = {path: word for word in said.paths if (path := _existing(snapshot, word, file_path))}
    if symbols:
        targets = [each for name in symbols for each in _explicit(snapshot, file_path, name)]
    else:
        names = [name for name in said.names if name not in spelled.values()]
        targets = _named(snapshot, names, file_path, list(spelled))
        targets += _also_named(snapshot, said.text, file_path, targets)
        if file_path and said.in_conditions:
            subjects = [name for name in names if name not in said.in_conditions]
            if Target(file_path) in _named(snapshot, subjects, file_path, list(spelled)):
                targets.append(Target(file_path))
    targets += _continuations(snapshot, targets)
    covered = {target.path for target in targets}
    whole = [Target(path) for path in spelled if path not in covered]
    chosen = []
    for target in dict.fromkeys(targets + whole):
        path = target.path
        if target.symbol or snapshot.tree.is_folder(path):
            chosen.append(target)
        elif _rests_on_existence(snapshot, said, path, spelled.get(path, ""), file_path):
            chosen.append(Target(path, scheme=PATH))
        else:
            keys = symbols_named(snapshot, path, _without_paths(said.text, spelled))
            chosen += [Target(path, key, KEYS) for key in keys] or [target]
    if not chosen:
        chosen = [Target(path, key, KEYS) for path, key in keys_of_tools(snapshot, said.text)]
    return chosen, spelled


def _rests_on_existence(
    snapshot: Snapshot, said: Mentions, path: str, written: str, own: str
) -> bool:
    """Return whether a finding only mentions a file, and names nothing that is in it."""
    name = written or PurePosixPath(path).stem  # as in "add a CHANGELOG entry"
    is_in_passing = written and path != own and is_only_mentioned(said.text, written)
    if not (is_in_passing or is_convention(said.text, path, name)) or not snapshot.has_file(path):
        return False
    words = set(WORD.findall(snapshot.tree.read_text(path) or ""))
    return words.isdisjoint(set(said.identifiers) - {name})


def _without_paths(text: str, spelled: dict[str, str]) -> str:
    for written in spelled.values():
        text = text.replace(written, "")
    return text


def _continuations(snapshot: Snapshot, targets: list[Target]) -> list[Target]:
    """Add the body of a method that a header declares, and the other way round."""
    return [
        Target(path, target.symbol)
        for target in targets
        if target.symbol and (definition := snapshot.definition(target.path, target.symbol))
        for path, _ in continuations(snapshot, target.path, definition.name)
    ]


def _named(
    snapshot: Snapshot, names: list[str], file_path: str, spelled: list[str]
) -> list[Target]:
    own, others, unplaced = [], [], []
    spelling = Spelling.around(snapshot, file_path)
    for written in names:
        # The `?` of "is it is_valid?" may belong to the name, or to the sentence.
        for name in dict.fromkeys((written, spelling.without_marks(written))):
            here = _named_in(snapshot, file_path, name)
            elsewhere = [] if here else _elsewhere(snapshot, name, file_path, spelled)
            if here or elsewhere:
                break
        own += here
        others += elsewhere + _inherited(snapshot, here + elsewhere, name)
        unplaced += [] if here or elsewhere else [name]
    if own:
        return own + _declaring(snapshot, own, unplaced) + others
    return [Target(file_path), *others] if file_path else others


def _also_named(snapshot: Snapshot, text: str, path: str, named: list[Target]) -> list[Target]:
    symbols = [each.symbol for each in named if each.path == path and each.symbol]
    outline = snapshot.outline(path) if symbols else None
    if not outline:
        return []
    anchored = [outline.definitions[symbol] for symbol in symbols]
    return [Target(path, each.name) for each in also_named(outline, text, anchored)]


def _inherited(snapshot: Snapshot, classes: list[Target], name: str) -> list[Target]:
    """Return the method that `Class.method` means, where a base or another file defines it."""
    search, owner = DependencySearch(snapshot), name.partition(".")[0]
    meant = (search.definition_meant(each.path, name) for each in classes if each.symbol == owner)
    return [Target(path, found.name) for path, found in filter(None, meant) if found.owner]


def _declaring(snapshot: Snapshot, own: list[Target], names: list[str]) -> list[Target]:
    """Find the definitions that declare the fields and inner functions that a text names.

    Alone they would not narrow it. Left out, a change to them would leave it fresh.
    """
    outline = snapshot.outline(own[0].path)
    assert outline
    anchored = [outline.definitions[target.symbol] for target in own]
    owners = {each.owner for each in anchored} - {""}
    # A one-word name is too common to be looked for beyond the class that the finding is about.
    homes = [
        field
        for owner in sorted(owners)
        for field in outline.members_of(owner)
        if field.short_name.lstrip("$#") in names and not is_distinctive(field.short_name)
    ]
    for name in filter(is_distinctive, names):
        holding = [each for each in outline.definitions.values() if name in each.tokens]
        fields = [each for each in holding if each.short_name == name]
        functions = [each for each in holding if each.kind == "function"]
        if not fields and len(functions) == 1 and outline.usage.has_variable(functions[0], name):
            fields = functions
        homes += [each for each in fields if not any(it.holds(each.name) for it in anchored)]
    return [Target(own[0].path, home.name) for home in homes]


def _existing(snapshot: Snapshot, word: str, file_path: str) -> str | None:
    tree = snapshot.tree
    path = tree.relative(word)
    if path != "." and tree.exists(path):
        return path
    if f"/{file_path}".endswith(f"/{path}") and tree.exists(file_path):
        return file_path
    try:
        return match_path(path, snapshot.catalogue.with_stem_of(path))
    except PathError:
        return None


def _explicit(snapshot: Snapshot, file_path: str, symbol: str) -> list[Target]:
    """Find the definitions of a name that was given in `symbols`, or say why there are none."""
    spelling = Spelling.around(snapshot, file_path)
    dotted = spelling.dotted(symbol)
    if not file_path:
        if found := _anywhere(snapshot, dotted, _families(snapshot)):
            return found
        raise InvalidInputError(f"No single file defines {symbol}. Give file_path too.")
    keys = snapshot.keys(file_path)
    outline = keys or snapshot.outline(file_path)
    if outline and (names := definitions_given(outline, file_path, symbol, spelling)):
        return [Target(file_path, each, KEYS if keys else "") for each in names]
    advice = near_names(dotted, outline) if outline else ""
    advice = advice or "Leave out symbols to anchor to the whole file."
    raise InvalidInputError(f"{file_path} does not define {symbol}. {advice}")


def _named_in(snapshot: Snapshot, path: str, name: str) -> list[Target]:
    outline = snapshot.outline(path) if path and language_of(path) else None
    return (
        [Target(path, symbol) for symbol in definitions_named(outline, path, name)]
        if outline
        else []
    )


def _elsewhere(snapshot: Snapshot, name: str, file_path: str, spelled: list[str]) -> list[Target]:
    """Find a name through the file's imports, in a file that the text names, or anywhere."""
    if file_path and snapshot.outline(file_path):
        search = DependencySearch(snapshot)
        found = search.definition_meant(file_path, name)
        if found and found[0] != file_path:
            return [Target(found[0], found[1].name)]
        if found or search.is_module_or_outside(file_path, name):
            return []
    if nearby := [each for path in spelled for each in _named_in(snapshot, path, name)]:
        return nearby
    families = [family_of(file_path)] if language_of(file_path) else _families(snapshot)
    if file_path and not is_distinctive(name):
        return _one_word_elsewhere(snapshot, name, file_path, families)
    return [each for each in _anywhere(snapshot, name, families) if each.path != file_path]


def _one_word_elsewhere(
    snapshot: Snapshot, name: str, file_path: str, families: Sequence[str]
) -> list[Target]:
    """Find the top-level definition that a word such as `Client` means, outside the file."""
    outline = snapshot.outline(file_path) if language_of(file_path) else None
    if not outline or (name in outline.whole.tokens and not name[0].isupper()):
        return []  # it is one of the file's own parameters, fields or settings
    paths = {path for family in families for path in snapshot.catalogue.declaring(family, name)}
    if len(paths) > _MAX_FILES_PARSED:
        return []
    found = {path: it for path in sorted(paths) if (it := snapshot.definition(path, name))}
    if len(found) > 1:  # then it means those that build on this file
        found = {path: it for path, it in found.items() if outline.definitions.keys() & it.tokens}
    return [Target(path, name) for path in found]


def _anywhere(snapshot: Snapshot, name: str, families: Sequence[str]) -> list[Target]:
    paths = list(islice(_likely_files(snapshot, name, families), _MAX_FILES_PARSED + 1))
    if len(paths) > _MAX_FILES_PARSED:
        return []
    found = [each for path in paths for each in _named_in(snapshot, path, name)]
    found = [each for each in found if "." in name and each.symbol == name] or found
    return found if len({each.path for each in found}) == 1 else []


def _likely_files(snapshot: Snapshot, name: str, families: Sequence[str]) -> Iterator[str]:
    catalogue, parts = snapshot.catalogue, name.split(".")
    for family in families:
        paths = catalogue.declaring(family, parts[-1]) | catalogue.with_method(family, parts[-1])
        if len(parts) > 1:
            qualifier = parts[-2]
            paths = catalogue.declaring(family, qualifier) or {
                path for path in paths if len(paths) <= _MAX_FILES_PARSED or qualifier in path
            }
        yield from sorted(paths)


def _families(snapshot: Snapshot) -> list[str]:
    return sorted({language.family for language in snapshot.languages})
