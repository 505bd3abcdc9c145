"""Follows missing files through renames. The answers are cached, so that hooks are quick."""

from collections.abc import Iterable
from contextlib import closing, suppress

from stilltrue.checkout import Tree
from stilltrue.checkout.clone import MissingHistoryError
from stilltrue.checkout.git import work_tree
from stilltrue.checkout.git_folder import head_stamp


def moved_to(tree: Tree, missing: Iterable[str]) -> dict[str, str]:
    """Return today's path for each of the `missing` files that was renamed, committed or not."""
    if (top := work_tree(tree.root)) is None:
        return {}
    cache, head, missing = tree.cache("moved-files-2"), head_stamp(top), list(missing)
    at_head: dict[str, str] = (cache.load() or {}).get(head, {})
    if unknown := [path for path in missing if path not in at_head]:
        at_head |= _paths_at_head(tree, unknown)
        cache.save({head: at_head})
    homes = {old: path for old in missing if (path := at_head[old])}
    if gone := [old for old, path in homes.items() if not tree.exists(path)]:
        renames = _uncommitted_renames(tree, head)
        homes |= {old: renames.get(homes[old], "") for old in gone}
    return {old: path for old, path in homes.items() if path}


def _paths_at_head(tree: Tree, paths: list[str]) -> dict[str, str]:
    from stilltrue.checkout.history import Ancestry
    from stilltrue.checkout.moves import Moves

    found = dict.fromkeys(paths, "")
    with closing(Ancestry(tree.root)) as history:
        for path in paths if history.head else ():
            with suppress(MissingHistoryError):
                committed = history.index(history.head or "")
                if path in committed.files:
                    found[path] = path
                elif fate := Moves(history, tree, committed).fate(path):
                    found[path] = fate.path if fate.path in committed.files else ""
    return found


def _uncommitted_renames(tree: Tree, head: str) -> dict[str, str]:
    from stilltrue.checkout.history import Ancestry

    cache, files = tree.cache("uncommitted-moves-1"), tree.files()
    state, stamps, renames = cache.load() or (None, {}, {})
    # A file that was written a moment ago has no stamp yet.
    if state == (head, files) and all(it and tree.stamp(p) == it for p, it in stamps.items()):
        return dict(renames)
    with closing(Ancestry(tree.root)) as history, suppress(MissingHistoryError):
        added = set(files) - history.entries(history.head or "").keys()
        stamps = {path: tree.stamp(path) for path in added}
        renames = history.uncommitted_renames(tree, set(files))
        cache.save(((head, files), stamps, renames))
        return dict(renames)
    return {}
