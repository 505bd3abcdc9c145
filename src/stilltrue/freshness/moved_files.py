"""Where git's history says that a missing file went, however much it was edited afterwards."""

import os
from collections.abc import Iterable
from pathlib import Path

from stilltrue.checkout import Tree
from stilltrue.checkout.git import run_git, work_tree

_MAX_MOVES = 10
_RENAMES = ("--find-renames", "--diff-filter=R", "--name-status", "--relative", "-z")


def moved_to(tree: Tree, missing: Iterable[str]) -> dict[str, str]:
    """Return today's path for each of the `missing` files that was renamed."""
    state = _index_state(tree.root)
    if not state:
        return {}
    cache = tree.cache("moved-files-1")
    saved = cache.load() or {"state": "", "head": "", "staged": {}, "committed": {}}
    history = {**saved, "committed": dict(saved["committed"])}
    if history["state"] != state:
        head = run_git(tree.root, "rev-parse", "HEAD")
        staged = _renames(run_git(tree.root, "diff", "--cached", *_RENAMES, offline=True))
        committed = history["committed"] if head == history["head"] else {}
        history = {"state": state, "head": head, "staged": staged, "committed": committed}
    homes = {}
    for old_path in missing:
        path = old_path
        for _ in range(_MAX_MOVES):
            if path not in history["staged"] and path not in history["committed"]:
                history["committed"][path] = _committed_rename(tree.root, path)
            path = history["staged"].get(path) or history["committed"][path]
            if not path or tree.exists(path):
                break
        if path and tree.exists(path):
            homes[old_path] = path
    if history != saved:
        cache.save(history)
    return homes


def _index_state(root: Path) -> str:
    """Describe git's index, which each commit, switch and `git mv` rewrites; "" without one."""
    top = work_tree(root)
    if top is None:
        return ""
    try:
        folder = top / ".git"
        if folder.is_file():  # in a linked work tree or a submodule, it names the real folder
            folder = top / os.fsdecode(folder.read_bytes()).removeprefix("gitdir:").strip()
        status = (folder / "index").stat()
    except OSError:
        return ""
    return f"{status.st_ino} {status.st_mtime_ns} {status.st_size}"


def _committed_rename(root: Path, path: str) -> str:
    """Return what the last commit to remove `path` renamed it to; "" if it only deleted it."""
    removal = ("-1", "--diff-filter=D", "--no-renames", "--no-follow", "--no-show-signature")
    log = ("--literal-pathspecs", "log", *removal, "--format=%H", "HEAD", "--", path)
    commit = (run_git(root, *log, offline=True) or "").strip()
    if not commit:
        return ""
    changes = run_git(root, "diff-tree", "-r", "--no-commit-id", *_RENAMES, commit, offline=True)
    return _renames(changes).get(path, "")


def _renames(output: str | None) -> dict[str, str]:
    """Read git's list of renames, which has a score, an old path and a new path for each."""
    fields = (output or "").split("\0")
    return dict(zip(fields[1::3], fields[2::3], strict=False))
