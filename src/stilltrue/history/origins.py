"""The commits behind some lines, past those that only moved, reformatted or renamed them."""

from collections.abc import Sequence
from pathlib import Path

from stilltrue.checkout.blame import blame, ignored_commits
from stilltrue.checkout.git import work_tree
from stilltrue.checkout.patches import Patch, read_patches
from stilltrue.history.changes import is_sweep, net_changes
from stilltrue.history.lines import SearchableLines

_MOST_ROUNDS = 4
_LARGEST_REORDERING = 20


def origins(
    root: Path,
    path: str,
    spans: Sequence[tuple[int, int]] = (),
    *,
    revision: str = "",
) -> dict[int, Patch]:
    """Return, by line number, the commit that had a reason to write each line.

    Lines that are not committed are left out, and so are all if the clone lacks their history.

    Args:
        spans: First and last lines, counted from 1. With none, the whole file.
        revision: Whose lines they are. By default, the work tree's.
    """
    top = work_tree(root) or root
    listed = ignored_commits(top)
    passed: set[str] = set()
    patches: dict[str, Patch] = {}
    found: dict[int, Patch] = {}
    for _ in range(_MOST_ROUNDS):
        lines = blame(root, path, spans, revision=revision, passing_over=passed) or {}
        texts: dict[str, dict[int, bytes]] = {}
        for number, line in lines.items():
            texts.setdefault(line.commit, {})[number] = line.text
        patches |= {each.id: each for each in read_patches(top, [*texts.keys() - patches.keys()])}
        found |= {number: patches[line.commit] for number, line in lines.items()}
        again: list[int] = []
        for id in texts.keys() - passed:
            if numbers := list(texts[id]) if id in listed else _not_written(patches[id], texts[id]):
                passed.add(id)
                again += numbers
        if not again:
            break
        spans = _as_spans(sorted(again))
    return found


def _not_written(patch: Patch, lines: dict[int, bytes]) -> list[int]:
    """Return those of the lines blamed on a commit that it took from what was there."""
    files = patch.files or []
    if is_sweep(files, net_changes(files)):
        return list(lines)
    removed = SearchableLines([line for file in files for line in file.removed])
    is_rewrapping = b"".join(removed.bare) == b"".join(
        SearchableLines([line for file in files for line in file.added]).bare
    )
    if len(removed.lines) <= _LARGEST_REORDERING and not is_rewrapping:
        return []
    return [number for number, text in lines.items() if removed.find(text)]


def _as_spans(numbers: list[int]) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    for number in numbers:
        first = spans.pop()[0] if spans and spans[-1][1] == number - 1 else number
        spans.append((first, number))
    return spans
