"""The names that a change took away."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from posixpath import basename, dirname, splitext
from typing import NamedTuple

from stilltrue.guard.change import Change, ChangedFile
from stilltrue.languages.outline import Outline
from stilltrue.languages.reading import calls_of
from stilltrue.languages.registry import language_of

_WORD = re.compile(r"[\w-]+")
_PROSE = (".md", ".mdx", ".rst", ".adoc")


class GoneName(NamedTuple):
    """A name that a file no longer defines, imports or exports."""

    file: ChangedFile
    name: str
    was_imported: bool = False

    @property
    def word(self) -> str:
        return self.name.rpartition(".")[2]


def gone_names(change: Change, file: ChangedFile, supplied: set[str]) -> Iterator[GoneName]:
    """Yield what can no longer be reached through a file's old path."""
    language = language_of(file.old) if file.old else None
    then = change.index_before.outline(file.old) if language else None
    if not language or not then:
        return
    if file.new != file.old:
        if is_gone_for_good(change, file.old, supplied):
            names = [*then.definitions, _module_name(file.old)]
            owners = () if language.open_types else then.definitions
            yield from (GoneName(file, it) for it in names if it.rpartition(".")[0] not in owners)
        return
    now = change.index_after.outline(file.new)
    before, after = calls_of(file.old, then), now and calls_of(file.new, now)
    if not now or not before or not after or (now.has_errors and not then.has_errors):
        return
    names = [each.name for each in change.definitions_in(file) if not each.new]
    for each in change.definitions_in(file):
        if each.old and each.new and each.old.kind == "class":
            members = set(before.unlisted_members(each.name)) - {*after.unlisted_members(each.name)}
            names += (f"{each.name}.{member}" for member in sorted(members))
    for name in names:
        owner = name.rpartition(".")[0]
        went_with_owner = owner in then.definitions and owner not in now.definitions
        may_be_unparsed = now.has_errors and _may_still_define(then, now, name)
        if not (went_with_owner and not language.open_types) and not may_be_unparsed:
            yield GoneName(file, name)
    if not language.resolves_bare_names:
        kept = {*now.imports, *now.definitions}
        dropped = _passed_on(change, file.old, then, now.wildcards) - kept
        if (exports := after.exports()) is not None:
            dropped |= (before.exports() or exports) - exports
        yield from (GoneName(file, name, was_imported=True) for name in sorted(dropped - {*names}))


def _may_still_define(then: Outline, now: Outline, name: str) -> bool:
    """Return whether a file spells a name on any line but those that only used it before."""
    old = then.find(name)
    others = Counter(then.lines) - Counter(old.lines if old else then.lines)
    spelled = re.compile(rf"(?<!\w){re.escape(name.rpartition('.')[2])}(?!\w)")
    return any(map(spelled.search, Counter(now.lines) - others))


def _passed_on(change: Change, path: str, then: Outline, kept: Iterable[str]) -> set[str]:
    """Return the names that a file imported, by name or by a wildcard that is not `kept`."""
    names, index = set(then.imports), change.index_before
    for module in set(then.wildcards).difference(kept) if then.usage.is_exact else ():
        for outline in filter(None, map(index.outline, index.module_files(path, module))):
            names |= {*outline.imports, *(each.name for each in outline.members_of(""))}
    return names


def is_index(path: str) -> bool:
    language = language_of(path, embedded=True)
    return language is not None and splitext(basename(path))[0] in language.index_files


def _module_name(path: str) -> str:
    return basename(dirname(path)) if is_index(path) else splitext(basename(path))[0]


def supplied_names(change: Change) -> set[str]:
    """Return the words that the change adds to manifests and settings.

    A deleted file with such a name may have become a dependency, or something that is built.
    """
    if all(file.old in ("", file.new) for file in change.files):
        return set()
    words: set[str] = set()
    for old, new in change.files:
        language = language_of(new, embedded=True)
        is_code = language and basename(new) not in language.package_markers
        if new and (old or new.endswith(".gitignore")) and not is_code and not new.endswith(_PROSE):
            then = _WORD.findall(change.before.read_text(old) or "") if old else ()
            words |= set(_WORD.findall(change.after.read_text(new) or "")).difference(then)
    return words


def is_gone_for_good(change: Change, path: str, supplied: set[str]) -> bool:
    return _module_name(path) not in supplied and not change.after.why_hidden(path)
