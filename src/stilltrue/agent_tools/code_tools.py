"""Tools that read a checkout, for an agent that has none of its own."""

import os
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import Annotated

from pydantic import Field

from stilltrue.agent_tools.routing import follow_worktrees
from stilltrue.checkout import MAX_FILE_BYTES, Checkout, match_path
from stilltrue.checkout.text import one_line, printable
from stilltrue.errors import InvalidInputError, PathError
from stilltrue.symbols.redacted import redacted_text
from stilltrue.toolkit import Toolkit, define_tool

_READ_LIMIT = 24_000
_READ_LINE_LIMIT = 2000
_SEARCH_LIMIT = 6000
_SEARCH_LINE_LIMIT = 200


def make_code_tools(root: str | PathLike[str]) -> Toolkit:
    """`read_file` and `search_code`. They write nothing, and see only files that git would."""
    return follow_worktrees(Checkout(root).root, _tools_at)


def _tools_at(root: Path) -> Toolkit:
    checkout = Checkout(root)

    @define_tool
    def read_file(path: str, start_line: Annotated[int, Field(ge=1)] = 1) -> str:
        """Read a file of the repository, with line numbers. A long one comes in parts.

        Args:
            path: Relative to the repository root. A unique ending is enough.
        """
        return _read(checkout, path, start_line)

    @define_tool
    def search_code(text: Annotated[str, Field(min_length=1)], path: str = "") -> str:
        """Find the lines and file names of the repository that contain some text.

        Args:
            text: Literal text, not a pattern. All lower case matches any case.
            path: A folder or file to keep to.
        """
        return _search(checkout, text, path)

    return Toolkit([read_file, search_code])


def _read(checkout: Checkout, typed: str, start_line: int) -> str:
    files = set(checkout.files())
    path = match_path(checkout.relative(typed), files)
    if path is None:
        raise PathError(
            f"{one_line(typed)} is not a file of the repository, or is ignored. "
            "search_code finds files by name."
        )
    if (text := _text_of(checkout, path, files)) is None:
        raise PathError(
            f"{one_line(path)} cannot be read: it is binary, over {MAX_FILE_BYTES:,} bytes, "
            "or a link to a file that is ignored or outside the repository."
        )
    lines = redacted_text(path, text).removesuffix("\n").split("\n")
    if start_line > len(lines):
        raise InvalidInputError(f"{one_line(path)} has only {len(lines)} lines.")
    numbered = enumerate(lines[start_line - 1 :], start_line)
    shown = _within(_READ_LIMIT, (f"{n}\t{_cut(line, _READ_LINE_LIMIT)}" for n, line in numbered))
    if (following := start_line + len(shown)) <= len(lines):
        shown.append(f"(The file has {len(lines)} lines. Go on with start_line={following}.)")
    return "\n".join(shown)


def _search(checkout: Checkout, text: str, typed: str) -> str:
    files, scope = checkout.files(), checkout.relative(typed)
    chosen = [path for path in files if scope in (".", path) or path.startswith(f"{scope}/")]
    if typed and not chosen:
        raise PathError(f"{one_line(typed)} is no folder or file of the repository, or is ignored.")
    matches = _matches(checkout, text, chosen, set(files))
    shown = _within(_SEARCH_LIMIT, matches, "(There are more. Give a path or a longer text.)")
    return "\n".join(shown) or "No line or file name contains that text."


def _matches(checkout: Checkout, wanted: str, paths: list[str], files: set[str]) -> Iterator[str]:
    fold = str.lower if wanted.islower() else str
    yield from (one_line(path) for path in paths if wanted in fold(path))
    for path in paths:
        text = _text_of(checkout, path, files) or ""
        if wanted in fold(text):
            for number, line in enumerate(redacted_text(path, text).split("\n"), 1):
                if wanted in fold(line):
                    yield f"{one_line(path)}:{number}: {_cut(line.strip(), _SEARCH_LINE_LIMIT)}"


def _text_of(checkout: Checkout, path: str, files: set[str]) -> str | None:
    """A committed link must not open the way to an ignored file, such as .env."""
    target = checkout.relative(os.path.realpath(checkout.root / path))
    return checkout.read_text(target) if target in files else None


def _within(limit: int, lines: Iterable[str], *if_more: str) -> list[str]:
    kept: list[str] = []
    for line in lines:
        if (limit := limit - len(line) - 1) < 0:
            return [*kept, *if_more]
        kept.append(line)
    return kept


def _cut(line: str, limit: int) -> str:
    rest = len(line) - limit
    return printable(line[:limit]) + (f" ... ({rest} more characters)" if rest > 0 else "")
