"""Paths have one form, with forward slashes, however they were spelled."""

import posixpath
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import takewhile
from os import PathLike, fspath
from pathlib import Path

from stilltrue.errors import PathError

_CANDIDATES_SHOWN = 8


def normalise(path: str | PathLike[str]) -> str:
    """Spell `./pkg\\a.py` as `pkg/a.py`, without looking at the disk."""
    return posixpath.normpath(fspath(path).replace("\\", "/"))


def expand_home(path: str | PathLike[str]) -> Path:
    """Replace a leading `~` or `~user` with that home folder."""
    try:
        return Path(path).expanduser()
    except RuntimeError:
        user = Path(path).parts[0]
        raise PathError(f"No home folder is known for {user}. Give {path} in full.") from None


def is_at_or_under(path: str, wanted: str) -> bool:
    """Tell whether a path is the wanted one, or is in that folder. "" is no folder."""
    return path == wanted or (bool(wanted) and path.startswith(f"{wanted}/"))


def match_path(path: str, known: Collection[str]) -> str | None:
    """Return the one of `known` that is `path` or ends in it, both in normal form.

    Raises:
        PathError: Several end in it.
    """
    if path in known:
        return path
    suffix = f"/{path}"
    matches = sorted(candidate for candidate in known if candidate.endswith(suffix))
    if len(matches) > 1:
        raise PathError(f"{path} could be several files. Give one of: {listed(matches)}")
    return matches[0] if matches else None


def folders_above(path: str) -> Iterator[str]:
    """Yield the folders that hold a relative path, nearest first: `a/b` and `a` for `a/b/c`."""
    while path := path.rpartition("/")[0]:
        yield path


class PathSet:
    """Files and folders, indexed to tell quickly whether other paths overlap them."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = set(paths)
        self._folders = {folder for path in self._paths for folder in folders_above(path)}

    def overlaps(self, others: Iterable[str]) -> bool:
        """Return whether one of `others` is one of these paths, lies inside one or holds one."""
        return any(
            path in self._folders or not self._paths.isdisjoint((path, *folders_above(path)))
            for path in others
        )


def shared_start(paths: Iterable[Sequence[str]]) -> list[str]:
    """Return the leading parts that all of some split paths have. They may be absolute or not."""
    alike = takewhile(lambda parts: len(set(parts)) == 1, zip(*paths, strict=False))
    return [parts[0] for parts in alike]


def listed(candidates: Sequence[str]) -> str:
    """Return the first few candidates, for an error message."""
    rest = len(candidates) - _CANDIDATES_SHOWN
    return ", ".join(candidates[:_CANDIDATES_SHOWN]) + (f" and {rest} more" if rest > 0 else "")
