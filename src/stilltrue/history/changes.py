"""What a commit really changed, once the lines that it only moved or reformatted are set aside."""

import re
from collections import Counter
from collections.abc import Iterator
from hashlib import blake2b
from typing import NamedTuple

from stilltrue.checkout.patches import FilePatch
from stilltrue.history.lines import bare, words_in
from stilltrue.languages.registry import language_of

_SHORTEST_TELLING = 12
"""A shorter line may well be written twice, so it is no sign that code moved."""
_LEAST_MOVED = 30
_LEAST_SWEEP = 20
_MOST_COMPARED = 1500
_TEST_PATH = re.compile(r"(?:^|[/_.-])(?:tests?|specs?|testdata|fixtures)[/_.-]|[a-z]Tests?[./]")


class NetChange(NamedTuple):
    """The lines that a commit wrote in one file and those that it deleted."""

    path: str
    added: list[bytes]
    removed: list[bytes]


def is_product_code(path: str) -> bool:
    """Return whether a file is code and, by its name, no test. Past files cannot be asked more."""
    return bool(language_of(path, embedded=True)) and not _TEST_PATH.search(path)


def net_changes(files: list[FilePatch]) -> list[NetChange]:
    """Return the changes to each file, less blank lines and those that are on both sides."""
    sides = [(bare(file.added), bare(file.removed)) for file in files]
    came = {line for added, _ in sides for line in added if len(line) >= _SHORTEST_TELLING}
    moved = came.intersection(line for _, removed in sides for line in removed)
    changes = []
    for file, (added, removed) in zip(files, sides, strict=True):
        same = moved | set(added).intersection(removed) | {b""}
        is_rewrapped = b"".join(added) == b"".join(removed)
        new = [line for line, key in zip(file.added, added, strict=True) if key not in same]
        old = [line for line, key in zip(file.removed, removed, strict=True) if key not in same]
        if (new or old) and not is_rewrapped:
            changes.append(NetChange(file.path, new, old))
    return changes


def reordered_lines(files: list[FilePatch]) -> list[NetChange]:
    """Return the lines that a commit moved or indented, which may be the whole of a small fix."""
    return [NetChange(file.path, file.added, []) for file in files if any(bare(file.added))]


def moves(files: list[FilePatch]) -> Iterator[tuple[str, str]]:
    """Yield the old and new path of each file that was renamed, or whose code went to another."""
    yield from ((file.old_path, file.path) for file in files if file.old_path != file.path)
    if len(files) < 2:
        return
    removed = [set(bare(file.removed)) for file in files]
    origin = {line: file.path for file, lines in zip(files, removed, strict=True) for line in lines}
    for file, own in zip(files, removed, strict=True):
        moved: Counter[str] = Counter()
        for line in origin.keys() & set(bare(file.added)) - own:
            moved[origin[line]] += len(line) if len(line) >= _SHORTEST_TELLING else 0
        yield from ((old, file.path) for old, size in moved.items() if size >= _LEAST_MOVED)


def is_sweep(files: list[FilePatch], changes: list[NetChange]) -> bool:
    """Return whether a commit is wide, and mostly moves, reformats or renames what was there."""
    touched = sum(len(file.added) for file in files)
    if touched < _LEAST_SWEEP:
        return False
    added = [line for change in changes for line in change.added]
    removed = [line for change in changes for line in change.removed]
    if len(added) + len(removed) <= touched / 10:
        return True
    if not len(removed) / 3 <= len(added) <= len(removed) * 3:
        return False
    new, old = (words_in(b"\n".join(lines[:_MOST_COMPARED])) for lines in (added, removed))
    return len(new ^ old) <= min(len(added), len(removed), _MOST_COMPARED) / 8


def effects(changes: list[NetChange]) -> tuple[str, str]:
    """Return a digest of what a commit did, and that of a commit which would take it back."""
    added = _digest([line for change in changes for line in change.added])
    removed = _digest([line for change in changes for line in change.removed])
    return f"{added}-{removed}", f"{removed}-{added}"


def _digest(lines: list[bytes]) -> str:
    return blake2b(b"\n".join(sorted(bare(lines))), digest_size=6).hexdigest()
