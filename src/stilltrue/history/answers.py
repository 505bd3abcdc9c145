"""`History`: the commits that answer a question or explain a place, and whether they stand."""

import math
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypedDict, TypeVar

from stilltrue.checkout import Checkout
from stilltrue.checkout.clone import MissingHistoryError, is_partial, shallow_ends
from stilltrue.checkout.file_history import repository_of
from stilltrue.checkout.folders import cache_folder
from stilltrue.checkout.git import refusal, work_tree
from stilltrue.checkout.git_folder import common_folder
from stilltrue.errors import InvalidInputError, PathError, StorageError, warn
from stilltrue.history import definitions, messages
from stilltrue.history.blaming import blamed_commits
from stilltrue.history.database import FILE_NAME, CommitDatabase
from stilltrue.history.definitions import CommitPlace
from stilltrue.history.indexing import IndexedBranch, Progress, update
from stilltrue.history.ranking import CommitRanker, RankedCommit, Region
from stilltrue.history.standing import RemainsFinder, Standing
from stilltrue.symbols.cache import SymbolCache
from stilltrue.symbols.index import SymbolIndex

_LONGEST_QUERY = 4000
_LINES_AROUND = 10

T = TypeVar("T")


class Commit(TypedDict):
    """A commit that explains something. Its text is redacted, and is as untrusted as a finding."""

    commit: str
    date: str
    subject: str
    message: str
    """The part of the body that gives the reason, in at most 400 characters."""
    standing: Standing
    """What became of its change in this checkout. `unknown` only if the clone lacks its diff."""
    places: list[CommitPlace]


class _OpenIndex(NamedTuple):
    database: CommitDatabase
    branch: IndexedBranch
    finder: RemainsFinder
    ranker: CommitRanker


class History:
    """Searches the commits that lead to HEAD. Keep one for many calls; threads may share it.

    What limits an answer, such as a shallow clone, is told with a `StilltrueWarning`.

    Args:
        root: The project's folder. By default, the git work tree around the working directory.
        index_seconds: How long a call may spend on commits that are not indexed yet, newest first.
            It then answers from those that are, and warns. By default it indexes them all.
    """

    def __init__(
        self, root: str | PathLike[str] | None = None, *, index_seconds: float | None = None
    ) -> None:
        self._checkout = Checkout.find(root)
        self.root = self._checkout.root
        top = work_tree(self.root) or self.root
        self._top = self._checkout if top == self.root else Checkout(top)
        self._prefix = "" if top == self.root else f"{self.root.relative_to(top).as_posix()}/"
        self._symbols = SymbolCache(self._checkout)
        self._seconds = math.inf if index_seconds is None else index_seconds

    def build_index(self, progress: Progress | None = None) -> int:
        """Index every new commit, and return how many commits of this branch are indexed.

        Args:
            progress: Called with the number of new commits that were read, and their total.
        """
        return self._with_index(lambda index: index.branch.size, math.inf, progress) or 0

    def search(self, query: str, top_k: int = 5) -> list[Commit]:
        """Return the commits that best fit a question, the best first, or the one with a hash."""
        _check(query, top_k)
        if not query.strip():
            raise InvalidInputError("The question is empty.")

        def answer(index: _OpenIndex) -> list[Commit]:
            symbols = SymbolIndex(self._symbols)
            named = definitions.named_in(symbols, query)
            regions = [Region(self._prefix + path, each.spans) for path, each in named]
            ranked = index.ranker.for_question(query, regions, self._prefix, top_k)
            return [self._shown(index, symbols, each, query, regions) for each in ranked]

        return self._with_index(answer, self._seconds) or []

    def of(
        self,
        path: str | PathLike[str],
        symbol: str = "",
        line: int | None = None,
        query: str = "",
        top_k: int = 5,
    ) -> list[Commit]:
        """Return the commits that explain a file, a definition in it or one of its lines.

        Fixes and reverts come first or, with `query`, those that fit it best.

        Raises:
            PathError: There is no such text file.
            InvalidInputError: The file has no such definition or line.
        """
        _check(query, top_k)
        path = self._checkout.resolve(path)
        if (text := self._checkout.read_text(path)) is None:
            raise PathError(f"{path} is not a text file in {self.root.name}.")
        length = text.removesuffix("\n").count("\n") + 1
        if line is not None and not 1 <= line <= length:
            raise InvalidInputError(f"{path} has lines 1 to {length}, and no line {line}.")
        top, inner = repository_of(self.root, path) or (self._top.root, path)
        if top != self._top.root:
            return self._of_submodule(top, inner, symbol, line, query, top_k)
        symbols = SymbolIndex(self._symbols)
        spans = [(1, length)]
        if symbol:
            spans = [
                span for each in definitions.given(symbols, path, symbol) for span in each.spans
            ]
        if line is not None:
            first, last = (
                each.extent if (each := definitions.around(symbols, path, line)) else (1, length)
            )
            spans = [(max(first, line - _LINES_AROUND), min(last, line + _LINES_AROUND))]
        region = Region(inner, spans)

        def answer(index: _OpenIndex) -> list[Commit]:
            blamed = blamed_commits(index.database, top, region, line)
            ranked = index.ranker.for_place(region, blamed, query, top_k)
            return [self._shown(index, symbols, each, query, [region]) for each in ranked]

        return self._with_index(answer, self._seconds) or []

    def _of_submodule(
        self, top: Path, path: str, symbol: str, line: int | None, query: str, top_k: int
    ) -> list[Commit]:
        commits = History(top, index_seconds=self._seconds).of(path, symbol, line, query, top_k)
        for place in (place for commit in commits for place in commit["places"]):
            place["path"] = self._checkout.relative(top / place["path"])
        return commits

    def _shown(
        self,
        index: _OpenIndex,
        symbols: SymbolIndex,
        commit: RankedCommit,
        query: str,
        regions: list[Region],
    ) -> Commit:
        entry, body = commit.entry, commit.entry.body
        if (number := index.branch.merge_of(commit.number)) and (
            merge := index.database.entry(number)
        ):
            title = "" if merge.subject.startswith(entry.subject) else merge.subject
            body = "\n".join(dict.fromkeys(filter(None, (body, title, merge.body))))
        remains = index.finder.remains(entry, thoroughly=True)
        asked = {
            region.path: inside
            for region in regions
            if (inside := [*filter(region.holds, remains.lines.get(region.path, ()))])
        }
        by_size = sorted(
            remains.lines, key=lambda path: (path not in asked, -len(remains.lines[path]))
        )
        lines = {
            path.removeprefix(self._prefix): asked.get(path, []) + remains.lines[path]
            for path in by_size
            if path.startswith(self._prefix)
        }
        return Commit(
            commit=entry.id,
            date=entry.date,
            subject=entry.subject,
            message=messages.reason(messages.Description(entry.subject, body), query),
            standing=remains.standing,
            places=definitions.places(symbols, lines),
        )

    def _with_index(
        self, use: Callable[[_OpenIndex], T], seconds: float, progress: Progress | None = None
    ) -> T | None:
        """Bring the index up to date and use it. Return None if there is no history."""
        if (common := common_folder(self._top.root)) is None:
            warn(f"{self.root.name} is not in a git repository, so it has no history to search.")
            return None

        def attempt(file: Path | None) -> T:
            with closing(CommitDatabase(file)) as database:
                branch = update(database, self._top.root, seconds, progress)
                self._tell_limits(branch)
                finder = RemainsFinder(self._top, database, branch)
                return use(
                    _OpenIndex(database, branch, finder, CommitRanker(database, branch, finder))
                )

        file = cache_folder(common) / FILE_NAME
        try:
            with suppress(OSError, sqlite3.OperationalError):
                file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                try:
                    return attempt(file)
                except sqlite3.OperationalError:
                    raise
                except sqlite3.DatabaseError:  # damaged
                    file.unlink(missing_ok=True)
                    return attempt(file)
            return attempt(None)  # a cache that cannot be written is done without
        except MissingHistoryError:
            raise StorageError(
                "git could not read this repository's commits. Run `git fsck`."
            ) from None

    @cached_property
    def _is_partial(self) -> bool:
        return is_partial(self._top.root)

    def _tell_limits(self, branch: IndexedBranch) -> None:
        if not branch.size and (complaint := refusal(self._top.root)) is not None:
            raise StorageError(
                f"git cannot read this repository: {complaint or 'it is not installed.'}"
            )
        if branch.unread:
            warn(
                f"Only {branch.size:,} of {branch.size + branch.unread:,} commits were searched, "
                "newest first. Run `stilltrue why` once to index the rest."
            )
        if shallow_ends(self._top.root):
            warn(
                "This clone is shallow, so older commits are missing. Run `git fetch --unshallow`."
            )
        elif self._is_partial:
            warn(
                "This clone is partial, so older commits are searched by their messages alone. "
                "Clone without `--filter`."
            )


def _check(query: str, top_k: int) -> None:
    if len(query) > _LONGEST_QUERY:
        raise InvalidInputError(f"The question is longer than {_LONGEST_QUERY:,} characters.")
    if top_k < 1:
        raise InvalidInputError(f"top_k must be at least 1, not {top_k}.")
