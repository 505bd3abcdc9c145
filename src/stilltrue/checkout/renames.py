"""Which new file each deleted one became, by one threshold for commits and for the work tree."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping
from pathlib import Path
from posixpath import basename

from stilltrue.checkout.git import git_paths

_LEAST_LIKENESS = 0.4
"""How much of its text a file must keep to count as moved."""
_MOST_COMPARISONS = 2500  # a hook waits for them


def renames_between(folder: Path, old: str, new: str) -> dict[str, str]:
    """Return the new path of each file that moved between two commits."""
    return _renames(folder, "diff-tree", "-r", old, new)


def staged_renames(folder: Path, commit: str) -> dict[str, str]:
    """Return the new path of each file that moved between a commit and git's index."""
    return _renames(folder, "diff-index", "--cached", commit)


def _renames(folder: Path, command: str, *sides: str) -> dict[str, str]:
    options = "--relative", "--name-status", "--diff-filter=R", "-l3000"
    # Only exact renames can be told without reading the files, which may be missing.
    for likeness in (_LEAST_LIKENESS, 1):
        fields = git_paths(folder, command, *options, f"-M{likeness:.0%}", *sides)
        if fields is not None:
            return dict(zip(fields[1::3], fields[2::3], strict=True))
    return {}


def pair_renamed(deleted: Mapping[str, bytes], added: Mapping[str, bytes]) -> dict[str, str]:
    """Return each deleted file's new path. git cannot say, as it pairs only what was staged."""
    namesakes = _pair_by(lambda path, _: basename(path), deleted, added)
    renames = {
        old: new
        for old, new in namesakes.items()
        if deleted[old] == added[new] or _likest(_Lines(deleted[old]), {new: _Lines(added[new])})
    }
    renames |= _pair_by(lambda _, contents: contents, deleted, added)
    unpaired = deleted.keys() - renames.keys()
    unclaimed = added.keys() - renames.values()
    if not 0 < len(unpaired) * len(unclaimed) <= _MOST_COMPARISONS:
        return renames
    candidates = {path: _Lines(added[path]) for path in unclaimed}
    for path in unpaired:
        if likest := _likest(_Lines(deleted[path]), candidates):
            renames[path] = likest
    return renames


def _pair_by(
    key: Callable[[str, bytes], Hashable], deleted: Mapping[str, bytes], added: Mapping[str, bytes]
) -> dict[str, str]:
    """Pair each deleted file with the only added one that has its key. An empty key is no clue."""
    by_key = defaultdict(list)
    for path, contents in added.items():
        if clue := key(path, contents):
            by_key[clue].append(path)
    matches = {path: by_key[key(path, contents)] for path, contents in deleted.items()}
    return {path: found[0] for path, found in matches.items() if len(found) == 1}


class _Lines:
    """A file's lines that hold something, whatever their indentation and their endings."""

    def __init__(self, contents: bytes) -> None:
        self._counts = Counter(filter(None, map(bytes.strip, contents.splitlines())))
        self._size = _size(self._counts)

    def likeness(self, other: "_Lines") -> float:
        """Return the share of the larger file's text that both have."""
        return _size(self._counts & other._counts) / max(self._size, other._size, 1)


def _likest(lines: _Lines, candidates: Mapping[str, _Lines]) -> str | None:
    """Return the one candidate that is most like these lines, if it is alike enough."""
    likeness = {path: lines.likeness(other) for path, other in candidates.items()}
    best = max(likeness.values())
    likest = [path for path in candidates if likeness[path] == best]
    return likest[0] if len(likest) == 1 and best >= _LEAST_LIKENESS else None


def _size(counts: Counter[bytes]) -> int:
    return sum(len(line) * count for line, count in counts.items())
