"""What is kept of each commit, and the terms by which it is found.

Past code may hold secrets that no rule knows, so only checksums of its lines and words are kept.
"""

import marshal
import re
from functools import lru_cache
from itertools import filterfalse, islice
from typing import NamedTuple
from zlib import crc32

from stilltrue.checkout.patches import Patch
from stilltrue.history import messages
from stilltrue.history.changes import (
    NetChange,
    effects,
    is_product_code,
    is_sweep,
    net_changes,
    reordered_lines,
)
from stilltrue.history.lines import LineDigest, bare, digests, words_in
from stilltrue.search.terms import count_terms

MOST_LINES = 200
"""How many of a commit's added lines are kept, evenly spread. So are as many removed ones."""
MARSHAL_VERSION = 4  # every supported Python reads it
_LONGEST_WORD = 60
_MOST_SEARCHED_BYTES = 40_000
_MOST_BESIDE_BYTES = 3000
_SHORTEST_KEYED = 6
_UNCHANGED = re.compile(rb"\n (.+)")
_SPACED = re.compile(r"[^\s,;:!?()\[\]{}<>`'\"=*/|-]+")
_RANDOM = re.compile(r"(?:\D++\d++){3}")
"""The start of a word that is no name. Its short parts could be worked out from checksums."""
_ASIDE = re.compile(
    rb"\s*+(?://|/\*|\*(?:[ /]|$)|#(?:[ #:]|$)|-- |(?:import|use|using|#include) |from \S+ import )"
)
"""A comment or an import. Past lines cannot be parsed, so this goes by how they start."""


class KeptLines(NamedTuple):
    """What is kept of the lines that a commit changed in one file."""

    added: list[LineDigest]
    removed: dict[int, int]
    """The length of each, by its checksum."""
    old_words: set[int]
    """The checksums of the words in those removed."""
    beside: list[int]
    """The checksums of the unchanged lines around them."""

    def words_around(self, at: int, count: int) -> tuple[list[int], range]:
        """Return an added line's words with `count` on either side, and where its own are."""
        before = [word for line in self.added[max(at - count, 0) : at] for word in line.words]
        after = [word for line in self.added[at + 1 : at + 1 + count] for word in line.words]
        before, own = before[-count:], self.added[at].words
        return [*before, *own, *after[:count]], range(len(before), len(before) + len(own))


class KeptChange(NamedTuple):
    """A commit's change to one file. It stays packed, since few commits are looked at closely."""

    path: str
    packed: bytes

    @classmethod
    def of(cls, change: NetChange, hunks: bytes) -> "KeptChange":
        removed = {crc32(line): len(line) for line in bare(change.removed)}
        old_words = words_in(b"\n".join(change.removed)[:_MOST_SEARCHED_BYTES] * bool(change.added))
        beside = bare(_UNCHANGED.findall(hunks, endpos=_MOST_BESIDE_BYTES) if change.added else ())
        fields = digests(change.added), removed, {*map(crc32, old_words)}, [*map(crc32, beside)]
        return cls(change.path, marshal.dumps(fields, MARSHAL_VERSION))

    def lines(self) -> KeptLines:
        added, *others = marshal.loads(self.packed)
        return KeptLines([*map(LineDigest._make, added)], *others)


class CommitEntry(NamedTuple):
    """A commit as the index keeps it."""

    id: str
    date: str
    subject: str
    body: str
    is_merge: bool
    is_fix: bool
    is_revert: bool
    is_sweep: bool
    is_minor: bool
    """Whether it is a chore or a sweep, or changes only tests and documents."""
    size: int
    """The number of lines that it added and removed."""
    effect: str
    changes: list[KeptChange] | None
    """Those to the product's code, if it has any. None if the clone lacks them."""


def entry_of(patch: Patch) -> tuple[CommitEntry, dict[str, str]] | None:
    """Return what is kept of a commit and its terms, or None if it can explain nothing."""
    description = messages.describe(patch.message)
    if not description.subject or messages.is_routine(patch.author, description.subject):
        return None
    files = patch.files or []
    code = [file for file in files if is_product_code(file.path)]
    changes = net_changes(code or files)
    swept = is_sweep(code or files, changes)
    is_minor = messages.is_chore(description.subject) or swept or bool(files and not code)
    size = sum(len(file.added) + len(file.removed) for file in code or files)
    sample = _sample(changes or reordered_lines(code or files))
    hunks = {file.path: file.hunks for file in files}
    kept = [KeptChange.of(change, hunks[change.path]) for change in _essential(sample)]
    entry = CommitEntry(
        patch.id,
        patch.date,
        *description,
        is_merge=patch.is_merge,
        is_fix=messages.is_fix(description),
        is_revert="revert" in description.subject.lower(),
        is_sweep=swept,
        is_minor=is_minor,
        size=size,
        effect=effects(changes)[0] if changes else "",
        changes=None if patch.files is None else kept,
    )
    return entry, _searched_terms(entry, patch, sample)


def line_term(key: int, length: int) -> str:
    """Return the term by which the commits that wrote a line are found, or "" for a short line."""
    return f"{key:x}" if length >= _SHORTEST_KEYED else ""


def line_terms(lines: list[bytes]) -> list[str]:
    """Return the terms of those lines that are long enough to have one."""
    return [f"{crc32(line):x}" for line in set(bare(lines)) if len(line) >= _SHORTEST_KEYED]


def code_terms(terms: str) -> str:
    """Return terms, with spaces between, as they are kept in the tables of code."""
    return " ".join([f"{crc32(term):x}" for term in terms.encode(errors="replace").split()])


def _essential(changes: list[NetChange]) -> list[NetChange]:
    """Leave out comments and imports, which say little of a change that has anything else."""
    code = [
        NetChange(path, [*filterfalse(_ASIDE.match, added)], [*filterfalse(_ASIDE.match, removed)])
        for path, added, removed in changes
    ]
    return [change for change in code if change.added or change.removed] or changes


def _searched_terms(entry: CommitEntry, patch: Patch, changes: list[NetChange]) -> dict[str, str]:
    """Return the terms of a commit's message, its changed lines, its surroundings and its keys."""
    paths = {change.path for change in changes}
    changed = b"\n".join(line for each in changes for line in (*each.added, *each.removed))
    hunks = b"\n".join(file.hunks for file in patch.files or () if file.path in paths)
    names = " ".join(islice((file.path for file in patch.files or ()), 20))
    added = [line for change in changes for line in change.added]
    terms = {
        "message": _terms(_SPACED.findall(f"{entry.subject} {entry.subject} {entry.body}")),
        "changed": _terms_of_code(changed),
        "around": _terms_of_code(names.encode(errors="replace") + b"\n" + hunks),
        "written": " ".join(line_terms(added)),
    }
    if entry.is_revert:  # blame cannot see one that only deletes, so it is found by its neighbours
        terms["beside"] = " ".join(
            line_terms([line[1:] for line in hunks.split(b"\n")[:MOST_LINES]])
        )
    return terms


def _terms_of_code(code: bytes) -> str:
    return " ".join(map(_terms_of_name, words_in(code[:_MOST_SEARCHED_BYTES])))


def _terms(words: list[str]) -> str:
    return " ".join(map(_terms_of_word, words))


@lru_cache(maxsize=100_000)
def _terms_of_name(name: bytes) -> str:
    word = name.decode(errors="replace")
    return "" if _RANDOM.match(word) else code_terms(_terms_of_word.__wrapped__(word))


@lru_cache(maxsize=50_000)
def _terms_of_word(word: str) -> str:
    is_data = word.isascii() and len(word) > _LONGEST_WORD
    return "" if is_data else " ".join(count_terms(word))


def _sample(changes: list[NetChange]) -> list[NetChange]:
    added, removed = (sum(len(change[side]) for change in changes) for side in (1, 2))
    return [
        NetChange(change.path, _spread(change.added, added), _spread(change.removed, removed))
        for change in changes[:MOST_LINES]
    ]


def _spread(lines: list[bytes], total: int) -> list[bytes]:
    return lines[:: 1 + total // (MOST_LINES + 1)]
