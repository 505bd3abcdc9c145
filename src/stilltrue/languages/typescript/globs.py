"""The globs and regular expressions of JavaScript's tools, as Python's patterns."""

import re
import warnings
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property, lru_cache

_WILD = re.compile(r"[*?\[{(\\]|[+@!]\(")
_PIECE = re.compile(r"(?:\*\*/)++|\*\*++|[?*+@!]?\(|\[[!^]?+[^\]\[/]++\]|\\?.", re.DOTALL)
_WILDCARDS = {"*": "[^/]*", "?": "[^/]"}
_GROUPS = {"{": ")", "(": ")", "@(": ")", "?(": ")?", "*(": ")*", "+(": ")+"}
_NOTHING = re.compile(r"(?!)")


def is_glob(text: str) -> bool:
    return _WILD.search(text) is not None


def fixed_folder(glob: str) -> str:
    """Return the deepest folder that holds every match. A plain path is returned whole."""
    wild = _WILD.search(glob)
    return glob[: wild.start()].rpartition("/")[0] if wild else glob


@lru_cache(maxsize=1024)
def glob_pattern(glob: str) -> re.Pattern[str]:
    """Translate a glob with braces, classes and groups such as `?(x)`. Use it with `match`."""
    parts: list[str] = []
    closers: list[str] = []
    for piece in _PIECE.findall(glob):
        if piece.startswith("**"):
            parts.append("(?:.*/)?" if piece.endswith("/") else ".*")
        elif piece in _GROUPS:
            parts.append("(?:")
            closers.append(_GROUPS[piece])
        elif piece == "!(":
            parts.append("(?!(?:")
            closers.append(r")(?:[./]|\Z))[^/]*")
        elif closers and piece in ("}", ")"):
            parts.append(closers.pop())
        elif closers and piece in (",", "|"):
            parts.append("|")
        elif piece.startswith("[") and piece.endswith("]"):
            parts.append(piece.replace("[!", "[^", 1))
        else:
            parts.append(_WILDCARDS.get(piece) or re.escape(piece[-1]))
    return regex_pattern("".join(parts) + r"\Z")


@lru_cache(maxsize=1024)
def regex_pattern(source: str) -> re.Pattern[str]:
    """Compile a regular expression of JavaScript's. One that Python rejects matches nothing."""
    try:
        with warnings.catch_warnings(action="ignore"):  # of classes such as `[[]`
            return re.compile(re.sub(r"\(\?<(?=\w)", "(?P<", source))
    except (re.error, RecursionError, OverflowError):
        return _NOTHING


class SortedFiles:
    """A project's files in order, so that a folder's are found without trying all."""

    def __init__(self, files: Iterable[str]) -> None:
        self._unsorted = files

    @cached_property
    def _files(self) -> list[str]:
        return sorted(self._unsorted)

    def starting_with(self, prefix: str) -> list[str]:
        files = self._files
        return files[bisect_left(files, prefix) : bisect_left(files, prefix + "\U0010ffff")]

    def under(self, folder: str) -> list[str]:
        return self.starting_with(f"{folder}/" if folder else "")

    def matching(self, folder: str, glob: str) -> list[str]:
        """Return the files that fit a glob from a folder. Without a glob, that may be a file."""
        if not glob:
            return [file for file in self.starting_with(folder)[:1] if file == folder]
        pattern, start = glob_pattern(glob), len(folder) + bool(folder)
        return [file for file in self.under(folder) if pattern.match(file, start)]
