"""The globs and regular expressions of JavaScript's tools, as Python's patterns."""

import re
import warnings
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property, lru_cache

_WILD = re.compile(r"[*?\[{(\\]|[+@!]\(")
_CHOICE = re.compile(r"(?<![?*+@!\\])@?\(([^()]*+)(?<!\\)\)")
_BARE_GROUP = re.compile(r"(?<![?*+@!\\])\(")
_STARS_BEFORE_NAME = re.compile(r"(?<![^/])\*\*(?=[^/*(){},|])")
_NOTHING = re.compile(r"(?!)")


class Regex(str):
    """The source of a regular expression, where other strings are globs or paths."""


def is_glob(text: str) -> bool:
    return _WILD.search(text) is not None


def fixed_folder(glob: str) -> str:
    """Return the deepest folder that holds every match. A plain path is returned whole."""
    wild = _WILD.search(glob)
    return glob[: wild.start()].rpartition("/")[0] if wild else glob


def fits_glob(path: str, glob: str) -> bool:
    """Return whether a path fits a glob. Most do not, and that is told without compiling it."""
    return all(part in path for part in _fixed_parts(glob)) and bool(glob_pattern(glob).match(path))


@lru_cache(maxsize=1024)
def _fixed_parts(glob: str) -> list[str]:
    """Return some words that every match holds: those before and after all of a glob's groups."""
    return [] if "\\" in glob else re.findall(r"\w+", re.sub(r"[\[{(].*[\]})]", "*", glob))


@lru_cache(maxsize=1024)
def glob_pattern(glob: str) -> re.Pattern[str]:
    """Compile a glob with braces, classes and groups such as `?(x)`. Use it with `match`.

    One whose braces stand for more than a thousand globs matches nothing.
    """
    from wcmatch import glob as wcglob

    flags = wcglob.GLOBSTAR | wcglob.BRACE | wcglob.EXTGLOB | wcglob.DOTGLOB | wcglob.FORCEUNIX
    try:
        patterns, _ = wcglob.translate(_as_in_bash(glob), flags=flags)
    except Exception:  # wcmatch does not export the class of its error for that
        return _NOTHING
    return regex_pattern("|".join(patterns)) if patterns else _NOTHING


def _as_in_bash(glob: str) -> str:
    """Respell what only JavaScript's tools take: `**.js`, and `(a|b/c)` for `{a,b/c}`."""

    def braces(choice: re.Match[str]) -> str:
        return f"{{{choice[1].replace('|', ',')}}}" if "|" in choice[1] else choice[1]

    while (respelled := _CHOICE.sub(braces, glob)) != glob:
        glob = respelled
    return _STARS_BEFORE_NAME.sub("**/*", _BARE_GROUP.sub("@(", glob))


@lru_cache(maxsize=1024)
def regex_pattern(source: str) -> re.Pattern[str]:
    """Compile a regular expression of JavaScript's. One that Python rejects matches nothing."""
    try:
        with warnings.catch_warnings(action="ignore"):  # of classes such as `[[]`
            return re.compile(re.sub(r"\(\?<(?=\w)", "(?P<", source))
    except (re.error, RecursionError, OverflowError):
        return _NOTHING


class SortedFiles:
    """A project's paths, sorted so that those in one folder are found by binary search."""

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
        """Return the files in `folder` that fit `glob`. With no glob, `folder` must be a file."""
        if not glob:
            return [file for file in self.starting_with(folder)[:1] if file == folder]
        start = len(folder) + bool(folder)
        return [file for file in self.under(folder) if fits_glob(file[start:], glob)]
