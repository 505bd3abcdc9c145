"""The commits that changed one file, and the versions that it has had.

git takes about as long to search history for one file as for all. So the latest commits are read
once for every file, a page at a time, and git searches for one file only beyond them.
"""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

from stilltrue.checkout.clone import MissingHistoryError
from stilltrue.checkout.commits import LogEntry, log
from stilltrue.checkout.git import run_git, work_tree
from stilltrue.checkout.git_folder import file_stamp, head_stamp, own_folder

_PAGE_EDGES = (0, 100, 500, 1500, 3000, 6000, 12_000)
_MAX_COMMITS = 500
# Not `--all`: a stash, or another tool's checkpoint, may hold files that git was never given.
_OTHER_BRANCHES = ("--branches", "--remotes", "--tags", "--not", "HEAD")


class _LogPage(NamedTuple):
    by_path: dict[str, list[LogEntry]]
    is_last: bool


def repository_of(root: Path, path: str) -> tuple[Path, str] | None:
    """Return the top of the repository or submodule that holds a file, and its path in there."""
    file = Path(os.path.realpath(root / path))
    top = work_tree(file.parent) if file.is_relative_to(root) else None
    return (top, file.relative_to(top).as_posix()) if top else None


def refs_stamp(top: Path) -> str:
    """Return text that changes whenever any branch or tag does, or HEAD has been elsewhere."""
    reflog = file_stamp(own_folder(top) / "logs/HEAD")
    return f"{head_stamp(top)} {reflog} {run_git(top, 'show-ref')}"


def commits_changing(top: Path, path: str) -> Iterator[LogEntry]:
    """Yield this branch's commits that gave a file new contents or removed it, newest first.

    They end early where a partial clone lacks the trees.
    """
    head, seen = head_stamp(top), set()
    for start, end in pairwise(_PAGE_EDGES):
        page = _page(top, head, start, end)
        for commit in page.by_path.get(path, ()):
            seen.add(commit.id)
            yield commit
        if page.is_last:
            return
    yield from (commit for commit in _search(top, head, path, "HEAD") if commit.id not in seen)


def versions(top: Path, path: str, limit: int, *, on_any_branch: bool = True) -> Iterator[str]:
    """Yield a file's blobs in its latest `limit` commits: this branch's first, then the others'."""

    def commits() -> Iterator[LogEntry]:
        yield from islice(commits_changing(top, path), limit)
        if on_any_branch:
            yield from _search(top, refs_stamp(top), path, *_OTHER_BRANCHES)[:limit]

    seen = {""}
    for commit in commits():
        change = commit.changes[path]
        for blob in (change.after, change.before, *change.merged):
            if blob not in seen:
                seen.add(blob)
                yield blob


@lru_cache(2 * len(_PAGE_EDGES))
def _page(top: Path, _stamp: str, start: int, end: int) -> _LogPage:
    by_path, count = defaultdict(list), 0
    with suppress(MissingHistoryError):
        for commit in log(top, "-c", f"--skip={start}", f"--max-count={end - start}", "HEAD"):
            count += 1
            for path in commit.changes:
                by_path[path].append(commit)
    return _LogPage(by_path, is_last=count < end - start)


@lru_cache(256)
def _search(top: Path, _stamp: str, path: str, *starts: str) -> list[LogEntry]:
    commits: list[LogEntry] = []
    with suppress(MissingHistoryError):
        commits.extend(log(top, "-c", "--full-history", *starts, paths=[path]))
    return [commit for commit in commits if path in commit.changes][:_MAX_COMMITS]
