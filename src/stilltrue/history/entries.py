"""What is kept of each commit, and the words by which it is found."""

import re
from functools import lru_cache
from itertools import islice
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
from stilltrue.history.lines import bare, words_in
from stilltrue.search.terms import count_terms

MOST_LINES = 200
"""How many of a commit's added lines are kept, evenly spread. So are as many removed ones."""
_LONGEST_LINE = 300
_LONGEST_WORD = 60
_MOST_SEARCHED_BYTES = 40_000
_SHORTEST_KEYED = 6
_SPACED = re.compile(r"[^\s,;:!?()\[\]{}<>`'\"=*/|-]+")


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
    changes: list[NetChange] | None
    """Those to the product's code, if it has any. None if the clone lacks them."""


def entry_of(patch: Patch) -> CommitEntry | None:
    """Return what is kept of a commit, or None if it can explain nothing."""
    description = messages.describe(patch.message)
    if not description.subject or messages.is_routine(patch.author, description.subject):
        return None
    files = patch.files or []
    code = [file for file in files if is_product_code(file.path)]
    changes = net_changes(code or files)
    swept = is_sweep(code or files, changes)
    is_minor = messages.is_chore(description.subject) or swept or bool(files and not code)
    size = sum(len(file.added) + len(file.removed) for file in code or files)
    return CommitEntry(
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
        changes=None if patch.files is None else _sample(changes or reordered_lines(code or files)),
    )


def searched_terms(entry: CommitEntry, patch: Patch) -> dict[str, str]:
    """Return the terms of a commit's message, its changed lines, its surroundings and its keys."""
    changes = entry.changes or []
    paths = {change.path for change in changes}
    changed = b"\n".join(line for each in changes for line in (*each.added, *each.removed))
    hunks = b"\n".join(file.hunks for file in patch.files or () if file.path in paths)
    names = " ".join(islice((file.path for file in patch.files or ()), 20))
    added = [line for change in changes for line in change.added]
    terms = {
        "message": _terms(_SPACED.findall(f"{entry.subject} {entry.subject} {entry.body}")),
        "changed": _code_terms(changed),
        "around": _code_terms(names.encode(errors="replace") + b"\n" + hunks),
        "written": _line_keys(added),
    }
    if entry.is_revert:  # blame cannot see one that only deletes, so it is found by its neighbours
        terms["beside"] = _line_keys([line[1:] for line in hunks.split(b"\n")[:MOST_LINES]])
    return terms


def line_key(bare_line: bytes) -> str:
    """Return the term by which the commits that wrote a line are found, or "" for a short line."""
    return f"{crc32(bare_line):x}" if len(bare_line) >= _SHORTEST_KEYED else ""


def _line_keys(lines: list[bytes]) -> str:
    return " ".join(map(line_key, set(bare(lines))))


def _code_terms(code: bytes) -> str:
    return " ".join(map(_terms_of_name, words_in(code[:_MOST_SEARCHED_BYTES])))


def _terms(words: list[str]) -> str:
    return " ".join(map(_terms_of_word, words))


@lru_cache(maxsize=100_000)
def _terms_of_name(name: bytes) -> str:
    return _terms_of_word.__wrapped__(name.decode(errors="replace"))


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
    return [line.strip()[:_LONGEST_LINE] for line in lines[:: 1 + total // (MOST_LINES + 1)]]
